package viewer_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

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

// A viewer can go on a server that the game has already.
func ExampleNew() {
	w, err := world.New(world.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()
	v := viewer.New(w, viewer.Config{Title: "arena", Hosts: []string{"arena.test"}})
	defer v.Close()

	mux := http.NewServeMux()
	mux.Handle("/world/", http.StripPrefix("/world", v))

	for _, host := range []string{"arena.test", "stranger.test"} {
		response := httptest.NewRecorder()
		mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://"+host+"/world/", nil))
		fmt.Println(host, response.Code)
	}
	// Output:
	// arena.test 200
	// stranger.test 403
}
