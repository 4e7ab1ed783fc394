package shape_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

func ExampleNewCompound() {
	hammer, err := shape.NewCompound(
		shape.Part{Shape: shape.Cylinder{Radius: 0.015, HalfHeight: 0.15}},
		shape.Part{
			Shape: shape.Box{Half: geom.Vec3{X: 0.06, Y: 0.02, Z: 0.02}},
			Pose:  geom.Pose{Position: geom.Vec3{Y: 0.17}},
		},
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("balances %.3f m up\n", shape.MassOf(hammer).Center.Y)
	// Output: balances 0.081 m up
}

func ExampleReadOBJ() {
	floor, err := shape.ReadOBJ(strings.NewReader("v 0 0 0\nv 0 0 4\nv 3 0 4\nv 3 0 0\nf 1 2 3 4\n"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(floor.Bounds())
	// Output: {0 0 0} {3 0 4}
}

func ExampleCapsuleBetween() {
	leg := shape.CapsuleBetween(geom.Vec3{}, geom.Vec3{X: 3, Y: -4}, 0.1)
	fmt.Println(leg.Shape, leg.Pose.Position)
	// Output: {0.1 2.5} {1.5 -2 0}
}
