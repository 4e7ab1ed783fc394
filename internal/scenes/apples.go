package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
)

func applesScene() Scene {
	return Scene{
		Name:     "apples",
		About:    "Seen from a falling apple, one that was dropped a second later recedes at a steady speed.",
		Duration: 6,
		Config:   earth(),
		Camera:   Camera{Target: geom.Vec3{Y: 20}, Distance: 60},
		build:    buildApples,
	}
}

// windfall is when the second apple let go; 0 while it hangs.
type windfall struct{ Time float64 }

func buildApples(in *Instance) error {
	ecs.Set(in, physics.Root(in), components.Bubble{Path: space.Drift{Acceleration: geom.Vec3{Y: -gravity}}})
	first := in.name("first", in.Spawn(components.Body{Mass: 0.2}, ball(0.5)))
	tree := in.Spawn(components.Bubble{})
	second := in.name("second", in.Spawn(components.Body{Mass: 0.2, Kinematic: true}, ball(0.5), at(2, 0, 0), components.In{Bubble: tree}))

	fell := ecs.SetResource(in, windfall{})
	in.Add(schedule.System{Name: "drop", Substep: func(t *schedule.Tick) {
		if fell.Time == 0 && t.Time > 1-1e-9 {
			fell.Time, ecs.Get[components.Body](t, second).Kinematic = t.Time, false
			if err := physics.Transfer(t, second, physics.Root(t)); err != nil {
				t.Fail(second, err)
			}
		}
	}})
	in.report(func() []Figure {
		return []Figure{
			figure("second apple recedes at", "m/s", velocityOf(in, second).Y).want(gravity, 1e-6),
			figure("first apple has strayed", "m", positionOf(in, first).Len()).want(0, 1e-9),
			figure("first apple has fallen", "m", -physics.Absolute(in, first).Position.Sub(space.Coord{}).Y).
				want(0.5*gravity*in.Time()*in.Time(), 1e-6),
		}
	})
	return nil
}
