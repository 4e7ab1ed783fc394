// Package motion is the system that moves point masses, and steers kinematic
// bodies toward their components.Target.
package motion

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge"
	"github.com/fulcrum/fulcrum/internal/bridge/progress"
	"github.com/fulcrum/fulcrum/schedule"
)

// Name is the name of the system.
const Name = "motion"

// System returns the system. Every world has it.
func System(h ecs.Host) schedule.System {
	e := bridge.Of(h)
	particles, targets := newParticles(e), newTargets(e)
	return schedule.System{Name: Name, Physics: func(t *schedule.Tick) {
		e.Sync(t)
		e.Substep.Enter(t, progress.Motion)
		particles.step(t.Dt)
		targets.steer(t)
	}}
}
