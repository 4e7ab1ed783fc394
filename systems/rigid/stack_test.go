package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func cube(w *world.World, mass float64, at components.Position, more ...any) ecs.Entity {
	return w.Spawn(append([]any{components.Body{Mass: mass}, sim.Box(0.5, 0.5, 0.5), at}, more...)...)
}

func TestTowerOfTwentyStands(t *testing.T) {
	w := sim.New(t, sim.Earth())
	sim.Floor(w)
	var top ecs.Entity
	for i := range 20 {
		top = cube(w, 100, sim.At(0, 0.5+float64(i), 0))
	}
	sim.Run(t, w, 60)
	p := sim.Position(w, top)
	t.Logf("sunk %.1f mm, sideways %.3f mm", 1000*(19.5-p.Y), 1000*math.Hypot(p.X, p.Z))
	assert.InDelta(t, 19.5, p.Y, 0.00375)
	assert.Less(t, math.Hypot(p.X, p.Z), 1e-5)
}

func TestHeavyCubeRestsOnLightOne(t *testing.T) {
	for ratio, limit := range map[float64]float64{7: 0.0024, 30: 0.0019, 100: 0.0019, 290: 0.00135, 1000: 3e-5} {
		t.Run(fmt.Sprint(ratio), func(t *testing.T) {
			w := sim.New(t, sim.Earth())
			sim.Floor(w)
			cube(w, 1, sim.At(0, 0.5, 0))
			heavy := cube(w, ratio, sim.At(0, 1.5, 0))
			sim.Run(t, w, 9)
			sunk, aside := 0.0, 0.0
			sim.EachSubstep(w, func(*schedule.Tick) {
				p := sim.Position(w, heavy)
				sunk, aside = max(sunk, math.Abs(1.5-p.Y)), max(aside, math.Hypot(p.X, p.Z))
			})
			sim.Run(t, w, 1)
			t.Logf("sunk %.2f mm, sideways %.2f mm", 1000*sunk, 1000*aside)
			assert.Less(t, sunk, limit)
			assert.Less(t, aside, 0.05)
		})
	}
}

func TestRestingBoxPressesWithItsWeight(t *testing.T) {
	for name, clock := range sim.Clocks() {
		for _, rate := range sim.Rates() {
			t.Run(name+"/"+rate.Name, func(t *testing.T) {
				w := sim.New(t, world.Config{Clock: clock, Gravity: geom.Vec3{Y: -sim.G}})
				floor := sim.Floor(w)
				box := cube(w, 10, sim.At(0, 0.5, 0))
				for _, until := range []float64{0.35, 2} { // awake, then asleep
					rate.RunUntil(t, w, until)
					total := 0.0
					for touch := range physics.Touches(w, box) {
						assert.Equal(t, floor, touch.Other)
						assert.InDelta(t, -1, touch.Normal.Y, 1e-6)
						total += touch.Force
					}
					assert.InEpsilon(t, 98.1, total, 0.005)
				}
			})
		}
	}
}

func TestOverlappingBodiesEaseApart(t *testing.T) {
	w := sim.New(t, world.Config{})
	var bodies []ecs.Entity
	for i := range 6 {
		bodies = append(bodies, cube(w, 1, sim.At(0.01*float64(i), 0, 0)), w.Spawn(components.Body{Mass: 1}, sim.Ball(0.5), sim.At(0, 0, 10)))
	}
	last := make([]geom.Vec3, len(bodies))
	fastest := 0.0
	sim.EachSubstep(w, func(tick *schedule.Tick) {
		for i, e := range bodies {
			p := sim.Position(w, e)
			if tick.Step > 1 {
				fastest = max(fastest, p.Sub(last[i]).Len()/tick.Dt, sim.Velocity(w, e).Len())
			}
			last[i] = sim.Position(w, e)
		}
	})
	sim.Run(t, w, 3)
	t.Logf("fastest %.2f m/s", fastest)
	assert.Less(t, fastest, 8.0)
	for i, a := range last {
		for _, b := range last[:i] {
			require.Greater(t, a.Sub(b).Len(), 0.99)
		}
	}
}
