package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
)

// These are of forces in a substep that is several passes long.

func TestPullBelowTheLimitOfFrictionMovesNothingOnAnyClock(t *testing.T) {
	eachCase(t, func(t *testing.T, i int, draw func(usual, lo, hi float64) float64) {
		w, size, mass := sim.New(t, sim.Earth()), draw(0.25, 0.05, 2), draw(10, 0.01, 1000)
		require.NoError(t, w.SetClock(schedule.Fixed{Dt: 1 / draw(60, 30, 240)}))
		surface := components.Material{Friction: draw(0.5, 0.1, 0.6), StaticFriction: 0.75}
		pull, rise := mass*sim.G*surface.StaticFriction*draw(0.9, 0.3, 0.9), draw(1, 0.2, 2)
		if i%3 == 1 {
			pull, rise = 0.8*pull, 1e-9 // all at once
		}
		sim.Floor(w, surface)
		e := w.Spawn(components.Body{Mass: mass}, sim.Box(size, 0.4*size, size), sim.At(0, 0.4*size, 0), surface)
		sim.EachSubstep(w, func(tick *schedule.Tick) {
			ecs.Get[components.Force](tick, e).X += pull * min(max((tick.Time-0.5)/rise, 0), 1)
		})
		sim.Run(t, w, 3)
		assert.Less(t, math.Abs(sim.Position(w, e).X), 0.001)
	})
}

// With no drag it would be still after a time of √(2h/g)·(1 + e)/(1 − e), and drag can only take energy away.
func TestBallWithDragStopsBouncingOnAnyClock(t *testing.T) {
	eachCase(t, func(t *testing.T, i int, draw func(usual, lo, hi float64) float64) {
		w, radius, height, restitution := sim.New(t, sim.Earth()), draw(0.05, 0.02, 1), draw(0.5, 0.05, 2), draw(0.95, 0.7, 0.95)
		require.NoError(t, w.SetClock(schedule.Fixed{Dt: 1 / draw(60, 30, 120)}))
		sim.Floor(w)
		e := w.Spawn(components.Body{Mass: 1}, sim.Ball(radius), sim.At(0, radius+height, 0), components.Material{Restitution: restitution})
		if drag := draw(0.05, 0.001, 1); i%2 == 0 {
			ecs.Set(w, e, components.Damping{Linear: drag})
		} else {
			ecs.Set(w, e, components.Friction{Quadratic: drag})
		}
		sim.Run(t, w, 1+math.Sqrt(2*height/sim.G)*(1+restitution)/(1-restitution))
		highest := 0.0
		sim.EachSubstep(w, func(*schedule.Tick) { highest = max(highest, sim.Position(w, e).Y-radius) })
		sim.Run(t, w, 1)
		assert.Less(t, highest, 0.001)
	})
}
