package cliffs

import (
	"testing"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

// BenchmarkBubbles sets 10,000 resting bodies in a thousand bubbles, as "on", beside as many in one.
func BenchmarkBubbles(b *testing.B) {
	build := func(b *testing.B, bubbles int, collider c.Collider) *world.World {
		w := sim.New(b, world.Config{Gravity: sim.Earth().Gravity, Workers: 1, NoSleep: true})
		for k := range bubbles {
			in := c.In{Bubble: w.Spawn(c.Bubble{Path: space.Drift{Position: space.At(geom.Vec3{X: 1e6 * float64(k)})}})}
			sim.Floor(w, in)
			for i := range 10_000 / bubbles {
				w.Spawn(c.Body{}, collider, sim.At(float64(2*(i%320)), 0.5, float64(2*(i/320))), in)
			}
		}
		return w
	}
	b.Run("balls", func(b *testing.B) { compare(b, build(b, 1, sim.Ball(0.5)), build(b, 1000, sim.Ball(0.5))) })
	b.Run("crates", func(b *testing.B) { compare(b, build(b, 1, cube()), build(b, 1000, cube())) })
}
