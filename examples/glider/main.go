// Glider flies a small aircraft on lift and drag that are written as a game's own
// substep system. It lands in the same place at any frame rate.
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

// Wing is the game's own component: a flat surface, on an entity of its own, fixed to a body.
type Wing struct {
	Body       ecs.Entity
	At, Normal geom.Vec3 // in the body's own axes
	Area       float64   // m²
	Lift       float64   // the lift coefficient for each radian of attack, at small angles
	Drag       float64   // the drag coefficient when it is edge on
}

// wings returns the system. Its forces depend on the velocity, so it has to run in every
// substep: held for a whole frame, the tail's would swing the nose too far and tumble it.
func wings(h ecs.Host) schedule.System {
	return schedule.System{Name: "wings", Substep: schedule.Each1(ecs.NewQuery1[Wing](h), fly)}
}

func fly(t *schedule.Tick, _ ecs.Entity, wing *Wing) {
	pose, air := physics.Pose(t, wing.Body), physics.AirOf(t)
	point, normal := pose.Apply(wing.At), pose.Rotation.Rotate(wing.Normal.Unit())
	wind := air.Wind.Add(physics.GroundVelocity(t, physics.BubbleOf(t, wing.Body)))
	flow := wind.Sub(physics.VelocityAt(t, wing.Body, point))

	// Lift is square to the flow and grows as sin α·cos α. A plate met face on has a drag coefficient of about 1.2.
	// float64() stops Go fusing a product with a sum on Arm, so every machine gets the same bits.
	along := flow.Unit()
	sin := normal.Dot(along)
	lift, drag := normal.Reject(along).Scale(wing.Lift*sin), along.Scale(wing.Drag+float64(1.2*sin*sin))
	physics.AddForceAt(t, wing.Body, lift.Add(drag).Scale(0.5*air.Density*flow.LenSq()*wing.Area), point)
}

// launch spawns a glider of 2 kg, 50 m up and heading along X.
func launch(w *world.World) ecs.Entity {
	fuselage := components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 0.7, Y: 0.05, Z: 0.5}}}
	body := w.Spawn(components.Body{Mass: 2}, fuselage, components.Position{Y: 50}, components.Velocity{X: 10})
	for _, side := range []float64{-1, 1} { // tilted in, to keep it level
		w.Spawn(Wing{Body: body, At: geom.Vec3{Z: 0.5 * side}, Normal: geom.Vec3{Y: 1, Z: -0.1 * side}, Area: 0.3, Lift: 5, Drag: 0.02})
	}
	tail := geom.Vec3{X: -1} // edge on to the flow when the wings meet it at 0.1 rad
	w.Spawn(Wing{Body: body, At: tail, Normal: geom.Vec3{X: 0.1, Y: 1}, Area: 0.1, Lift: 4, Drag: 0.01})
	w.Spawn(Wing{Body: body, At: tail, Normal: geom.Vec3{Z: 1}, Area: 0.05, Lift: 4, Drag: 0.01})
	return body
}

// glide returns the event of a glider's first touching the ground.
func glide(fps float64) (components.Contact, error) {
	w, err := world.New(world.Config{Gravity: geom.Vec3{Y: -9.81}})
	if err != nil {
		return components.Contact{}, err
	}
	defer w.Close()
	w.Add(wings(w))
	w.Spawn(components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 5000, Y: 1, Z: 5000}}}, components.Position{Y: -1})
	launch(w)

	contacts := ecs.Watch[components.Contact](w)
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
	for _, fps := range []float64{10, 30, 60, 144} {
		landing, err := glide(fps)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%3.0f fps: lands %.3f m away after %.3f s\n", fps, landing.Point.X, landing.Time)
	}
}
