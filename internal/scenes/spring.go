package scenes

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
)

func springScene() Scene {
	return Scene{
		Name:     "spring",
		About:    "A mass on a game's own spring keeps its swing at any frame rate.",
		Naive:    "adds the spring's force once a frame",
		Duration: 10,
		Camera:   Camera{Distance: 5},
		build:    buildSpring,
	}
}

// oscillation is what has been seen of a mass that swings along X from the origin.
type oscillation struct {
	X               float64 // after the last substep
	Peak, Amplitude float64 // the farthest in this cycle so far, and in the last whole one
	Began, Period   float64 // when this cycle began, and how long the last one took
}

// observe takes the position at the end of a substep.
func (o *oscillation) observe(t *schedule.Tick, x float64) {
	if o.X < 0 && x >= 0 {
		crossed := t.Time - float64(t.Dt*x)/(x-o.X)
		*o = oscillation{Amplitude: o.Peak, Began: crossed, Period: crossed - o.Began}
	}
	o.X, o.Peak = x, max(o.Peak, math.Abs(x))
}

func buildSpring(in *Instance) error {
	const mass, stiffness, speed = 1, 100, 10
	bob := in.name("mass", in.Spawn(components.Body{Mass: mass}, ball(0.15), components.Velocity{X: speed}))

	pull := func(t *schedule.Tick) {
		ecs.Get[components.Force](t, bob).Add(positionOf(t, bob).Scale(-stiffness))
	}
	if in.Options.Naive {
		in.Add(schedule.System{Name: "pull", PrePhysics: pull})
	} else {
		in.Add(schedule.System{Name: "pull", Substep: pull})
	}

	seen := ecs.SetResource(in, oscillation{})
	in.Add(schedule.System{Name: "measure", PostSubstep: func(t *schedule.Tick) { seen.observe(t, positionOf(t, bob).X) }})
	in.report(func() []Figure {
		omega := math.Sqrt(stiffness / mass)
		return []Figure{
			figure("amplitude", "m", max(seen.Amplitude, seen.Peak)).want(speed/omega, 0.01),
			figure("period", "s", seen.Period).want(2*math.Pi/omega, 0.006),
		}
	})
	return nil
}
