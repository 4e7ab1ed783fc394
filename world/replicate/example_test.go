package replicate_test

import (
	"fmt"
	"log"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/replicate"
)

func Example() {
	w, _ := world.New(world.Config{})
	defer w.Close()
	w.Spawn(components.Body{}, components.Position{X: 12}, components.Velocity{X: 2}, replicate.ID(7))
	sender, _ := replicate.NewSender(w, physics.Root(w), replicate.Format{})
	packets, err := sender.Packets()
	if err != nil {
		log.Panic(err)
	}

	receiver, _ := replicate.NewReceiver(replicate.Format{}) // a client needs no world
	for _, packet := range packets {
		if err := receiver.Receive(packet); err != nil {
			log.Panic(err)
		}
	}
	for body := range receiver.Bodies(0.5) { // it coasts past the newest state
		fmt.Printf("body %d is at %.2f m\n", body.ID, body.Pose.Position.X)
	}
	// Output: body 7 is at 13.00 m
}
