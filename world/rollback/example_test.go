package rollback_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/rollback"
)

// The other player's input for the first frame comes three frames late, and the past is put right.
func Example() {
	type Push struct{ Speed float64 }
	w, _ := world.New(world.Config{})
	defer w.Close()
	puck := w.Spawn(components.Body{})
	session, err := rollback.New(w, rollback.Config[Push]{Players: 2, Apply: func(_ uint64, pushes []Push) {
		ecs.Get[components.Velocity](w, puck).X = pushes[0].Speed + pushes[1].Speed
	}})
	if err != nil {
		log.Panic(err)
	}

	for range 3 {
		if _, err := session.Advance(Push{Speed: 60}); err != nil {
			log.Panic(err)
		}
	}
	fmt.Printf("guessed: %.0f m\n", ecs.Get[components.Position](w, puck).X)
	if err := errors.Join(session.Add(1, 0, Push{Speed: 120}), session.Reconcile()); err != nil {
		log.Panic(err)
	}
	fmt.Printf("corrected: %.0f m\n", ecs.Get[components.Position](w, puck).X)
	// Output:
	// guessed: 3 m
	// corrected: 9 m
}
