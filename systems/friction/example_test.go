package friction_test

import (
	"fmt"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func Example() {
	w, _ := world.New(world.Config{})
	defer w.Close()
	car := w.Spawn(components.Body{Mass: 200}, components.Velocity{X: 10}, components.Friction{Dry: 400}, components.FrictionForce{})
	w.Add(schedule.System{Name: "brakes", Substep: func(t *schedule.Tick) {
		ecs.Get[components.FrictionForce](t, car).X -= 1600
	}})

	if err := w.Advance(5 * 240); err != nil {
		fmt.Println(err)
	}
	fmt.Printf("stopped after %.2f m\n", ecs.Get[components.Position](w, car).X)
	// Output: stopped after 5.00 m
}
