package suite

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/scenes"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

// A Query is what a case asks of a level with each of its shapes. It is also the word for that in a peer's file.
type Query string

// The queries.
const (
	Cast    Query = "cast"    // the first hit: [physics.ShapeCast]
	Overlap Query = "overlap" // the depth and the normal: [physics.Overlaps]
	Touch   Query = "touch"   // yes or no: [physics.Overlapping]
)

// MeanLength names the mean, over the hits, of the distance that a cast went or of an overlap's greatest depth, in metres.
const MeanLength = "mean length"

// A Probe is a shape at a pose, and for a cast its way.
type Probe struct {
	Shape  shape.Shape
	Pose   geom.Pose
	Travel geom.Vec3
}

// A Survey is shape queries in a level. Its frame is the asking of them all.
type Survey struct {
	*world.World
	Query  Query
	Probes []Probe

	hits     int
	lengths  float64
	found    []physics.Hit
	touching []ecs.Entity
}

// Survey makes the case's probes: spheres, capsules, boxes and hulls in equal numbers, near random points of the
// level's surface. A cast starts clear of the level, since engines differ on one that does not.
func (c Case) Survey() (*Survey, error) {
	level, err := c.level()
	if err != nil {
		return nil, err
	}
	w, err := world.New(world.Config{Workers: 1})
	if err != nil {
		return nil, err
	}
	w.Spawn(components.Collider{Shape: level})
	s, d := &Survey{World: w, Query: c.Query}, dice{rand.New(rand.NewPCG(1+c.Seed, 3))}
	shapes, err := d.shapes()
	if err != nil {
		return nil, err
	}
	onLevel := d.surface(level)
	for len(s.Probes) < c.Count {
		p := Probe{Shape: shapes[len(s.Probes)%len(shapes)]}
		point, normal := onLevel()
		p.Pose = geom.Pose{Position: point.AddScaled(normal, d.in(0, 1.2)), Rotation: geom.FromRotationVector(d.direction().Scale(d.in(0, math.Pi)))}
		if c.Query == Cast {
			p.Pose.Position, p.Travel = point.AddScaled(normal, d.in(0.3, 3)), d.direction().Scale(0.5*geom.Pow(60, d.Float64()))
			if len(physics.Overlapping(w, physics.Region{Shape: p.Shape, Pose: p.Pose, Margin: 0.02}, nil)) > 0 {
				continue
			}
		}
		s.Probes = append(s.Probes, p)
	}
	return s, w.Step(Frame)
}

// Step asks the queries.
func (s *Survey) Step(float64) error {
	s.hits, s.lengths = 0, 0
	for i := range s.Probes {
		if length, ok := s.ask(&s.Probes[i]); ok {
			s.hits, s.lengths = s.hits+1, s.lengths+length
		}
	}
	return nil
}

func (s *Survey) ask(p *Probe) (length float64, ok bool) {
	switch s.Query {
	case Cast:
		hit, ok := physics.ShapeCast(s.World, p.Shape, p.Pose.Rotation, physics.Ray{Origin: p.Pose.Position, Direction: p.Travel, Length: p.Travel.Len()})
		return hit.Distance, ok
	case Overlap:
		s.found = physics.Overlaps(s.World, physics.Region{Shape: p.Shape, Pose: p.Pose}, s.found[:0])
		if len(s.found) == 0 {
			return 0, false
		}
		return -s.found[0].Distance, true
	}
	s.touching = physics.Overlapping(s.World, physics.Region{Shape: p.Shape, Pose: p.Pose}, s.touching[:0])
	return 0, len(s.touching) > 0
}

// Outcome returns how many queries hit, and their [MeanLength].
func (s *Survey) Outcome() []scenes.Figure {
	return []scenes.Figure{{Name: Hits, Value: float64(s.hits)}, {Name: MeanLength, Value: s.lengths / float64(max(s.hits, 1))}}
}

// dice draws the probes.
type dice struct{ *rand.Rand }

func (d dice) in(lo, hi float64) float64 { return lo + float64((hi-lo)*d.Float64()) }

func (d dice) direction() geom.Vec3 {
	return geom.Vec3{X: d.NormFloat64(), Y: d.NormFloat64(), Z: d.NormFloat64()}.Unit()
}

// shapes returns 64 of each kind, in turn, from 20 cm to 2 m long.
func (d dice) shapes() (all []shape.Shape, err error) {
	for range 64 {
		corners, half := make([]geom.Vec3, 8+d.IntN(17)), geom.Vec3{X: d.in(0.2, 0.8), Y: d.in(0.2, 0.8), Z: d.in(0.2, 0.8)}
		for i := range corners {
			corners[i] = d.direction().Mul(half)
		}
		hull, err := shape.NewHull(corners)
		if err != nil {
			return nil, err
		}
		all = append(all, shape.Sphere{Radius: d.in(0.1, 0.8)}, shape.Capsule{Radius: d.in(0.15, 0.4), HalfHeight: d.in(0.2, 0.6)},
			shape.Box{Half: geom.Vec3{X: d.in(0.1, 0.7), Y: d.in(0.1, 0.7), Z: d.in(0.1, 0.7)}}, hull)
	}
	return all, nil
}

// surface returns a function that draws a point of a level, evenly by area, and the normal of its front.
func (d dice) surface(level *shape.Mesh) func() (point, normal geom.Vec3) {
	triangles := slices.Collect(level.Triangles())
	twiceArea := func(t [3]geom.Vec3) geom.Vec3 { return t[1].Sub(t[0]).Cross(t[2].Sub(t[0])) }
	sums, total := make([]float64, len(triangles)), 0.0
	for i, t := range triangles {
		total += twiceArea(t).Len()
		sums[i] = total
	}
	return func() (point, normal geom.Vec3) {
		i, _ := slices.BinarySearch(sums, d.in(0, total))
		t := triangles[i]
		return t[0].Lerp(t[1].Lerp(t[2], d.Float64()), math.Sqrt(d.Float64())), twiceArea(t).Unit()
	}
}
