package scenes

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
)

func platformerScene() Scene {
	return heapScene("platformer", "Boxes and balls that are locked to a plane pile up as in a flat game.", "bodies", func(in *Instance) error {
		r := in.random()
		size, count := r.between(0.2, 0.4), in.Options.Count
		spacing, columns := float64(2.9*size), int(math.Ceil(math.Sqrt(float64(8*count))))
		half, wall := float64(spacing/2*float64(columns+1)), float64(spacing/2*float64(count/columns+2))
		in.Spawn(box(half+1, 1, 2), at(0, -1, 0))
		in.Spawn(box(0.5, wall, 2), at(-half-0.5, wall, 0))
		in.Spawn(box(0.5, wall, 2), at(half+0.5, wall, 0))
		plane := components.Locks{Linear: components.Axes{Z: true}, Angular: components.Axes{X: true, Y: true}}
		for i := range count {
			collider := ball(size * r.between(0.7, 1))
			if r.count(0, 1) == 0 {
				collider = box(size*r.between(0.6, 1), size*r.between(0.6, 1), size)
			}
			in.Spawn(components.Body{Mass: r.between(1, 3)}, collider, plane, components.Rotation(geom.FromRotationVector(geom.Vec3{Z: r.between(-math.Pi, math.Pi)})),
				at(centred(i%columns, columns, spacing), spacing*(float64(i/columns)+0.5), 0))
		}
		in.Camera = Camera{Target: geom.Vec3{Y: wall / 2}, Distance: 2.5 * half}
		in.reportHeap(0)
		return nil
	})
}
