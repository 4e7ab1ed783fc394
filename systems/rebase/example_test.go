package rebase_test

import (
	"fmt"
	"log"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

// The origin follows a probe, whose Position stays small however far it goes.
func Example() {
	w, _ := world.New(world.Config{})
	defer w.Close()
	probe := w.Spawn(components.Body{}, components.Velocity{X: 17_000})
	ecs.Set(w, physics.Root(w), components.Bubble{Focus: probe, MaxDistance: 1000})

	if err := w.Advance(10 * 240); err != nil {
		log.Panic(err)
	}
	fmt.Println(ecs.Get[components.Position](w, probe).X <= 1000)
	fmt.Printf("%.3f m\n", physics.Absolute(w, probe).Position.Sub(space.Coord{}).X)
	// Output:
	// true
	// 170000.000 m
}
