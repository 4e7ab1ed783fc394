package schedule_test

import (
	"fmt"
	"log"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
)

// A rule in a Substep hook gives the same result at any frame rate.
func Example() {
	type Heat struct{ Kelvin float64 }

	for _, fps := range []int{12, 144} {
		store := ecs.NewStore()
		scheduler, err := schedule.New(store, nil)
		if err != nil {
			log.Fatal(err)
		}
		barrel := store.Spawn(Heat{Kelvin: 500})
		scheduler.Add(schedule.System{
			Name: "cool",
			Substep: schedule.Each1(ecs.NewQuery1[Heat](store), func(t *schedule.Tick, _ ecs.Entity, h *Heat) {
				h.Kelvin -= float64((h.Kelvin - 300) * t.Dt)
			}),
		})
		for range fps {
			if err := scheduler.Step(1 / float64(fps)); err != nil {
				log.Fatal(err)
			}
		}
		fmt.Printf("%.2f K\n", ecs.Get[Heat](store, barrel).Kelvin)
	}
	// Output:
	// 373.42 K
	// 373.42 K
}
