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
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

// A pile spawns bodies on the plane Y = 0, each a little out of line, and returns them from the bottom up.
type pile func(w *world.World, dice *ecs.Random) []ecs.Entity

// brickwork has rows of bricks, each row half a brick along from the one below. wide says how many are in each.
func brickwork(rows int, half geom.Vec3, wide func(row int) int) pile {
	return func(w *world.World, dice *ecs.Random) (all []ecs.Entity) {
		for row := range rows {
			for i := range wide(row) {
				at := geom.Vec3{X: 1.001 * float64(2*i-wide(row)), Y: float64(2*row + 1), Z: dice.Between(-0.02, 0.02)}.Mul(half)
				all = append(all, w.Spawn(components.Body{}, sim.Box(half.X, half.Y, half.Z), components.Position(at)))
			}
		}
		return all
	}
}

func cubePyramid(rows int, side float64) pile {
	return brickwork(rows, geom.Vec3{X: side / 2, Y: side / 2, Z: side / 2}, func(row int) int { return rows - row })
}

func column(count int, s shape.Shape) pile {
	return func(w *world.World, dice *ecs.Random) (all []ecs.Entity) {
		_, half := s.Bounds()
		for i := range count {
			at := geom.Vec3{X: dice.Between(-0.02, 0.02), Y: float64(2*i + 1), Z: dice.Between(-0.02, 0.02)}.Mul(half)
			all = append(all, w.Spawn(components.Body{}, components.Collider{Shape: s}, components.Position(at)))
		}
		return all
	}
}

func cubeOf(side float64) shape.Box {
	return shape.Box{Half: geom.Vec3{X: side / 2, Y: side / 2, Z: side / 2}}
}

func TestPilesOfAnySizeStandAndSleep(t *testing.T) {
	coin := shape.Cylinder{Radius: 0.012, HalfHeight: 0.001}
	for name, build := range map[string]pile{
		"30 rows of 5 cm cubes": cubePyramid(30, 0.05),
		"30 rows of 1 cm cubes": cubePyramid(30, 0.01),
		"30 rows of 1 m cubes":  cubePyramid(30, 1),
		"60 rows of 20 cm":      cubePyramid(60, 0.2),
		"3 rows of 5 mm cubes":  cubePyramid(3, 0.005),
		"a wall":                brickwork(20, geom.Vec3{X: 0.05, Y: 0.02, Z: 0.025}, func(row int) int { return 10 - row%2 }),
		"ten 3 cm cubes":        column(10, cubeOf(0.03)),
		"thirty 1 cm cubes":     column(30, cubeOf(0.01)),
		"forty 20 m cubes":      column(40, cubeOf(20)),
		"ten coins":             column(10, coin),
		"fifty coins":           column(50, coin),
		"a pack of thick cards": column(52, shape.Box{Half: geom.Vec3{X: 0.03, Y: 0.0005, Z: 0.045}}),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := drowsy(t)
			sim.Floor(w)
			all := build(w, &ecs.Random{State: 1})
			top := all[len(all)-1]
			start := sim.Position(w, top)
			sim.Run(t, w, 5+math.Sqrt(start.Y))
			assert.True(t, asleep(w, top))
			assert.Less(t, sim.Position(w, top).Sub(start).Len(), 0.01*start.Y)
		})
	}
}

func TestSmallPileThatIsKeptAwakeStandsAndPressesWithItsWeight(t *testing.T) {
	for name, clock := range sim.Clocks() {
		t.Run(name, func(t *testing.T) {
			w := sim.New(t, world.Config{Clock: clock, Gravity: geom.Vec3{Y: -sim.G}, NoSleep: true})
			floor := sim.Floor(w)
			all := cubePyramid(8, 0.01)(w, &ecs.Random{State: 1})
			start := sim.Position(w, all[len(all)-1])
			sim.Steady(60).RunUntil(t, w, 5)
			assert.Less(t, sim.Position(w, all[len(all)-1]).Sub(start).Len(), 0.01*start.Y)
			total := 0.0
			for touch := range physics.Touches(w, floor) {
				total += touch.Force
			}
			assert.InEpsilon(t, float64(len(all))*0.001*sim.G, total, 0.005)
		})
	}
}

