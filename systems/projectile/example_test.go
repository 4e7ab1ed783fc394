package projectile_test

import (
	"fmt"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/world"
)

func Example() {
	w, _ := world.New(world.Config{Gravity: geom.Vec3{Y: -9.81}})
	defer w.Close()
	w.Spawn(components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 0.001, Y: 2, Z: 2}}}, components.Position{X: 100})
	w.Spawn(components.Emitter{
		Interval: 0.1, Firing: true, Launch: geom.Vec3{X: 800},
		Shot: components.Projectile{Mass: 0.01, Lifetime: 3, Drag: components.G7, Ballistic: 170},
	})
	impacts := ecs.Watch[components.Impact](w)

	if err := w.Step(0.25); err != nil {
		fmt.Println(err)
	}
	for hit := range impacts.Read() {
		fmt.Printf("%.3f s: %.0f m/s\n", hit.Time, hit.Velocity.Len())
	}
	// Output:
	// 0.130 s: 738 m/s
	// 0.230 s: 738 m/s
}
