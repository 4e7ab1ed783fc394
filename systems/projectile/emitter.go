package projectile

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/engine"
	"github.com/fulcrum/fulcrum/schedule"
)

// trigger is an emitter's state.
type trigger struct {
	Wait   float64 // until it may fire again, from the start of the next substep
	Tapped bool    // it was ready and firing in a frame that had no substep
}

type emitters struct {
	engine *engine.Engine
	query  *ecs.Query2[components.Emitter, trigger]
	plain  *ecs.Spawner4[components.Projectile, components.Position, components.Velocity, origin]
	placed *ecs.Spawner5[components.Projectile, components.Position, components.Velocity, origin, components.In]
}

// EmitterSystem returns the system that fires emitters. Every world has it, after
// the bodies have moved and before the projectiles do.
func EmitterSystem(h ecs.Host) schedule.System {
	ecs.Brings[components.Emitter](h, trigger{})
	s := &emitters{
		engine: engine.Of(h),
		query:  ecs.NewQuery2[components.Emitter, trigger](h, ecs.Reads[components.Emitter](), ecs.Without[components.Fault]()),
		plain:  ecs.NewSpawner4[components.Projectile, components.Position, components.Velocity, origin](h),
		placed: ecs.NewSpawner5[components.Projectile, components.Position, components.Velocity, origin, components.In](h),
	}
	s.engine.Seams = append(s.engine.Seams, s.latch)
	return schedule.System{Name: EmitterName, Physics: s.step}
}

// latch remembers a tap that would otherwise be over before any substep saw it.
func (s *emitters) latch(t *schedule.Tick) {
	if line := s.engine.Timeline; t.Count == 0 && line.FrameDt > 0 && line.Phase == schedule.PrePhysics {
		s.query.Each(func(_ ecs.Entity, m *components.Emitter, state *trigger) {
			state.Tapped = state.Tapped || m.Firing && state.Wait == 0
		})
	}
}

func (s *emitters) step(t *schedule.Tick) {
	// A shot that is due within rounding of the substep's end belongs to the next.
	end := float64(t.Dt * (1 - 1e-9))
	s.query.Each(func(e ecs.Entity, m *components.Emitter, state *trigger) {
		for ; (m.Firing || state.Tapped) && state.Wait < end; state.Wait += m.Interval {
			s.fire(e, m, max(state.Wait, 0), t.Dt)
			state.Tapped = false
		}
		if state.Wait -= t.Dt; !m.Firing {
			state.Wait = max(state.Wait, 0)
		}
	})
}

// fire spawns a shot as it leaves the muzzle, delay seconds into the substep.
func (s *emitters) fire(e ecs.Entity, m *components.Emitter, delay, dt float64) {
	course := s.engine.CourseOf(e)
	pose, velocity := course.Before(dt-delay, dt)
	velocity = velocity.Add(course.Spin.Cross(pose.Rotation.Rotate(m.Muzzle.Sub(course.Centre))))
	s.spawn(e, m.Shot, pose.Apply(m.Muzzle), velocity.Add(pose.Rotation.Rotate(m.Launch)), delay)
}

func (s *emitters) spawn(e ecs.Entity, shot components.Projectile, at, velocity geom.Vec3, delay float64) {
	if shot.Owner.IsZero() {
		shot.Owner = e
	}
	var spawned ecs.Entity
	if in := s.engine.In.Peek(e); in != nil {
		spawned = s.placed.Spawn(shot, components.Position(at), components.Velocity(velocity), origin{e, delay}, *in)
	} else {
		spawned = s.plain.Spawn(shot, components.Position(at), components.Velocity(velocity), origin{e, delay})
	}
	if layers := s.engine.Layers.Peek(e); layers != nil {
		s.engine.Layers.Set(spawned, *layers)
	}
}
