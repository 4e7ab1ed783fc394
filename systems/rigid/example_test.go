package rigid_test

import (
	"fmt"
	"log"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/world"
)

// A ball that falls 5 m meets the floor at √(2·g·h), and leaves it with its restitution's share of that.
func Example() {
	w, _ := world.New(world.Config{Gravity: geom.Vec3{Y: -9.81}})
	defer w.Close()
	w.Spawn(components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 50, Y: 1, Z: 50}}}, components.Position{Y: -1})
	w.Spawn(components.Body{}, components.Collider{Shape: shape.Sphere{Radius: 0.5}},
		components.Position{Y: 5.5}, components.Material{Friction: 0.6, Restitution: 0.8})

	contacts := ecs.Watch[components.Contact](w)
	if err := w.Advance(3 * 240); err != nil {
		log.Panic(err)
	}
	for c := range contacts.Read() {
		if c.Began {
			fmt.Printf("%.2f s: %.1f m/s\n", c.Time, c.Speed)
		}
	}
	// Output:
	// 1.01 s: 9.9 m/s
	// 2.63 s: 7.9 m/s
}
