package spring_test

import (
	"fmt"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/world"
)

func Example() {
	w, _ := world.New(world.Config{Gravity: geom.Vec3{Y: -9.81}})
	defer w.Close()
	lamp := w.Spawn(components.Body{Mass: 1}, components.Spring{Stiffness: 1000, Damping: 20})
	bulb := w.Spawn(components.Body{Mass: 1}, components.Position{Y: -1})
	w.Spawn(components.SpringLink{A: bulb, B: lamp, Stiffness: 100, Damping: 20, RestLength: 1})

	if err := w.Advance(5 * 240); err != nil {
		fmt.Println(err)
	}
	fmt.Printf("%.4f %.4f\n", ecs.Get[components.Position](w, lamp).Y, ecs.Get[components.Position](w, bulb).Y)
	// Output: -0.0196 -1.1177
}
