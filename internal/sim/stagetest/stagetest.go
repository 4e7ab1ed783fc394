// Package stagetest steps a scene with no world around it, for the tests of the stages and the stores.
package stagetest

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/sim"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/joint"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/verify"
	"github.com/fulcrum/fulcrum/internal/workers"
)

// G is the strength of gravity in a [Scene] that has any, and H the length of a substep, which is one pass.
const (
	G = 10.0
	H = pass.Longest
)

// A Scene is checked for consistency whenever it has been stepped.
type Scene struct {
	*sim.Scene
	Options pass.Options
	// Store holds the entities, and the joints' components.
	Store *ecs.Store

	t       testing.TB
	stepper *sim.Stepper
}

// New returns an empty scene in which bodies fall along −Y at gravity m/s². Nothing sleeps until Options says so.
func New(t testing.TB, gravity float64) *Scene {
	s := &Scene{Store: ecs.NewStore(), t: t, stepper: sim.NewStepper(workers.New(1))}
	s.Scene = sim.NewScene(s.Store.Spawn())
	s.Field.Gravity.Y = -gravity
	s.Options = pass.Options{Springs: true, Friction: true, Seesaws: true, Events: true, Joints: ecs.Access[components.Joint](s.Store)}
	return s
}

// A Def describes a body.
type Def struct {
	body.Traits
	body.Extras
}

// Dynamic describes a body with a friction of 0.6, on the first layer.
func Dynamic(s shape.Shape, mass float64) Def {
	d := Static(s)
	d.Kind, d.Mass, d.GravityScale = body.Dynamic, mass, 1
	return d
}

// Static describes a collider with a friction of 0.6, on the first layer.
func Static(s shape.Shape) Def {
	return Def{Traits: body.Traits{Shape: s, Layers: components.Layers{Member: 1, Mask: components.AllLayers}, Material: components.Material{Friction: 0.6}}}
}

// Box returns the shape with those half extents.
func Box(x, y, z float64) shape.Shape { return shape.Box{Half: geom.Vec3{X: x, Y: y, Z: z}} }

// Ball returns a sphere.
func Ball(radius float64) shape.Shape { return shape.Sphere{Radius: radius} }

// Add puts a body at a place.
func (s *Scene) Add(d Def, x, y, z float64) body.Slot {
	var solid collide.Solid
	if d.Shape != nil {
		var err error
		solid, err = collide.Prepare(d.Shape)
		require.NoError(s.t, err)
	}
	slot := s.Bodies.Add(s.Store.Spawn(), geom.Pose{Position: geom.Vec3{X: x, Y: y, Z: z}, Rotation: geom.Quat{W: 1}})
	s.Configure(slot, &d.Traits, &d.Extras, solid)
	return slot
}

// Floor adds a wide static box whose top is at Y = 0.
func (s *Scene) Floor() body.Slot { return s.Add(Static(Box(1000, 1, 1000)), 0, -1, 0) }

// Pin joins two bodies, which are not turned, by a ball joint at a point.
func (s *Scene) Pin(a, b body.Slot, at geom.Vec3) int32 {
	mount := joint.Mount{A: a, B: b, AnchorA: at.Sub(s.Body(a).Pose.Position), AnchorB: at.Sub(s.Body(b).Pose.Position)}
	return s.AddJoint(s.Store.Spawn(components.Joint{}), &joint.Spec{Mount: mount}, 0)
}

// Step takes so many substeps.
func (s *Scene) Step(substeps int) {
	s.t.Helper()
	for range substeps {
		s.Options.Start = s.Clock.Time
		s.stepper.Step(s.Scene, nil, H, &s.Options)
	}
	require.NoError(s.t, verify.Run(s.Verify))
}

// Run steps for some seconds.
func (s *Scene) Run(seconds float64) {
	s.t.Helper()
	s.Step(int(math.Round(seconds / H)))
}

// Dice draws seeded numbers.
type Dice struct{ ecs.Random }

// Seeds runs a test with each of so many seeds.
func Seeds(t *testing.T, count int, test func(t *testing.T, d *Dice)) {
	t.Helper()
	for seed := range count {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, &Dice{ecs.Random{State: uint64(seed)}}) })
	}
}

// Between returns a number from low to high.
func (d *Dice) Between(low, high float64) float64 { return low + float64(d.Float64()*(high-low)) }

// Scale returns a number from low up to so many doublings of it, each doubling as likely as any other.
func (d *Dice) Scale(low float64, doublings int) float64 {
	return math.Ldexp(float64(low*d.Between(1, 2)), d.IntN(doublings))
}

// Vec returns a vector whose components are at most size.
func (d *Dice) Vec(size float64) geom.Vec3 {
	return geom.Vec3{X: d.Between(-size, size), Y: d.Between(-size, size), Z: d.Between(-size, size)}
}
