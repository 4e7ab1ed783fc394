package rails_test

import (
	"fmt"
	"log"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

// A rock costs nothing until it is within the bubble's Reach: 9,900 m at 1,000 m/s.
func Example() {
	w, _ := world.New(world.Config{})
	defer w.Close()
	ecs.Set(w, physics.Root(w), components.Bubble{Reach: 100})
	path := space.Drift{Position: space.At(geom.Vec3{X: 10_000}), Velocity: geom.Vec3{X: -1000}}
	w.Spawn(components.Rails{Path: path}, components.Body{Mass: 500}, components.Collider{Shape: shape.Sphere{Radius: 1}})

	changes := ecs.Watch[components.Railed](w)
	if err := w.Advance(10 * 240); err != nil {
		log.Panic(err)
	}
	for change := range changes.Read() {
		if !change.On {
			fmt.Printf("comes to life at %.1f s\n", change.Time)
		}
	}
	// Output: comes to life at 9.9 s
}
