// Package solve runs the iterative solver on a scene's contacts and joints: soft constraints, warm started, by projected Gauss-Seidel.
//
// [Stage.Solve] finds the velocities that the bodies move with, which include a bias that closes errors. After the move,
// [Stage.Relax] sweeps again without the bias, so that the speed it added is not kept (Catto, "Solver2D", 2024).
// Package solver has the SIMD batches, and package kernels the arithmetic.
package solve

import (
	"slices"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/sim/joint"
	"github.com/fulcrum/fulcrum/internal/sim/mechanism"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/sim/seesaw"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// The Stage solves.
type Stage struct {
	Bodies   *body.Store
	Islands  *island.Set
	Joints   *joint.Store
	Contacts *contact.Store

	// The contacts that have begun or ceased to touch in the pass, and the joints that have carried more than they can.
	Toggled, Overloaded pass.Bag

	pass       *pass.Pass
	velocities *pass.Velocities
	seesaws    *seesaw.Stage
	mechanisms *mechanism.Stage
	sweeper    *solver.Sweeper
	loop       pass.Loop[Stage]
	loading    []body.Slot
	iterations int
	shortSteps shortSteps
	shares     []share // by task, of a loop over the constrained bodies
	audit      audit
	unsorted   []int32
	sorters    []solver.Sorter // by worker
}

// A share is what one task knows of some constrained bodies. The padding keeps workers off each other's cache lines.
type share struct {
	tumblers tumblers
	entries  []entry
	_        [64]byte
}

// Init makes the stage ready.
func (s *Stage) Init(p *pass.Pass, w *pass.Workers, v *pass.Velocities, seesaws *seesaw.Stage, mechanisms *mechanism.Stage) {
	s.pass, s.velocities, s.seesaws, s.mechanisms = p, v, seesaws, mechanisms
	s.Toggled, s.Overloaded, s.sorters = w.NewBag(), w.NewBag(), make([]solver.Sorter, w.Pool().Size())
	s.sweeper, s.shortSteps.sweeper = solver.NewSweeper(w.Pool()), solver.NewSweeper(w.Pool())
	s.sweeper.Finish = s.readRun
	s.loop.Init(w, s)
}

// AssignEfforts gives each constraint the iterations and the stiffness of its island, once the islands after those kept have been built.
func (s *Stage) AssignEfforts(kept int) {
	s.Islands.AssignEfforts(kept, func(id solver.ID) {
		if s.Islands.Graph.Kind(id).IsJoint() {
			s.Joints.MarkStale(s.Joints.OwnerOf(id))
		} else {
			batch, lane := s.Islands.Graph.Lane(id)
			batch.Contact().Frequency[lane] = s.Contacts.Frequency(id, s.pass)
		}
	})
}

// Solve finds the velocities that the constrained bodies move with.
func (s *Stage) Solve() {
	s.iterations = s.Islands.Graph.Iterations()
	s.loadVelocities()
	s.Joints.Prepare(s.pass, s.sweeper)
	s.shortSteps.gather(s.Bodies, s.Islands, s.velocities.Records, s.pass)
	s.sweeper.Sweep(kernels.WarmStart, false)
	s.mechanisms.RespondToSweep(kernels.Solve, 0)
	s.iterate(kernels.Solve)
	s.shortSteps.solve(s.sweeper, &s.Islands.Graph)
}

// BeforeMove notes what relaxing will need of the bodies as they now stand. The islands of the bodies
// that are listed, if they are constrained, will be checked for a gain of energy.
func (s *Stage) BeforeMove(jolted, jammed []body.Slot) {
	for _, slot := range jolted {
		s.audit.open(s.Bodies, s.Islands, slot)
	}
	for i := 0; i < len(s.Islands.All) && s.shortSteps.any; i++ {
		if is := &s.Islands.All[i]; is.Halvings > 0 { // its mean velocities may hide a jolt
			s.audit.open(s.Bodies, s.Islands, is.Root)
		}
	}
	for _, slot := range jammed { // the speed at which they part must not become their own
		if s.Bodies.Links[slot].IsConstrained {
			s.audit.open(s.Bodies, s.Islands, slot)
		}
	}
	tasks := pass.TasksFor(len(s.Islands.Constrained), pass.BodyGrain)
	s.shares = slices.Grow(s.shares[:0], tasks)[:tasks]
	s.eachShare(func(s *Stage, t *pass.Task) {
		s.shares[t.Index].tumblers.find(s.Bodies, s.Islands.Constrained[t.Lo:t.Hi], s.velocities.Records, s.pass.H)
	})
}

func (s *Stage) eachShare(job func(*Stage, *pass.Task)) {
	s.loop.Run(len(s.Islands.Constrained), pass.BodyGrain, job)
}

// Relax follows the move. It takes back the speed that closing errors added, and any energy that contacts have.
func (s *Stage) Relax() {
	isTumbling := slices.ContainsFunc(s.shares, func(of share) bool { return len(of.tumblers) > 0 })
	if isTumbling {
		s.eachShare(func(s *Stage, t *pass.Task) { s.shares[t.Index].tumblers.rewind(s.velocities.Records) })
	}
	s.shortSteps.finish(s.velocities.Records)
	s.iterate(kernels.Relax)
	s.shortSteps.release(&s.Islands.Graph)
	if len(s.audit.opened) > 0 {
		s.eachShare(func(s *Stage, t *pass.Task) {
			of := &s.shares[t.Index]
			of.entries = s.audit.enter(of.entries[:0], s, s.Islands.Constrained[t.Lo:t.Hi], of.tumblers)
		})
		s.audit.settle(s)
	}
	if isTumbling {
		s.eachShare(func(s *Stage, t *pass.Task) { s.shares[t.Index].tumblers.carry(s.Bodies, s.velocities.Records) })
	}
}

// iterate sweeps the constraints. The seesaws are balanced before each sweep, so that friction has its load, and after it, to have the last word.
func (s *Stage) iterate(stage kernels.Stage) {
	bias := stage == kernels.Solve
	for i := range s.iterations {
		s.sweeper.Pass.Iteration = float32(i)
		if bias || i > 0 { // the first sweep of relaxing brings the gaps up to date
			s.seesaws.Balance(i, bias)
		}
		s.sweeper.Sweep(stage, !bias && i == s.iterations-1)
		s.seesaws.Balance(i, bias)
		s.mechanisms.RespondToSweep(stage, i+1)
	}
}

// loadVelocities makes the sweeper ready for this pass. The integrator has usually loaded most bodies already.
func (s *Stage) loadVelocities() {
	p, v := s.pass, s.velocities
	s.loading = s.Islands.Floating // which are not measured from the ground
	if !v.Loaded {
		v.Reserve(s.Bodies)
		s.loading = s.Islands.Constrained
	}
	s.sweeper.Records = kernels.Records{Bodies: v.Records, Frames: s.Bodies.Frames}
	s.sweeper.Pass = layout.Pass[float32]{
		H: float32(p.H), InvH: float32(1 / p.H), Damping: 2 * contact.Damping, MaxPush: contact.MostPush,
		WarmScale: float32(min(p.H/p.LastH, pass.MostWarmScale)),
	}
	s.sweeper.Plan(&s.Islands.Graph)
	s.loop.Run(len(s.loading), 2*pass.BodyGrain, func(s *Stage, t *pass.Task) { s.load(s.loading[t.Lo:t.Hi]) })
	s.load(v.Outdated)
	s.load(v.Bounced)
}

func (s *Stage) load(slots []body.Slot) {
	for _, slot := range slots {
		if s.Bodies.Links[slot].IsConstrained {
			s.velocities.Load(s.Bodies, slot, s.Islands.Of(slot).Velocity)
		}
	}
}

// readRun reads what the last sweep has left in some lanes, while they are still in the cache.
func (s *Stage) readRun(worker int, run *solver.Run) {
	if run.Kind.IsJoint() {
		s.Joints.WriteReadings(run, s.pass.Joints, &s.Overloaded, worker)
	} else {
		contact.FindToggled(run, &s.Toggled, worker)
	}
}

// Sort ends an epoch. It puts the constraints and the active pairs back in the order of their bodies, where that is worth it.
func (s *Stage) Sort() {
	const thePairs = -1 // among the indices of the graph's pools
	s.unsorted = s.Islands.Graph.Untidy(s.unsorted[:0])
	if s.Contacts.IsSortDue() {
		s.unsorted = append(s.unsorted, thePairs)
	}
	s.loop.Run(len(s.unsorted), 1, func(s *Stage, t *pass.Task) {
		if which := s.unsorted[len(s.unsorted)-1-t.Lo]; which == thePairs {
			s.Contacts.Sort(&s.sorters[t.Worker])
		} else {
			s.Islands.Graph.Tidy(which, &s.sorters[t.Worker])
		}
	})
}
