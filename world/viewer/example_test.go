package viewer_test

import (
	"context"
	"log"

	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/viewer"
)

func ExampleServe() {
	w, err := world.New(world.Config{})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := viewer.Serve(w); err != nil {
		log.Fatal(err)
	}
	log.Fatal(w.Run(context.Background(), schedule.Pacing{}))
}
