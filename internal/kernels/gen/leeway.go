package main

import (
	"math"
	"unsafe"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// This file decides whether the narrow phase is due for a pair: whether its bodies will have spent its budget of distance by the end of the pass.

type (
	coherenceRow struct {
		Offset                                                                                        vec
		TurnedA, TurnedB, LeverA, LeverB, Budget, MostTurn, Passing, Onward, Credit, Grace, FreeSwing value
	}
	// sideRow is what is read of the Motion of one of its bodies.
	sideRow struct {
		Velocity, Spin vec
		Pose           pose
		Turned         value
	}
)

// leewayKernel reports the pairs that are due, and sets the Until of all.
func leewayKernel() *ir.Kernel {
	var (
		pass             struct{ H value }
		active           struct{ Until value }
		p                coherenceRow
		plane            struct{ Normal vec }
		a, b             sideRow
		travelA, travelB odometerRow
	)
	k := ir.NewRecordKernel("leeway", &pass)
	// In the order of layout.PairTables.
	actives := ir.AddTable[layout.ActivePair](k, &active, ir.BySlot())
	byPair := ir.ByField(actives, unsafe.Offsetof(layout.ActivePair{}.Pair)).Scattered()
	byA, byB := ir.ByField(actives, unsafe.Offsetof(layout.ActivePair{}.A)), ir.ByField(actives, unsafe.Offsetof(layout.ActivePair{}.B))
	ir.AddTable[layout.Coherence](k, &p, byPair)
	ir.AddTable[layout.Parting](k, &plane, byPair)
	ir.AddTable[layout.Motion](k, &a, byA.Scattered())
	ir.AddTable[layout.Motion](k, &b, byB)
	ir.AddTable[layout.Odometer](k, &travelA, byA)
	ir.AddTable[layout.Odometer](k, &travelB, byB)
	k.Guard(k.ConstMask(true))

	moved, move := sub(sub(b.Pose.Position, a.Pose.Position), p.Offset), scale(sub(b.Velocity, a.Velocity), pass.H)
	stale, staleAfter := k.Const(math.MaxFloat32), k.Const(math.MaxFloat32)
	loan := p.Grace.Positive().Select(length(move), k.Const(0))
	swing, swingAfter := p.FreeSwing.Neg(), p.FreeSwing.Neg()
	turn := func(body *sideRow, before, lever value) {
		swung, coming := body.Turned.Sub(before).Mul(lever), length(body.Spin).Mul(pass.H).Mul(lever)
		left := lever.Positive().Select(p.MostTurn.Mul(lever).Sub(swung), k.Const(math.MaxFloat32))
		swing, swingAfter = swing.Add(swung), swingAfter.Add(swung).Add(coming)
		loan = loan.Add(coming.Mul(k.Const(layout.LentPasses)))
		stale, staleAfter = stale.Min(left), staleAfter.Min(left.Sub(coming))
	}
	turn(&a, p.TurnedA, p.LeverA)
	turn(&b, p.TurnedB, p.LeverB)
	loan = loan.Min(p.Credit)
	now := p.Budget.Sub(p.spent(moved, plane.Normal, loan)).Sub(swing.Max(k.Const(0)))
	after := p.Budget.Sub(p.spent(add(moved, move), plane.Normal, loan)).Sub(swingAfter.Max(k.Const(0)))
	left, leftAfter := stale.Min(now), staleAfter.Min(after)
	// Bodies that go along together wind their odometers faster than they spend. They are trusted to do so for half the time that the budget would last.
	travel := travelA.Ahead.Sub(travelA.Done).Add(travelB.Ahead.Sub(travelB.Done))
	expected := left.Mul(travel).Div(left.Sub(leftAfter).Max(k.Const(1e-30))).Mul(k.Const(0.5))
	active.Until = travelA.Done.Add(travelB.Done).Add(expected.Min(left.Add(p.Grace)).Max(left))
	k.Report(now.Min(after).Add(loan).Min(staleAfter).Positive().Not())
	return k
}

// spent returns how much of a pair's budget a move uses. Bodies that have a plane between them pay in full only for coming
// towards that. They pay a little for any move, so that the pair is ended once they have parted.
// Those that have a heading pay in full only for straying from it, but a loan takes them no farther along it than any other way.
func (p *coherenceRow) spent(move, normal vec, loan value) value {
	zero, one, along := p.Passing.Const(0), p.Passing.Const(1), dot(move, normal)
	closer, ahead := along.Neg().Max(zero), along.Max(zero)
	stray := length(sub(move, scale(normal, ahead)))
	return one.Sub(p.Passing).Mul(closer).Add(p.Passing.Mul(length(move))).Min(stray.Add(one.Sub(p.Onward).Mul(ahead)).Add(p.Onward.Mul(loan)))
}
