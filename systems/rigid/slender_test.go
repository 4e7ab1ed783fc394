package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// worstRise runs some bodies over a floor at Y = 0. It returns the most that their energy has risen from its lowest so far,
// the most that it has been above what it was at first, and what is left of it, each as a share of what it was at first.
func worstRise(t *testing.T, w *world.World, seconds float64, bodies ...ecs.Entity) (rise, excess, left float64) {
	t.Helper()
	energy := func() (sum float64) {
		for _, e := range bodies {
			m, _ := physics.MassOf(w, e)
			spin := sim.Rotation(w, e).Unrotate(sim.Spin(w, e))
			sum += m.Mass*(sim.G*sim.Position(w, e).Y+sim.Velocity(w, e).LenSq()/2) + spin.Dot(m.Inertia.Apply(spin))/2
		}
		return sum
	}
	sim.Floor(w, components.Material{Friction: 0.6})
	start := energy()
	lowest := start
	sim.EachSubstep(w, func(*schedule.Tick) {
		now := energy()
		rise, excess, lowest = max(rise, now-lowest), max(excess, now-start), min(lowest, now)
	})
	sim.Run(t, w, seconds)
	return rise / start, excess / start, energy() / start
}

func TestSpinningRodLosesEnergyToTheFloor(t *testing.T) {
	w := drowsy(t)
	rod := w.Spawn(components.Body{}, components.Collider{Shape: shape.Capsule{Radius: 0.015, HalfHeight: 1}}, sim.At(0, 1.5, 0),
		components.Rotation(geom.AxisAngle(geom.Vec3{X: 1}, 54*math.Pi/180)), components.Spin{Z: 50})
	rise, _, left := worstRise(t, w, 10, rod)
	assert.Less(t, rise, 0.01)
	assert.Less(t, left, 0.5)
}

func TestBeamThatLandsHardOnASlantLosesEnergy(t *testing.T) {
	dice := ecs.Random{State: 1}
	for i := range 40 {
		w := drowsy(t)
		beam := w.Spawn(components.Body{}, sim.Box(2, 0.1, 0.1), sim.At(0, 3, 0), components.Velocity{Y: -100},
			components.Rotation(geom.FromRotationVector(anyVector(&dice))), components.Spin(anyVector(&dice).Unit().Scale(65)))
		rise, _, left := worstRise(t, w, 1, beam)
		assert.Less(t, rise, 0.01, i)
		assert.Less(t, left, 1.0, i)
	}
}

func anyVector(dice *ecs.Random) geom.Vec3 {
	return geom.Vec3{X: dice.Between(-1, 1), Y: dice.Between(-1, 1), Z: dice.Between(-1, 1)}
}

func TestThrownRodsAndPlatesNeverGainEnergy(t *testing.T) {
	dice := ecs.Random{State: 2}
	decades := func(lo, hi float64) float64 { return lo * math.Pow(hi/lo, dice.Float64()) }
	for i := range 60 {
		size, count, ratio := decades(0.005, 50), int(decades(1, 30)), decades(1, 1e4)
		thin, spin, speed := size*decades(0.005, 0.05), decades(1, 100), decades(0.1, 100)
		form := []shape.Shape{
			shape.Capsule{Radius: thin, HalfHeight: 0.4 * size}, shape.Cylinder{Radius: thin, HalfHeight: 0.4 * size},
			shape.Box{Half: geom.Vec3{X: 0.4 * size, Y: thin, Z: 0.6 * thin}}, shape.Box{Half: geom.Vec3{X: 0.4 * size, Y: thin, Z: 0.2 * size}},
			shape.Cylinder{Radius: 0.4 * size, HalfHeight: thin},
		}[i%5]
		material := components.Material{Friction: []float64{0, 0.6, 1.2}[i%3], Restitution: []float64{0, 0, 0.5, 0.95}[i%4]}
		w := drowsy(t)
		var bodies []ecs.Entity
		for k := range count {
			bodies = append(bodies, w.Spawn(
				components.Body{Mass: 50 * size * size * size * decades(1, ratio)}, components.Collider{Shape: form}, material,
				components.Position(geom.Vec3{X: float64(k % 2), Y: float64(1 + k/4), Z: float64(k / 2 % 2)}.Scale(size)), components.Velocity{Y: -speed},
				components.Rotation(geom.FromRotationVector(anyVector(&dice).Scale(2))), components.Spin(anyVector(&dice).Unit().Scale(spin))))
		}
		t.Run(fmt.Sprintf("%d of %T, %.3g m, %.3g m per s", count, form, size, speed), func(t *testing.T) {
			t.Parallel()
			rise, _, _ := worstRise(t, w, 2+math.Sqrt(size), bodies...)
			assert.Less(t, rise, 0.01)
		})
	}
}

// The light one is squeezed hard from both sides, and then one side lets go. The heavy one sinks in and is lifted
// out again, so the energy is held to what it was at first and not to its lowest.
func TestBodySquirtedOutFromUnderAHeavyOneGainsNoEnergy(t *testing.T) {
	dice := ecs.Random{State: 3}
	for i := range 60 {
		size, ratio := []float64{0.005, 0.05, 1, 20}[i%4], []float64{100, 1000, 10_000}[i%3]
		w := drowsy(t)
		var bodies []ecs.Entity
		for k, mass := range []float64{1, 1, ratio} {
			bodies = append(bodies, w.Spawn(
				components.Body{Mass: mass * size * size * size}, sim.Box(0.25*size, 0.2*size, 0.15*size),
				components.Position(anyVector(&dice).Scale(0.05).Add(geom.Vec3{Y: float64(1 + k)}).Scale(size)),
				components.Rotation(geom.FromRotationVector(anyVector(&dice).Scale(2)))))
		}
		_, excess, _ := worstRise(t, w, 2*math.Sqrt(size), bodies...)
		assert.Less(t, excess, 0.01, "%d: size %g, ratio %g", i, size, ratio)
	}
}
