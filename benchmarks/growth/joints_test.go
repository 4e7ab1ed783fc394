package growth

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

// A rigging joins n balls, and returns them and the joints.
type rigging func(w *world.World, n int) (bodies, joints []ecs.Entity)

// rig joins each ball to the one that parent names: to a hub, if that is negative.
func rig(parent func(i int) int, parts ...any) rigging {
	return func(w *world.World, n int) (bodies, joints []ecs.Entity) {
		hub := w.Spawn(components.Body{Mass: float64(n)}, sim.Ball(0.2), sim.At(0, 20, 0))
		for i := range n {
			at, to := geom.Vec3{X: float64(i / 50), Y: 10, Z: float64(i % 50)}, hub
			if parent(i) >= 0 {
				to = bodies[parent(i)]
			}
			bodies = append(bodies, w.Spawn(components.Body{Mass: 1}, sim.Ball(0.2), components.Position(at)))
			joints = append(joints, w.Spawn(append([]any{physics.JointAt(w, bodies[i], to, at.Add(geom.Vec3{Y: 0.3}))}, parts...)...))
		}
		return bodies, joints
	}
}

// BenchmarkJoints times making, stepping and removing very many joints.
func BenchmarkJoints(b *testing.B) {
	toHub := func(int) int { return -1 }
	for _, c := range []struct {
		name string
		rig  rigging
	}{
		{"star", rig(toHub)},
		{"welded star", rig(toHub, components.Weld{})},
		{"chain", rig(func(i int) int { return i - 1 })},
		{"tree", rig(func(i int) int { return (i+1)/2 - 1 })},
	} {
		grow(b, c.name+"/make", 500, func(b *testing.B, n int) func() {
			w := earth(b)
			return func() { c.rig(w, n); run(b, w, 2) }
		})
		grow(b, c.name+"/cut", 500, func(b *testing.B, n int) func() {
			w := earth(b)
			_, joints := c.rig(w, n)
			run(b, w, 1)
			return func() { despawn(w, joints); run(b, w, 1) }
		})
		grow(b, c.name+"/despawn bodies", 500, func(b *testing.B, n int) func() {
			w := earth(b)
			bodies, _ := c.rig(w, n)
			run(b, w, 1)
			return func() { despawn(w, bodies); run(b, w, 1) }
		})
		grow(b, c.name+"/teleport", 500, func(b *testing.B, n int) func() {
			w := earth(b)
			c.rig(w, n)
			run(b, w, 1)
			return func() {
				ecs.NewQuery2[components.Position, components.Body](w).Each(func(_ ecs.Entity, p *components.Position, _ *components.Body) { p.Y += 50 })
				run(b, w, 1)
			}
		})
	}
	grow(b, "break", 1000, func(b *testing.B, n int) func() {
		w := earth(b)
		for i, e := range crates(w, n) {
			ecs.Get[components.Position](w, e).Y = 5
			w.Spawn(components.Joint{A: e, AnchorB: onFloor(i, n).Vec().Add(geom.Vec3{Y: 4.5}), BreakForce: 1})
		}
		return frames(b, w, 2)
	})
	grow(b, "teleport pairs", 500, func(b *testing.B, n int) func() {
		w := earth(b)
		all := crates(w, n)
		for i := 1; i < n; i += 2 {
			w.Spawn(physics.JointAt(w, all[i-1], all[i], onFloor(i, n).Vec()))
		}
		run(b, w, 1)
		return func() {
			for i := 0; i < n; i += 2 {
				require.NoError(b, physics.Teleport(w, all[i], geom.Pose{Position: onFloor(i, n).Vec().Add(geom.Vec3{Y: 9})}))
			}
			run(b, w, 1)
		}
	})
	grow(b, "transfer", 500, func(b *testing.B, n int) func() {
		w := earth(b)
		all, bubble := crates(w, n), w.Spawn(components.Bubble{})
		for i, e := range all {
			w.Spawn(components.Joint{A: e, AnchorB: onFloor(i, n).Vec()})
		}
		run(b, w, 1)
		return func() {
			for _, e := range all {
				require.NoError(b, physics.Transfer(w, e, bubble))
			}
			run(b, w, 1)
		}
	})
}
