package main

import (
	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// rule is how a row that is not locked may act. One whose Low and High are zero is idle.
type rule struct {
	bound
	bias value
}

func chooseRule(m ir.Mask, yes, no rule) rule {
	return rule{bias: m.Select(yes.bias, no.bias), bound: bound{
		m.Select(yes.Low, no.Low), m.Select(yes.High, no.High), m.Select(yes.Give, no.Give),
		m.Select(yes.Firm, no.Firm), m.Select(yes.Relaxes, no.Relaxes), m.Select(yes.RestBias, no.RestBias),
	}}
}

func (r *rig) unlimited() value { return r.kernel.Const(layout.Unlimited) }

// bounded makes direction the next row.
func (r *rig) bounded(direction row, how rule) {
	impulse := &r.impulses[r.written]
	*impulse = how.Low.Less(how.High).Select(*impulse, r.zero)
	r.Bounds[r.written-r.locked] = how.bound
	r.write(direction, how.bias)
}

func (r *rig) motor(speed value) rule {
	most := r.MaxForce.Mul(r.pass.H)
	return rule{bound{Low: most.Neg(), High: most, Give: r.zero, Firm: r.one, Relaxes: r.one, RestBias: speed.Neg()}, speed.Neg()}
}

// limit keeps a coordinate within a range, from whichever end is nearer. Short of
// that end it allows just the speed that arrives there; past it, it pushes softly back.
func (r *rig) limit(on ir.Mask, at, low, high value) rule {
	above, below := at.Sub(low), high.Sub(at)
	lower, ranged := above.Less(below), low.Less(high)
	off, within := lower.Select(above, below.Neg()), above.Min(below).Positive()
	most := on.Select(r.unlimited(), r.zero)
	oneWay := ranged.Select(r.zero, most)
	arriving := off.Mul(r.pass.InvH)
	return rule{bias: within.Select(arriving, off.Mul(r.Rate)), bound: bound{
		Low: lower.Select(oneWay, most).Neg(), High: lower.Select(most, oneWay), Give: r.zero,
		Firm: within.Select(r.one, r.Firm), Relaxes: r.one, RestBias: within.Select(arriving, r.zero),
	}}
}

// spring gives the impulse −h·(stiffness·(stretch + ahead·h·speed) + damping·(speed − wanted)), up to most.
type spring struct{ stiffness, damping, stretch, wanted, most value }

// spring reads a soft spring at the start of the pass, which keeps its energy. A stiff
// one is read further ahead, which keeps it stable, and still gives the true sag.
func (r *rig) spring(direction row, s spring) rule {
	h, crowd := r.pass.H, r.rider.joints.Max(r.base.joints)
	z := s.stiffness.Mul(h.Mul(h)).Mul(r.coupling(direction, direction).Mul(crowd))
	least := h.Const(1e-6) // any less and the row would have infinite give
	ahead := r.one.Sub(r.one.Div(z.Max(r.one))).Max(least)
	// Springs in a row that each closed their whole error in a pass would overshoot.
	ahead = r.one.Less(z.Min(crowd)).Select(ahead.Mul(inverse(r.Rate.Mul(h))), ahead)

	resistance := s.damping.Add(ahead.Mul(h).Mul(s.stiffness))
	acts := h.Const(1 / layout.Unlimited).Less(resistance)
	compliance, most := acts.Select(r.one.Div(resistance), r.zero), acts.Select(s.most, r.zero)
	give := compliance.Mul(r.pass.InvH)
	// A stiff row relaxes as a joint does, but about the impulse that it has, which keeps its sag.
	// A well damped one must not: following a target, it would move with no velocity for its neighbours to see.
	relaxes := r.one.Less(ahead).And(s.damping.Mul(h.Const(4)).Less(resistance))
	return rule{bias: s.stiffness.Mul(compliance).Mul(s.stretch).Sub(s.damping.Mul(compliance).Mul(s.wanted)), bound: bound{
		Low: most.Neg(), High: most, Give: give, Firm: r.one,
		Relaxes: relaxes.Select(r.one, r.zero), RestBias: give.Mul(r.impulses[r.written]).Add(s.wanted).Neg(),
	}}
}
