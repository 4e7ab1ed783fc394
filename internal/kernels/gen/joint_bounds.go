package main

import "github.com/fulcrum/fulcrum/internal/kernels/layout"

// boundedRow is the bounds and the bias of a row that is not locked. One whose Low and High are zero does nothing.
type boundedRow struct {
	bound
	bias value
}

func chooseBounded(m mask, yes, no boundedRow) boundedRow {
	return boundedRow{bias: m.Select(yes.bias, no.bias), bound: bound{
		m.Select(yes.Low, no.Low), m.Select(yes.High, no.High), m.Select(yes.Compliance, no.Compliance),
		m.Select(yes.MassScale, no.MassScale), m.Select(yes.InRelax, no.InRelax), m.Select(yes.RelaxBias, no.RelaxBias),
	}}
}

func (r *rowBuilder) unlimited() value { return r.kernel.Const(layout.Unlimited) }

// bounded writes the next row as a bounded one. If it is switched off, it also loses its warm-start impulse.
func (r *rowBuilder) bounded(direction row, b boundedRow) {
	impulse := &r.impulses[r.written]
	*impulse = b.Low.Less(b.High).Select(*impulse, r.zero)
	r.Bounds[r.written-r.locked] = b.bound
	r.write(direction, b.bias)
}

func (r *rowBuilder) motor(speed value) boundedRow {
	maxImpulse := r.MaxForce.Mul(r.pass.H)
	return boundedRow{bound{Low: maxImpulse.Neg(), High: maxImpulse, Compliance: r.zero, MassScale: r.one, InRelax: r.one, RelaxBias: speed.Neg()}, speed.Neg()}
}

// limit keeps a coordinate within a range, at whichever end is nearer. Inside the range it is speculative,
// and allows just the speed that arrives at that end. Outside, it is a soft constraint that pushes back.
func (r *rowBuilder) limit(on mask, at, low, high value) boundedRow {
	above, below := at.Sub(low), high.Sub(at)
	lower, ranged := above.Less(below), low.Less(high)
	off, within := lower.Select(above, below.Neg()), above.Min(below).Positive()
	maxImpulse := on.Select(r.unlimited(), r.zero)
	oneWay := ranged.Select(r.zero, maxImpulse)
	arriving := off.Mul(r.pass.InvH)
	return boundedRow{bias: within.Select(arriving, off.Mul(r.BiasRate)), bound: bound{
		Low: lower.Select(oneWay, maxImpulse).Neg(), High: lower.Select(maxImpulse, oneWay), Compliance: r.zero,
		MassScale: within.Select(r.one, r.MassScale), InRelax: r.one, RelaxBias: within.Select(arriving, r.zero),
	}}
}

// spring gives the impulse −h·(stiffness·(stretch + ahead·h·speed) + damping·(speed − wanted)), up to maxImpulse.
type spring struct{ stiffness, damping, stretch, wanted, maxImpulse value }

// spring returns the row of a spring. A soft one is explicit (ahead is near 0), which keeps its energy.
// A stiff one is implicit (ahead is 1 or more), which keeps it stable, and still gives the true sag.
func (r *rowBuilder) spring(direction row, s spring) boundedRow {
	h, jointCount := r.pass.H, r.endB.joints.Max(r.endA.joints)
	z := s.stiffness.Mul(h.Mul(h)).Mul(r.inverseMass(direction, direction).Mul(jointCount))
	least := h.Const(1e-6) // any less and the row would have infinite compliance
	ahead := r.one.Sub(r.one.Div(z.Max(r.one))).Max(least)
	// A chain of springs that each closed their whole error in a pass would overshoot.
	ahead = r.one.Less(z.Min(jointCount)).Select(ahead.Mul(inverse(r.BiasRate.Mul(h))), ahead)

	resistance := s.damping.Add(ahead.Mul(h).Mul(s.stiffness))
	acts := h.Const(1 / layout.Unlimited).Less(resistance)
	compliance, maxImpulse := acts.Select(r.one.Div(resistance), r.zero), acts.Select(s.maxImpulse, r.zero)
	softness := compliance.Mul(r.pass.InvH)
	// A stiff row is solved in the relax stage as a locked one is, but biased to keep its impulse, and so its sag.
	// A well damped one is left out: following a target, it would move with no velocity for its neighbours to see.
	relaxes := r.one.Less(ahead).And(s.damping.Mul(h.Const(4)).Less(resistance))
	return boundedRow{bias: s.stiffness.Mul(compliance).Mul(s.stretch).Sub(s.damping.Mul(compliance).Mul(s.wanted)), bound: bound{
		Low: maxImpulse.Neg(), High: maxImpulse, Compliance: softness, MassScale: r.one,
		InRelax: relaxes.Select(r.one, r.zero), RelaxBias: softness.Mul(r.impulses[r.written]).Add(s.wanted).Neg(),
	}}
}
