// Package arena is the small game that the tests of rollback, replay and threading
// play: balls that players push about a walled floor, and that shoot.
package arena

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// Input is one player's controls. They hold until that player's next.
type Input struct {
	Player uint8
	X, Z   int8
	Fire   bool
}

// Fired is the event of a player pulling the trigger.
type Fired struct{ Player uint8 }

type player struct{ Held Input }

// New returns a world with a ball for each of up to three players, and a crate.
func New(t testing.TB, players int) *world.World {
	w, err := world.New(world.Config{Gravity: geom.Vec3{Y: -9.81}, Workers: 1})
	require.NoError(t, err)
	t.Cleanup(w.Close)
	for _, at := range []components.Position{{Y: -3}, {X: 6}, {X: -6}, {Z: 6}, {Z: -6}} {
		w.Spawn(components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 3, Y: 3, Z: 3}}}, at)
	}
	w.Spawn(components.Body{Mass: 1}, components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 0.4, Y: 0.4, Z: 0.4}}}, components.Position{Y: 0.4})
	var balls []ecs.Entity
	for i := range players {
		balls = append(balls, w.Spawn(player{}, components.Body{Mass: 1}, components.Collider{Shape: shape.Sphere{Radius: 0.5}},
			components.Position{X: float64(2*i - 2), Y: 0.5, Z: 1.5},
			components.Emitter{Interval: 0.2, Launch: geom.Vec3{X: 9}, Shot: components.Projectile{Mass: 0.02, Lifetime: 0.5}}))
	}
	inputs := ecs.NewReader[Input](w, "controls")
	w.Add(schedule.System{Name: "controls", Substep: func(t *schedule.Tick) {
		for input := range inputs.Read() {
			p := ecs.Get[player](t, balls[input.Player])
			if input.Fire && !p.Held.Fire {
				ecs.Emit(t, Fired{input.Player})
			}
			p.Held, ecs.Get[components.Emitter](t, balls[input.Player]).Firing = input, input.Fire
		}
		for _, ball := range balls {
			p, _ := ecs.Peek[player](t, ball)
			ecs.Get[components.Force](t, ball).Add(geom.Vec3{X: float64(p.Held.X), Z: float64(p.Held.Z)})
		}
	}})
	return w
}

// Script returns a player's input for each of some frames. It changes about five times a second.
func Script(player, frames int) []Input {
	random := rand.New(rand.NewPCG(6, uint64(player)))
	script, input := make([]Input, frames), Input{Player: uint8(player)}
	for i := range script {
		if random.IntN(12) == 0 {
			input.X, input.Z, input.Fire = int8(random.IntN(13)-6), int8(random.IntN(13)-6), random.IntN(3) == 0
		}
		script[i] = input
	}
	return script
}
