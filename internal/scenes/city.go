package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
)

func cityScene() Scene {
	return Scene{
		Name:     "city",
		About:    "A hundred crates stay awake in a city of static blocks and sleeping crates, which cost nothing.",
		Duration: 2,
		Count:    2500,
		Counts:   "static blocks",
		Config:   earth(),
		Camera:   Camera{Distance: 120},
		build:    buildCity,
	}
}

// buildCity puts a sleeping crate on every tenth block, and drops one that never sleeps on the first hundred others.
func buildCity(in *Instance) error {
	const spacing, mostAwake = 4, 100
	side := gridSide(in.Options.Count)
	block, crate := box(1.5, 1, 1.5), box(0.5, 0.5, 0.5)
	blocks := ecs.NewSpawner2[components.Collider, components.Position](in)
	sleepers, awake := 0, 0
	for i := range in.Options.Count {
		p := gridPoint(i, side, spacing)
		blocks.Spawn(block, at(p.X, -1, p.Z))
		if i%10 == 9 {
			in.Spawn(components.Body{Mass: 10}, crate, at(p.X, 0.5, p.Z), components.Asleep{})
			sleepers++
		} else if awake < mostAwake {
			in.Spawn(components.Body{Mass: 10}, crate, at(p.X, 0.6, p.Z), components.NoSleep{})
			awake++
		}
	}
	asleep := ecs.Select(in, ecs.With[components.Asleep]())
	restless := ecs.NewQuery1[components.Position](in, ecs.With[components.NoSleep](), ecs.Reads[components.Position]())
	in.report(func() []Figure {
		sum := 0.0
		restless.Each(func(_ ecs.Entity, p *components.Position) { sum += p.Y })
		return []Figure{
			figure("asleep", "", float64(asleep.Count())).want(float64(sleepers), 0),
			figure("height of those awake", "m", sum/float64(awake)).want(0.5, 0.005),
		}
	})
	return nil
}
