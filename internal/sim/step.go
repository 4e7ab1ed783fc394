package sim

import (
	"github.com/fulcrum/fulcrum/internal/sim/fluid"
	"github.com/fulcrum/fulcrum/internal/sim/integrate"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
)

// Step advances a scene by one substep, and writes its awake bodies' components, which are in rows.
// Those that it lists in Sleep.Changed or Bodies.Diverged are for the caller to write.
func (s *Stepper) Step(scene *Scene, rows []integrate.Rows, dt float64, options *pass.Options) {
	s.begin(scene, rows, dt, options)
	for s.pass.Index = range s.pass.Count {
		s.runPass()
	}
	s.integrate.WriteComponents()
	if scene.endSubstep(dt) {
		s.endEpoch()
	}
	scene.Clock.Stepping, s.fluid.Volumes = false, nil
	scene.Trees.Commit()
}

// Flood says which sensors of the scene that is stepped next hold a fluid. It may reorder them.
func (s *Stepper) Flood(volumes []fluid.Volume) { s.fluid.Volumes = volumes }

// runPass is one step of the solver, of at most 1/240 s. Each stage is named after its package.
func (s *Stepper) runPass() {
	scene := s.scene

	// Gravity, forces and buoyancy.
	s.fluid.Immerse()
	s.seesaw.Accelerate()
	s.integrate.Velocities()

	// Collision detection. Either phase may wake bodies, which then catch up.
	s.broad.FindPairs()
	s.integrate.CatchUp()
	s.narrow.UpdateContacts()
	s.integrate.CatchUp()
	s.narrow.ModifySurfaces()

	// Restitution, at each time of impact.
	s.bounce.Resolve()

	// The velocities that the bodies move with: by iteration for contacts, ragdolls and sheets, and directly for mechanisms.
	s.buildIslands()
	constrained := scene.Islands.Graph.Iterations() > 0
	if constrained {
		s.solve.Solve()
		s.mechanism.Solve()
		jolted := s.ccd.Sweep()
		s.solve.BeforeMove(jolted, scene.Jam.Bodies)
	}

	// The move.
	scene.moveFrames(s.pass.H)
	s.integrate.Positions()
	s.seesaw.Move()

	// The velocities that they keep.
	if constrained {
		s.solve.Relax()
		s.mechanism.Finish()
		s.integrate.StoreVelocities()
		s.narrow.UpdateSticking()
		scene.toggleContacts(s.solve.Toggled.Drain())
		scene.breakJoints(s.solve.Overloaded.Drain(), s.pass.Time+s.pass.H)
	}
	s.pass.Solved()

	// Events.
	scene.Contacts.EmitEvents(&s.pass, &s.velocities)
	s.narrow.UpdateSensors()
	s.pass.Time += s.pass.H
}

// buildIslands finds the islands again if constraints have come or gone, and decides how each is solved.
func (s *Stepper) buildIslands() {
	scene := s.scene
	if scene.Islands.IsDue() {
		kept := s.island.Build(&scene.Islands, scene.Field.Uniform(1))
		s.mechanism.Regroup(kept, scene.Seesaws.Len() > 0)
		s.solve.AssignEfforts(kept)
	}
	scene.Islands.UpdateVelocities()
}

// endEpoch makes the slow decisions, sixty times a simulated second.
func (s *Stepper) endEpoch() {
	scene := s.scene
	scene.Islands.EndEpoch()

	// Islands at rest fall asleep.
	if s.pass.Sleep {
		s.sleep.UpdateTimers()
		s.buildIslands()
		s.sleep.FallAsleep()
	}

	// Ragdolls and strained mechanisms may change solver.
	if scene.Joints.Len() > 0 {
		scene.Islands.ReviewGroups()
	}

	// Upkeep of the broad phase, and of the order of memory.
	s.broad.UpdateAABBFrame(&scene.Islands)
	if scene.Trees.Recentre() {
		scene.Joints.MarkAllStale()
	}
	s.broad.ReviewJam()
	s.solve.Sort()
	scene.Clock.SinceEpoch = 0
}
