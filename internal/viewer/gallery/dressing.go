package gallery

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/scenes"
	"github.com/fulcrum/fulcrum/internal/viewer/picture"
	"github.com/fulcrum/fulcrum/systems/vehicle"
)

// post marks a place on the X axis.
func post(x float64) picture.Guide {
	return picture.Guide{From: geom.Vec3{X: x, Y: -0.45}, To: geom.Vec3{X: x, Y: 0.45}}
}

// springLength is how far the spring reaches from its wall, in amplitudes.
const springLength = 3

// springGuides draws the scene's force as a spring to a wall, and marks the right amplitude.
func springGuides(in *scenes.Instance) []picture.Guide {
	amplitude := in.Outcome()[0].Right
	return []picture.Guide{{From: geom.Vec3{X: -springLength * amplitude}, Entity: in.Actors[0].Entity, Coil: true}, post(-amplitude), post(amplitude)}
}

// frictionGuides marks where the crate starts, and where it should stop.
func frictionGuides(in *scenes.Instance) []picture.Guide {
	return []picture.Guide{post(0), post(in.Outcome()[0].Right)}
}

// parabola is the path that mechanics gives the first actor, from its start.
func parabola(in *scenes.Instance) (guides []picture.Guide) {
	const chords = 200
	p, _ := ecs.Peek[components.Position](in, in.Actors[0].Entity)
	v, _ := ecs.Peek[components.Velocity](in, in.Actors[0].Entity)
	at := func(i int) geom.Vec3 {
		t := (in.Scene.Duration + encore) * float64(i) / chords
		return p.Vec().AddScaled(v.Vec(), t).AddScaled(in.Scene.Config.Gravity, t*t/2)
	}
	for i := range chords {
		guides = append(guides, picture.Guide{From: at(i), To: at(i + 1)})
	}
	return guides
}

// block returns a box with the given half sides, at a place on an entity.
func block(on ecs.Entity, half, at geom.Vec3) picture.Prop {
	return picture.Prop{Entity: on, Shape: shape.Box{Half: half}, Pose: geom.Pose{Position: at}}
}

// springProps is the wall that the spring is fixed to.
func springProps(in *scenes.Instance) []picture.Prop {
	return []picture.Prop{block(ecs.Entity{}, geom.Vec3{X: 0.05, Y: 0.45, Z: 0.4}, geom.Vec3{X: -0.05 - float64(springLength*in.Outcome()[0].Right)})}
}

// gantry is a beam over the origin, for the chain to hang from.
func gantry(*scenes.Instance) []picture.Prop {
	return []picture.Prop{block(ecs.Entity{}, geom.Vec3{X: 1.5, Y: 0.1, Z: 0.3}, geom.Vec3{Y: 0.1})}
}

// seesawProps is a trestle under the plank's pivot.
func seesawProps(in *scenes.Instance) []picture.Prop {
	const foot, depth = 0.5, 0.35
	top := in.Camera.Target.Y - 0.05
	wedge, err := shape.NewHull([]geom.Vec3{
		{Y: top, Z: -depth}, {X: -foot, Z: -depth}, {X: foot, Z: -depth}, {Y: top, Z: depth}, {X: -foot, Z: depth}, {X: foot, Z: depth},
	})
	if err != nil {
		return nil
	}
	return []picture.Prop{{Shape: wedge}}
}

// cabins gives every car a roof, towards its back.
func cabins(in *scenes.Instance) (props []picture.Prop) {
	for _, t := range ecs.Select(in, ecs.With[vehicle.Vehicle]()).Tables() {
		for _, e := range t.Entities() {
			props = append(props, block(e, geom.Vec3{X: 0.72, Y: 0.26, Z: 0.95}, geom.Vec3{Y: 0.56, Z: 0.35}))
		}
	}
	return props
}

// solarPanels gives the station and the ship a pair of wings each.
func solarPanels(in *scenes.Instance) []picture.Prop {
	return []picture.Prop{
		block(in.Actors[0].Entity, geom.Vec3{X: 10, Y: 1.1, Z: 0.05}, geom.Vec3{}),
		block(in.Actors[1].Entity, geom.Vec3{X: 4, Y: 0.5, Z: 0.03}, geom.Vec3{}),
	}
}
