package scenes

import (
	"errors"
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/physics"
)

// surveyStage makes a course of a level that says nothing of a start or a goal. It drops
// a marble in a few places, and takes the longest way that one of them can roll.
func surveyStage(in *Instance) (route, error) {
	const tries, mostCells = 8, 200 // along the level's diagonal
	level := in.Options.Stage
	lo, hi := level.Bounds()
	size := hi.Sub(lo).Len()
	in.Spawn(components.Collider{Shape: level})
	way := route{radius: min(marbleRadius, size/50)}
	s := survey{host: in, marble: shape.Sphere{Radius: way.radius}, radius: way.radius, cell: max(2*way.radius, size/mostCells), depth: float64(30*way.radius) + size}

	triangles := slices.Collect(level.Triangles())
	for _, above := range scatter(in.random(), triangles, newWitness(triangles), 8*tries, way.radius) {
		if start, slope, ok := s.land(above, s.depth); ok && slope < 0.1 && s.surveyed < tries {
			if points := s.farthestFrom(start); len(points) > len(way.points) {
				way.points = points
			}
		}
	}
	if len(way.points) < 4 {
		return way, errors.New("the stage has no level ground for a marble to roll on; export it in metres with Y up")
	}
	way.speed, way.drop = 4*way.radius, way.points[0].Y-lo.Y+float64(20*way.radius)
	return way, nil
}

// survey explores where a marble can roll in a level, cell by cell of a grid.
type survey struct {
	host                ecs.Host
	marble              shape.Shape
	radius, cell, depth float64
	surveyed            int
}

// land drops the marble by up to that far, and returns where it stops and the tangent of the slope there.
func (s *survey) land(from geom.Vec3, most float64) (centre geom.Vec3, slope float64, ok bool) {
	hit, ok := physics.ShapeCast(s.host, s.marble, geom.Quat{}, physics.Ray{Origin: from, Direction: geom.Vec3{Y: -1}, Length: most})
	from.Y -= hit.Distance
	return from, geom.Vec3{X: hit.Normal.X, Z: hit.Normal.Z}.Len() / hit.Normal.Y, ok && hit.Normal.Y > 0
}

// roll returns where the marble is after one cell in a direction, if it can get there.
func (s *survey) roll(from, direction geom.Vec3) (geom.Vec3, bool) {
	const climb, steepest = 0.25, 0.7 // tangents: of a slope that it can get up, and stay on
	from.Y += float64(climb * s.cell)
	if _, blocked := physics.ShapeCast(s.host, s.marble, geom.Quat{}, physics.Ray{Origin: from, Direction: direction, Length: s.cell}); blocked {
		return from, false
	}
	to, slope, ok := s.land(from.AddScaled(direction, s.cell), 1.5*s.cell)
	for _, side := range [...]geom.Vec3{{Z: -1}, {X: 1}, {Z: 1}, {X: -1}} {
		// It must keep clear of a brink.
		under := physics.Ray{Origin: to.AddScaled(side, 0.9*s.radius), Direction: geom.Vec3{Y: -1}, Length: 2 * s.radius}
		if _, ground := physics.Raycast(s.host, under); !ground {
			return to, false
		}
	}
	return to, ok && slope < steepest
}

// farthestFrom returns the shortest way to the place that takes the most cells to reach.
func (s *survey) farthestFrom(start geom.Vec3) (points []geom.Vec3) {
	type visit struct {
		at     geom.Vec3
		before int
	}
	s.surveyed++
	visits, seen := []visit{{start, -1}}, map[geom.Vec3]bool{{}: true}
	for i := 0; i < len(visits); i++ {
		for _, direction := range [...]geom.Vec3{{Z: -1}, {X: 1}, {Z: 1}, {X: -1}} {
			// A cell is taller than wide, so that a slope has one visit and a floor above has another.
			cell := visits[i].at.Sub(start).Scale(1 / s.cell).Add(direction)
			cell = geom.Vec3{X: math.Round(cell.X), Y: math.Round(cell.Y / 4), Z: math.Round(cell.Z)}
			if seen[cell] {
				continue
			}
			if to, ok := s.roll(visits[i].at, direction); ok {
				visits, seen[cell] = append(visits, visit{to, i}), true
			}
		}
	}
	for i := len(visits) - 1; i >= 0; i = visits[i].before {
		points = append(points, visits[i].at)
	}
	slices.Reverse(points)
	return points
}
