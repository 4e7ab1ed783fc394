package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
)

func conveyorScene() Scene {
	return Scene{
		Name:     "conveyor",
		About:    "Crates put down on a belt slip as far as their friction says, then ride it to the end.",
		Duration: 4,
		Config:   earth(),
		Camera:   Camera{Distance: 16},
		build:    buildConveyor,
	}
}

// ride is what has been seen of the first crate, up to a fixed time.
type ride struct{ Slip, Speed float64 }

func buildConveyor(in *Instance) error {
	const (
		speed, friction, reach = 2, 0.6, 8
		crates, half, watched  = 6, 0.3, 2 // seconds
	)
	in.Spawn(box(reach, 0.1, 0.8), at(0, -0.1, 0), components.SurfaceVelocity{X: speed})
	start := at(1-reach, half, 0)
	first := in.name("crate", in.Spawn(components.Body{Mass: 10}, box(half, half, half), start))
	for i := 1; i < crates; i++ {
		in.Spawn(components.Body{Mass: 10}, box(half, half, half), at(float64(1-reach+2*i), half, 0))
	}

	seen, riders := ecs.SetResource(in, ride{}), bodies(in)
	in.Add(schedule.System{Name: "belt", PostSubstep: func(t *schedule.Tick) {
		if t.Time <= watched {
			*seen = ride{float64(speed*t.Time) - (positionOf(t, first).X - start.X), velocityOf(t, first).X}
		}
		riders.Each(func(e ecs.Entity, p *components.Position) {
			if p.Y < -3 {
				place(t, e, start)
			}
		})
	}})
	in.report(func() []Figure {
		return []Figure{
			figure("slip", "m", seen.Slip).want(speed*speed/(2*friction*gravity), 0.007),
			figure("riding speed", "m/s", seen.Speed).want(speed, 0.001),
		}
	})
	return nil
}
