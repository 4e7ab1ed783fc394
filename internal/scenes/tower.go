package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

func towerScene() Scene {
	return Scene{
		Name:     "tower",
		About:    "A tower of wooden blocks, each the size of a finger, keeps its height and falls asleep.",
		Duration: 4,
		Count:    30,
		Counts:   "storeys",
		Config:   earth(),
		build:    buildTower,
	}
}

// buildTower lays three blocks to a storey, each storey across the one below.
func buildTower(in *Instance) error {
	const length, width, thickness, gap, mass = 0.075, 0.024, 0.015, 0.0015, 0.018
	in.floor(1)
	var top ecs.Entity // the middle block of the highest storey
	for storey := range in.Options.Count {
		y := float64(thickness * (float64(storey) + 0.5))
		for _, aside := range [...]float64{-width - gap, width + gap, 0} {
			block, p := box(length/2, thickness/2, width/2), at(0, y, aside)
			if storey%2 == 1 {
				block, p = box(width/2, thickness/2, length/2), at(aside, y, 0)
			}
			top = in.Spawn(components.Body{Mass: mass}, block, p)
		}
	}
	in.name("top", top)
	height := float64(thickness * float64(in.Options.Count))
	in.Camera = Camera{Target: geom.Vec3{Y: height / 2}, Distance: 2 * max(height, length)}

	awake := ecs.Select(in, ecs.With[components.Body](), ecs.Without[components.Asleep]())
	in.report(func() []Figure {
		p := positionOf(in, top)
		return []Figure{
			figure("height", "m", p.Y+thickness/2).want(height, height/100),
			figure("lean", "m", geom.Vec3{X: p.X, Z: p.Z}.Len()).want(0, 0.002),
			figure("awake", "", float64(awake.Count())).want(0, 0),
		}
	})
	return nil
}
