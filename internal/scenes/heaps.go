package scenes

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

// This file has what the heap scenes share. In each, the seed picks the sizes, shapes and masses, and the bodies
// start tumbled in a lattice.

// heapScene returns a scene of bodies that fall into a heap and never sleep.
func heapScene(name, about, counts string, build func(*Instance) error) Scene {
	return Scene{Name: name, About: about, Duration: 3, Count: 48, Counts: counts, Config: sleepless(), build: build}
}

// A lattice is layers of square grids, centred on the Y axis.
type lattice struct {
	side    int
	spacing float64
	base    float64 // the height of the underside of the first layer
}

// latticeFor returns one that holds count bodies in layers that are, at a thousand bodies, so many deep. Other counts keep its proportions.
func latticeFor(count int, layers, spacing float64) lattice {
	layers = max(1, float64(layers*geom.Cbrt(float64(count)/1000)))
	return lattice{side: gridSide(int(math.Ceil(float64(count) / layers))), spacing: spacing}
}

// half returns how far the lattice reaches from its axis.
func (l lattice) half() float64 { return float64(float64(l.side) * float64(l.spacing/2)) }

func (l lattice) point(i int) geom.Vec3 {
	p := gridPoint(i%(l.side*l.side), l.side, l.spacing)
	p.Y = l.base + float64(l.spacing*(float64(i/(l.side*l.side))+0.5))
	return p
}

// yard spawns a floor and four walls round a lattice.
func (in *Instance) yard(l lattice) {
	half, wall := l.half()+float64(l.spacing/4), float64(l.point(in.Options.Count).Y/2)+l.spacing
	in.floor(half + 1)
	for _, sign := range []float64{-1, 1} {
		in.Spawn(box(0.5, wall, half+1), at(sign*(half+0.5), wall, 0))
		in.Spawn(box(half, wall, 0.5), at(0, wall, sign*(half+0.5)))
	}
}

// tumble spawns the scene's bodies in a lattice, each turned at random. One with a mass of 0 is made of stone.
func (in *Instance) tumble(r *random, l lattice, next func() (s shape.Shape, mass float64, err error)) error {
	for i := range in.Options.Count {
		s, mass, err := next()
		if err != nil {
			return err
		}
		if mass == 0 {
			mass = 2000 * shape.MassOf(s).Volume
		}
		in.Spawn(components.Body{Mass: mass}, components.Collider{Shape: s}, components.Position(l.point(i)), r.rotation())
	}
	in.Camera = Camera{Target: geom.Vec3{Y: l.base + l.spacing}, Distance: float64(5*l.half()) + float64(3*l.spacing)}
	return nil
}

func (r *random) rotation() components.Rotation {
	return components.Rotation(geom.FromRotationVector(r.around(math.Pi)))
}

// rock returns a hull whose corners lie on an ellipsoid that is no longer than radius.
func (r *random) rock(corners int, radius float64) (*shape.Hull, error) {
	points, half := make([]geom.Vec3, corners), geom.Vec3{X: 1, Y: r.between(0.65, 1), Z: r.between(0.65, 1)}.Scale(radius)
	for i := range points {
		points[i] = r.around(1).Unit().Mul(half)
	}
	return shape.NewHull(points)
}

// reportHeap reports how deep the bodies are in each other, and how many have fallen below a height.
func (in *Instance) reportHeap(lowest float64) {
	overlap, all := overlaps(in), bodies(in)
	in.report(func() []Figure {
		var sum, count, lost float64
		all.Each(func(_ ecs.Entity, p *components.Position) {
			if p.Y < lowest {
				lost++
			} else {
				sum, count = sum+p.Y, count+1
			}
		})
		mean, worst := overlap()
		fallen := figure("fallen out", "", lost)
		if in.Options.Stage == nil { // a level may have open edges
			fallen = fallen.want(0, 0)
		}
		return []Figure{figure("mean overlap", "m", mean), figure("worst overlap", "m", worst), figure("mean height", "m", sum/max(count, 1)), fallen}
	})
}
