package scenes

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/schedule"
)

func seesawScene() Scene {
	return Scene{
		Name:     "seesaw",
		About:    "A falling ball tips a sprung plank, which gives way and never clips into it.",
		Duration: 6,
		Config:   earth(),
		Camera:   Camera{Target: geom.Vec3{Y: 1.5}, Distance: 8},
		build:    buildSeesaw,
	}
}

// tipping is what has been seen of a ball on a plank.
type tipping struct {
	Kick    float64 // the plank's speed just after the first hit
	Overlap float64 // the deepest that the ball has been in it
	Next    float64 // when the ball is dropped again
}

func buildSeesaw(in *Instance) error {
	const (
		mass, radius, restitution = 1, 0.2, 0.3
		lever, drop, sensitivity  = 1.5, 2, 0.3
		height, every             = 1.5, 4 // of the pivot; seconds between drops
	)
	half := geom.Vec3{X: 2.5, Y: 0.05, Z: 0.5}
	start := at(lever, height+half.Y+radius+drop, 0)
	in.floor(20)
	plank := in.name("plank", in.Spawn(box(half.X, half.Y, half.Z), at(0, height, 0),
		components.Seesaw{Axis: geom.Vec3{Z: -1}, Spring: 12, Friction: 1.5, Sensitivity: sensitivity, Min: -0.5, Max: 0.5}))
	marble := in.name("ball", in.Spawn(components.Body{Mass: mass}, ball(radius), start,
		components.Material{Friction: 0.6, Restitution: restitution}))

	seen := ecs.SetResource(in, tipping{Next: every})
	in.Add(schedule.System{
		Name: "drop",
		Substep: func(t *schedule.Tick) {
			if t.Time >= seen.Next {
				seen.Next += every
				place(t, marble, start)
			}
		},
		PostSubstep: func(t *schedule.Tick) {
			if seen.Kick == 0 {
				seen.Kick = peek[components.Seesaw](t, plank).Speed
			}
			outside := poseOf(t, plank).Local(positionOf(t, marble)).Abs().Sub(half).Max(geom.Vec3{})
			seen.Overlap = max(seen.Overlap, radius-outside.Len())
		},
	})
	in.report(func() []Figure {
		// The plank meets the ball as a mass of 1/(s·r²) would.
		const share = (1 + restitution) * mass * sensitivity * lever / (1 + mass*sensitivity*lever*lever)
		kick := float64(share * math.Sqrt(2*gravity*drop))
		return []Figure{
			figure("speed after the hit", "rad/s", seen.Kick).want(kick, float64(0.02*kick)),
			figure("deepest overlap", "m", seen.Overlap).want(0, 0.005),
			figure("angle", "rad", peek[components.Seesaw](in, plank).Angle),
		}
	})
	return nil
}
