package stepping

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/bridge/validate"
	"github.com/fulcrum/fulcrum/internal/sim"
	"github.com/fulcrum/fulcrum/internal/solver/assembly"
	"github.com/fulcrum/fulcrum/schedule"
)

// takeResults carries the scenes' errors, sleep, seesaws and events out to the store.
func (s *Stepper) takeResults(t *schedule.Tick) {
	for i := range s.eventful {
		scene := s.bubbles.All()[i].Scene
		if s.eventful[i] {
			s.stopDiverged(t, scene)
			reportClampedSpins(t, scene)
			reportOverlaps(t, scene)
			s.untagWoken(scene)
			s.writeBodies(scene, scene.Sleep.Changed)
		}
	}
	for i := range s.eventful {
		scene := s.bubbles.All()[i].Scene
		if s.eventful[i] {
			s.seesaws.WriteBack(scene)
			s.tagAsleep(scene)
			s.FlushEvents(scene)
		}
	}
}

var errDiverged = errors.New("Velocity or Spin has passed 1e9") //nolint:staticcheck // it begins with a component's name

// stopDiverged stops and reports the bodies whose speed has blown up.
func (s *Stepper) stopDiverged(t *schedule.Tick, scene *sim.Scene) {
	for _, slot := range scene.Bodies.Diverged {
		scene.Recover(slot)
		entity := scene.Body(slot).Entity
		t.Fail(entity, &schedule.EntityError{
			Entity: entity, Phase: schedule.Physics, Step: t.Step, Err: errDiverged,
			Advice: "the body has been stopped; look for a huge force or an unstable hook",
		})
	}
	s.writeBodies(scene, scene.Bodies.Diverged)
	scene.Bodies.Diverged = scene.Bodies.Diverged[:0]
}

var errSpinClamped = fmt.Errorf("Spin has passed %g rad/s, the most that joints can follow", assembly.FastestSpin) //nolint:staticcheck // it begins with a component's name

// reportClampedSpins reports the jointed bodies whose spin the solver has had to clamp.
func reportClampedSpins(t *schedule.Tick, scene *sim.Scene) {
	slices.Sort(scene.Bodies.HeldBack)
	for _, slot := range slices.Compact(scene.Bodies.HeldBack) {
		entity := scene.Body(slot).Entity
		t.Fail(entity, &schedule.EntityError{
			Entity: entity, Phase: schedule.Physics, Step: t.Step, Err: errSpinClamped,
			Advice: "the body has been held back to that; lower the motor's speed or the torque",
		})
	}
	scene.Bodies.HeldBack = scene.Bodies.HeldBack[:0]
}

// reportOverlaps reports colliders that overlap so many others that the broad phase has left some pairs out.
func reportOverlaps(t *schedule.Tick, scene *sim.Scene) {
	if len(scene.Jam.Unreported) == 0 {
		return
	}
	entity := scene.Body(scene.Jam.Unreported[0]).Entity
	t.Fail(entity, &schedule.EntityError{
		Entity: entity, Phase: schedule.Physics, Step: t.Step,
		Err:    fmt.Errorf("it is one of %d colliders that overlap too many others to collide with them all", len(scene.Jam.Unreported)),
		Advice: "they push each other apart a few at a time; spawn them apart, or on Layers that do not meet",
	})
	scene.Jam.Unreported = scene.Jam.Unreported[:0]
}

func (s *Stepper) untagWoken(scene *sim.Scene) {
	for _, slot := range scene.Sleep.Changed {
		if b := scene.Body(slot); !b.Asleep {
			s.col.Asleep.Remove(b.Entity)
		}
	}
}

func (s *Stepper) tagAsleep(scene *sim.Scene) {
	for _, slot := range scene.Sleep.Changed {
		if b := scene.Body(slot); b.Asleep {
			s.col.Asleep.Set(b.Entity, components.Asleep{})
		}
	}
	scene.Sleep.Changed = scene.Sleep.Changed[:0]
}

// FlushEvents sends a scene's contact events, and despawns and reports its broken joints.
func (s *Stepper) FlushEvents(scene *sim.Scene) {
	for _, event := range scene.Contacts.Events {
		// The body of such a contact has blown up, and is reported for it.
		if !validate.InRange(event.Point) || !validate.InRange(event.Normal) || !validate.InRange(geom.Vec3{X: event.Speed, Y: event.Impulse, Z: event.Time}) {
			event.Point, event.Normal, event.Speed, event.Impulse, event.Time = geom.Vec3{}, geom.Vec3{}, 0, 0, scene.Clock.Time
		}
		s.contacts.Emit(event)
	}
	for _, event := range scene.Joints.Broken {
		s.col.Store.Despawn(event.Joint)
		s.broken.Emit(event)
	}
	scene.Contacts.Events, scene.Joints.Broken = scene.Contacts.Events[:0], scene.Joints.Broken[:0]
}
