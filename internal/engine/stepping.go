package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/dynamics"
	"github.com/fulcrum/fulcrum/internal/sim/assembly"
	"github.com/fulcrum/fulcrum/internal/workers"
	"github.com/fulcrum/fulcrum/schedule"
)

// stepping holds what StepBodies needs.
type stepping struct {
	wide   *dynamics.Stepper   // spreads one scene over the workers
	narrow []*dynamics.Stepper // by worker, for scenes that are stepped side by side
	small  []*dynamics.Scene
	homes  []int // the bubble of each
	grain  int   // how many of them make a task
	run    func(worker, task int)

	eventful []bool // by bubble: its scene has more to tell than how its bodies have moved

	dt      float64
	options dynamics.Options

	attractors  *ecs.Selection
	sources     []source
	steadyUntil float64 // the time before which no field changes, unless the game changes it
	contacts    ecs.Sender[components.Contact]
	broken      ecs.Sender[components.JointBroken]
	writer      writer
}

const (
	// largeScene is the number of awake bodies from which a scene is worth several workers.
	largeScene = 512
	// A task of small scenes is worth handing to a worker from fewestScenes. More let it fetch ahead for longer.
	fewestScenes, mostScenes = 8, 64
)

func (e *Engine) initStepping() {
	s := &e.stepping
	s.wide, s.narrow, s.run = dynamics.NewStepper(e.Pool), make([]*dynamics.Stepper, e.Pool.Size()), e.stepSmall
	s.contacts, s.broken = ecs.NewSender[components.Contact](e.Store), ecs.NewSender[components.JointBroken](e.Store)
	e.initWriter()
}

// StepBodies takes the rigid bodies of every bubble through the substep, and
// carries the ground along if it is moving.
func (e *Engine) StepBodies(t *schedule.Tick) {
	e.Sync(t)
	e.stages |= bodies
	s := &e.stepping
	s.dt, s.small, s.homes = t.Dt, s.small[:0], s.homes[:0]
	s.eventful = zeroed(s.eventful, len(e.Bubbles))
	s.options = dynamics.Options{
		Springs: e.Enabled(Springs), Friction: e.Enabled(Friction), Seesaws: e.Enabled(Seesaws),
		Sleep: !e.State.NoSleep, Events: s.contacts.Listened(), Veto: e.Veto, Time: t.Time, Joints: e.Joint,
	}
	e.planWriting()
	for i := range e.Bubbles {
		switch scene := e.Bubbles[i].Scene; {
		case scene == nil:
		case scene.Awake() >= largeScene || scene.HasScreened(): // the veto runs on the caller's goroutine
			s.step(s.wide, scene, i)
		default:
			s.small, s.homes = append(s.small, scene), append(s.homes, i)
		}
	}
	s.grain = min(max(len(s.small)/(4*e.Pool.Size()), fewestScenes), mostScenes)
	e.Pool.Run((len(s.small)+s.grain-1)/s.grain, s.run)
	e.takeResults(t)
	for _, f := range e.Stepped {
		f()
	}
}

func (e *Engine) stepSmall(worker, task int) {
	s := &e.stepping
	if s.narrow[worker] == nil {
		s.narrow[worker] = dynamics.NewStepper(workers.New(1))
	}
	for i, end := task*s.grain, min((task+1)*s.grain, len(s.small)); i < end; i++ {
		scene, home := s.small[i], s.homes[i]
		if len(s.small) > fewestScenes && scene.IsTiny() {
			dynamics.FetchAhead(s.small[i:end])
			dynamics.FetchRows(s.writer.rowsIn(home))
		}
		s.step(s.narrow[worker], scene, home)
	}
}

func (s *stepping) step(by *dynamics.Stepper, scene *dynamics.Scene, bubble int) {
	if by.Step(scene, s.writer.rowsIn(bubble), s.dt, &s.options); scene.HasNews() {
		s.eventful[bubble] = true
	}
}

