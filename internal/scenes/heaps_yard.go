package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

// These are the heaps that lie between four walls.

func rubbleScene() Scene {
	return heapScene("rubble", "A pillar ploughs through a yard of small rocks.", "rocks", func(in *Instance) error {
		r := in.random()
		size := r.between(0.3, 0.5)
		l := latticeFor(in.Options.Count, 7, 2.05*size)
		// The pillar starts in a wall, and crosses half of the yard in five seconds.
		radius := min(2*size, l.half()/3)
		in.yard(l)
		in.Spawn(components.Body{Kinematic: true}, box(radius, 6*size, radius), at(-l.half()-radius, 6*size, 0),
			components.Velocity{X: l.half() / 5})
		in.reportHeap(-size)
		return in.tumble(&r, l, func() (shape.Shape, float64, error) {
			rock, err := r.rock(r.count(10, 14), size*r.between(0.8, 1))
			return rock, 0, err
		})
	})
}

func bouldersScene() Scene {
	return heapScene("boulders", "Boulders of about thirty corners settle in a deep heap.", "boulders", func(in *Instance) error {
		r := in.random()
		size := r.between(0.5, 0.9)
		l := latticeFor(in.Options.Count, 15, 2.05*size)
		in.yard(l)
		in.reportHeap(-size)
		return in.tumble(&r, l, func() (shape.Shape, float64, error) {
			rock, err := r.rock(r.count(26, 34), size*r.between(0.8, 1))
			return rock, 0, err
		})
	})
}

func furnitureScene() Scene {
	return heapScene("furniture", "Tables, each a top and four legs, fall into a tangle.", "tables", func(in *Instance) error {
		r := in.random()
		var tables [8]*shape.Compound
		for i := range tables {
			half, top, leg := r.within(geom.Vec3{X: 0.45, Y: 0.3, Z: 0.3}, geom.Vec3{X: 0.7, Y: 0.4, Z: 0.45}), r.between(0.025, 0.05), r.between(0.03, 0.05)
			parts := []shape.Part{{Shape: box(half.X, top, half.Z).Shape, Pose: geom.Pose{Position: geom.Vec3{Y: half.Y}}}}
			for _, corner := range []geom.Vec3{{X: 1, Z: 1}, {X: 1, Z: -1}, {X: -1, Z: 1}, {X: -1, Z: -1}} {
				foot := corner.Mul(geom.Vec3{X: half.X - leg, Z: half.Z - leg})
				foot.Y = -top
				parts = append(parts, shape.Part{Shape: box(leg, half.Y, leg).Shape, Pose: geom.Pose{Position: foot}})
			}
			var err error
			if tables[i], err = shape.NewCompound(parts...); err != nil {
				return err
			}
		}
		l := latticeFor(in.Options.Count, 8, 1.9)
		in.yard(l)
		in.reportHeap(-0.1)
		return in.tumble(&r, l, func() (shape.Shape, float64, error) { return tables[r.count(0, len(tables)-1)], r.between(15, 30), nil })
	})
}

func barrelsScene() Scene {
	return heapScene("barrels", "Barrels tumble into a yard, and roll until they lock.", "barrels", func(in *Instance) error {
		r := in.random()
		size := r.between(0.25, 0.4)
		l := latticeFor(in.Options.Count, 9, 3.7*size)
		in.yard(l)
		in.reportHeap(-size)
		return in.tumble(&r, l, func() (shape.Shape, float64, error) {
			barrel := shape.Cylinder{Radius: size * r.between(0.8, 1), HalfHeight: size * r.between(1, 1.5)}
			return barrel, 0, nil
		})
	})
}

func massesScene() Scene {
	return heapScene("masses", "Crates of 1 to 100 kg fall into a heap, and the light ones are not crushed.", "crates", func(in *Instance) error {
		r := in.random()
		size := r.between(0.3, 0.5)
		l := latticeFor(in.Options.Count, 8, 3.3*size)
		in.yard(l)
		in.reportHeap(-size)
		return in.tumble(&r, l, func() (shape.Shape, float64, error) {
			return shape.Box{Half: r.within(geom.Vec3{X: 0.7, Y: 0.7, Z: 0.7}, geom.Vec3{X: 0.95, Y: 0.95, Z: 0.95}).Scale(size)}, geom.Pow(100, r.between(0, 1)), nil
		})
	})
}
