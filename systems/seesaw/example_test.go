package seesaw_test

import (
	"fmt"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/world"
)

func Example() {
	w, _ := world.New(world.Config{Gravity: geom.Vec3{Y: -9.81}})
	defer w.Close()
	plank := w.Spawn(
		components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 2, Y: 0.05, Z: 0.5}}},
		components.Seesaw{Axis: geom.Vec3{Z: 1}, Spring: 20, Friction: 6, Sensitivity: 0.1, Min: -0.4, Max: 0.4},
	)
	w.Spawn(components.Body{Mass: 2}, components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 0.1, Y: 0.1, Z: 0.1}}}, components.Position{X: -1, Y: 0.15})

	if err := w.Advance(5 * 240); err != nil {
		fmt.Println(err)
	}
	fmt.Printf("%.2f rad\n", ecs.Get[components.Seesaw](w, plank).Angle)
	// Output: 0.10 rad
}
