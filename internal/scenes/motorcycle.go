package scenes

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/vehicle"
)

func motorcycleScene() Scene {
	return Scene{
		Name:     "motorcycle",
		About:    "A game's own substep hook keeps two wheels upright, and leans them into a bend.",
		Naive:    "adds the balancing torque once a frame",
		Duration: 14,
		Controls: "X steers, Y drives and brakes",
		Config:   earth(),
		Camera:   Camera{Distance: 8},
		build:    buildMotorcycle,
	}
}

const motorcycleMass, wheelbase, steeringLock = 250, 1.4, 0.5

func motorcycle() vehicle.Vehicle {
	front := vehicle.Wheel{Radius: 0.3, Travel: 0.25, Stiffness: 15000, Damping: 1800, Friction: 1.1, Rolling: 0.015}
	rear := front
	front.Mount, front.Steering, front.Brake = geom.Vec3{Y: -0.13, Z: -wheelbase / 2}, steeringLock, 400
	rear.Mount, rear.Drive, rear.Brake = geom.Vec3{Y: -0.13, Z: wheelbase / 2}, 300, 100
	return vehicle.Vehicle{Wheels: []vehicle.Wheel{front, rear}, TopSpeed: 25}
}

// leanOf returns how far a body leans to its right, in radians.
func leanOf(h ecs.Host, e ecs.Entity) float64 {
	q := poseOf(h, e).Rotation
	return geom.Atan2(-q.Rotate(geom.Vec3{X: 1}).Y, q.Rotate(geom.Vec3{Y: 1}).Y)
}

// balance turns a motorcycle about its length, toward the lean at which the bend that it steers for would hold it up.
func balance(t *schedule.Tick, bike ecs.Entity) {
	const stiffness, damping = 20000, 1200 // gravity tips it with 1,500 N·m/rad
	state := peek[vehicle.State](t, bike)
	// Leaning makes the same steering turn it more tightly.
	lean := leanOf(t, bike)
	inward := state.Speed * state.Speed * geom.Tan(state.Steer*steeringLock) / (wheelbase * max(geom.Cos(lean), 0.5))
	forward := poseOf(t, bike).Rotation.Rotate(geom.Vec3{Z: -1})
	rolling := peek[components.Spin](t, bike).Vec().Dot(forward)
	torque := float64(stiffness*(geom.Atan2(inward, gravity)-lean)) - float64(damping*rolling)
	const most = 3000
	ecs.Get[components.Torque](t, bike).Add(forward.Scale(min(max(torque, -most), most)))
}

// riding is the state of a motorcycle's rider, and what has been seen of it.
type riding struct{ Bend, Farthest float64 }

func buildMotorcycle(in *Instance) error {
	in.floor(1000)
	bike := in.name("motorcycle", in.Spawn(motorcycle(), components.Body{Mass: motorcycleMass}, box(0.15, 0.25, 0.9),
		components.Inertia{X: 60, Y: 50, Z: 25}, at(0, 0.6, 0), components.Rotation(geom.AxisAngle(geom.Vec3{Z: 1}, 0.2))))
	in.Camera.Follow = bike

	input := in.playable(func(step uint64) Input {
		switch {
		case step < 3*240:
			return Input{Y: 0.8}
		case step < 6*240:
			return Input{X: -0.7, Y: 0.3}
		}
		return Input{X: 0.7, Y: 0.1}
	})
	rider := ecs.SetResource(in, riding{})
	in.Add(schedule.System{
		Name: "rider",
		Substep: func(t *schedule.Tick) {
			// The player asks for a share of the hardest bend, and the rider eases into it.
			const hardest, easing = 0.6 * gravity, 1.5
			most := float64(easing * t.Dt)
			rider.Bend += min(max(input.X-rider.Bend, -most), most)
			speed := peek[vehicle.State](t, bike).Speed
			c := pedals(input.Y, speed)
			c.Steer = rider.Bend * min(1, geom.Atan2(hardest*wheelbase, speed*speed)/steeringLock)
			ecs.Get[vehicle.Vehicle](t, bike).Controls = c
		},
		PostSubstep: func(t *schedule.Tick) { rider.Farthest = max(rider.Farthest, math.Abs(leanOf(t, bike))) },
	})
	hook := func(t *schedule.Tick) { balance(t, bike) }
	if in.Options.Naive {
		in.Add(schedule.System{Name: "balance", PrePhysics: hook})
	} else {
		in.Add(schedule.System{Name: "balance", Substep: hook})
	}
	in.Add(vehicle.System(in))
	in.report(func() []Figure {
		speed := velocityOf(in, bike).Len()
		inward := -speed * peek[components.Spin](in, bike).Y
		return []Figure{
			figure("speed", "m/s", speed),
			figure("lean", "rad", leanOf(in, bike)).want(geom.Atan2(inward, gravity), 0.01),
			figure("greatest lean", "rad", rider.Farthest),
			figure("lean beyond 0.6 rad", "rad", max(rider.Farthest-0.6, 0)).want(0, 0),
		}
	})
	return nil
}
