package pinball

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// Every rule is in a substep hook, so none depends on the frame rate.

const (
	flipSpeed  = 12   // rad/s
	flipTorque = 2500 // N·m
	softLaunch = 16   // m/s: just clears the lane
	hardLaunch = 21   // m/s: goes right round the arch
	flashTime  = 0.3  // s
	lampPoints = 50
	lampBonus  = 2000
)

// input applies the player's events.
func input(w *world.World) schedule.System {
	controls := ecs.NewReader[Controls](w, "input")
	restarts := ecs.NewReader[Restart](w, "input")
	lamps := ecs.NewQuery1[Lamp](w)
	return schedule.System{Name: "input", Substep: func(t *schedule.Tick) {
		game := ecs.Resource[Game](t)
		for held := range controls.Read() {
			game.Held = held
		}
		for range restarts.Read() {
			t.Despawn(game.Ball)
			*game = Game{Best: game.Best, Lives: Lives, Held: game.Held, Ball: spawnBall(w)}
			lamps.Each(putOut)
		}
	}}
}

// flippers drives each bat against its upper limit while its button is held, and its lower one otherwise.
func flippers(w *world.World) schedule.System {
	motors := ecs.NewQuery2[Flipper, components.Motor](w, ecs.Reads[Flipper]())
	return schedule.System{Name: "flippers", Substep: func(t *schedule.Tick) {
		held := ecs.Resource[Game](t).Held
		motors.Each(func(_ ecs.Entity, f *Flipper, m *components.Motor) {
			m.Speed = -flipSpeed
			if f.Side < 0 && held.Left || f.Side > 0 && held.Right {
				m.Speed = flipSpeed
			}
		})
	}}
}

// plunger draws back over a second while its button is held, and on release launches a ball that is on it.
func plunger() schedule.System {
	return schedule.System{Name: "plunger", Substep: func(t *schedule.Tick) {
		game := ecs.Resource[Game](t)
		if game.Held.Plunger {
			game.Pull = min(1, game.Pull+t.Dt)
			return
		}
		if p, ok := ecs.Peek[components.Position](t, game.Ball); ok && game.Pull > 0 && p.X > side && p.Y < LaneY+ballRadius {
			ecs.Set(t, game.Ball, components.Velocity{Y: softLaunch + float64((hardLaunch-softLaunch)*game.Pull)})
		}
		game.Pull = 0
	}}
}

// bumpers throws the ball back and scores the hit.
func bumpers(w *world.World) schedule.System {
	contacts := ecs.NewReader[components.Contact](w, "bumpers")
	return schedule.System{
		Name: "bumpers",
		Substep: schedule.Each1(ecs.NewQuery1[Bumper](w), func(t *schedule.Tick, _ ecs.Entity, b *Bumper) {
			b.Flash = max(0, b.Flash-t.Dt/flashTime)
		}),
		PostSubstep: func(t *schedule.Tick) {
			for c := range contacts.Read() {
				// A is the static one, so Normal points from the bumper to the ball.
				b, v := ecs.Get[Bumper](t, c.A), ecs.Get[components.Velocity](t, c.B)
				if !c.Began || b == nil || v == nil {
					continue
				}
				lacking := max(0, b.Kick-v.Vec().Dot(c.Normal))
				*v = components.Velocity(v.Vec().AddScaled(c.Normal, lacking))
				b.Flash = 1
				ecs.Resource[Game](t).add(b.Points)
			}
		},
	}
}

// lamps lights each lamp that the ball crosses, and trades a full set for the bonus.
func lamps(w *world.World) schedule.System {
	contacts := ecs.NewReader[components.Contact](w, "lamps")
	all := ecs.NewQuery1[Lamp](w)
	return schedule.System{Name: "lamps", PostSubstep: func(t *schedule.Tick) {
		game := ecs.Resource[Game](t)
		for c := range contacts.Read() {
			lamp := ecs.Get[Lamp](t, c.A)
			if !c.Began || c.B != game.Ball || lamp == nil || lamp.Lit {
				continue
			}
			lamp.Lit = true
			game.add(lampPoints)
			full := true
			all.Each(func(_ ecs.Entity, l *Lamp) { full = full && l.Lit })
			if full {
				game.add(lampBonus)
				all.Each(putOut)
			}
		}
	}}
}

// drain takes a lost ball, and serves the next while there are lives left.
func drain(w *world.World) schedule.System {
	contacts := ecs.NewReader[components.Contact](w, "drain")
	return schedule.System{Name: "drain", PostSubstep: func(t *schedule.Tick) {
		game := ecs.Resource[Game](t)
		for c := range contacts.Read() {
			if !c.Began || c.B != game.Ball || !ecs.Has[Drain](t, c.A) {
				continue
			}
			t.Despawn(game.Ball)
			game.Lives--
			if game.Lives > 0 {
				game.Ball = spawnBall(w)
			}
		}
	}}
}

func putOut(_ ecs.Entity, l *Lamp) { l.Lit = false }

func (g *Game) add(points int) {
	g.Score += points
	g.Best = max(g.Best, g.Score)
}
