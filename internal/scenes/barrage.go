package scenes

import (
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/schedule"
)

func barrageScene() Scene {
	return Scene{
		Name:     "barrage",
		About:    "Shots with drag skim a 10,000-triangle landscape, and none gets under it.",
		Duration: 3,
		Count:    1000,
		Counts:   "shots in flight",
		Staged:   true,
		Config:   earth(),
		Camera:   Camera{Distance: 500},
		build:    buildBarrage,
	}
}

// battery is the state of the guns.
type battery struct {
	Random      random
	Fired, Hits int // since the first volley
}

// buildBarrage replaces each shot as it ends. A shot lasts 100 frames of 1/60 s, or
// a little less if it meets a hill, so about one in a hundred ends in each frame.
func buildBarrage(in *Instance) error {
	const lifetime = 100.0 / 60
	level, aim := in.Options.Stage, aimWithin
	if level == nil {
		hills, err := landscape()
		if err != nil {
			return err
		}
		level, aim = hills, aimOverHills
	}
	in.Spawn(components.Collider{Shape: level})
	lo, hi := level.Bounds()
	if in.Options.Stage != nil {
		in.Camera = Camera{Target: lo.Lerp(hi, 0.5), Distance: hi.Sub(lo).Len()}
	}

	state, count := ecs.SetResource(in, battery{Random: in.random()}), in.Options.Count
	spawner := ecs.NewSpawner3[components.Projectile, components.Position, components.Velocity](in)
	fire := func(seconds float64) {
		position, velocity := aim(&state.Random, lo, hi)
		spawner.Spawn(components.Projectile{Mass: 0.01, Lifetime: seconds, Drag: components.G7, Ballistic: 150},
			components.Position(position), components.Velocity(velocity))
	}
	for i := range count {
		fire(lifetime * float64(i+1) / float64(count))
	}
	shots := ecs.NewQuery1[components.Position](in, ecs.With[components.Projectile](), ecs.Reads[components.Position]())
	impacts := ecs.NewReader[components.Impact](in, "battery")
	in.Add(schedule.System{Name: "battery", PostSubstep: func(*schedule.Tick) {
		for range impacts.Read() {
			state.Hits++
		}
		for range count - shots.Count() {
			fire(lifetime)
			state.Fired++
		}
	}})

	walls := newWitness(slices.Collect(level.Triangles()))
	flown := ecs.NewQuery3[components.Projectile, components.Position, components.Velocity](in,
		ecs.Reads[components.Projectile](), ecs.Reads[components.Position](), ecs.Reads[components.Velocity]())
	in.report(func() []Figure {
		through := 0.0
		flown.Each(func(_ ecs.Entity, shot *components.Projectile, p *components.Position, v *components.Velocity) {
			// Over the hills a shot must have the sky above it. In a level, the last of its way must be clear.
			back := geom.Vec3{X: p.X, Y: 100, Z: p.Z}
			if in.Options.Stage != nil {
				back = p.Vec().AddScaled(v.Vec(), -min(lifetime-shot.Lifetime, 0.002))
			}
			if walls.crosses(p.Vec(), back) {
				through++
			}
		})
		return []Figure{
			figure("through the level", "", through).want(0, 0),
			figure("hits", "", float64(state.Hits)),
			figure("ended in 1/60 s", "", float64(state.Fired)/(60*in.Time())),
		}
	})
	return nil
}

func aimOverHills(r *random, _, _ geom.Vec3) (position, velocity geom.Vec3) {
	return r.within(geom.Vec3{X: -390, Y: 12, Z: -160}, geom.Vec3{X: 150, Y: 30, Z: 160}), r.within(geom.Vec3{X: 100, Y: -1, Z: -20}, geom.Vec3{X: 140, Y: 1, Z: 20})
}

// aimWithin throws a shot from one random point of a level's bounds so that it would land on another in two seconds.
func aimWithin(r *random, lo, hi geom.Vec3) (position, velocity geom.Vec3) {
	position = r.within(lo, hi)
	return position, r.within(lo, hi).Sub(position).Scale(0.5).Add(geom.Vec3{Y: gravity})
}

// landscape returns 800 × 400 m of hills 4 m high, in 10,000 triangles.
func landscape() (*shape.Mesh, error) {
	const columns, rows, cell = 101, 51, 8
	var vertices []geom.Vec3
	var triangles [][3]int
	for i := range columns * rows {
		x, z := centred(i%columns, columns, cell), centred(i/columns, rows, cell)
		vertices = append(vertices, geom.Vec3{X: x, Y: 4 * geom.Sin(x/23) * geom.Cos(z/17), Z: z})
		if i%columns < columns-1 && i/columns < rows-1 {
			triangles = append(triangles, [3]int{i, i + columns, i + 1}, [3]int{i + 1, i + columns, i + columns + 1})
		}
	}
	return shape.NewMesh(vertices, triangles)
}
