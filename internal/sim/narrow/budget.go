package narrow

import (
	"math"

	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
)

// This file decides for how long a pair keeps its manifolds. It is given a budget of distance, which its bodies spend as they
// move and turn. kernels.Leeway works out what is left of that.

// mayBeDue returns a bit for each pair whose bodies have travelled far enough that it may be due. A branch here could
// not be predicted, and a store to a place that depends on the answer would hold up the loads that follow it.
func mayBeDue(active []contact.Active, travel []layout.Odometer) (set uint64) {
	for i := range active {
		entry := &active[i]
		set = set>>1 | math.Float64bits(travel[entry.A].Ahead+travel[entry.B].Ahead-entry.Until)&(1<<63)
	}
	return ^set >> (64 - len(active))
}

// review makes due the pairs that have slowed down on manifolds found at speed. They might never spend the rest of their budgets, and would lie sunk in each other.
func (s *Stage) review(active []contact.Active) {
	for i := range active {
		p := &s.Contacts.Pairs.All[active[i].Pair]
		if !p.IsLoose {
			continue
		}
		a, b := &s.Bodies.Motions[p.A], &s.Bodies.Motions[p.B]
		leverA, leverB := float64(p.LeverA), float64(p.LeverB)
		spent := b.Pose.Position.Sub(a.Pose.Position).Sub(p.Offset).Len() + float64((a.Turned-p.TurnedA)*leverA) + float64((b.Turned-p.TurnedB)*leverB)
		rate := b.Velocity.Sub(a.Velocity).Len() + float64(a.Spin.Len()*leverA) + float64(b.Spin.Len()*leverB)
		if rate < reviewHertz*spent {
			s.Contacts.MakeDue(p)
		}
	}
}

// restart has a pair's budget count from where its bodies now are.
func restart(p *contact.Pair, a, b body.Body) {
	p.Offset, p.TurnedA, p.TurnedB = b.Pose.Position.Sub(a.Pose.Position), a.Turned, b.Turned
}

// renewApart gives a pair a new budget if the plane that was between its bodies is still well clear of both.
func renewApart(p *contact.Pair, a, b body.Body, h float64) bool {
	placedA, placedB, axis := a.Placed(), b.Placed(), p.Witness.Axis()
	budget := collide.GapAlong(&placedA, &placedB, axis) - guardOf(a, b)
	velocity := b.Velocity.Sub(a.Velocity)
	rate := float64((1-passingShare)*max(-velocity.Dot(axis), 0)) + float64(passingShare*velocity.Len()) +
		float64(a.Spin.Len()*float64(p.LeverA)) + float64(b.Spin.Len()*float64(p.LeverB))
	if !(budget > 0 && budget+float64(p.Grace) > renewPasses*rate*h) {
		return false
	}
	restart(p, a, b)
	p.Budget = float32(budget)
	return true
}

// A grant is a budget in the making. Its terms are those of layout.Coherence, but for the runway: how far the pair may go along its heading.
type grant struct{ distance, runway, mostTurn, credit, grace, freeSwing float64 }

// grantBudget gives the pair of a job a new budget, for the manifolds and the clearance that it has found.
func (s *Stage) grantBudget(j *job, manifolds []collide.Manifold) {
	p, keep, margin := j.Pair, j.approach.Keep, j.approach.Margin
	var g grant
	if j.isLax {
		if g.credit = float64(lentShare * min(innerOf(j.a), innerOf(j.b))); s.isCrowded(p) {
			g.grace = graceShare * g.credit
		}
	}
	if len(manifolds) == 0 {
		g.whileApart(j)
	} else {
		g.whileTouching(j, manifolds, s.isCrowded(p))
	}
	p.Budget, p.MostTurn, p.Credit, p.Grace, p.FreeSwing = float32(g.distance), float32(g.mostTurn), float32(g.credit), float32(g.grace), float32(g.freeSwing)
	p.IsLoose = len(manifolds) > 0 && keptPasses*j.travel > margin && keep > margin
	switch p.Passing, p.Onward = 1, 0; {
	case p.Witness.IsApart && j.mayPass:
		p.Passing = passingShare
	case g.runway > g.distance && g.distance > 0:
		p.Onward = float32(1 - g.distance/g.runway)
		p.Witness.SetAxis(j.approach.Heading)
	}
}

// whileApart lets a pair that has no manifolds go until it is near enough to need some.
func (g *grant) whileApart(j *job) {
	g.distance, g.mostTurn = j.clearance-guardOf(j.a, j.b), math.MaxFloat32
	if g.distance < 0 {
		g.distance = min(j.approach.Margin, j.clearance+j.approach.Slop)
	} else if j.runway > j.clearance {
		g.runway = j.runway * g.distance / j.clearance
	}
}

// whileTouching lets a pair go until its manifolds are out of date, or something that they leave out could touch.
func (g *grant) whileTouching(j *job, manifolds []collide.Manifold, isCrowded bool) {
	keep := j.approach.Keep
	g.distance, g.runway, g.mostTurn = min(keep, j.clearance+j.approach.Slop), min(keep, j.runway), j.mostTurn
	if m := &manifolds[0]; m.Count == len(m.Points) && !isCrowded {
		g.mostTurn = min(g.mostTurn, max(restTurn, restPasses*j.turning)) // the pair may come to rest with a point that it stands for sunk in
	}
	if j.isLax {
		g.credit, g.freeSwing = min(g.credit, keep-g.distance), freeSwing(j)
	}
	if !j.a.IsDynamic && keep > j.approach.Margin {
		g.keepHeadroom(j, manifolds)
	}
	if body.AreJammed(j.a, j.b) {
		g.distance, g.mostTurn = max(g.distance, jamShare*min(j.a.Inner, j.b.Inner)), jamTurn
	}
}

// keepHeadroom cuts a grant, so that the centre of a job's second body cannot cross the scenery on the manifolds that it has.
func (g *grant) keepHeadroom(j *job, manifolds []collide.Manifold) {
	if max(g.distance, g.runway)+g.credit+g.freeSwing <= 0.5*j.b.Inner {
		return
	}
	room, arm := j.b.Placed().Headroom(j.b.Offset(), manifolds)
	if lever := float64(j.LeverB); arm > 0 { // its origin goes round its centre
		g.freeSwing = min(g.freeSwing, max(room, 0)*lever/(2*arm))
		room -= g.freeSwing * arm / lever
	}
	room = max(room, j.approach.Slop)
	g.distance = min(g.distance, room)
	g.credit = min(g.credit, room-g.distance)
	for i := range manifolds {
		if sinks := -manifolds[i].Normal.Dot(j.approach.Heading); sinks*g.runway > room-g.credit {
			g.runway = (room - g.credit) / sinks
		}
	}
}

// freeSwing returns the layout.Coherence.FreeSwing of a job that has manifolds.
func freeSwing(j *job) float64 {
	turnA, turnB := j.approach.TurnA.Len(), j.approach.TurnB.Len()
	switch a, b := j.a, j.b; {
	case haveRim(a, b) || !a.IsDynamic && b.Solid.IsCompound(): // turning does move the centres of a compound's parts
		return 0
	case !a.IsDynamic:
		return min(freePasses*turnB, freeTurn) * float64(j.LeverB)
	}
	swing := float64(min(loosePasses*turnA, freeTurn)*float64(j.LeverA)) + float64(min(loosePasses*turnB, freeTurn)*float64(j.LeverB))
	return min(swing, max(j.a.Inner, j.b.Inner)) // any more might take one through the other
}
