package scenes

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
)

func dockingScene() Scene {
	return Scene{
		Name:     "docking",
		About:    "At 7.7 km/s, two craft in bubbles of their own meet at 0.1 m/s; the bubbles merge and the craft latch.",
		Duration: 25,
		Camera:   Camera{Distance: 20},
		build:    buildDocking,
	}
}

// berthing is what has been seen of the two craft.
type berthing struct {
	Merges  int
	Closing float64 // at the first touch
	Latched bool
}

func buildDocking(in *Instance) error {
	const (
		stationMass, shipMass = 30e3, 10e3
		radius, apart, speed  = earthRadius + 400e3, 7, 0.1 // the hulls start 2 m apart
	)
	in.Spawn(components.Attractor{GM: earthGM})
	orbit := space.Orbit{GM: earthGM, Position: geom.Vec3{X: radius}, Velocity: geom.Vec3{Z: -math.Sqrt(earthGM / radius)}}
	chase := orbit
	chase.Position.Y, chase.Velocity.Y = apart, -speed

	own := in.Spawn(components.Bubble{})
	station := in.name("station", in.Spawn(components.Body{Mass: stationMass}, ball(3.5)))
	ship := in.name("ship", in.Spawn(components.Body{Mass: shipMass}, ball(1.5), components.In{Bubble: own}))
	ecs.Set(in, physics.Root(in), components.Bubble{Path: orbit, Focus: station, MaxDistance: 100, Reach: 1, Auto: true})
	ecs.Set(in, own, components.Bubble{Path: chase, Focus: ship, MaxDistance: 100, Reach: 1, Auto: true})
	in.Camera.Follow = station

	seen := ecs.SetResource(in, berthing{})
	contacts, changes := ecs.NewReader[components.Contact](in, "latch"), ecs.NewReader[components.Regrouped](in, "latch")
	in.Add(schedule.System{Name: "latch", PostSubstep: func(t *schedule.Tick) {
		for change := range changes.Read() {
			if change.Change == components.BubbleMerged {
				seen.Merges++
			}
		}
		for contact := range contacts.Read() {
			if other, _ := contact.Other(ship); other == station && !seen.Latched {
				seen.Closing, seen.Latched = contact.Speed, true
				t.Spawn(components.Weld{}, components.Joint{
					A: ship, B: station,
					AnchorA: physics.Pose(t, ship).Local(contact.Point), AnchorB: physics.Pose(t, station).Local(contact.Point),
				})
			}
		}
	}})
	in.report(func() []Figure {
		// They approach across the orbit's plane, and the pull back toward it is 0.2% of the momentum.
		momentum := float64(stationMass*physics.Absolute(in, station).Velocity.Y) + float64(shipMass*physics.Absolute(in, ship).Velocity.Y)
		return []Figure{
			figure("merges", "", float64(seen.Merges)).want(1, 0),
			figure("closing speed", "m/s", once(seen.Latched, seen.Closing)).want(speed, 0.001),
			figure("momentum along the approach", "kg·m/s", -momentum).want(shipMass*speed, 5),
			figure("orbital speed", "m/s", physics.Absolute(in, station).Velocity.Len()).want(orbit.Velocity.Len(), 0.01),
		}
	})
	return nil
}
