package vehicle_test

import (
	"math"
	"testing"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/systems/vehicle"
	"github.com/fulcrum/fulcrum/world"
)

const (
	mass   = 1200.0
	height = 0.55 // at which a Car rides
	degree = math.Pi / 180
)

func garage(t testing.TB, cfg world.Config) *world.World {
	w := sim.New(t, cfg)
	w.Add(vehicle.System(w))
	return w
}

// sleepy is Earth with sleeping on.
func sleepy() world.Config { return world.Config{Gravity: geom.Vec3{Y: -sim.G}} }

// park spawns a chassis at its ride height over a place on the ground.
func park(w *world.World, v vehicle.Vehicle, on geom.Pose, more ...any) ecs.Entity {
	return w.Spawn(append([]any{
		v, components.Body{Mass: mass}, sim.Box(0.85, 0.3, 2),
		components.Position(on.Apply(geom.Vec3{Y: height})), components.Rotation(on.Rotation),
	}, more...)...)
}

func car(c vehicle.Controls) vehicle.Vehicle {
	v := vehicle.Car(mass)
	v.Controls = c
	return v
}

func braked() vehicle.Vehicle { return car(vehicle.Controls{Brake: 1}) }

// refit changes every wheel of a vehicle.
func refit(v vehicle.Vehicle, change func(*vehicle.Wheel)) vehicle.Vehicle {
	for i := range v.Wheels {
		change(&v.Wheels[i])
	}
	return v
}

// slope spawns a wide plane through the origin that rises toward −Z, and returns its pose.
func slope(w *world.World, angle float64) geom.Pose {
	pose := geom.Pose{Rotation: geom.AxisAngle(geom.Vec3{X: 1}, angle)}
	w.Spawn(sim.Box(500, 1, 500), components.Position(pose.Apply(geom.Vec3{Y: -1})), components.Rotation(pose.Rotation))
	return pose
}

func stateOf(h ecs.Host, e ecs.Entity) vehicle.State {
	state, _ := ecs.Peek[vehicle.State](h, e)
	return state
}

func poseOf(h ecs.Host, e ecs.Entity) geom.Pose {
	return geom.Pose{Position: sim.Position(h, e), Rotation: sim.Rotation(h, e)}
}

func drive(h ecs.Host, e ecs.Entity, c vehicle.Controls) { ecs.Get[vehicle.Vehicle](h, e).Controls = c }

// launch settles a car, and then sets it and its wheels rolling forward.
func launch(t *testing.T, w *world.World, e ecs.Entity, speed float64) {
	sim.Run(t, w, 1)
	setRolling(w, e, speed)
}

func setRolling(w *world.World, e ecs.Entity, speed float64) {
	ecs.Set(w, e, components.Velocity{Z: -speed})
	for i, wheel := range ecs.Get[vehicle.Vehicle](w, e).Wheels {
		ecs.Get[vehicle.State](w, e).Wheels[i].Speed = speed / wheel.Radius
	}
}

func totalLoad(h ecs.Host, e ecs.Entity) (load float64) {
	for _, wheel := range stateOf(h, e).Wheels {
		load += wheel.Load
	}
	return load
}
