package misuse

import (
	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/systems/camera"
	"github.com/fulcrum/fulcrum/systems/character"
	"github.com/fulcrum/fulcrum/systems/ragdoll"
	"github.com/fulcrum/fulcrum/systems/stage"
	"github.com/fulcrum/fulcrum/systems/swing"
	"github.com/fulcrum/fulcrum/systems/vehicle"
)

func send[T any](m *move, event T) {
	m.note("emit %v", brief{event})
	ecs.Emit(m.w, event)
}

// actorHabits use the optional systems. The player's other moves then fall on what these have made.
var actorHabits = []habit{
	{2, func(m *move) { m.spawnPlaced(character.Person()) }},
	{2, func(m *move) {
		controls := character.Controls{Move: m.vector(3, 100), Jump: m.chance(0.3)}
		send(m, character.Input{Character: m.pick(ecs.With[character.Character]()), Controls: controls})
	}},
	{2, func(m *move) {
		m.spawnPlaced(vehicle.Car(1000), c.Body{Mass: m.amount(1000, 1e3)}, sim.Box(0.9, 0.2, 2))
	}},
	{2, func(m *move) {
		controls := vehicle.Controls{Throttle: m.perhaps(1, 10), Steer: m.Between(-1, 1), Brake: m.perhaps(0.3, 10)}
		send(m, vehicle.Input{Vehicle: m.pick(ecs.With[vehicle.Vehicle]()), Controls: controls})
	}},
	{1, func(m *move) { m.spawnPlaced(swing.Blade{To: m.vector(1, 30), Radius: m.perhaps(0.02, 30), Stroke: 1}) }},
	{1, func(m *move) {
		m.spawnPlaced(camera.Arm{Target: m.pickBody(), Length: m.amount(3, 100), Lag: m.perhaps(0.1, 100), Radius: m.perhaps(0.2, 10)})
	}},
	{1, func(m *move) {
		m.spawnPlaced(stage.Marble{Tilt: stage.Tilt{Right: 1}, MaxTilt: 0.3, Start: m.pick(), Drop: m.amount(1, 10)}, m.body(), sim.Ball(0.3))
	}},
	{1, func(m *move) {
		keys := []stage.Key{{Pose: geom.Pose{Position: m.place()}}, {Time: m.amount(1, 100), Pose: geom.Pose{Position: m.place(), Rotation: m.rotation()}}}
		m.spawnPlaced(stage.Animation{Keys: keys, Repeat: stage.PingPong}, c.Collider{Shape: m.scenery()}, oneOf[any](&m.dice, stage.Goal{}, stage.Hazard{}))
	}},
	{1, func(m *move) {
		start := ragdoll.Start{At: geom.Pose{Position: m.place()}, Bubble: m.pickBubble()}
		m.note("ragdoll %v", brief{start})
		if e, err := ragdoll.Spawn(m.w, arm(), start, toy{m.Uint64()}); err == nil {
			send(m, ragdoll.Input{Ragdoll: e, Strength: m.perhaps(2, 100)})
		}
	}},
}
