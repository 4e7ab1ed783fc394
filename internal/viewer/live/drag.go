package live

import (
	"errors"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/viewer/wire"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

const (
	dragSystem = "viewer drag"
	// A dragged point closes its gap to the pointer at dragRate a second, at no more than dragSpeed m/s,
	// and is strong enough for dragStrength m/s². Bounding both keeps a body out of the walls.
	dragRate, dragSpeed, dragStrength = 12, 60, 300
	// dragSteadying damps the spin, in 1/s.
	dragSteadying = 4
)

// drag is a body that the pointer holds. It pulls from a system that exists only
// meanwhile, and puts nothing in the world that a snapshot could keep.
type drag struct {
	by     *client
	world  *world.World
	entity ecs.Entity
	grip   geom.Vec3 // in the body's own axes
	goal   geom.Vec3 // in its bubble's
}

// move takes hold of a body at a point or, if it is held already, pulls it there.
func (d *drag) move(by *client, w *world.World, c *wire.Command) error {
	e := c.Entity.Entity
	if _, ok := physics.MassOf(w, e); !ok {
		d.drop()
		return errors.New("only a dynamic body can be dragged")
	}
	if !c.Bubble.IsZero() && !ecs.Has[components.Bubble](w, c.Bubble.Entity) {
		return errors.New("the point of a drag must be in a bubble")
	}
	local := physics.Seen(w, physics.Eye{Bubble: c.Bubble.Entity}, e).Local(c.Point.Vec3())
	pose := physics.Pose(w, e)
	goal := pose.Apply(local)
	if !goal.IsFinite() {
		return errors.New("the body has bad data; mend that first")
	}
	if d.world != w || d.entity != e {
		d.drop()
		*d = drag{by: by, world: w, entity: e}
		// The body has moved on since the browser drew it, so the point may be off it.
		if collider, _ := ecs.Peek[components.Collider](w, e); shape.Validate(collider.Shape) == nil {
			lo, hi := collider.Shape.Bounds()
			d.grip = local.Max(lo).Min(hi)
		}
		w.Add(schedule.System{Name: dragSystem, Substep: d.pull})
	}
	d.goal = goal
	if w.Paused() {
		ecs.Set(w, e, components.Position(goal.Sub(pose.Rotation.Rotate(d.grip))))
	}
	return nil
}

func (d *drag) drop() {
	if d.world != nil {
		_ = d.world.Remove(dragSystem) // the game may have removed it
	}
	*d = drag{}
}

// pull gives the grip, by an impulse, the velocity that would close the gap.
func (d *drag) pull(t *schedule.Tick) {
	mass, ok := physics.MassOf(t, d.entity)
	if !ok || ecs.Has[components.Fault](t, d.entity) {
		return
	}
	r := physics.ResponseOf(t, d.entity)
	at := r.Pose.Apply(d.grip)
	want := capped(d.goal.Sub(at).Scale(min(dragRate, 1/t.Dt)), dragSpeed)
	var impulse geom.Vec3
	for _, axis := range [...]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		if mobility := r.Mobility(at, axis); mobility > 0 {
			push := axis.Scale(want.Sub(r.At(at)).Dot(axis) / mobility)
			r.Push(push, at)
			impulse = impulse.Add(push)
		}
	}
	physics.AddImpulseAt(t, d.entity, capped(impulse, float64(mass.Mass*dragStrength*t.Dt)), at)
	if spin := ecs.Get[components.Spin](t, d.entity); spin != nil {
		*spin = components.Spin(spin.Vec().Scale(geom.Exp(-dragSteadying * t.Dt)))
	}
}

func capped(v geom.Vec3, most float64) geom.Vec3 {
	if length := v.Len(); length > most {
		return v.Scale(most / length)
	}
	return v
}
