package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/schedule"
)

func chainScene() Scene {
	return Scene{
		Name:     "chain",
		About:    "A 10 m chain of 1 kg links swings a 100 kg weight and hardly stretches.",
		Controls: "X and Y push the weight",
		Duration: 10,
		Config:   sleepless(),
		Camera:   Camera{Target: geom.Vec3{Y: -5}, Distance: 16},
		build:    buildChain,
	}
}

func buildChain(in *Instance) error {
	const links, half, heavy, push = 20, 0.25, 100, 400
	var joints [links]ecs.Entity
	var above ecs.Entity
	for i := range links {
		mass, collider := 1.0, components.Collider{Shape: shape.Capsule{Radius: 0.05, HalfHeight: half - 0.05}}
		if i == links-1 {
			mass, collider = heavy, ball(half)
		}
		link := in.Spawn(components.Body{Mass: mass}, collider, at(0, -half*float64(2*i+1), 0))
		joint := components.Joint{A: link, B: above, AnchorA: geom.Vec3{Y: half}}
		if i > 0 {
			joint.AnchorB.Y = -half
		}
		joints[i], above = in.Spawn(joint), link
	}
	weight := in.name("weight", above)

	player := in.playable(func(step uint64) Input {
		if step < 120 {
			return Input{X: 0.4}
		}
		return Input{}
	})
	in.Add(schedule.System{Name: "push", Substep: func(t *schedule.Tick) {
		ecs.Get[components.Force](t, weight).Add(geom.Vec3{X: player.X, Z: -player.Y}.Scale(push))
	}})
	in.report(func() []Figure {
		const load = (links - 1 + heavy) * gravity
		stretch := 0.0
		for _, e := range joints {
			j := peek[components.Joint](in, e)
			stretch += poseOf(in, j.A).Apply(j.AnchorA).Sub(poseOf(in, j.B).Apply(j.AnchorB)).Len()
		}
		return []Figure{
			figure("stretch", "m", stretch).want(0, 0.06),
			figure("force on the top joint", "N", peek[components.Joint](in, joints[0]).Force).want(load, 0.02*load),
		}
	})
	return nil
}
