package cliffs

import (
	"testing"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// visiting returns the choice of a hook that visits every table's T, with no Reads.
func visiting[T any](name string, phase schedule.Phase, visit func([]T)) choice {
	return choice{name: name + "/" + phase.String(), hook: func(w *world.World) {
		tables, column := ecs.Select(w, ecs.With[T](), ecs.With[c.Body]()), ecs.Access[T](w)
		sim.Hook(w, phase, func(*schedule.Tick) {
			for _, t := range tables.Tables() {
				visit(column.Column(t))
			}
		})
	}}
}

// total is where the hooks that only look leave what they have seen.
var total float64

func push(forces []c.Force) {
	for i := range forces {
		forces[i].X++
	}
}

func twist(torques []c.Torque) {
	for i := range torques {
		torques[i].Y += 0.1
	}
}

func weigh(bodies []c.Body) {
	sum := 0.0
	for i := range bodies {
		sum += bodies[i].Mass
	}
	total = sum
}

func burn(bodies []c.Body) {
	for i := range bodies {
		bodies[i].Mass -= 1e-4
	}
}

func moveAnchors(springs []c.Spring) {
	for i := range springs {
		springs[i].Anchor.X += 1e-5
	}
}

func BenchmarkHooks(b *testing.B) {
	for _, phase := range []schedule.Phase{schedule.PrePhysics, schedule.Substep} {
		choices := []choice{visiting("Force", phase, push), visiting("Body", phase, weigh), visiting("Mass", phase, burn)}
		for _, k := range []crowd{points, resting.of(50_000), assorted, rolling, flying} {
			k.try(b, choices...)
		}
		resting.try(b,
			visiting("Torque", phase, twist), visiting("Collider", phase, func([]c.Collider) {}),
			visiting("Position", phase, func([]c.Position) {}), visiting("Velocity", phase, func([]c.Velocity) {}))
		b.Run("resting/Anchor/"+phase.String(), func(b *testing.B) {
			sprung := spring("", 0)
			compare(b, resting.build(b, sprung), resting.build(b, sprung, visiting("", phase, moveAnchors)))
		})
	}
}
