// Package engine keeps the rigid-body scenes in step with the components.
//
// The components are the state that a game sees. The engine learns of writes
// from the store's stamps, checks them (audit.go), and carries those that changed
// anything into the scenes just before physics runs (sync.go). What physics does
// goes back into the components without a stamp (writeback.go).
//
// Package physics is its public face, and the built-in systems drive it.
package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/dynamics"
	"github.com/fulcrum/fulcrum/internal/hosting"
	"github.com/fulcrum/fulcrum/internal/workers"
	"github.com/fulcrum/fulcrum/schedule"
)

// Air is what drag acts in.
type Air struct {
	Density, SpeedOfSound float64
	Wind                  geom.Vec3
}

// State is the resource that holds all of the engine's state that is not a component.
type State struct {
	Gravity geom.Vec3
	Air     Air
	NoSleep bool

	Bubbles []Bubble `state:"owned"` // the root first; one whose Scene is nil is vacant

	forces, torques, capped ledgerState  `state:"owned,unhashed"`
	gone                    []Proxy      `state:"owned"` // bodies whose entities have been despawned
	cut                     []cut        `state:"owned"` // and likewise joints
	waiting                 []ecs.Entity `state:"owned"` // joints that have no bodies to hold yet
}

// Stage is a part of physics that a system switches on, a substep at a time.
type Stage uint8

// The stages.
const (
	Springs Stage = 1 << iota
	Friction
	Seesaws
	Particles
	Shots
	bodies
	arrived // the components stand at the end of the substep
)

// Engine is the resource that holds everything else: queries, callbacks and scratch space.
type Engine struct {
	_ struct{} `state:"scratch"`

	*State
	Store    *ecs.Store
	Timeline *schedule.Timeline
	Pool     *workers.Pool
	Panics   *hosting.Panics
	Columns
	far

	// Veto is the game's say on the contacts of screened colliders.
	Veto func(dynamics.Candidate) bool
	// Seams are called just before a frame's substeps and just after them, whatever
	// the order of the systems. They tell what a frame wrote from what a substep did.
	Seams []func(*schedule.Tick)
	// Stepped are called as soon as the rigid bodies have moved.
	Stepped []func()

	host                   *hosting.Controls
	stages                 Stage // those switched on in this substep
	audit                  audit
	sync                   syncer
	forces                 forces
	stepping               stepping
	restores               uint64
	overlay                overlay
	placed, sprung, linked *ecs.Selection
	particles, shots       *ecs.Selection
	rebasing               rebasing
	transfers              transfers
	standIns               standIns
}

// Install puts an engine into a store, and returns the observer through which the scheduler drives it.
func Install(store *ecs.Store, pool *workers.Pool, state State) schedule.Observer {
	declare(store)
	e := ecs.SetResource(store, Engine{
		State: ecs.SetResource(store, state), Store: store, Timeline: ecs.Resource[schedule.Timeline](store),
		Pool: pool, Columns: columns(store), host: ecs.Resource[hosting.Controls](store),
	})
	e.Panics, e.standIns.byPath = e.host.Panics(), map[pathIdentity]reckoning{}
	e.particles, e.shots = ecs.Select(store, ParticleFilters()...), ecs.Select(store, ecs.With[components.Projectile]())
	e.initCatalogue()
	e.initAudit()
	e.initSync()
	e.initForces()
	e.initStepping()
	e.initOverlay()
	e.initBubbles()
	e.initRebase()

	return schedule.Observer{
		BeginFrame: func(t *schedule.Tick) { e.check(t, "") },
		AfterHook:  func(t *schedule.Tick, system string, _ schedule.Phase) { e.check(t, system) },
		BeforeSubsteps: func(t *schedule.Tick) {
			e.forces.beginSubsteps()
			e.seam(t)
		},
		BeforePhysics: func(t *schedule.Tick) {
			e.stages = 0
			e.readmit(t)
			e.forces.release()
			e.Sync(t)
			e.updateFields(t)
		},
		AfterPhysics: func(*schedule.Tick) { e.sitOut() },
		AfterSubsteps: func(t *schedule.Tick) {
			e.forces.endSubsteps()
			e.seam(t)
		},
		EndFrame: func(*schedule.Tick) { pool.Rest() },
		Moved:    func() bool { return e.Enabled(Particles | Shots | bodies | arrived) },
		Abandon:  e.abandon,
	}
}

// Of returns the engine of a world.
func Of(h ecs.Host) *Engine {
	e := ecs.Resource[Engine](h)
	if e == nil {
		panic("fulcrum: this store has no physics; make it with world.New")
	}
	return e
}

func (e *Engine) seam(t *schedule.Tick) {
	for _, f := range e.Seams {
		f(t)
	}
}

// Enabled reports whether a stage has been switched on in this substep.
func (e *Engine) Enabled(s Stage) bool { return e.stages&s != 0 }

// Enable switches a stage on for this substep.
func (e *Engine) Enable(s Stage) { e.stages |= s }

// Switch returns a system that switches a stage on in each substep.
func (e *Engine) Switch(name string, s Stage) schedule.System {
	return schedule.System{Name: name, Physics: func(*schedule.Tick) { e.Enable(s) }}
}

// sitOut ends the substep for whatever a system that is switched off has left
// standing, so that its forces do not pile up and it is not drawn moving.
func (e *Engine) sitOut() {
	e.forces.force.drop()
	e.forces.capped.drop()
	if !e.Enabled(Particles) {
		e.endTrails(e.particles)
	}
	if !e.Enabled(Shots) {
		e.endTrails(e.shots)
	}
	for i := 0; i < len(e.Bubbles) && !e.Enabled(bodies); i++ {
		if scene := e.Bubbles[i].Scene; scene != nil {
			scene.SitOut(e.Timeline.Time + e.Timeline.Dt)
			e.markWoken(scene)
			e.markAsleep(scene)
			e.flushEvents(scene)
		}
	}
}

func (e *Engine) endTrails(tables *ecs.Selection) {
	for _, t := range tables.Tables() {
		trails := e.Trail.PeekColumn(t)
		for i := range trails {
			trails[i].From = trails[i].To
		}
	}
}

// Spread runs tasks on the workers if they add up to enough to be worth it, and otherwise on the caller.
func (e *Engine) Spread(tasks int, enough bool, run func(worker, task int)) {
	if enough {
		e.Pool.Run(tasks, run)
		return
	}
	for task := range tasks {
		run(0, task)
	}
}
