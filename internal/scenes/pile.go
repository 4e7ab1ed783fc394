package scenes

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

func pileScene() Scene {
	return Scene{
		Name:     "pile",
		About:    "Rocks, crates, barrels and capsules tumble into a hollow in a terrain and settle.",
		Duration: 6,
		Count:    60,
		Counts:   "bodies",
		Config:   earth(),
		Camera:   Camera{Target: geom.Vec3{Y: 2}, Distance: 22},
		build:    buildPile,
	}
}

func buildPile(in *Instance) error {
	const samples, spacing = 33, 1.5
	side := int(math.Ceil(geom.Cbrt(float64(in.Options.Count))))
	cell := max(1, float64(side)/6)
	heights := make([][]float64, samples)
	for z := range heights {
		for x := range samples {
			u, v := centred(x, samples, 1), centred(z, samples, 1)
			heights[z] = append(heights[z], float64(0.025*geom.Vec3{X: u, Z: v}.LenSq())+float64(0.25*geom.Sin(u)*geom.Cos(0.8*v)))
		}
	}
	terrain, err := shape.NewHeightField(heights, cell)
	if err != nil {
		return err
	}
	in.Spawn(components.Collider{Shape: terrain})

	r := in.random()
	kinds := []shape.Shape{
		shape.Box{Half: geom.Vec3{X: 0.45, Y: 0.3, Z: 0.35}},
		shape.Cylinder{Radius: 0.35, HalfHeight: 0.45},
		shape.Capsule{Radius: 0.25, HalfHeight: 0.35},
	}
	for corners := 8; corners <= 24; corners += 4 {
		points := make([]geom.Vec3, corners)
		for i := range points {
			points[i] = r.around(1).Unit().Scale(r.between(0.5, 0.7))
		}
		rock, err := shape.NewHull(points)
		if err != nil {
			return err
		}
		kinds = append(kinds, rock)
	}
	_, rim := terrain.Bounds()
	for i := range in.Options.Count {
		p := gridPoint(i%(side*side), side, spacing)
		p.Y = float64(rim.Y/3) + float64(spacing*float64(i/(side*side)))
		in.Spawn(components.Body{}, components.Collider{Shape: kinds[i%len(kinds)]}, components.Material{Friction: 0.6, Rolling: 0.05},
			components.Position(p), components.Rotation(geom.FromRotationVector(r.around(math.Pi))))
	}

	ground, all := newWitness(slices.Collect(terrain.Triangles())), bodies(in)
	in.report(func() []Figure {
		var sum, under, asleep float64
		all.Each(func(e ecs.Entity, p *components.Position) {
			sum += p.Y
			if !ground.crosses(p.Vec(), geom.Vec3{X: p.X, Y: min(p.Y, 0) - 1, Z: p.Z}) {
				under++
			}
			if ecs.Has[components.Asleep](in, e) {
				asleep++
			}
		})
		return []Figure{
			figure("under or off the terrain", "", under).want(0, 0),
			figure("mean height", "m", sum/float64(in.Options.Count)),
			figure("asleep", "", asleep),
		}
	})
	return nil
}
