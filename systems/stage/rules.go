package stage

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
)

type marbles struct {
	query    *ecs.Query1[Marble]
	inputs   *ecs.Reader[Input]
	restarts *ecs.Reader[Restart]
	contacts *ecs.Reader[components.Contact]
}

func newMarbles(h ecs.Host) *marbles {
	return &marbles{
		query:  ecs.NewQuery1[Marble](h, ecs.Without[components.Fault]()),
		inputs: ecs.NewReader[Input](h, Name), restarts: ecs.NewReader[Restart](h, Name),
		contacts: ecs.NewReader[components.Contact](h, Name),
	}
}

// tilt takes the players' input, and adds to each marble the force that turns its weight.
func (s *marbles) tilt(t *schedule.Tick) {
	for input := range s.inputs.Read() {
		if m := ecs.Get[Marble](t, input.Marble); m != nil {
			m.Tilt = input.Tilt
		}
	}
	for restart := range s.restarts.Read() {
		if m := ecs.Get[Marble](t, restart.Marble); m != nil && m.check(t, restart.Marble) == nil {
			m.Checkpoint, m.Elapsed, m.Falls, m.Finished = ecs.Entity{}, 0, 0, false
			m.put(t, restart.Marble, m.Start)
		}
	}
	s.query.Each(func(e ecs.Entity, m *Marble) {
		if !m.problem.IsSound(t, e, m.check(t, e), "it is not played until that is mended") {
			return
		}
		if !m.Finished {
			m.Elapsed += t.Dt
		}
		m.lean(t.Dt)
		if m.Lean == (geom.Vec3{}) {
			return
		}
		scale, scaled := ecs.Peek[components.GravityScale](t, e)
		if !scaled {
			scale = 1
		}
		mass, _ := physics.MassOf(t, e)
		weight := physics.ApparentGravityAt(t, physics.BubbleOf(t, e), physics.CurrentPose(t, e).Position).Scale(mass.Mass * float64(scale))
		ecs.Get[components.Force](t, e).Add(m.view(t).Unrotate(weight).Sub(weight))
	})
}

// judge applies the rules to what the marbles touched in this substep, and to where they are.
func (s *marbles) judge(t *schedule.Tick) {
	for c := range s.contacts.Read() {
		if c.Began {
			touch(t, c.A, c.B, c.Time)
			touch(t, c.B, c.A, c.Time)
		}
	}
	s.query.Each(func(e ecs.Entity, m *Marble) {
		if m.Drop > 0 && physics.CurrentPose(t, m.Start).Local(physics.CurrentPose(t, e).Position).Y < -m.Drop && m.check(t, e) == nil {
			m.respawn(t, e, ecs.Entity{})
		}
	})
}

func touch(t *schedule.Tick, e, other ecs.Entity, time float64) {
	m := ecs.Get[Marble](t, e)
	if m == nil || m.check(t, e) != nil {
		return
	}
	if ecs.Has[Checkpoint](t, other) {
		m.Checkpoint = other
	}
	if ecs.Has[Goal](t, other) && !m.Finished {
		m.Finished, m.Elapsed = true, m.Elapsed-(t.Time-time)
		ecs.Emit(t, Finished{Marble: e, Goal: other, Elapsed: m.Elapsed, Time: time, Falls: m.Falls})
	}
	if ecs.Has[Hazard](t, other) && m.respawned != t.Step {
		m.respawn(t, e, other)
	}
}

func (m *Marble) respawn(t *schedule.Tick, e, hazard ecs.Entity) {
	at := m.Start
	if ecs.Has[components.Position](t, m.Checkpoint) && physics.BubbleOf(t, m.Checkpoint) == physics.BubbleOf(t, e) {
		at = m.Checkpoint
	}
	m.respawned = t.Step
	if !m.Finished {
		m.Falls++
	}
	m.put(t, e, at)
	ecs.Emit(t, Respawned{Marble: e, At: at, Hazard: hazard, Time: t.Time})
}

// put teleports the marble to an entity, at rest on that and with the stage level.
func (m *Marble) put(h ecs.Host, e, at ecs.Entity) {
	place := physics.CurrentPose(h, at).Position
	ecs.Set(h, e, components.Position(place))
	ecs.Set(h, e, components.Velocity(physics.VelocityAt(h, at, place)))
	if spin := ecs.Get[components.Spin](h, e); spin != nil {
		*spin = components.Spin{}
	}
	m.Lean = geom.Vec3{}
}
