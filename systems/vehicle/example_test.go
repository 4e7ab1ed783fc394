package vehicle_test

import (
	"fmt"
	"log"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/systems/vehicle"
	"github.com/fulcrum/fulcrum/world"
)

func Example() {
	w, err := world.New(world.Config{Gravity: geom.Vec3{Y: -9.81}})
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()
	w.Add(vehicle.System(w))

	w.Spawn(components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 100, Y: 1, Z: 100}}}, components.Position{Y: -1})
	car := w.Spawn(vehicle.Car(1200), components.Body{Mass: 1200}, components.Position{Y: 0.55},
		components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 0.85, Y: 0.3, Z: 2}}})

	ecs.Emit(w, vehicle.Input{Vehicle: car, Controls: vehicle.Controls{Throttle: 1}})
	err = w.Advance(3 * 240)
	fmt.Printf("%.0f m/s %v\n", ecs.Get[vehicle.State](w, car).Speed, err)
	// Output: 11 m/s <nil>
}
