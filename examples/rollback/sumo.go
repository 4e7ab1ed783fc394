package main

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

const players = 2

// Input is one player's controls in one frame.
type Input struct {
	X, Z   int8
	Charge bool // at the other player
}

// Fell is the event of a player leaving the ring.
type Fell struct{ Player int }

// match is the game's own state. As a resource, it is rolled back with the physics.
type match struct {
	Inputs [players]Input
	Falls  [players]int
}

func control(w *world.World, inputs []Input) { copy(ecs.Resource[match](w).Inputs[:], inputs) }

func corner(player int) components.Position {
	return components.Position{X: float64(4*player - 2), Y: 1}
}

// newSumo returns a ring with a ball for each player. The game knows nothing of the network.
func newSumo() (*world.World, error) {
	w, err := world.New(world.Config{Gravity: geom.Vec3{Y: -9.81}})
	if err != nil {
		return nil, err
	}
	w.Spawn(components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 4, Y: 0.5, Z: 4}}}, components.Position{Y: -0.5})
	var balls [players]ecs.Entity
	for player := range balls {
		balls[player] = w.Spawn(components.Body{Mass: 100}, components.Collider{Shape: shape.Sphere{Radius: 0.6}},
			components.Material{Friction: 0.8, Restitution: 0.6}, corner(player))
	}
	state := ecs.SetResource(w, match{})
	w.Add(schedule.System{Name: "sumo", Substep: func(t *schedule.Tick) {
		for player, ball := range balls {
			here, _ := ecs.Peek[components.Position](t, ball)
			there, _ := ecs.Peek[components.Position](t, balls[1-player])
			input := state.Inputs[player]
			push := geom.Vec3{X: float64(input.X), Z: float64(input.Z)}
			if input.Charge {
				push = push.AddScaled(there.Vec().Sub(here.Vec()).Unit(), 2)
			}
			ecs.Get[components.Force](t, ball).Add(push.Scale(300))

			if here.Y < -3 {
				state.Falls[player]++
				ecs.Emit(t, Fell{player})
				ecs.Set(t, ball, corner(player))
				ecs.Set(t, ball, components.Velocity{})
				ecs.Set(t, ball, components.Spin{})
			}
		}
	}})
	return w, nil
}
