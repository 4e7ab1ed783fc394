package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
)

func swarmScene() Scene {
	return Scene{
		Name:     "swarm",
		About:    "Point masses, each on its own spring and against friction, die down and never gain energy.",
		Duration: 5,
		Count:    5000,
		Counts:   "point masses",
		Config:   sleepless(),
		Camera:   Camera{Distance: 40},
		build:    buildSwarm,
	}
}

func buildSwarm(in *Instance) error {
	const speed = 20 // each has 1 kg, and starts from its anchor
	r := in.random()
	spawner := ecs.NewSpawner5[components.Body, components.Position, components.Velocity, components.Spring, components.Friction](in)
	for range in.Options.Count {
		anchor := r.around(10)
		spawner.Spawn(components.Body{Mass: 1}, components.Position(anchor), components.Velocity(r.around(1).Unit().Scale(speed)),
			components.Spring{Anchor: anchor, Stiffness: r.between(10, 100), Damping: 0.05},
			components.Friction{Dry: 0.2, Viscous: 0.05, Quadratic: 0.005})
	}

	masses := ecs.NewQuery3[components.Position, components.Velocity, components.Spring](in,
		ecs.Reads[components.Position](), ecs.Reads[components.Velocity](), ecs.Reads[components.Spring]())
	in.report(func() []Figure {
		sum, gainers := 0.0, 0.0
		masses.Each(func(_ ecs.Entity, p *components.Position, v *components.Velocity, s *components.Spring) {
			stretch := p.Vec().Sub(s.Anchor)
			share := (v.Vec().LenSq() + float64(s.Stiffness*stretch.LenSq()) + float64(2*gravity*stretch.Y)) / (speed * speed)
			sum += share
			if share > 1+1e-9 {
				gainers++
			}
		})
		return []Figure{
			figure("share of energy left", "", sum/float64(in.Options.Count)),
			figure("masses that gained energy", "", gainers).want(0, 0),
		}
	})
	return nil
}
