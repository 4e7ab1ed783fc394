package narrow

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
)

// This file decides, before a pair is collided, how far ahead to look and for how much motion its manifolds must do.

// plan says how the bodies of a job are about to move in the pass, and for how long its manifolds must do.
func (s *Stage) plan(j *job) {
	p, a, b, approach := j.Pair, j.a, j.b, &j.approach
	restart(p, a, b)
	distance := p.Offset.Len()
	p.LeverA, p.LeverB = leverOf(a, b, distance), leverOf(b, a, distance)
	// The lever of a large body holds only near where the other is.
	j.mayPass = (p.LeverA == 0 || a.Outer <= distance+b.Outer) && (p.LeverB == 0 || b.Outer <= distance+a.Outer)

	h := s.pass.H
	margin := min(a.Margin, b.Margin)
	offsetA, offsetB := a.Offset(), b.Offset()
	*approach = collide.Approach{}
	approach.Shift = b.VelocityAt(offsetB).Sub(a.VelocityAt(offsetA)).Scale(h)
	approach.TurnA, approach.TurnB, approach.Centre = a.Spin.Scale(h), b.Spin.Scale(h), b.Arm.Sub(offsetB)
	approach.FixedA, approach.FixedB = a.Kind != body.Dynamic, b.Kind != body.Dynamic
	approach.Margin, approach.Slop, approach.Witness = margin, body.Slop(margin), &p.Witness
	if !a.IsDynamic {
		approach.Fall, approach.Sunk = s.pass.GainOf(s.Bodies, b.Motion).Scale(h), s.Contacts.SinkingOf(p.B)
	}
	x, y := &a.Inverse.Linear, &b.Inverse.Linear
	approach.Locked = [...]bool{x.X+y.X == 0, x.Y+y.Y == 0, x.Z+y.Z == 0}
	if a.HasPalette {
		approach.Regions[0] = s.Bodies.RegionsOf(p.A, p.Fixtures[0])
	}
	if b.HasPalette {
		approach.Regions[1] = s.Bodies.RegionsOf(p.B, p.Fixtures[1])
	}
	shift := approach.Shift.Len()
	approach.Horizon = float64(4 * (margin + shift))
	if !a.IsRound || !b.IsRound {
		approach.Horizon += float64(horizonShare * min(a.Outer, b.Outer))
	}
	if a.Outer > roomy*b.Outer && !a.Solid.IsSurface() {
		approach.Horizon += float64(2 * b.Outer)
	}
	if j.mayPass && !haveWitness(a, b) && shift > 0 {
		approach.Heading = headingOf(p, approach)
	}
	j.travel, j.turning = motionOf(p, approach, shift)
	j.isLax = s.mayBorrow(p, a, b)
	approach.Keep, j.mostTurn = s.allowance(p, a, b, margin, j.travel, j.turning, j.isLax)
	approach.Tilt = max(2*staleTurn, tiltShare*j.mostTurn)
	if s.mayWobble(p, a, b) {
		approach.Passes, j.mostTurn = rimPasses(approach.Keep, j.mostTurn, j.travel, j.turning)
	}
	if p.First != 0 {
		approach.Horizon = approach.Keep // it is likely to have manifolds again, and then no more is of use
	}
}

// haveWitness reports whether two bodies are convex, so that they keep their closest features. Any others keep their heading in its place.
func haveWitness(a, b body.Body) bool {
	return !a.Solid.IsSurface() && !a.Solid.IsCompound() && !b.Solid.IsSurface() && !b.Solid.IsCompound()
}

// headingOf returns the direction in which a pair's second body is likely to go on, as the first sees it.
func headingOf(p *contact.Pair, m *collide.Approach) geom.Vec3 {
	if p.First != 0 {
		return m.Shift.Sub(m.Fall).Unit()
	}
	return m.Shift.Unit()
}

// allowance returns how far a pair may move, and either body turn, before its manifolds are out of date.
func (s *Stage) allowance(p *contact.Pair, a, b body.Body, margin, travel, turning float64, isLax bool) (keep, turn float64) {
	keep, turn = margin, staleTurn
	var stray float64 // the share of the slop by which a carried body may leave its arc
	if isDebris(a) && isDebris(b) {
		share, longer, spare := openShare, 1.0, margin
		stray = strayShare
		if isLax {
			share = 1
		}
		if s.isCrowded(p) {
			longer, spare, stray = crowdTimes, float64(crowdKeep*margin), crowdStray
		}
		keep = max(keep, share*min(float64(longer*keptPasses*travel)+spare, girthShare*min(girthOf(a), girthOf(b))))
		turn = max(share*min(longer*keptPasses*turning, tumbleTurn), longer*restTurn)
		if a.Solid.MayHaveRim() && b.Solid.MayHaveRim() || isPillar(a) {
			keep, turn = max(margin, curvedShare*keep), curvedShare*turn
		}
	}
	if a.Kind != body.Static && b.Kind != body.Static && (!a.IsDynamic || !b.IsDynamic || turnTogether(a, b)) {
		carry := staleCarry
		if stray > 0 {
			carry = max(math.Sqrt(2*stray*body.Slop(margin)/float64(max(p.LeverA, p.LeverB))), carry)
		}
		if !a.IsDynamic && isLax && b.Spin.LenSq() > a.Spin.LenSq() { // b tumbles, and it is only a's turning that carries it
			carry = float64(carry * min(b.Spin.Len()/a.Spin.Len(), mostCarries))
		}
		turn = min(turn, carry)
	}
	if anisotropy := max(a.Tumbling.Anisotropy, b.Tumbling.Anisotropy); anisotropy*turn > staleError {
		turn = min(turn, max(staleError, min(leastPasses*turning*anisotropy, mostStale))/anisotropy)
	}
	if life := turn/turning + 1; life < keptPasses { // the turn will be used up first
		keep = min(keep, float64(life*travel)+margin)
	}
	return keep, turn
}

