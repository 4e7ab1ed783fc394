package rigid_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

// stackUp stacks bodies of one shape and thickness on a floor, one for each mass, and returns the top one.
func stackUp(w *world.World, collider components.Collider, thickness float64, masses []float64) (top ecs.Entity) {
	sim.Floor(w)
	for i, mass := range masses {
		top = w.Spawn(components.Body{Mass: mass}, collider, sim.At(0, thickness*(float64(i)+0.5), 0))
	}
	return top
}

// assertStands runs a pile until it sleeps, and checks how far its top has sunk and strayed.
func assertStands(t *testing.T, w *world.World, top ecs.Entity, mostSunk, mostAside float64) {
	t.Helper()
	start := sim.Position(w, top)
	for w.Time() < 10 && !asleep(w, top) && start.Y-sim.Position(w, top).Y < 10*mostSunk { // a fallen pile is slow to settle
		sim.Run(t, w, 0.25)
	}
	moved := sim.Position(w, top).Sub(start)
	t.Logf("sunk %.3f mm, sideways %.3f mm", -1000*moved.Y, 1000*math.Hypot(moved.X, moved.Z))
	assert.Less(t, math.Abs(moved.Y), mostSunk, "sunk")
	assert.Less(t, math.Hypot(moved.X, moved.Z), mostAside, "sideways")
	assert.True(t, asleep(w, top), "asleep")
}

func TestTenSmallCubesStandAndSleep(t *testing.T) {
	eachScaling(t, "count size mass", func(t *testing.T, k scaling) {
		w, count, side := drowsy(t), k.of(10), 0.03*k.size
		top := stackUp(w, k.box(0.015, 0.015, 0.015), side, slices.Repeat([]float64{0.027 * k.mass}, count))
		assertStands(t, w, top, k.bound(0.16e-3, 0.01*float64(count)*side), side/10)
	})
}

func TestTenCoinsStandAndSleep(t *testing.T) {
	eachScaling(t, "count size mass", func(t *testing.T, k scaling) {
		w, count, coin := drowsy(t), k.of(10), shape.Cylinder{Radius: 0.012 * k.size, HalfHeight: 0.001 * k.size}
		top := stackUp(w, components.Collider{Shape: coin}, 2*coin.HalfHeight, slices.Repeat([]float64{0.007 * k.mass}, count))
		assertStands(t, w, top, k.bound(0.05e-3, 0.01*float64(count)*2*coin.HalfHeight), coin.Radius/5)
	})
}

func TestTowerOfTwentySinksUnderACentimetre(t *testing.T) {
	eachScaling(t, "count size mass", func(t *testing.T, k scaling) {
		w := drowsy(t)
		top := stackUp(w, k.box(0.5, 0.5, 0.5), k.size, slices.Repeat([]float64{100 * k.mass}, k.of(20)))
		assertStands(t, w, top, k.allowance(0.01), k.allowance(0.01))
	})
}

func TestCubeOnOneAThousandTimesLighterSinksUnderACentimetre(t *testing.T) {
	eachScaling(t, "size mass", func(t *testing.T, k scaling) {
		w := drowsy(t)
		top := stackUp(w, k.box(0.5, 0.5, 0.5), k.size, []float64{1, 1000 * k.mass})
		assertStands(t, w, top, k.allowance(0.01), k.allowance(0.05))
	})
}
