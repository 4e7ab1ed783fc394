package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/assembly"
	"github.com/fulcrum/fulcrum/internal/sim/stack"
	"github.com/fulcrum/fulcrum/internal/solver"
	"github.com/fulcrum/fulcrum/internal/workers"
)

// Options say what takes part in a substep.
type Options struct {
	Time                       float64 // at which it begins
	Springs, Friction, Seesaws bool    // whether those systems ran
	Sleep                      bool
	Events                     bool                           // whether anyone listens for contacts
	Joints                     ecs.Accessor[components.Joint] // for their readings
	// Veto, if set, is asked about each new contact of a screened body.
	Veto func(Candidate) bool
}

// A Candidate is a contact that is about to be made.
type Candidate struct {
	A, B          ecs.Entity
	Point, Normal geom.Vec3
	Gap           float64
}

// A Stepper advances scenes, one at a time. It holds only scratch space.
type Stepper struct {
	*Scene
	options     Options
	dt, h       float64 // of the substep and of one pass
	passes      int
	spread, lag geom.Vec3 // of a plain body
	passDone    int       // how many passes of the substep are over
	view        kernels.Scene
	rows        []Rows
	rowCount    int  // in all of them
	written     bool // the rows hold the substep's results

	pool    *workers.Pool
	sweeper *solver.Sweeper
	scratch []scratch // by worker
	outputs []output  // by task
	job     job
	run     func(worker, task int)
	count   int
	grain   int

	// By slot.
	entry   []layout.Entry
	coasted []uint32 // the stamp of the substep in which it last coasted
	ties    []tie

	stamp     uint32
	coasting  int  // how many bodies have that stamp
	handsOver bool // accelerating hands the bodies to the solver, since it has constraints already
	// What the solver has been given of these is out of date: they have been woken or recalled, or have bounced.
	revised, deflected []Slot
	loading, surprised []Slot
	changed            []int32

	crowded    []crowding
	untidy     []int32
	changes    []change
	stops      []stop
	bounces    []solver.ID
	pivotRows  []pivotRow
	cores      []collide.Core
	supports   supports
	groupWork  groupWork
	surveys    []stack.Survey // by island
	shortSteps shortSteps
	tumblers   tumblers
	audit      audit
}

// scratch belongs to one worker. The padding keeps workers off each other's cache lines.
type scratch struct {
	collide            collide.Scratch
	sorter             solver.Sorter
	assembly           assembly.Assembly
	found              []Slot
	met                []bool // by slot; all false between searches
	due                [pairGrain]int32
	rigid              kernels.Rigid
	slots, alike, lone [bodyGrain + 16]Slot // with room for a kernel to read ahead
	coasted            int
	strayed            []int32 // contacts of groups whose gaps are not as foreseen
	touched, broken    []int32 // contacts that have begun or ceased to touch, and joints that have carried too much
	_                  [64]byte
}

// output is what one task leaves for the serial code that follows. Tasks are
// cut the same way whatever the number of workers, so its order is always the same.
type output struct {
	items     []int32
	others    []int32 // items of a second sort
	held      []Slot  // bodies that have been held back
	crowded   []crowding
	changes   []change
	manifolds []collide.Manifold
	_         [64]byte
}

// job does items lo to hi of a parallel loop.
type job func(s *Stepper, w *scratch, out *output, lo, hi int)

// NewStepper returns a stepper that spreads large scenes over a pool.
func NewStepper(pool *workers.Pool) *Stepper {
	s := &Stepper{pool: pool, sweeper: solver.NewSweeper(pool), scratch: make([]scratch, pool.Size())}
	s.shortSteps.sweeper = solver.NewSweeper(pool)
	s.run, s.sweeper.Finish = s.runTask, s.readRun
	return s
}

func (s *Stepper) runTask(worker, task int) {
	out := &s.outputs[task]
	out.items, out.others, out.changes, out.manifolds = out.items[:0], out.others[:0], out.changes[:0], out.manifolds[:0]
	out.held, out.crowded = out.held[:0], out.crowded[:0]
	s.job(s, &s.scratch[worker], out, task*s.grain, min((task+1)*s.grain, s.count))
}

