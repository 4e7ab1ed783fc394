package world_test

import (
	"errors"
	"fmt"
	"log"
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// Hover is the game's own component.
type Hover struct{ Height float64 }

func Example() {
	w, err := world.New(world.Config{Gravity: geom.Vec3{Y: -9.81}})
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()

	drone := w.Spawn(components.Body{Mass: 2}, Hover{Height: 3})

	hovering := ecs.NewQuery4[Hover, components.Position, components.Velocity, components.Force](w)
	w.Add(schedule.System{Name: "hover", Substep: func(*schedule.Tick) {
		hovering.Each(func(_ ecs.Entity, h *Hover, p *components.Position, v *components.Velocity, f *components.Force) {
			// float64() stops Go fusing the products on Arm, so every machine gets the same bits.
			f.Y += float64(400*(h.Height-p.Y)) - float64(40*v.Y)
		})
	}})

	for range 60 { // five seconds at 12 fps; any other frame rate prints the same
		if err := w.Step(1.0 / 12); err != nil {
			fmt.Println(err)
		}
	}
	fmt.Printf("%.3f\n", ecs.Get[components.Position](w, drone).Y)
	// Output: 2.951
}

func ExampleWorld_Step_badData() {
	w, _ := world.New(world.Config{})
	defer w.Close()
	glider := w.Spawn(components.Body{})
	w.Add(schedule.System{Name: "wings", Substep: func(t *schedule.Tick) {
		if t.Step == 2 {
			ecs.Get[components.Force](t, glider).Y = math.NaN()
		}
	}})

	if bad, ok := errors.AsType[*schedule.EntityError](w.Step(1.0 / 60)); ok {
		fmt.Println(bad)
		ecs.Set(w, bad.Entity, components.Force{})
	}
	fmt.Println(w.Step(1.0/60), ecs.Has[components.Fault](w, glider))
	// Output:
	// fulcrum: entity 2v1: Force.Y is NaN after system "wings" in substep 2; the entity is frozen until it is set again
	// <nil> false
}