// takeResults carries what is left of the scenes' results into the components and the events.
func (e *Engine) takeResults(t *schedule.Tick) {
	eventful := e.stepping.eventful
	if !slices.Contains(eventful, true) {
		return
	}
	for i := range eventful {
		if scene := e.Bubbles[i].Scene; eventful[i] {
			e.calm(t, scene)
			reportHeldBack(t, scene)
			e.reportJam(t, scene)
			e.markWoken(scene)
			e.writeBodies(scene, scene.Dozed)
		}
	}
	for i := range eventful {
		if scene := e.Bubbles[i].Scene; eventful[i] {
			e.writePivots(scene)
			e.markAsleep(scene)
			e.flushEvents(scene)
		}
	}
	e.carryGround()
}

var errWild = errors.New("Velocity or Spin has passed 1e9") //nolint:staticcheck // it begins with a component's name

func (e *Engine) calm(t *schedule.Tick, scene *dynamics.Scene) {
	for _, slot := range scene.Wild {
		scene.Calm(slot)
		entity := scene.Body(slot).Entity
		t.Fail(entity, &schedule.EntityError{
			Entity: entity, Phase: schedule.Physics, Step: t.Step, Err: errWild,
			Advice: "the body has been stopped; look for a huge force or an unstable hook",
		})
	}
	e.writeBodies(scene, scene.Wild)
	scene.Wild = scene.Wild[:0]
}

var errHeldBack = fmt.Errorf("Spin has passed %g rad/s, the most that joints can follow", assembly.FastestSpin) //nolint:staticcheck // it begins with a component's name

func reportHeldBack(t *schedule.Tick, scene *dynamics.Scene) {
	slices.Sort(scene.HeldBack)
	for _, slot := range slices.Compact(scene.HeldBack) {
		entity := scene.Body(slot).Entity
		t.Fail(entity, &schedule.EntityError{
			Entity: entity, Phase: schedule.Physics, Step: t.Step, Err: errHeldBack,
			Advice: "the body has been held back to that; lower the motor's speed or the torque",
		})
	}
	scene.HeldBack = scene.HeldBack[:0]
}

func (e *Engine) reportJam(t *schedule.Tick, scene *dynamics.Scene) {
	if len(scene.Jammed) == 0 {
		return
	}
	entity := scene.Body(scene.Jammed[0]).Entity
	t.Fail(entity, &schedule.EntityError{
		Entity: entity, Phase: schedule.Physics, Step: t.Step,
		Err:    fmt.Errorf("it is one of %d colliders that overlap too many others to collide with them all", len(scene.Jammed)),
		Advice: "they push each other apart a few at a time; spawn them apart, or on Layers that do not meet",
	})
	scene.Jammed = scene.Jammed[:0]
}

func (e *Engine) markWoken(scene *dynamics.Scene) {
	for _, slot := range scene.Dozed {
		if b := scene.Body(slot); !b.Asleep {
			e.Asleep.Remove(b.Entity)
		}
	}
}

func (e *Engine) markAsleep(scene *dynamics.Scene) {
	for _, slot := range scene.Dozed {
		if b := scene.Body(slot); b.Asleep {
			e.Asleep.Set(b.Entity, components.Asleep{})
		}
	}
	scene.Dozed = scene.Dozed[:0]
}

func (e *Engine) flushEvents(scene *dynamics.Scene) {
	for _, event := range scene.Events {
		// The body of such a contact has blown up, and is reported for it.
		if !isModest(event.Point) || !isModest(event.Normal) || !isModest(geom.Vec3{X: event.Speed, Y: event.Impulse, Z: event.Time}) {
			event.Point, event.Normal, event.Speed, event.Impulse, event.Time = geom.Vec3{}, geom.Vec3{}, 0, 0, scene.Time
		}
		e.stepping.contacts.Emit(event)
	}
	for _, event := range scene.Broken {
		e.Store.Despawn(event.Joint)
		e.stepping.broken.Emit(event)
	}
	scene.Events, scene.Broken = scene.Events[:0], scene.Broken[:0]
}
