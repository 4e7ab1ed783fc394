package physics_test

import (
	"fmt"
	"log"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func ExampleRaycast() {
	w, _ := world.New(world.Config{})
	defer w.Close()
	ground := w.Spawn(components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 50, Y: 1, Z: 50}}}, components.Position{Y: -1})
	probe := w.Spawn(components.Body{}, components.Collider{Shape: shape.Sphere{Radius: 1}}, components.Position{Y: 12})

	down := physics.Ray{Origin: geom.Vec3{Y: 12}, Direction: geom.Vec3{Y: -1}, Length: 100, Filter: physics.FilterFor(w, probe)}
	if hit, ok := physics.Raycast(w, down); ok {
		fmt.Printf("%v, %.1f m\n", hit.Entity == ground, hit.Distance)
	}
	// Output: true, 12.0 m
}

// A blast throws whatever is within 5 m.
func ExampleOverlaps() {
	w, _ := world.New(world.Config{})
	defer w.Close()
	for _, x := range []float64{3, 30} {
		w.Spawn(components.Body{Mass: 2}, components.Collider{Shape: shape.Sphere{Radius: 1}}, components.Position{X: x})
	}
	for _, hit := range physics.Overlaps(w, physics.Region{Shape: shape.Sphere{Radius: 5}}, nil) {
		physics.AddImpulseAt(w, hit.Entity, hit.Normal.Scale(-10), hit.Point)
		fmt.Printf("%.0f m/s\n", ecs.Get[components.Velocity](w, hit.Entity).X)
	}
	// Output: 5 m/s
}

// The drawn pose moves with every frame, even one that is too short for a substep.
func ExamplePose() {
	w, _ := world.New(world.Config{Clock: schedule.Fixed{Dt: 0.1}})
	defer w.Close()
	puck := w.Spawn(components.Body{}, components.Velocity{X: 10})
	for _, elapsed := range []float64{0.12, 0.03, 0.03} {
		if err := w.Step(elapsed); err != nil {
			log.Panic(err)
		}
		fmt.Printf("simulated %.1f, drawn %.1f\n", physics.CurrentPose(w, puck).Position.X, physics.Pose(w, puck).Position.X)
	}
	// Output:
	// simulated 1.0, drawn 0.2
	// simulated 1.0, drawn 0.5
	// simulated 1.0, drawn 0.8
}

// A motor opens a door as far as its limit.
func ExampleJointAt() {
	w, _ := world.New(world.Config{Gravity: geom.Vec3{Y: -9.81}})
	defer w.Close()
	door := w.Spawn(components.Body{Mass: 20}, components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 0.5, Y: 1, Z: 0.03}}}, components.Position{X: 0.5})
	hinge := w.Spawn(physics.JointAt(w, door, ecs.Entity{}, geom.Vec3{}),
		components.Hinge{Axis: geom.Vec3{Y: 1}}, components.Limit{Max: 1.5}, components.Motor{Speed: 1, MaxForce: 200})
	for range 2 {
		if err := w.Advance(240); err != nil {
			log.Panic(err)
		}
		fmt.Printf("%.1f rad\n", ecs.Get[components.Joint](w, hinge).Travel)
	}
	// Output:
	// 1.0 rad
	// 1.5 rad
}

// A ball jumps up through a one-way platform, and lands on it.
func ExampleSetVeto() {
	w, _ := world.New(world.Config{Gravity: geom.Vec3{Y: -9.81}})
	defer w.Close()
	platform := w.Spawn(components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 2, Y: 0.1, Z: 2}}}, components.Position{Y: 2}, components.Screened{})
	ball := w.Spawn(components.Body{}, components.Collider{Shape: shape.Sphere{Radius: 0.2}}, components.Velocity{Y: 8})
	physics.SetVeto(w, func(c physics.Candidate) bool { return c.A == platform && c.Normal.Y < 0.7 })
	if err := w.Advance(3 * 240); err != nil {
		log.Panic(err)
	}
	fmt.Printf("%.1f m\n", ecs.Get[components.Position](w, ball).Y)
	// Output: 2.3 m
}

func ExampleTransfer() {
	w, _ := world.New(world.Config{})
	defer w.Close()
	train := w.Spawn(components.Bubble{Path: space.Drift{Position: space.At(geom.Vec3{X: 1000}), Velocity: geom.Vec3{X: 30}}})
	parcel := w.Spawn(components.Body{}, components.Position{X: 1002}, components.Velocity{X: 31})
	if err := physics.Transfer(w, parcel, train); err != nil {
		log.Panic(err)
	}
	fmt.Println(ecs.Get[components.Position](w, parcel).X, ecs.Get[components.Velocity](w, parcel).X, physics.Absolute(w, parcel).Velocity.X)
	// Output: 2 1 31
}
