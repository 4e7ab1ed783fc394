package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
)

func flightScene() Scene {
	return Scene{
		Name:     "flight",
		About:    "A field of thrown balls follows the exact parabola.",
		Duration: 2,
		Count:    900,
		Counts:   "balls",
		Config:   sleepless(),
		Camera:   Camera{Distance: 60},
		build:    buildFlight,
	}
}

func buildFlight(in *Instance) error {
	const across, up = 10, 5
	count, side := in.Options.Count, gridSide(in.Options.Count)
	spawner := ecs.NewSpawner5[components.Body, components.Collider, components.Layers, components.Position, components.Velocity](in)
	for i := range count {
		e := spawner.Spawn(components.Body{Mass: 1}, ball(0.1), aloof(),
			components.Position(gridPoint(i, side, 3)), components.Velocity{X: across, Y: up})
		if i == count/2 {
			in.Camera.Follow = in.name("ball", e)
		}
	}
	in.report(func() []Figure {
		t := in.Time()
		return []Figure{figure("height", "m", positionOf(in, in.Actors[0].Entity).Y).want(t*(up-float64(gravity/2*t)), 1e-6)}
	})
	return nil
}
