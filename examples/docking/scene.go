package main

import (
	"math"
	"math/rand/v2"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/replicate"
)

const (
	earthGM = 3.986004418e14
	radius  = 6371e3 + 400e3

	pilots = 2
	crates = 20

	stationID = replicate.ID(pilots) // each ship has its pilot's number, and the crates come after

	shipMass, shipHalf = 8000.0, 2.0
	stationHalf        = 10.0
	mostThrust         = 0.5 // m/s²
)

// format is all that the machines agree on beforehand. Each works the orbit out from the time.
func format() replicate.Format {
	return replicate.Format{Origin: space.Orbit{GM: earthGM, Position: geom.Vec3{X: radius}, Velocity: geom.Vec3{Z: -math.Sqrt(earthGM / radius)}}}
}

// berth returns where a pilot's ship is when docked, in the station's own axes: at one end or the other.
func berth(pilot int) geom.Vec3 {
	return geom.Vec3{Z: stationHalf + shipHalf}.Scale(float64(2*pilot - 1))
}

// Ship is a pilot's craft.
type Ship struct {
	Pilot  int
	Thrust geom.Vec3 // m/s², as last asked for
	Docked float64   // the time that it latched on, or 0
}

func box(x, y, z float64) components.Collider {
	return components.Collider{Shape: shape.Box{Half: geom.Vec3{X: x, Y: y, Z: z}}}
}

// newScene returns the server's world, and its bodies by ID.
func newScene() (w *world.World, bodies []ecs.Entity, err error) {
	w, err = world.New(world.Config{NoSleep: true})
	if err != nil {
		return nil, nil, err
	}
	w.Spawn(components.Attractor{GM: earthGM})
	spawn := func(parts ...any) ecs.Entity {
		bodies = append(bodies, w.Spawn(append(parts, replicate.ID(len(bodies)))...))
		return bodies[len(bodies)-1]
	}
	for pilot := range pilots {
		start := berth(pilot).Scale(3).Add(geom.Vec3{X: 4, Y: float64(3 * pilot)})
		spawn(Ship{Pilot: pilot}, components.Body{Mass: shipMass}, box(1, 1, shipHalf), components.Position(start))
	}
	station := spawn(components.Body{Mass: 400e3}, box(3, 3, stationHalf))
	random := rand.New(rand.NewPCG(4, 0))
	signed := func() float64 { return float64(random.IntN(2001) - 1000) }
	within := func(size float64) geom.Vec3 {
		return geom.Vec3{X: signed(), Y: signed(), Z: signed()}.Scale(size / 1000)
	}
	for range crates {
		spawn(components.Body{Mass: 50}, box(0.5, 0.4, 0.3),
			components.Position(within(1000)), components.Velocity(within(2)), components.Spin(within(1)))
	}

	// The server's origin chases a ship, and no client hears of it.
	ecs.Set(w, physics.Root(w), components.Bubble{Path: format().Origin, Focus: bodies[0], MaxDistance: 10})

	ships := ecs.NewQuery2[Ship, components.Force](w)
	w.Add(schedule.System{Name: "ships", Substep: schedule.Each2(ships, func(t *schedule.Tick, e ecs.Entity, s *Ship, f *components.Force) {
		if s.Docked == 0 {
			f.Add(s.Thrust.Scale(shipMass))
			latch(t, e, s, station)
		}
	})})
	return w, bodies, nil
}

// latch welds a ship to the station once it is at its berth, and slow.
func latch(t *schedule.Tick, e ecs.Entity, s *Ship, station ecs.Entity) {
	seen := physics.Absolute(t, station).Local(physics.Absolute(t, e))
	at := seen.Position.Sub(space.Coord{})
	if at.Sub(berth(s.Pilot)).Len() < 0.05 && seen.Velocity.Len() < 0.05 {
		s.Docked = t.Time
		t.Spawn(components.Joint{A: e, B: station, AnchorB: at}, components.Weld{})
	}
}