// each runs a job over count items, grain at a time, and returns the tasks' outputs.
func (s *Stepper) each(count, grain int, j job) []output {
	tasks := min(count, 1)
	if count > grain {
		tasks = (count + grain - 1) / grain
	}
	for len(s.outputs) < tasks {
		// With room for every body of its task, a large scene's steady frame never has to grow one.
		s.outputs = append(s.outputs, output{items: make([]int32, 0, min(tasks-1, 1)*bodyGrain)})
	}
	s.job, s.count, s.grain = j, count, grain
	if tasks == 1 {
		s.runTask(0, 0)
	} else if tasks > 1 {
		s.pool.Run(tasks, s.run)
	}
	return s.outputs[:tasks]
}

// How many items make a task of a few microseconds.
const (
	bodyGrain   = kernels.MostSlots
	pairGrain   = 1 << 9
	searchGrain = 32
)

// Step advances a scene by one substep, and writes the rows of its awake bodies. If it lists any as Dozed or Wild,
// those are for the caller to write.
func (s *Stepper) Step(scene *Scene, rows []Rows, dt float64, options *Options) {
	s.Scene, s.options, s.dt = scene, *options, dt
	s.setRows(rows)
	s.Time = options.Time
	s.passes = int(min(max(math.Ceil(dt/longestPass-1e-6), 1), mostPasses))
	s.h = dt / float64(s.passes)
	s.ground.previous, s.drift.previous = s.ground.origin, s.drift.origin
	s.spread, s.lag = s.share(s.Field.Fall(geom.Vec3{}, geom.Vec3{}, 1, dt))
	s.restamp()
	s.followBases()
	s.underWay = true
	for s.passDone = range s.passes {
		s.pass()
	}
	s.writeRows()
	s.groundShift, s.lastDt = s.ground.velocity.Scale(dt), dt
	s.moveAnchors(s.groundShift)
	if s.sinceEpoch += dt; s.sinceEpoch >= epoch*(1-1e-6) {
		s.regroupDue = s.regroupDue || s.regroupSoon
		s.doze()
		if s.Joints.Len() > 0 {
			s.groups.review(s.Scene)
		}
		s.steerDrift()
		s.reviewJam()
		s.tidy()
		s.sinceEpoch = 0
	}
	s.underWay = false
	s.Commit()
}

// pass is one soft step: find what touches, solve, move, relax.
func (s *Stepper) pass() {
	s.swingPivots()
	s.accelerate()
	s.findPairs()
	s.refreshPairs()
	s.bounce()
	s.regroup()

	iterations := s.graph.Iterations()
	if iterations > 0 {
		s.handOver()
		s.prepareJoints(s.h != s.lastPass || s.options.Springs != s.hadSprings)
		s.shortSteps.gather(s.Scene, s.sweeper.Bodies, s.spread)
		s.sweeper.Sweep(kernels.Warm, false)
		answerSweep(s, kernels.Solve, 0)
		s.solve(kernels.Solve, iterations)
		s.shortSteps.solve(s.sweeper, &s.graph)
		advanceGroups(s)
		s.stopShort()
		s.tumblers.find(s.Scene, s.sweeper.Bodies, s.h)
	}
	s.move()
	if iterations > 0 {
		s.tumblers.rewind(s.sweeper.Bodies)
		s.shortSteps.finish(s.sweeper.Bodies)
		s.solve(kernels.Relax, iterations)
		s.shortSteps.release(&s.graph)
		s.audit.settle(s.Scene, s.sweeper.Bodies, s.entry, s.tumblers, s.spread, s.h)
		s.tumblers.carry(s.Scene, s.sweeper.Bodies)
		finishGroups(s)
		s.takeBack()
		s.takeReadings()
	}
	s.lastPass, s.hadSprings = s.h, s.options.Springs
	s.announce()
	s.sense()
	s.Time += s.h
}

func (s *Stepper) solve(stage kernels.Stage, iterations int) {
	for i := range iterations {
		s.sweeper.Pass.Iteration = float32(i)
		s.solvePivots(stage, i, false)
		s.sweeper.Sweep(stage, stage == kernels.Relax && i == iterations-1)
		s.solvePivots(stage, i, true)
		answerSweep(s, stage, i+1)
	}
}
