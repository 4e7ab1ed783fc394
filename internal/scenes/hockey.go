package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
)

// A puck crosses the radius of the Earth in a minute.
const rinkLength, rinkTime = 6371e3, 60

func hockeyScene() Scene {
	return Scene{
		Name:     "hockey",
		About:    "Two pucks cross 6,371 km of ice and keep their millimetres, which float32 coordinates would lose.",
		Duration: rinkTime,
		Config:   earth(),
		Camera:   Camera{Distance: 4},
		build:    buildHockey,
	}
}

// crossing is what has been seen of the pucks.
type crossing struct {
	Rebases     int
	Farthest    float64 // from the bubble's origin
	Puck, Rival float32 // where they would be, had float32 held their absolute X
}

func buildHockey(in *Instance) error {
	const (
		speed, limit = rinkLength / rinkTime, 5000.0
		lead, gain   = 0.3, 0.01 // the rival starts this far ahead, and is this much faster
	)
	ice := components.Material{}
	disc := components.Collider{Shape: shape.Cylinder{Radius: 0.038, HalfHeight: 0.0125}}
	in.Spawn(box(rinkLength/2+limit, 1, 10), at(rinkLength/2, -1, 0), ice)
	puck := in.name("puck", in.Spawn(components.Body{Mass: 0.17}, disc, ice, at(0, 0.0125, 0), components.Velocity{X: speed}))
	rival := in.name("rival", in.Spawn(components.Body{Mass: 0.17}, disc, ice, at(lead, 0.0125, 0), components.Velocity{X: speed + gain}))
	ecs.Set(in, physics.Root(in), components.Bubble{Focus: puck, MaxDistance: limit})
	in.Camera.Follow = puck

	seen := ecs.SetResource(in, crossing{Rival: lead})
	rebases := ecs.NewReader[components.Rebased](in, "measure")
	in.Add(schedule.System{Name: "measure", PostSubstep: func(t *schedule.Tick) {
		for range rebases.Read() {
			seen.Rebases++
		}
		seen.Farthest = max(seen.Farthest, positionOf(t, puck).Len())
		seen.Puck += float32(speed * t.Dt)
		seen.Rival += float32((speed + gain) * t.Dt)
	}})
	in.report(func() []Figure {
		distance, gap := float64(speed*in.Time()), lead+float64(gain*in.Time())
		return []Figure{
			figure("distance", "m", physics.Absolute(in, puck).Position.Sub(space.Coord{}).X).want(distance, 0.001),
			figure("gap between the pucks", "m", positionOf(in, rival).Sub(positionOf(in, puck)).Len()).want(gap, 0.001),
			figure("farthest from the origin", "m", seen.Farthest),
			figure("rebases", "", float64(seen.Rebases)),
			figure("distance in float32", "m", float64(seen.Puck)),
			figure("gap in float32", "m", float64(seen.Rival-seen.Puck)),
		}
	})
	return nil
}
