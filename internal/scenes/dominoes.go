package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

func dominoesScene() Scene {
	return Scene{
		Name:     "dominoes",
		About:    "A spiral of dominoes topples from one push, each waking the next.",
		Duration: 12,
		Count:    30,
		Counts:   "dominoes",
		Config:   earth(),
		build:    buildDominoes,
	}
}

func buildDominoes(in *Instance) error {
	const spacing, inner, widening = 0.6, 3.0, 0.3 // the radius grows by widening metres a radian
	angle, radius := 0.0, inner
	for i := range in.Options.Count {
		turn := geom.AxisAngle(geom.Vec3{Y: 1}, angle)
		domino := in.Spawn(components.Body{}, box(0.06, 0.5, 0.25), components.Material{Friction: 0.3},
			components.Position(turn.Rotate(geom.Vec3{Y: 0.5, Z: radius})), components.Rotation(turn))
		if i == 0 { // it starts to turn about its front edge
			ecs.Set(in, in.name("first", domino), components.Spin{Z: -2})
			ecs.Set(in, domino, components.Velocity{X: 1, Y: 0.12})
		}
		angle += spacing / radius
		radius = inner + float64(widening*angle)
	}
	in.floor(radius + 5)
	in.Camera.Distance = 3 * radius

	dominoes := ecs.NewQuery1[components.Rotation](in, ecs.With[components.Body](), ecs.Reads[components.Rotation]())
	in.report(func() []Figure {
		fallen := 0.0
		dominoes.Each(func(_ ecs.Entity, r *components.Rotation) {
			if r.Quat().Rotate(geom.Vec3{Y: 1}).Y < 0.8 {
				fallen++
			}
		})
		return []Figure{figure("fallen", "", fallen).want(float64(in.Options.Count), 0)}
	})
	return nil
}
