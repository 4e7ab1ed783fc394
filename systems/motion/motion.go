// Package motion is the system that moves point masses, and steers kinematic
// bodies toward their components.Target.
package motion

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/engine"
	"github.com/fulcrum/fulcrum/schedule"
)

// Name is the name of the system.
const Name = "motion"

// System returns the system. Every world has it.
func System(h ecs.Host) schedule.System {
	e := engine.Of(h)
	particles, targets := newParticles(e), newTargets(e)
	return schedule.System{Name: Name, Physics: func(t *schedule.Tick) {
		e.Sync(t)
		e.Enable(engine.Particles)
		particles.step(t.Dt)
		targets.steer(t)
	}}
}
