package stage

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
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
		Substep: func(t *schedule.Tick) {
			animations.advance(t)
			marbles.tilt(t)
		},
		PostSubstep: marbles.judge,
	}
}

// complaint is the last thing that was found wrong with an entity.
type complaint string

// isSound reports whether err is nil. If not it fails the frame, unless it has done so already for the same reason.
func (c *complaint) isSound(t *schedule.Tick, e ecs.Entity, err error, advice string) bool {
	if err == nil {
		*c = ""
	} else if string(*c) != err.Error() {
		*c = complaint(err.Error())
		t.Fail(e, &schedule.EntityError{Entity: e, Phase: schedule.Substep, Step: t.Step, Err: err, Advice: advice})
	}
	return err == nil
}

func peek[T any](h ecs.Host, e ecs.Entity) T {
	value, _ := ecs.Peek[T](h, e)
	return value
}

func bubbleOf(h ecs.Host, e ecs.Entity) ecs.Entity {
	if bubble := peek[components.In](h, e).Bubble; !bubble.IsZero() {
		return bubble
	}
	return physics.Root(h)
}

func poseOf(h ecs.Host, e ecs.Entity) geom.Pose {
	return geom.Pose{Position: peek[components.Position](h, e).Vec(), Rotation: peek[components.Rotation](h, e).Quat().Unit()}
}
