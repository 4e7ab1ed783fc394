package camera_test

import (
	"fmt"
	"log"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/systems/camera"
	"github.com/fulcrum/fulcrum/world"
)

// The camera trails a steady target by its speed times the lag.
func Example() {
	w, _ := world.New(world.Config{})
	defer w.Close()
	w.Add(camera.System(w))
	runner := w.Spawn(components.Body{}, components.Velocity{X: 5})
	eye := w.Spawn(camera.Arm{Target: runner, Length: 4, Lag: 0.2})

	if err := w.Advance(3 * 240); err != nil {
		log.Panic(err)
	}
	behind := physics.Pose(w, runner).Position.Sub(camera.Pose(w, eye).Position)
	fmt.Printf("%.2f m behind, %.2f m back\n", behind.X, -behind.Z)
	// Output: 1.00 m behind, 4.00 m back
}
