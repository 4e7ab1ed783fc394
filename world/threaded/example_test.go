package threaded_test

import (
	"fmt"
	"log"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/threaded"
)

func Example() {
	type Greeting string
	w, _ := world.New(world.Config{})
	defer w.Close()
	w.Spawn(components.Body{}, components.Position{X: 3})
	heard, greetings := make(chan Greeting, 1), ecs.NewReader[Greeting](w, "greet")
	w.Add(schedule.System{Name: "greet", Substep: func(*schedule.Tick) {
		for greeting := range greetings.Read() {
			heard <- greeting
		}
	}})

	runner, err := threaded.New(w, threaded.Config[Greeting]{})
	if err != nil {
		log.Panic(err)
	}
	runner.Start()
	runner.Send("hello")
	for _, pose := range runner.View().All() { // it never waits for a step
		fmt.Println(pose.Position.X)
	}
	fmt.Println(<-heard, runner.Close())
	// Output:
	// 3
	// hello <nil>
}
