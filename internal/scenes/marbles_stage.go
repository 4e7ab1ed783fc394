package scenes

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/schedule"
)

// tracked is on a marble whose path is checked against a level.
type tracked struct {
	From    geom.Vec3 // its centre after the last substep
	Through bool      // its centre has crossed a triangle
}

// tally counts what has become of the marbles in a level.
type tally struct{ Through, Fallen int }

func buildMarbleStage(in *Instance) error {
	stage := in.Options.Stage
	lo, hi := stage.Bounds()
	size := hi.Sub(lo).Len()
	radius := min(marbleRadius, size/50)
	in.Spawn(components.Collider{Shape: stage})
	in.Camera = Camera{Target: lo.Lerp(hi, 0.5), Distance: size}

	triangles := slices.Collect(stage.Triangles())
	level := newWitness(triangles)
	for _, p := range scatter(in.random(), triangles, level, in.Options.Count, radius) {
		in.Spawn(components.Body{Mass: 1}, ball(radius), components.Position(p), tracked{From: p})
	}

	seen := ecs.SetResource(in, tally{})
	marbles := ecs.NewQuery2[components.Position, tracked](in, ecs.Reads[components.Position]())
	in.check("witness", func(t *schedule.Tick) {
		marbles.Each(func(e ecs.Entity, p *components.Position, path *tracked) {
			if !path.Through && level.crosses(path.From, p.Vec()) {
				path.Through = true
				seen.Through++
			}
			path.From = p.Vec()
			if p.Y < lo.Y-size {
				seen.Fallen++
				t.Despawn(e)
			}
		})
	})
	in.report(func() []Figure {
		below := seen.Fallen
		bodies(in).Each(func(_ ecs.Entity, p *components.Position) {
			if p.Y < lo.Y {
				below++
			}
		})
		return []Figure{
			figure("passed through a triangle", "", float64(seen.Through)).want(0, 0),
			figure("fell off the level", "", float64(below)),
		}
	})
	return nil
}

// scatter returns centres for balls above a level's floors, clear of it and of each other.
func scatter(r random, triangles [][3]geom.Vec3, level *witness, count int, radius float64) []geom.Vec3 {
	// A triangle is drawn by the area that it faces up with. The rest count a little, as a level may have no floor.
	shares, total := make([]float64, len(triangles)), 0.0
	for i, t := range triangles {
		normal := t[1].Sub(t[0]).Cross(t[2].Sub(t[0]))
		total += max(normal.Y, 0) + float64(1e-3*normal.Len())
		shares[i] = total
	}

	// Balls sit on a lattice, one to a point, which keeps them apart.
	spacing := float64(2.1 * radius)
	taken := make(map[geom.Vec3]bool, count)
	centres := make([]geom.Vec3, 0, count)
	for try, ceiling := 0, float64(12*radius); len(centres) < count; try++ {
		i, _ := slices.BinarySearch(shares, r.between(0, total))
		t := triangles[i]
		foot := t[0].Lerp(t[1].Lerp(t[2], r.between(0, 1)), math.Sqrt(r.between(0, 1))).Add(geom.Vec3{Y: radius})
		p := foot.Add(geom.Vec3{Y: r.between(radius, ceiling)})
		p = geom.Vec3{X: math.Round(p.X / spacing), Y: math.Round(p.Y / spacing), Z: math.Round(p.Z / spacing)}.Scale(spacing)
		indoors := try/20 < count // until the rooms seem full, keep to the one that the floor is in
		if taken[p] || level.within(p, float64(1.05*radius)) || indoors && level.crosses(foot, p) {
			ceiling += radius / float64(count) // a crowded level fills upward
			continue
		}
		taken[p], centres = true, append(centres, p)
	}
	return centres
}
