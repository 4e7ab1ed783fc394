package growth

import (
	"testing"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/systems/character"
	"github.com/fulcrum/fulcrum/systems/vehicle"
)

// BenchmarkSystems times the first frames of very many characters, vehicles and projectiles.
func BenchmarkSystems(b *testing.B) {
	people := func(spacing float64) setup {
		return func(b *testing.B, n int) func() {
			w := earth(b)
			w.Add(character.System(w))
			for i := range n {
				w.Spawn(character.Person(), character.Controls{Move: geom.Vec3{X: 1}}, components.Position(square(i, n).Scale(spacing)))
			}
			return frames(b, w, 3)
		}
	}
	grow(b, "characters", 500, people(2))
	grow(b, "characters on one point", 100, people(0))
	grow(b, "a character on fine gravel", 2000, func(b *testing.B, n int) func() {
		w, random := earth(b), seeded()
		w.Add(character.System(w))
		w.Spawn(character.Person(), character.Controls{Move: geom.Vec3{X: 1}}, sim.At(0, 0.9, 0))
		for range n {
			w.Spawn(sim.Ball(0.005), sim.At(random.Float64()-0.5, 0, random.Float64()-0.5))
		}
		return frames(b, w, 6)
	})
	grow(b, "vehicles", 500, func(b *testing.B, n int) func() {
		w := earth(b)
		w.Add(vehicle.System(w))
		for i := range n {
			w.Spawn(vehicle.Car(1200), components.Body{Mass: 1200}, sim.Box(0.85, 0.3, 2), components.Position(square(i, n).Scale(6).Add(geom.Vec3{Y: 0.55})))
		}
		return frames(b, w, 3)
	})
	grow(b, "a shot at each crate", 2000, func(b *testing.B, n int) func() {
		w := earth(b)
		sim.Events[components.Impact](w)
		crates(w, n)
		for i := range n {
			w.Spawn(components.Projectile{Mass: 0.01}, components.Position(onFloor(i, n).Vec().Add(geom.Vec3{Y: 3})), components.Velocity{Y: -100})
		}
		return frames(b, w, 3)
	})
}
