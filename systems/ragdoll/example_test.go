package ragdoll_test

import (
	"fmt"
	"log"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/systems/ragdoll"
	"github.com/fulcrum/fulcrum/world"
)

// A weightless figure raises a knee.
func Example() {
	w, _ := world.New(world.Config{})
	defer w.Close()
	w.Add(ragdoll.System(w))
	skeleton := ragdoll.Humanoid(1.8, 75)
	doll, err := ragdoll.Spawn(w, skeleton, ragdoll.Start{})
	if err != nil {
		log.Panic(err)
	}

	r, thigh := ecs.Get[ragdoll.Ragdoll](w, doll), skeleton.Index("left thigh")
	r.Strength, r.Pose[thigh] = 6, geom.AxisAngle(geom.Vec3{X: 1}, 1.2)
	if err := w.Advance(240); err != nil {
		log.Panic(err)
	}
	fmt.Printf("%.1f rad\n", ragdoll.Turns(w, doll, nil)[thigh].RotationVector().X)
	// Output: 1.2 rad
}
