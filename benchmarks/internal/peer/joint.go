package peer

import (
	"fmt"
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

// joint writes a joint's line, and then its motor's if it has one.
func (w *writer) joint(e ecs.Entity) error {
	h := w.host
	j := peek[components.Joint](h, e)
	_, hasA := w.bodies[j.A]
	_, hasB := w.bodies[j.B]
	if !hasA || !hasB {
		return fmt.Errorf("a peer's file has no way to hold joint %v, which is not between two colliders", e)
	}
	friction, alongZ := peek[components.JointFriction](h, e), geom.Vec3{Z: 1}
	switch {
	case ecs.Has[components.Slider](h, e), ecs.Has[components.Distance](h, e), ecs.Has[components.JointSpring](h, e):
		return fmt.Errorf("a peer's file has no way to hold joint %v, which has a Slider, a Distance or a JointSpring", e)
	case ecs.Has[components.Hinge](h, e):
		limit, limited := ecs.Peek[components.Limit](h, e)
		if !limited {
			limit = components.Limit{Min: -math.Pi, Max: math.Pi}
		}
		fmt.Fprintln(w, "hinge", w.frames(e, peek[components.Hinge](h, e).Axis), friction, limit.Min, limit.Max)
	case ecs.Has[components.Cone](h, e):
		cone := peek[components.Cone](h, e)
		fmt.Fprintln(w, "cone", w.frames(e, cone.Axis), friction, cone.MinTwist, cone.MaxTwist, cone.Swing)
	case ecs.Has[components.Weld](h, e):
		fmt.Fprintln(w, "weld", w.frames(e, alongZ))
	case ecs.Has[components.Rope](h, e):
		fmt.Fprintln(w, "rope", w.frames(e, alongZ), peek[components.Rope](h, e).Length)
	default:
		fmt.Fprintln(w, "ball", w.frames(e, alongZ))
	}
	if motor := peek[components.Motor](h, e); motor.MaxForce > 0 {
		fmt.Fprintln(w, "motor", motor.Speed, motor.MaxForce)
	}
	return nil
}

// frames returns a joint's bodies and its frame in each, with Z along an axis of A.
// B comes first, since a joint's angles are those of A as B sees it.
func (w *writer) frames(e ecs.Entity, axis geom.Vec3) string {
	j := peek[components.Joint](w.host, e)
	rest := w.rotation(j.B).Inverse().Mul(w.rotation(j.A))
	if given, ok := ecs.Peek[components.JointRest](w.host, e); ok {
		rest = geom.Quat(given)
	}
	inA := geom.RotationBetween(geom.Vec3{Z: 1}, axis)
	return fmt.Sprintf("%d %d %s %s", w.bodies[j.B], w.bodies[j.A], pose(j.AnchorB, rest.Mul(inA)), pose(j.AnchorA, inA))
}
