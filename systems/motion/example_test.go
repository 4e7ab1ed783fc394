package motion_test

import (
	"fmt"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/world"
)

func Example_target() {
	w, _ := world.New(world.Config{})
	defer w.Close()
	lift := w.Spawn(components.Body{Kinematic: true}, components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 2, Y: 0.1, Z: 2}}})

	ecs.Set(w, lift, components.Target{Position: geom.Vec3{Y: 0.2}})
	if err := w.Step(0.1); err != nil {
		fmt.Println(err)
	}
	fmt.Printf("%.2f m at %.2f m/s\n", ecs.Get[components.Position](w, lift).Y, ecs.Get[components.Velocity](w, lift).Y)
	// Output: 0.20 m at 2.00 m/s
}
