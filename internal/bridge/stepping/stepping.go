// Package stepping steps the rigid-body scene of every bubble, spread over the workers, and carries the results
// back out: poses and velocities into the components, sleep into the Asleep tag, contacts into events.
package stepping

import (
	"slices"
	"time"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge/bubbles"
	"github.com/fulcrum/fulcrum/internal/bridge/hidden"
	"github.com/fulcrum/fulcrum/internal/bridge/mirror"
	"github.com/fulcrum/fulcrum/internal/bridge/schema"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim"
	"github.com/fulcrum/fulcrum/internal/sim/fluid"
	"github.com/fulcrum/fulcrum/internal/sim/integrate"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/workers"
	"github.com/fulcrum/fulcrum/schedule"
)

// A Stepper steps every scene.
type Stepper struct {
	// Meter has the time that each scene takes added to it, by bubble, as far as its length goes. No result depends on it.
	Meter []time.Duration

	col      *schema.Columns
	bubbles  *bubbles.Directory
	seesaws  *mirror.Seesaws
	timeline *schedule.Timeline
	pool     *workers.Pool

	wide   *sim.Stepper   // spreads one scene over the workers
	narrow []*sim.Stepper // by worker, for scenes that are stepped side by side
	small  lineup
	run    func(worker, task int)

	fluids  *ecs.Selection
	volumes [][]fluid.Volume // by bubble

	dt       float64
	options  pass.Options
	eventful []bool // by bubble: its scene has more results than its bodies' motion

	contacts ecs.Sender[components.Contact]
	broken   ecs.Sender[components.JointBroken]
	output   output
}

// New returns a stepper for the bubbles of a directory.
func New(col *schema.Columns, directory *bubbles.Directory, seesaws *mirror.Seesaws, timeline *schedule.Timeline, pool *workers.Pool) *Stepper {
	s := &Stepper{
		col: col, bubbles: directory, seesaws: seesaws, timeline: timeline, pool: pool,
		wide: sim.NewStepper(pool), narrow: make([]*sim.Stepper, pool.Size()),
		contacts: ecs.NewSender[components.Contact](col.Store), broken: ecs.NewSender[components.JointBroken](col.Store),
	}
	s.run = s.stepSmall
	s.fluids = ecs.Select(col.Store, ecs.With[components.Fluid](), ecs.With[hidden.Proxy](), ecs.Without[components.Fault]())
	s.output.moving = ecs.Select(col.Store,
		ecs.With[hidden.Proxy](), ecs.With[components.Body](), ecs.Without[components.Asleep](), ecs.Without[components.Fault](), ecs.Without[components.Born](),
		ecs.Without[components.Parent](), ecs.Without[components.Remote]())
	return s
}

// Step takes every scene through the substep. The scenes must be synced. It fills in the options' Time, Events and Joints.
// It reports whether any scene had more results than its bodies' motion, as one whose ground has moved has.
func (s *Stepper) Step(t *schedule.Tick, options pass.Options) (eventful bool) {
	s.dt = t.Dt
	s.small.reset()
	s.eventful = room.Reach(s.eventful[:0], len(s.bubbles.All())-1)
	s.options = options
	s.options.Start, s.options.Events, s.options.Joints = t.Time, s.contacts.Listened(), s.col.Joint
	s.options.Rules = &s.col.Rules
	s.findColumns()
	s.findFluids(options.Fluids)
	for i := range s.bubbles.All() {
		switch scene := s.bubbles.All()[i].Scene; {
		case scene == nil:
		case len(scene.Bodies.Awake) >= largeScene || scene.Bodies.HasScreened(): // the game's functions run on the caller's goroutine
			s.step(s.wide, scene, i)
		default:
			s.small.add(scene, i, scene.Work())
		}
	}
	for scene, bubble := range s.small.takeOutsized(s.pool.Size()) {
		s.step(s.wide, scene, bubble)
	}
	s.pool.Run(s.small.cut(s.pool.Size()), s.run)
	if !slices.Contains(s.eventful, true) {
		return false
	}
	s.takeResults(t)
	return true
}

func (s *Stepper) stepSmall(worker, task int) {
	if s.narrow[worker] == nil {
		s.narrow[worker] = sim.NewStepper(workers.New(1))
	}
	scenes, bubbles := s.small.task(task)
	for i, scene := range scenes {
		if len(s.small.scenes) > fewestPrefetched && scene.IsTiny() {
			sim.Prefetch(scenes[i:])
			integrate.Prefetch(s.output.rowsIn(bubbles[i]))
		}
		s.step(s.narrow[worker], scene, bubbles[i])
	}
}

func (s *Stepper) step(by *sim.Stepper, scene *sim.Scene, bubble int) {
	if bubble < len(s.volumes) {
		by.Flood(s.volumes[bubble])
	}
	var began time.Time
	if bubble < len(s.Meter) {
		began = time.Now()
	}
	by.Step(scene, s.output.rowsIn(bubble), s.dt, &s.options)
	if bubble < len(s.Meter) {
		s.Meter[bubble] += time.Since(began)
	}
	if scene.HasNews() {
		s.eventful[bubble] = true
	}
}

// Skip ends a substep in which the scenes have not been stepped, so that forces do not pile up and nothing is drawn moving.
func (s *Stepper) Skip() {
	for i := range s.bubbles.All() {
		if scene := s.bubbles.All()[i].Scene; scene != nil {
			scene.SitOut(s.timeline.Time + s.timeline.Dt)
			s.untagWoken(scene)
			s.tagAsleep(scene)
			s.FlushEvents(scene)
		}
	}
}
