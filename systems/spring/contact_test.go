package spring_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
)

func TestRoughFloorHoldsACrateAgainstAWeakSpringOnly(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		cfg := sim.Earth()
		cfg.Clock = clock
		w := sim.New(t, cfg)
		sim.Floor(w)
		crate := func(z float64) ecs.Entity {
			return w.Spawn(components.Body{Mass: 1}, sim.Box(0.5, 0.1, 0.5), sim.At(0, 0.1, z))
		}
		held, dragged, pushed := crate(0), crate(5), crate(10)
		rate.RunUntil(t, w, 0.2)
		sim.Hook(w, schedule.Substep, func(t *schedule.Tick) { ecs.Get[components.Force](t, pushed).X += 3 })
		ecs.Set(w, held, components.Spring{Anchor: geom.Vec3{X: 1, Y: 0.1}, Stiffness: 3})
		ecs.Set(w, dragged, components.Spring{Anchor: geom.Vec3{X: 1, Y: 0.1, Z: 5}, Stiffness: 10})
		rate.RunUntil(t, w, 2)
		settled := []float64{sim.Position(w, held).X, sim.Position(w, pushed).X}
		rate.RunUntil(t, w, 3)
		assert.InDeltaSlice(t, settled, []float64{sim.Position(w, held).X, sim.Position(w, pushed).X}, 1e-4, "no creep")
		// Coulomb friction shifts the centre of the one half swing by μ·m·g/k.
		assert.InDelta(t, 2*(1-0.6*sim.G/10), sim.Position(w, dragged).X, 0.05)
	})
}

func TestSpringPullsNoBodyThroughAWall(t *testing.T) {
	for _, k := range []float64{100, 1e4, 1e6} {
		for name, clock := range sim.Clocks() {
			w := sim.OnIce.World(t, clock)
			w.Spawn(sim.Box(0.05, 2, 2), sim.At(1.05, 0, 0))
			e := sim.OnIce.Spawn(w, 1, components.Spring{Anchor: geom.Vec3{X: 1}, Stiffness: k})
			sim.EachSubstep(w, func(*schedule.Tick) { require.Less(t, sim.Position(w, e).X, 1.0, "k = %v, %s", k, name) })
			sim.Steady(30).RunUntil(t, w, 2)
			assert.InDelta(t, 0.5, sim.Position(w, e).X, 1e-5*k, "k = %v, %s: a contact yields with its load", k, name)
			assert.InDelta(t, 0, sim.Velocity(w, e).X, 0.01, "k = %v, %s", k, name)
		}
	}
}

func TestSpringWithFrictionNeverGainsEnergy(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		w, peaks := sim.PointMass.World(t, clock), map[string]*float64{}
		for _, k := range []float64{10, 3e3, 2e5, 1e12} {
			for _, f := range []components.Friction{{Dry: 1}, {Dry: 1e3}, {Viscous: 1}, {Viscous: 1e4}, {Quadratic: 1}, {Quadratic: 1e4}} {
				for _, x := range []float64{0, 1} {
					peaks[fmt.Sprint(k, f, x)] = peakEnergy(w, sim.PointMass.Spawn(w, 1, f, sim.At(x, 0, 0), components.Velocity{X: 3, Z: 1}, components.Spring{Stiffness: k}))
				}
			}
		}
		rate.RunUntil(t, w, 1)
		for name, peak := range peaks {
			assert.LessOrEqual(t, *peak, 1+1e-9, name)
		}
	})
}

func TestLongChainOfStiffLinksSwingsWithoutGainingEnergy(t *testing.T) {
	for _, k := range []float64{1e4, 1e5, 1e6, 1e12} {
		w := sim.New(t, sim.Earth())
		var beads []ecs.Entity
		var last ecs.Entity
		for i := range 10 {
			bead := sim.PointMass.Spawn(w, 1, sim.At(0.5*float64(i+1), 0, 0))
			w.Spawn(components.SpringLink{A: bead, B: last, Stiffness: k, RestLength: 0.5})
			beads, last = append(beads, bead), bead
		}
		var energy, reach float64
		sim.EachSubstep(w, func(*schedule.Tick) {
			sum := 0.0
			for _, e := range beads {
				sum += 0.5*sim.Velocity(w, e).LenSq() + sim.G*sim.Position(w, e).Y
			}
			energy, reach = max(energy, sum), max(reach, sim.Position(w, last).Len())
		})
		sim.Run(t, w, 20)
		assert.Less(t, energy, 0.02*sim.G*27.5, "k = %v", k) // of what the fall frees
		assert.Less(t, reach, 5.05+3000/k, "k = %v", k)
	}
}
