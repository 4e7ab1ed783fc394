// Lander brings a craft down on the Moon, and prints the same landing at 15 and at 144 fps.
package main

import (
	"fmt"
	"log"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// Engine is the game's own component, and Throttle its input.
type (
	Engine   struct{ Thrust, Throttle float64 } // newtons, and the share of them in use
	Throttle float64
)

// build spawns the ground, and a craft whose feet are 14 m above it.
func build(w *world.World) error {
	w.Spawn(components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 50, Y: 1, Z: 50}}}, components.Position{Y: -1})

	parts := []shape.Part{{Shape: shape.Sphere{Radius: 1}}}
	for _, out := range []geom.Vec3{{X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
		parts = append(parts, shape.CapsuleBetween(out, out.Scale(2).Add(geom.Vec3{Y: -1.9}), 0.1))
	}
	hull, err := shape.NewCompound(parts...)
	if err != nil {
		return err
	}
	w.Spawn(components.Body{Mass: 1000}, components.Collider{Shape: hull}, components.Position{Y: 16}, Engine{Thrust: 3240})
	return nil
}

// engines takes the input, and pushes each craft along its own Y.
func engines(w *world.World) schedule.System {
	inputs := ecs.NewReader[Throttle](w, "engines")
	crafts := ecs.NewQuery2[Engine, components.Force](w)
	return schedule.System{Name: "engines", Substep: func(t *schedule.Tick) {
		for throttle := range inputs.Read() {
			crafts.Each(func(_ ecs.Entity, engine *Engine, _ *components.Force) { engine.Throttle = float64(throttle) })
		}
		crafts.Each(func(e ecs.Entity, engine *Engine, force *components.Force) {
			force.Add(physics.CurrentPose(t, e).Rotation.Rotate(geom.Vec3{Y: float64(engine.Thrust * engine.Throttle)}))
		})
	}}
}

// land plays at a frame rate until the craft touches the ground.
func land(fps float64) (components.Contact, error) {
	w, err := world.New(world.Config{Gravity: geom.Vec3{Y: -1.62}})
	if err != nil {
		return components.Contact{}, err
	}
	defer w.Close()
	if err := build(w); err != nil {
		return components.Contact{}, err
	}
	w.Add(engines(w))
	contacts := ecs.Watch[components.Contact](w)

	ecs.EmitAt(w, 3*240, Throttle(1)) // after 3 s; a player's key would call ecs.Emit
	for {
		if err := w.Step(1 / fps); err != nil {
			return components.Contact{}, err
		}
		for contact := range contacts.Read() {
			return contact, nil
		}
	}
}

func main() {
	for _, fps := range []float64{15, 144} {
		landing, err := land(fps)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%3.0f fps: down after %.1f s at %.1f m/s\n", fps, landing.Time, landing.Speed)
	}
}
