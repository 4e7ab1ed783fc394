package camera

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/sim/decay"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
)

// Name is the name of the system.
const Name = "camera"

// leastRadius, in metres, keeps the ball a valid shape.
const leastRadius = 1e-6

// arrived, in metres or radians, is the lag that is cut to zero, since it would otherwise fade for ever.
const arrived = 1e-15

type system struct {
	ball shape.Sphere
}

// System returns the system, for a game to add. It runs after each substep.
func System(h ecs.Host) schedule.System {
	ecs.Register[Arm](h, "fulcrum.camera.Arm")
	ecs.Register[state](h, "fulcrum.camera.State")
	ecs.Brings[Arm](h, components.Position{}, components.Rotation{W: 1}, state{})
	physics.OnTransfer(h, func(a *Arm, t components.Transferred) {
		if !a.Turn {
			a.Pivot, a.Aim = t.Vector(a.Pivot), t.Rotation(a.Aim)
		}
	})
	physics.OnTransfer(h, func(st *state, t components.Transferred) {
		st.Pivot, st.Focus, st.Axes = t.Vector(st.Pivot), t.Vector(st.Focus), t.Rotation(st.Axes)
		st.Before = geom.Pose{Position: t.Vector(st.Before.Position), Rotation: t.Rotation(st.Before.Rotation)}
	})

	s, arms := new(system), ecs.NewQuery2[Arm, state](h, ecs.Reads[Arm](), ecs.Without[components.Fault]())
	return schedule.System{Name: Name, PostSubstep: schedule.Each2(arms, s.update)}
}

func (s *system) update(t *schedule.Tick, e ecs.Entity, a *Arm, st *state) {
	err := check(t, e, a)
	if err != nil && !st.Reported {
		t.Fail(e, &schedule.EntityError{Entity: e, Phase: schedule.PostSubstep, Step: t.Step, Err: err, Advice: "the camera stays where it is until it is mended"})
	}
	st.Reported = err != nil
	if err != nil || a.Target.IsZero() || ecs.Has[components.Fault](t, a.Target) {
		st.Target = ecs.Entity{}
		return
	}

	was, target, bubble := physics.CurrentPose(t, e), physics.CurrentPose(t, a.Target), physics.BubbleOf(t, e)
	if !a.Turn {
		target.Rotation = geom.Quat{W: 1}
	}
	pivot := target.Apply(a.Pivot)
	moved := pivot.Sub(was.Position).Sub(st.Pivot) // over the ground
	velocity := physics.VelocityAt(t, a.Target, target.Position).Sub(physics.GroundVelocity(t, bubble))
	cut := st.Target != a.Target || a.Cut > 0 && moved.AddScaled(velocity, -t.Dt).Len() > a.Cut

	var trail geom.Vec3
	if cut {
		st.Target, st.Axes, st.Pulled = a.Target, target.Rotation, 0
	} else {
		trail = decay.CutEach(follow(st.Focus.Sub(st.Pivot), moved, a.Lag, t.Dt), arrived)
		st.Axes = decay.CutRotation(target.Rotation.Slerp(st.Axes, fade(a.Lag, t.Dt)).Unit(), arrived)
	}
	if length := trail.Len(); a.MaxLag > 0 && length > a.MaxLag {
		trail = trail.Scale(a.MaxLag / length)
	}
	rotation := a.Aim.Unit()
	if a.Turn {
		rotation = st.Axes.Mul(rotation)
	}

	line := trail.Add(rotation.Rotate(geom.Vec3{Z: a.Length}))
	length := line.Len()
	st.Pulled = min(max(length-s.clearance(t, e, a, physics.Ray{Origin: pivot, Direction: line, Length: length, Bubble: bubble}),
		decay.Cut(st.Pulled*fade(a.Recover, t.Dt), arrived)), length)
	eye := line.Unit().Scale(length - st.Pulled)

	now := geom.Pose{Position: pivot.Add(eye), Rotation: rotation}
	st.Pivot, st.Focus = pivot.Sub(now.Position), pivot.Sub(now.Position).Add(trail)
	st.Before = (geom.Pose{Position: was.Position.Sub(now.Position), Rotation: was.Rotation})
	if cut {
		st.Before = geom.Pose{Position: velocity.Scale(-t.Dt), Rotation: rotation}
	}
	*ecs.Get[components.Position](t, e), *ecs.Get[components.Rotation](t, e) = components.Position(now.Position), components.Rotation(rotation)
}

// fade returns the share of a difference that a lag leaves after dt seconds.
func fade(lag, dt float64) float64 {
	if lag == 0 {
		return 0
	}
	return geom.Exp(-dt / lag)
}

// follow returns how far the focus is from the pivot after the pivot has moved steadily for dt
// seconds. It solves trail′ = −trail/lag − velocity exactly, so no length of substep changes the lag.
func follow(trail, moved geom.Vec3, lag, dt float64) geom.Vec3 {
	if lag == 0 {
		return geom.Vec3{}
	}
	return trail.Scale(fade(lag, dt)).AddScaled(moved, geom.Expm1(-dt/lag)*lag/dt)
}

// clearance returns how far the camera's ball gets along a ray.
func (s *system) clearance(h ecs.Host, e ecs.Entity, a *Arm, ray physics.Ray) float64 {
	if a.Radius == 0 {
		return ray.Length
	}
	s.ball.Radius, ray.Filter = max(a.Radius, leastRadius), physics.FilterFor(h, e)
	ray.Filter.Ignore = a.Target
	if hit, ok := physics.ShapeCast(h, &s.ball, geom.Quat{}, ray); ok {
		return hit.Distance
	}
	return ray.Length
}
