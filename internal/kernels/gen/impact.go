package main

import (
	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// flagImpacts flags the lanes that may have an impact in this pass. It errs towards flagging: package bounce has the exact test, in float64.
//
// The velocities hold the whole pass's fall already. A point that overlaps strikes with the speed that it had before
// that, and one with a gap closes fastest if just one of the two bodies falls.
func (m *manifold) flagImpacts() *ir.Kernel {
	const rounding = 1e-5 // well above that of these sums, as a share of their largest term
	k := m.kernel
	a, b := m.gather(velocityAt)
	fellA, fellB := m.gather(movedAt)
	fallA, fallB := dot(fellA.linear, m.Normal), dot(fellB.linear, m.Normal)
	linear := largest(a.linear).Add(largest(b.linear)).Add(largest(fellA.linear)).Add(largest(fellB.linear))
	slowest, flag := k.Const(layout.SlowestBounce*(1-rounding)), k.Const(0)
	lever := k.Const(0)
	for _, p := range m.points {
		lever = lever.Max(dot(p.LeverA, p.LeverA)).Max(dot(p.LeverB, p.LeverB))
	}
	slack := linear.Add(largest(a.angular).Add(largest(b.angular)).Mul(lever.Sqrt())).Mul(k.Const(rounding))
	for _, p := range m.points {
		start := slack.Add(fallB).Sub(fallA).Sub(relativeSpeed(a, b, m.Normal, p.LeverA, p.LeverB))
		end := start.Add(fallA.Max(fallB.Neg()))
		strikes := slowest.Less(p.Gap.Positive().Select(end, end.Min(start))).And(p.Gap.Less(end.Mul(m.pass.H).Mul(k.Const(1.001))))
		flag = strikes.Select(k.Const(1), flag)
	}
	m.Changed = flag
	return k
}
