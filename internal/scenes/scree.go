package scenes

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

// These are the heaps that lie on triangles.

func screeScene() Scene {
	return heapScene("scree", "Rocks and crates roll down hills whose triangles are half their size.", "bodies", func(in *Instance) error {
		r := in.random()
		size := r.between(0.35, 0.55)
		l := latticeFor(in.Options.Count, 2, 3*size)
		hills, err := r.hills(l.half()+float64(12*size), size)
		if err != nil {
			return err
		}
		in.Spawn(components.Collider{Shape: hills})
		in.reportHeap(-4 * size)
		l.base = 3 * size
		return in.tumble(&r, l, func() (shape.Shape, float64, error) {
			if r.count(0, 1) == 0 {
				crate := shape.Box{Half: r.within(geom.Vec3{X: 0.6, Y: 0.6, Z: 0.6}, geom.Vec3{X: 0.85, Y: 0.85, Z: 0.85}).Scale(size)}
				return crate, 0, nil
			}
			rock, err := r.rock(r.count(10, 20), size*r.between(1, 1.3))
			return rock, 0, err
		})
	})
}

// hills returns a mesh that reaches that far from the origin. Its hills are three cells high, and slope by up to 35°.
func (r *random) hills(reach, cell float64) (*shape.Mesh, error) {
	samples, phase := int(2*reach/cell)+2, r.around(3)
	var vertices []geom.Vec3
	var triangles [][3]int
	for i := range samples * samples {
		p := gridPoint(i, samples, 1)
		p.Y = float64(2.5*geom.Sin(float64(0.22*p.X)+phase.X)*geom.Cos(float64(0.19*p.Z)+phase.Z)) + float64(0.3*geom.Sin(float64(0.7*(p.X+p.Z))+phase.Y))
		vertices = append(vertices, p.Scale(cell))
		if i%samples > 0 && i >= samples {
			triangles = append(triangles, [3]int{i, i - samples, i - 1}, [3]int{i - 1, i - samples, i - samples - 1})
		}
	}
	return shape.NewMesh(vertices, triangles)
}

func propsScene() Scene {
	s := heapScene("props", "Hulls, no two alike, drop on to the floors of a level.", "props", buildProps)
	s.Staged = true
	return s
}

func buildProps(in *Instance) (err error) {
	const radius = 0.6
	r, level, reach := in.random(), in.Options.Stage, math.Inf(1)
	if level == nil {
		// The hills reach a valley farther than the props, so that none rolls off the edge.
		reach = float64(1.5*float64(gridSide(in.Options.Count))) + 4
		if level, err = r.hills(reach+20, 1); err != nil {
			return err
		}
	}
	in.Spawn(components.Collider{Shape: level})
	triangles := slices.Collect(level.Triangles())
	lo, hi := level.Bounds()
	in.Camera = Camera{Target: lo.Lerp(hi, 0.5), Distance: hi.Sub(lo).Len()}
	in.reportHeap(lo.Y - 1)
	floors := slices.DeleteFunc(slices.Clone(triangles), func(t [3]geom.Vec3) bool { return max(math.Abs(t[0].X), math.Abs(t[0].Z)) > reach })
	for _, p := range scatter(r, floors, newWitness(triangles), in.Options.Count, radius) {
		prop, err := r.prop(in.Options.Hulls, radius*r.between(0.5, 1))
		if err != nil {
			return err
		}
		in.Spawn(components.Body{Mass: r.between(10, 40)}, components.Collider{Shape: prop}, components.Position(p), r.rotation())
	}
	return nil
}

// prop returns one of some hulls, or a rock if there are none, about the origin and within radius of it.
func (r *random) prop(from []*shape.Hull, radius float64) (*shape.Hull, error) {
	if len(from) == 0 {
		return r.rock(r.count(8, 60), radius)
	}
	model := from[r.count(0, len(from)-1)]
	lo, hi := model.Bounds()
	var points []geom.Vec3
	for triangle := range model.Triangles() {
		for _, v := range triangle {
			points = append(points, v.Sub(lo.Lerp(hi, 0.5)).Scale(2*radius/hi.Sub(lo).Len()))
		}
	}
	return shape.NewHull(points)
}
