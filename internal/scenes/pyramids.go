package scenes

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

func pyramidsScene() Scene {
	return Scene{
		Name:     "pyramids",
		About:    "Pyramids of 55 cubes stand still and keep their height, with sleeping off.",
		Duration: 2,
		Count:    4,
		Counts:   "pyramids",
		Config:   sleepless(),
		Camera:   Camera{Target: geom.Vec3{Y: 4}, Distance: 35},
		build:    buildPyramids,
	}
}

func buildPyramids(in *Instance) error {
	const base, spacing = 10, 12
	side := gridSide(in.Options.Count)
	in.floor(float64(spacing * side))
	tops := make([]ecs.Entity, in.Options.Count)
	for i := range tops {
		centre := gridPoint(i, side, spacing)
		for row := range base {
			for column := range base - row {
				tops[i] = in.Spawn(components.Body{Mass: 100}, box(0.5, 0.5, 0.5),
					at(centre.X+centred(column, base-row, 1), float64(row)+0.5, centre.Z))
			}
		}
	}
	in.name("top", tops[0])
	in.report(func() []Figure {
		lowest := math.Inf(1)
		for _, top := range tops {
			lowest = min(lowest, positionOf(in, top).Y)
		}
		return []Figure{figure("top cube's height", "m", lowest).want(base-0.5, 0.01)}
	})
	return nil
}
