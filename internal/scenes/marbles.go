package scenes

import (
	"cmp"
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

const marbleRadius = 0.25

func marblesScene() Scene {
	return Scene{
		Name:     "marbles",
		About:    "Marbles pour into a pit, or through a level of your own, and none is squashed or lost.",
		Duration: 5,
		Count:    500,
		Counts:   "marbles",
		Staged:   true,
		Config:   sleepless(),
		Camera:   Camera{Target: geom.Vec3{Y: 1}, Distance: 15},
		build: func(in *Instance) error {
			if in.Options.Stage != nil {
				return buildMarbleStage(in)
			}
			return buildMarblePit(in)
		},
	}
}

// buildMarblePit stacks 10,000 marbles 25 × 25 × 16 over a pit 16 m wide, and other counts in proportion.
func buildMarblePit(in *Instance) error {
	const spacing = 0.6
	count := in.Options.Count
	side := max(1, int(math.Round(25*geom.Cbrt(float64(count)/10000))))
	half := float64(spacing/2*float64(side)) + 0.5
	wall := float64(spacing/2*float64(count/(side*side))) + 1 // half its height
	in.floor(half + 1)
	for _, sign := range []float64{-1, 1} {
		in.Spawn(box(0.5, wall, half+1), at(sign*(half+0.5), wall, 0))
		in.Spawn(box(half, wall, 0.5), at(0, wall, sign*(half+0.5)))
	}
	for i := range count {
		layer := i / (side * side)
		p := gridPoint(i%(side*side), side, spacing).
			Add(geom.Vec3{X: float64(layer % 2), Y: float64(layer), Z: float64(layer % 3)}.Mul(geom.Vec3{X: 0.1, Y: spacing, Z: 0.05}))
		in.Spawn(components.Body{Mass: 1}, ball(marbleRadius), at(p.X, p.Y+0.5, p.Z))
	}
	in.Camera.Distance = 4 * half

	marbles := bodies(in)
	in.report(func() []Figure {
		sum, escaped := 0.0, 0.0
		var slice []geom.Vec3 // through the middle of the pit: a viewer asks often, and a sample will do
		marbles.Each(func(_ ecs.Entity, p *components.Position) {
			sum += p.Y
			if math.Abs(p.X) < 1 {
				slice = append(slice, p.Vec())
			}
			if p.Y < 0 || max(math.Abs(p.X), math.Abs(p.Z)) > half {
				escaped++
			}
		})
		return []Figure{
			figure("mean height", "m", sum/float64(count)), figure("mean overlap", "m", meanOverlap(slice)), figure("out of the pit", "", escaped).want(0, 0),
		}
	})
	return nil
}

// meanOverlap returns how deep the marbles that touch are in each other. Unlike a heap's height, it does not depend on how they have packed.
func meanOverlap(centres []geom.Vec3) float64 {
	slices.SortFunc(centres, func(a, b geom.Vec3) int { return cmp.Compare(a.Z, b.Z) })
	sum, touching := 0.0, 0.0
	for i, a := range centres {
		for _, b := range centres[i+1:] {
			if b.Z-a.Z >= 2*marbleRadius {
				break
			}
			if square := b.Sub(a).LenSq(); square < 4*marbleRadius*marbleRadius {
				sum, touching = sum+2*marbleRadius-math.Sqrt(square), touching+1
			}
		}
	}
	return sum / max(touching, 1)
}
