package stage_test

import (
	"fmt"
	"log"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/systems/stage"
	"github.com/fulcrum/fulcrum/world"
)

// A marble rolls 10 m to the goal at 5/7·g·sin θ.
func Example() {
	w, _ := world.New(world.Config{Gravity: geom.Vec3{Y: -9.81}})
	defer w.Close()
	w.Add(stage.System(w))
	w.Spawn(components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 50, Y: 1, Z: 50}}}, components.Position{Y: -1})
	w.Spawn(stage.Goal{}, components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 2, Y: 2, Z: 1}}, Sensor: true}, components.Position{Z: -11.25})
	at := components.Position{Y: 0.25}
	marble := w.Spawn(components.Body{Mass: 1}, components.Collider{Shape: shape.Sphere{Radius: 0.25}}, at,
		stage.Marble{MaxTilt: 0.3, Start: w.Spawn(at)})

	finishes := ecs.Watch[stage.Finished](w)
	ecs.Emit(w, stage.Input{Marble: marble, Tilt: stage.Tilt{Forward: 1}})
	if err := w.Advance(4 * 240); err != nil {
		log.Panic(err)
	}
	for finish := range finishes.Read() {
		fmt.Printf("%.1f s\n", finish.Elapsed)
	}
	// Output: 3.1 s
}
