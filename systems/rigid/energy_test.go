package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/passive"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// assertNoGain checks that the energy has never risen by more than 1% of the scene's scale.
func assertNoGain(t *testing.T, r *passive.Record) {
	t.Helper()
	assert.LessOrEqual(t, r.Rise().Value, passive.Tolerance, "the gain in energy, at %.3f s", r.Rise().Time)
}

func TestChainLetGoLevelNeverRisesAboveItsPin(t *testing.T) {
	eachScaling(t, "count size mass", func(t *testing.T, k scaling) {
		w := sim.New(t, sim.Earth())
		links := make([]ecs.Entity, k.of(20))
		var last ecs.Entity
		for i := range links {
			x := 0.2 * float64(i)
			links[i] = w.Spawn(components.Body{Mass: k.mass}, k.box(0.09, 0.02, 0.02), k.at(x+0.1, 0))
			w.Spawn(physics.JointAt(w, links[i], last, k.point(x, 0, 0)))
			last = links[i]
		}
		r := passive.Watch(w, 0)
		// Energy bounds the centre of mass. The tip of a real chain can be flicked higher than that.
		var center, tip passive.Peak
		sim.EachSubstep(w, func(tick *schedule.Tick) {
			mean := 0.0
			for _, link := range links {
				y := sim.Position(w, link).Y
				mean += y / float64(len(links))
				tip.Note(y, tick.Time)
			}
			center.Note(mean, tick.Time)
		})
		sim.Run(t, w, 20)
		t.Logf("the highest link was %.3f m above the pin, and the widest gap %.2f mm", tip.Value, 1000*r.WidestGap().Value)
		assertNoGain(t, r)
		assert.Less(t, center.Value, 1e-3*k.size, "the centre of mass")
		assert.Less(t, r.WidestGap().Value, 0.02*k.size, "no joint opens by a tenth of a link")
	})
}

func TestLoadedPlankBridgeSettlesAndSleeps(t *testing.T) {
	eachScaling(t, "count size mass", func(t *testing.T, k scaling) {
		w, count := drowsy(t), k.of(30)
		seam := func(a, b ecs.Entity, x float64) {
			w.Spawn(physics.JointAt(w, a, b, k.point(x, 0, -0.9)))
			w.Spawn(physics.JointAt(w, a, b, k.point(x, 0, 0.9)))
		}
		var last ecs.Entity
		for i := range count {
			plank := w.Spawn(components.Body{Mass: 5}, k.box(0.24, 0.03, 1), k.at(0.5*float64(i)+0.25, 0))
			seam(plank, last, 0.5*float64(i))
			last = plank
		}
		seam(last, ecs.Entity{}, 0.5*float64(count))
		start := k.point(0.25*float64(count), 0.33, 0)
		load := w.Spawn(components.Body{Mass: 80 * k.mass}, k.box(0.3, 0.3, 0.3), components.Position(start))

		r := passive.Watch(w, 0.66*k.size)
		var thrown passive.Peak
		sim.EachSubstep(w, func(tick *schedule.Tick) { thrown.Note(sim.Position(w, load).Y-start.Y, tick.Time) })
		runUntilAsleep(t, w, load, 30)
		moved := sim.Position(w, load).Sub(start)
		t.Logf("sagged %.3f m, after %.1f s", -moved.Y, w.Time())
		assertNoGain(t, r)
		assert.Less(t, thrown.Value, 0.01*k.size, "the load is not thrown")
		assert.Less(t, math.Hypot(moved.X, moved.Z), 0.1*k.size, "the load stays in the middle")
		assert.True(t, asleep(w, load) && asleep(w, last), "asleep")
	})
}

// runUntilAsleep stops at the first whole second at which a body sleeps, or after so many.
func runUntilAsleep(t *testing.T, w *world.World, e ecs.Entity, seconds int) {
	t.Helper()
	for i := 0; i < seconds && !asleep(w, e); i++ {
		sim.Run(t, w, 1)
	}
}

func TestThinCapsuleThatSpinsOnToAFloorLosesEnergy(t *testing.T) {
	eachScaling(t, "size mass speed", func(t *testing.T, k scaling) {
		w := sim.New(t, sim.Earth())
		sim.Floor(w)
		w.Spawn(components.Body{}, components.Density(1000*k.mass), components.Collider{Shape: shape.Capsule{Radius: 0.015 * k.size, HalfHeight: k.size}},
			k.at(0, 1.5), components.Rotation(geom.AxisAngle(geom.Vec3{X: 1}, 54*math.Pi/180)), components.Spin{Z: 50 * k.speed})
		r := passive.Watch(w, 2.1*k.size)
		sim.Run(t, w, 10)
		assertNoGain(t, r)
		assert.Less(t, r.Now.Total(), r.Start.Total())
	})
}

func TestLongBoxThatLandsFastOnASlantLosesEnergy(t *testing.T) {
	eachScaling(t, "size mass speed", func(t *testing.T, k scaling) {
		random := ecs.Random{State: 1}
		direction := func() geom.Vec3 {
			return geom.Vec3{X: random.Between(-1, 1), Y: random.Between(-1, 1), Z: random.Between(-1, 1)}.Unit()
		}
		for slant := range 100 {
			w := sim.New(t, sim.Earth())
			sim.Floor(w)
			w.Spawn(components.Body{}, components.Density(1000*k.mass), k.box(2, 0.1, 0.1), k.at(0, 3),
				components.Rotation(geom.AxisAngle(direction(), random.Between(0.2, 1.4))),
				components.Velocity{Y: -100 * k.speed}, components.Spin(direction().Scale(65*k.speed)))
			r := passive.Watch(w, 5*k.size)
			sim.Run(t, w, 0.5)
			w.Close()
			require.LessOrEqual(t, r.Rise().Value, passive.Tolerance, "the gain at slant %d", slant)
			require.Less(t, r.Now.Total(), r.Start.Total(), "slant %d", slant)
		}
	})
}
