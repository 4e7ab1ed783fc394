package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

func netScene() Scene {
	return Scene{
		Name:     "net",
		About:    "A sheet of balls, each jointed to its neighbours, hangs without stretching.",
		Duration: 2,
		Count:    400,
		Counts:   "balls",
		Config:   sleepless(),
		build:    buildNet,
	}
}

func buildNet(in *Instance) error {
	side := gridSide(in.Options.Count)
	balls := make([]ecs.Entity, in.Options.Count)
	join := func(a, b ecs.Entity, midway geom.Vec3) {
		in.Spawn(components.Joint{A: a, B: b, AnchorA: midway, AnchorB: midway.Neg()})
	}
	for i := range balls {
		row, column := i/side, i%side
		if row == 0 {
			balls[i] = in.Spawn(ball(0.4), aloof(), at(centred(column, side, 1), 0, 0))
			continue
		}
		balls[i] = in.Spawn(components.Body{Mass: 1}, ball(0.4), aloof(), at(centred(column, side, 1), float64(-row), 0))
		join(balls[i], balls[i-side], geom.Vec3{Y: 0.5})
		if column > 0 {
			join(balls[i], balls[i-1], geom.Vec3{X: -0.5})
		}
	}
	last := (len(balls) - 1) / side
	in.name("corner", balls[len(balls)-1])
	in.Camera = Camera{Target: geom.Vec3{Y: float64(-last) / 2}, Distance: float64(2 * side)}
	in.report(func() []Figure {
		sum, row := 0.0, balls[last*side:]
		for _, e := range row {
			sum += positionOf(in, e).Y
		}
		return []Figure{figure("lowest row", "m", sum/float64(len(row))).want(float64(-last), float64(last)/100)}
	})
	return nil
}
