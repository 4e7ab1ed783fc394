package scenes

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

func drumScene() Scene {
	return heapScene("drum", "Small cubes tumble in a turning drum, and none gets out.", "cubes", buildDrum)
}

// buildDrum makes the drum of thirty boxes: 24 staves, four paddles and two ends. Its axis is Z.
func buildDrum(in *Instance) error {
	const staves, paddles = 24, 4
	r := in.random()
	size := r.between(0.08, 0.15)
	l := latticeFor(in.Options.Count, 10, 3.5*size)
	height := l.point(in.Options.Count-1).Y + float64(l.spacing/2)
	l.base = -height / 2
	thick, paddle := float64(2*size), float64(2*size)
	radius, length := geom.Vec3{X: l.half(), Y: l.base}.Len()+paddle, l.half()+size

	var parts []shape.Part
	around := func(count int, distance float64, c components.Collider) {
		for i := range count {
			turn := geom.FromRotationVector(geom.Vec3{Z: 2 * math.Pi * float64(i) / float64(count)})
			parts = append(parts, shape.Part{Shape: c.Shape, Pose: geom.Pose{Position: turn.Rotate(geom.Vec3{X: distance}), Rotation: turn}})
		}
	}
	around(staves, radius+thick, box(thick, (radius+float64(2*thick))*geom.Tan(math.Pi/staves), length))
	around(paddles, radius-float64(paddle/2), box(paddle, size, length))
	for _, sign := range []float64{-1, 1} {
		parts = append(parts, shape.Part{Shape: box(radius+thick, radius+thick, thick).Shape, Pose: geom.Pose{Position: geom.Vec3{Z: sign * (length + thick)}}})
	}
	drum, err := shape.NewCompound(parts...)
	if err != nil {
		return err
	}
	in.Spawn(components.Body{Kinematic: true}, components.Collider{Shape: drum}, components.Spin{Z: r.between(0.4, 0.7)})
	in.reportHeap(-radius - thick)
	return in.tumble(&r, l, func() (shape.Shape, float64, error) { return box(size, size, size).Shape, 1, nil })
}
