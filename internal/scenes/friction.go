package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/schedule"
)

func frictionScene() Scene {
	return Scene{
		Name:     "friction",
		About:    "A sliding crate stops dead, and friction never sends it back.",
		Naive:    "adds a force against the velocity once a frame",
		Duration: 2,
		Camera:   Camera{Target: geom.Vec3{X: 1}, Distance: 5},
		build:    buildFriction,
	}
}

// slide is what has been seen of a crate that slides along X.
type slide struct {
	Velocity  float64 // the last that was not zero
	Reversals int
}

func buildFriction(in *Instance) error {
	const mass, speed, newtons = 1, 10, 23
	crate := in.name("crate", in.Spawn(components.Body{Mass: mass}, box(0.2, 0.2, 0.2), components.Velocity{X: speed}))
	if in.Options.Naive {
		in.Add(schedule.System{Name: "brake", PrePhysics: func(t *schedule.Tick) {
			ecs.Get[components.Force](t, crate).Add(velocityOf(t, crate).Unit().Scale(-newtons))
		}})
	} else {
		ecs.Set(in, crate, components.Friction{Dry: newtons})
	}

	seen := ecs.SetResource(in, slide{Velocity: speed})
	in.Add(schedule.System{Name: "measure", PostSubstep: func(t *schedule.Tick) {
		if v := velocityOf(t, crate).X; v != 0 {
			if (v < 0) != (seen.Velocity < 0) {
				seen.Reversals++
			}
			seen.Velocity = v
		}
	}})
	in.report(func() []Figure {
		return []Figure{
			figure("distance", "m", positionOf(in, crate).X).want(speed*speed*mass/(2.0*newtons), 0.025),
			figure("final speed", "m/s", velocityOf(in, crate).Len()).want(0, 0),
			figure("reversals", "", float64(seen.Reversals)).want(0, 0),
		}
	})
	return nil
}
