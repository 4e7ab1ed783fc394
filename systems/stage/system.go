package stage

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge"
	"github.com/fulcrum/fulcrum/schedule"
)

// Name is the name of the system.
const Name = "stage"

// System returns the system. It moves platforms and tilts marbles in the Substep
// phase, and applies the rules in PostSubstep. Add it after the systems that send
// it input, and before those that ride its platforms.
func System(h ecs.Host) schedule.System {
	ecs.Register[Animation](h, "fulcrum.stage.Animation")
	ecs.Register[playing](h, "fulcrum.stage.Playing")
	ecs.Register[Marble](h, "fulcrum.stage.Marble")
	ecs.Register[Input](h, "fulcrum.stage.Input")
	ecs.Register[Restart](h, "fulcrum.stage.Restart")
	ecs.Register[Goal](h, "fulcrum.stage.Goal")
	ecs.Register[Checkpoint](h, "fulcrum.stage.Checkpoint")
	ecs.Register[Hazard](h, "fulcrum.stage.Hazard")
	ecs.Register[Finished](h, "fulcrum.stage.Finished")
	ecs.Register[Respawned](h, "fulcrum.stage.Respawned")
	animations, marbles := newAnimations(h), newMarbles(h)
	return schedule.System{
		Name: Name,
		Substep: bridge.Guarded(h, func(t *schedule.Tick) {
			animations.advance(t)
			marbles.tilt(t)
		}),
		PostSubstep: bridge.Guarded(h, marbles.judge),
	}
}

func peek[T any](h ecs.Host, e ecs.Entity) T {
	value, _ := ecs.Peek[T](h, e)
	return value
}