// motionOf returns how much of a pair's budget one pass will spend, and the greater of its bodies' turns in that.
func motionOf(p *contact.Pair, m *collide.Approach, shift float64) (travel, turn float64) {
	turnA, turnB := m.TurnA.Len(), m.TurnB.Len()
	return shift + float64(turnA*float64(p.LeverA)) + float64(turnB*float64(p.LeverB)), max(turnA, turnB)
}

// isCrowded reports whether a pair's second body is in the thick of a heap.
func (s *Stage) isCrowded(p *contact.Pair) bool { return s.Contacts.ByBody.Degree(p.B) >= crowdPairs }

// mayWobble reports whether a body of a pair is free to roll on a rim: it is held by neither a joint nor a heap.
func (s *Stage) mayWobble(p *contact.Pair, a, b body.Body) bool {
	return haveRim(a, b) && !a.IsJointed && !b.IsJointed && (!a.IsDynamic || !s.isCrowded(p))
}

// isPillar reports whether a body is scenery with a round side, along which a contact runs as a flat face rolls over it.
func isPillar(b body.Body) bool {
	return !b.IsDynamic && !b.Solid.IsAngular() && !b.Solid.IsSurface() && !b.Solid.IsCompound()
}

// haveRim reports whether either body may have one. A contact runs along a rim far faster than its body turns.
func haveRim(a, b body.Body) bool { return a.Solid.MayHaveRim() || b.Solid.MayHaveRim() }

// rimPasses returns for how many passes a pair will keep its manifolds, and a turn that sees to it that this is no more. A contact on a rim is placed by that number.
func rimPasses(keep, mostTurn, travel, turning float64) (passes, turn float64) {
	if turning == 0 {
		return 0, min(mostTurn, leastRimTurn)
	}
	passes = max(math.Floor(min(mostTurn/turning, keep/travel, mostRimPasses)), 1)
	return passes, min(mostTurn, max((passes+0.5)*turning, leastRimTurn))
}

// guardOf returns how near two bodies may come before they must have a contact, in case the solver sends one at the other.
func guardOf(a, b body.Body) float64 {
	if isDebris(a) && isDebris(b) {
		return float64(missShare * min(a.Margin, b.Margin))
	}
	return min(a.Margin, b.Margin)
}

// isDebris reports whether a body's contacts may be kept for longer while it tumbles.
func isDebris(b body.Body) bool {
	return !b.IsRound && !b.IsJointed && b.Kind != body.Seesaw && !b.Steered && !b.HasPalette
}

// mayBorrow reports whether a pair's contacts may be found a little late. That would rob a bounce of its speed, and two bodies that meet in the open of their exact impact.
func (s *Stage) mayBorrow(p *contact.Pair, a, b body.Body) bool {
	return isDebris(a) && isDebris(b) && a.Material.Restitution == 0 && b.Material.Restitution == 0 && (!a.IsDynamic || s.isCrowded(p) || p.First != 0 && !haveRim(a, b))
}

func innerOf(b body.Body) float64 {
	if b.Solid.IsSurface() {
		return math.Inf(1)
	}
	return b.Inner
}

func girthOf(b body.Body) float64 {
	if !b.IsDynamic {
		return math.Inf(1)
	}
	return max(b.Girth, outerShare*b.Outer)
}

// leverOf returns how far a radian of a body's turning can move the part of its surface that is near another.
func leverOf(b, other body.Body, distance float64) float32 {
	if b.IsRound || b.Kind == body.Static {
		return 0
	}
	return float32(min(b.Outer, distance+other.Outer) + body.Norm1(b.Arm))
}

// turnTogether reports whether two bodies turn, and neither rolls on the other.
func turnTogether(a, b body.Body) bool {
	return b.Spin.Sub(a.Spin).LenSq() < rolling*rolling && a.Spin.Add(b.Spin).LenSq() > 0.01*rolling*rolling
}