func TestSmallPileRidesWhatItStandsOn(t *testing.T) {
	const speed = 0.02 // slow enough not to topple it as it starts
	for name, under := range map[string][]any{
		"a conveyor": {components.SurfaceVelocity{X: speed}},
		"a tray":     {components.Body{Kinematic: true}, components.Velocity{X: speed}},
	} {
		w := sim.New(t, sim.Earth())
		sim.Floor(w, under...)
		all := cubePyramid(6, 0.01)(w, &ecs.Random{State: 1})
		sim.Run(t, w, 1)
		start := sim.Position(w, all[len(all)-1])
		sim.Run(t, w, 2)
		assert.Less(t, sim.Position(w, all[len(all)-1]).Sub(start).Sub(geom.Vec3{X: 2 * speed}).Len(), 1e-4, name)
	}
}

func TestCoinInAPileSlidesAsFarAsFrictionSays(t *testing.T) {
	const speed, friction = 0.3, 0.6
	w := drowsy(t)
	sim.Floor(w)
	all := column(5, shape.Cylinder{Radius: 0.02, HalfHeight: 0.001})(w, &ecs.Random{State: 1})
	sim.Run(t, w, 0.2)
	start := sim.Position(w, all[4])
	ecs.Set(w, all[4], components.Velocity{X: speed})
	sim.Run(t, w, 1)
	assert.InEpsilon(t, speed*speed/(2*friction*sim.G), sim.Position(w, all[4]).X-start.X, 0.03)
}

// packedBin fills a bin with 2,021 balls of 1 kg in close packing, so that they can only yield and not shift, and returns the height of their top.
func packedBin(w *world.World, radius float64) (top float64) {
	const side, layers = 14, 11
	half := side * radius
	sim.Floor(w)
	for _, sign := range []float64{-1, 1} {
		w.Spawn(sim.Box(half, 2*half, half), sim.At(2*sign*half, 0, 0))
		w.Spawn(sim.Box(half, 2*half, half), sim.At(0, 0, 2*sign*half))
	}
	for layer := range layers {
		n := side - layer%2
		top = radius * (2 + math.Sqrt2*float64(layer))
		for i := range n * n {
			w.Spawn(components.Body{Mass: 1}, sim.Ball(radius), sim.At(radius*float64(2*(i%n)+1-n), top-radius, radius*float64(2*(i/n)+1-n)))
		}
	}
	return top
}

func TestGreatWeightHardlySinksIntoALargeHeap(t *testing.T) {
	for _, c := range []struct{ radius, mass, width float64 }{{0.02, 1000, 10}, {0.05, 10_000, 3}, {0.5, 3000, 5}} {
		w := drowsy(t)
		half := c.width * c.radius
		height := packedBin(w, c.radius) + half
		weight := w.Spawn(components.Body{Mass: c.mass}, sim.Box(half, half, half), sim.At(0, height, 0))
		sim.Run(t, w, 3)
		t.Logf("%+v: sunk %.2f mm", c, 1000*(height-sim.Position(w, weight).Y))
		assert.InDelta(t, height, sim.Position(w, weight).Y, min(0.01, 0.2*c.radius), "%+v", c)
		assert.True(t, asleep(w, weight), "%+v", c)
	}
}

func TestSmallPileMakesNoDifferenceToAnother(t *testing.T) {
	alone, both := sim.New(t, sim.Earth()), sim.New(t, sim.Earth())
	var tops []geom.Vec3
	for _, w := range []*world.World{alone, both} {
		sim.Floor(w)
		all := cubePyramid(5, 0.01)(w, &ecs.Random{State: 1})
		for i := 0; i < 10 && w == both; i++ {
			w.Spawn(components.Body{}, sim.Box(0.01, 0.01, 0.01), sim.At(1, 0.01+0.02*float64(i), 0))
			cube(w, float64(1+10*i), sim.At(5, 0.5+float64(i), 0))
		}
		sim.Run(t, w, 1)
		tops = append(tops, sim.Position(w, all[len(all)-1]))
	}
	require.Equal(t, tops[0], tops[1])
}

func TestSmallPileAllocatesNothing(t *testing.T) {
	w := sim.New(t, sim.Earth())
	sim.Floor(w)
	cubePyramid(8, 0.01)(w, &ecs.Random{State: 1})
	sim.Run(t, w, 1)
	assert.Zero(t, testing.AllocsPerRun(20, func() { _ = w.Advance(4) }))
}
