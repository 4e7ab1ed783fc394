package ccd

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/body"
)

// A course is a body's move as an obstacle sees it, which is held still for the sweep.
//
// Scenery that turns bends a straight move by ½ω²rh², which is more than a thin plate's core has to spare. So that
// turn is followed exactly. Any other obstacle is taken to go straight on, as its nearest point does.
type course struct {
	relative body.Twist // the chord of the centre's path, and the body's own turn
	turn     geom.Vec3  // of the obstacle, if that is followed
	// For such a turn: the body's centre from the obstacle's, and its move less that of the obstacle's centre.
	apart, shift geom.Vec3
}

// courseOf returns the course of a body's move against another, which makes a move of its own.
func courseOf(b, other body.Body, move, theirs body.Twist) course {
	apart, shift := b.Centre().Sub(other.Centre()), move.Linear.Sub(theirs.Linear)
	c := course{relative: body.Twist{Linear: shift, Angular: move.Angular}}
	switch {
	case other.IsRound:
	case other.IsDynamic || theirs.Angular == geom.Vec3{} || apart.Len() > other.Outer:
		c.relative.Linear = move.Linear.Sub(theirs.At(apart.Unit().Scale(min(other.Outer, apart.Len()))))
	default:
		c.turn, c.apart, c.shift = theirs.Angular, apart, shift
		c.relative.Linear = c.placeAt(geom.Vec3{}, geom.Vec3{}, 1)
	}
	return c
}

// placeAt returns where a point of the body is at a fraction of the move, given where its centre starts, and the arm that the point has by then.
func (c *course) placeAt(centre, arm geom.Vec3, fraction float64) geom.Vec3 {
	if c.turn == (geom.Vec3{}) {
		return centre.AddScaled(c.relative.Linear, fraction).Add(arm)
	}
	return centre.Sub(c.apart).Add(geom.FromRotationVector(c.turn.Scale(fraction)).Unrotate(c.apart.AddScaled(c.shift, fraction).Add(arm)))
}

// lostAt returns the part of the move that is lost if the body is stopped at a fraction of it, and goes with the obstacle from there.
func (c *course) lostAt(fraction float64) body.Twist {
	if c.turn == (geom.Vec3{}) {
		return body.Twist{}.AddScaled(c.relative, 1-fraction)
	}
	rest, own := geom.FromRotationVector(c.turn.Scale(1-fraction)), c.relative.Angular
	end := geom.FromRotationVector(c.turn).Rotate(c.apart.AddScaled(c.relative.Linear, fraction))
	return body.Twist{
		Linear:  c.apart.Add(c.shift).Sub(end),
		Angular: own.Sub(rest.Mul(geom.FromRotationVector(own.Scale(fraction))).RotationVector()),
	}
}
