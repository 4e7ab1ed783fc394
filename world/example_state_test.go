package world_test

import (
	"bytes"
	"fmt"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/world"
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func ExampleWorld_Snapshot() {
	w, err := world.New(world.Config{})
	must(err)
	defer w.Close()
	puck := w.Spawn(components.Body{Mass: 1}, components.Velocity{X: 2})

	before := w.Snapshot(nil)
	must(w.Advance(240))
	fmt.Printf("%.1f\n", ecs.Get[components.Position](w, puck).X)
	must(w.Restore(before))
	fmt.Printf("%.1f\n", ecs.Get[components.Position](w, puck).X)

	ecs.Get[components.Velocity](w, puck).X = 3
	if difference, found := world.Diff(before, w.Snapshot(nil)); found {
		fmt.Println(difference)
	}
	// Output:
	// 2.0
	// 0.0
	// entity 2v1: components.Velocity.X is 2 in one and 3 in the other
}

func ExampleWorld_Save() {
	type Health struct{ Points int }
	newGame := func() *world.World {
		w, err := world.New(world.Config{})
		must(err)
		ecs.Register[Health](w, "game.Health")
		return w
	}
	today, tomorrow := newGame(), newGame()
	defer today.Close()
	defer tomorrow.Close()

	hero := today.Spawn(Health{80})
	var file bytes.Buffer
	must(today.Save(&file))
	must(tomorrow.Load(&file))
	fmt.Println(ecs.Get[Health](tomorrow, hero).Points, tomorrow.Hash() == today.Hash())
	// Output: 80 true
}
