package rigid_test

import (
	"flag"
	"fmt"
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
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

var cases = flag.Int("cases", 48, "how many random cases of each kind to try")

var (
	icy     = components.Material{}
	upright = components.Locks{Angular: components.Axes{X: true, Y: true, Z: true}}
	inPlane = components.Locks{Linear: components.Axes{Z: true}, Angular: components.Axes{X: true, Y: true}}
)

// eachCase runs a test on the first case, for which every draw gives its usual value, and then on random ones.
func eachCase(t *testing.T, test func(t *testing.T, i int, draw func(usual, lo, hi float64) float64)) {
	t.Helper()
	for i := range *cases {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			dice := ecs.Random{State: uint64(i)}
			test(t, i, func(usual, lo, hi float64) float64 {
				if i == 0 {
					return usual
				}
				return lo * math.Pow(hi/lo, dice.Float64())
			})
		})
	}
}

// boxOrHull returns a box, or a hull with the same corners.
func boxOrHull(t *testing.T, half geom.Vec3, isHull bool) shape.Shape {
	if !isHull {
		return shape.Box{Half: half}
	}
	return extruded(t, half.Z, geom.Vec3{X: -half.X, Y: -half.Y}, geom.Vec3{X: half.X, Y: -half.Y}, geom.Vec3{X: half.X, Y: half.Y}, geom.Vec3{X: -half.X, Y: half.Y})
}

// extruded returns the hull of an outline in the XY plane, drawn out to either side.
func extruded(t *testing.T, depth float64, outline ...geom.Vec3) *shape.Hull {
	var points []geom.Vec3
	for _, p := range outline {
		points = append(points, p.Add(geom.Vec3{Z: depth}), p.Sub(geom.Vec3{Z: depth}))
	}
	hull, err := shape.NewHull(points)
	require.NoError(t, err)
	return hull
}

// buildLevel spawns some convex solids as one mesh, as separate statics or as one compound, by turns.
func buildLevel(t *testing.T, w *world.World, turn int, parts ...shape.Part) {
	switch turn % 3 {
	case 0:
		var vertices []geom.Vec3
		var triangles [][3]int
		for _, part := range parts {
			hull, isHull := part.Shape.(*shape.Hull)
			if !isHull {
				hull = boxOrHull(t, part.Shape.(shape.Box).Half, true).(*shape.Hull)
			}
			for triangle := range hull.Triangles() {
				n := len(vertices)
				for _, v := range triangle {
					vertices = append(vertices, v.Add(part.Pose.Position))
				}
				triangles = append(triangles, [3]int{n, n + 1, n + 2})
			}
		}
		mesh, err := shape.NewMesh(vertices, triangles)
		require.NoError(t, err)
		w.Spawn(components.Collider{Shape: mesh}, icy)
	case 1:
		for _, part := range parts {
			w.Spawn(components.Collider{Shape: part.Shape}, components.Position(part.Pose.Position), icy)
		}
	default:
		whole, err := shape.NewCompound(parts...)
		require.NoError(t, err)
		w.Spawn(components.Collider{Shape: whole}, icy)
	}
}

func TestABoxDoesNotNoticeAGapThatItSpans(t *testing.T) {
	eachCase(t, func(t *testing.T, i int, draw func(usual, lo, hi float64) float64) {
		side, speed := draw(0.4, 0.04, 4), draw(1, 0.1, 20)
		chamfer, slope := side*draw(0.0625, 0.01, 0.1), draw(1, 0.15, 3)
		half := side*draw(0.95, 0.3, 0.95)/2 - chamfer // of the gap, below the chamfers
		lip := func(sign float64) shape.Part {
			far := sign * (half + 3*side + speed/10)
			return shape.Part{Shape: extruded(t, 2*side, geom.Vec3{X: sign * half, Y: -chamfer * slope}, geom.Vec3{X: sign * (half + chamfer)},
				geom.Vec3{X: far}, geom.Vec3{X: far, Y: -side}, geom.Vec3{X: sign * half, Y: -side})}
		}
		w := sim.New(t, sim.Earth())
		buildLevel(t, w, i, lip(-1), lip(1))
		start := -side * draw(1.5, 1.2, 2)
		box := w.Spawn(components.Body{}, components.Collider{Shape: boxOrHull(t, geom.Vec3{X: side, Y: side, Z: side}.Scale(0.5), i%4 == 3)},
			sim.At(start, side/2, 0), components.Rotation(geom.AxisAngle(geom.Vec3{Y: 1}, float64(i%5/4)*0.3)), icy, upright)
		sim.Run(t, w, 0.25)
		ecs.Set(w, box, components.Velocity{X: speed})
		worst := 0.0
		sim.EachSubstep(w, func(*schedule.Tick) { worst = max(worst, sim.Velocity(w, box).Sub(geom.Vec3{X: speed}).Len()) })
		sim.Run(t, w, math.Ceil(-2*start/speed*60)/60)
		assert.Less(t, worst, 0.02, "side %g, speed %g", side, speed)
		assert.InDelta(t, speed, sim.Velocity(w, box).X, 1e-3*speed)
	})
}

func TestABoxPressedOnAWallOfTilesFallsFreely(t *testing.T) {
	eachCase(t, func(t *testing.T, i int, draw func(usual, lo, hi float64) float64) {
		half := draw(0.25, 0.03, 2)
		press := draw(3, 0.1, min(10, 30*half)) // m/s; any faster would crush it
		tile := half * draw(2, 1, 8)
		var tiles []shape.Part
		for y := 2 * half; y > -21-2*tile; y -= 2 * tile {
			tiles = append(tiles, shape.Part{Shape: boxOrHull(t, geom.Vec3{X: tile, Y: tile, Z: 2 * tile}, i%7 == 6), Pose: geom.Pose{Position: geom.Vec3{X: tile, Y: y}}})
		}
		w := sim.New(t, sim.Earth())
		buildLevel(t, w, i+1, tiles...)
		locks := []components.Locks{upright, inPlane, {}, {Linear: inPlane.Linear, Angular: upright.Angular}}[i/3%4]
		box := w.Spawn(components.Body{Mass: 1}, components.Collider{Shape: boxOrHull(t, geom.Vec3{X: half, Y: half, Z: half}, i%5 == 4)}, sim.At(-half, 0, 0), icy, locks,
			components.Velocity{}, components.Force{})
		// Games press a body on a wall with a force, or by setting its velocity in each substep or frame.
		switch i / 12 % 3 {
		case 0:
			sim.EachSubstep(w, func(*schedule.Tick) { ecs.Get[components.Velocity](w, box).X = press })
		case 1:
			sim.EachSubstep(w, func(*schedule.Tick) { ecs.Get[components.Force](w, box).X += 10 * press })
		default:
			sim.Hook(w, schedule.PrePhysics, func(*schedule.Tick) { ecs.Get[components.Velocity](w, box).X = press })
		}
		sim.Run(t, w, 2)
		assert.InDelta(t, -2*sim.G, sim.Position(w, box).Y, 0.1, "half %g, tile %g, press %g", half, tile, press)
		assert.InDelta(t, -half, sim.Position(w, box).X, 0.1*half)
	})
}

func TestALockedBodyLeavesAWallTheWayThatItCanMove(t *testing.T) {
	eachCase(t, func(t *testing.T, i int, draw func(usual, lo, hi float64) float64) {
		size := draw(0.5, 0.05, 5)
		thin, depth := size*draw(0.1, 0.01, 0.2), size*draw(0.6, 0.45, 0.9)
		w := sim.New(t, world.Config{Workers: 1})
		buildLevel(t, w, i+1, shape.Part{Shape: boxOrHull(t, geom.Vec3{X: 2 * size, Y: 8 * size, Z: thin * draw(1, 0.5, 1.2)}, i%4 == 3), Pose: geom.Pose{Position: geom.Vec3{X: 2 * size}}})
		locks := inPlane
		if i%5 == 4 {
			locks = components.Locks{Linear: components.Axes{Y: true, Z: true}, Angular: upright.Angular}
		}
		mover := boxOrHull(t, geom.Vec3{X: size, Y: size, Z: thin}, i%2 == 1)
		box := w.Spawn(components.Body{}, components.Collider{Shape: mover}, sim.At(depth-size, 0, 0), components.Velocity{X: size * draw(2, 0.2, 10)}, icy, locks)
		sim.Run(t, w, 3)
		assert.Less(t, sim.Position(w, box).X, -0.99*size, "size %g, thickness %g", size, 2*thin)
		assert.LessOrEqual(t, sim.Velocity(w, box).X, 1e-3)
	})
}

func TestALockedBodySlidesAlongABackdropThatItGrazes(t *testing.T) {
	for turn := range 3 {
		w := sim.New(t, world.Config{Workers: 1})
		buildLevel(t, w, turn, blockAt(geom.Vec3{X: 20, Y: 5, Z: 0.5}, geom.Vec3{Z: -0.7}))
		box := w.Spawn(components.Body{}, sim.Box(0.5, 0.5, 0.25), sim.At(0, 0, 0), components.Velocity{X: 2}, icy, inPlane)
		sim.Run(t, w, 2)
		assert.InDelta(t, 0, sim.Position(w, box).Sub(geom.Vec3{X: 4}).Len(), 1e-6)
	}
}

func TestABoxThatLandsFlatOnSeamsBouncesAsOffOneFloor(t *testing.T) {
	eachCase(t, func(t *testing.T, i int, draw func(usual, lo, hi float64) float64) {
		half, height, restitution := draw(0.25, 0.05, 2), draw(1.5, 0.5, 10), draw(0.95, 0.4, 0.95)
		var tiles []shape.Part
		for _, at := range []geom.Vec3{{X: 1, Z: 1}, {X: 1, Z: -1}, {X: -1, Z: 1}, {X: -1, Z: -1}} {
			tiles = append(tiles, shape.Part{Shape: shape.Box{Half: geom.Vec3{X: 5, Y: 1, Z: 5}}, Pose: geom.Pose{Position: at.Scale(5).Add(geom.Vec3{Y: -1})}})
		}
		w := sim.New(t, sim.Earth())
		buildLevel(t, w, i+1, tiles...)
		box := w.Spawn(components.Body{}, components.Collider{Shape: boxOrHull(t, geom.Vec3{X: half, Y: half, Z: half * draw(1, 0.5, 2)}, i%2 == 1)},
			sim.At(half*draw(0.1, 0.01, 0.9), half+height, half*draw(0.2, 0.01, 2)), components.Material{Friction: 0.6, Restitution: restitution},
			components.Rotation(geom.AxisAngle(geom.Vec3{Y: 1}, draw(0, 0.01, 3))))
		fall := math.Sqrt(2 * height / sim.G)
		sim.Run(t, w, math.Round(60*fall*(1+restitution))/60)
		assert.InEpsilon(t, height*restitution*restitution, sim.Position(w, box).Y-half, 0.02)
		assert.Less(t, sim.Spin(w, box).Len()*half, 0.01)
	})
}

func TestABoxThatSlidesIntoAWallOfItsFloorComesStraightBack(t *testing.T) {
	eachCase(t, func(t *testing.T, i int, draw func(usual, lo, hi float64) float64) {
		half, speed := draw(0.01, 0.01, 1), draw(6.65, 1, 20)
		w := sim.New(t, sim.Earth())
		buildLevel(t, w, i, blockAt(geom.Vec3{X: 30, Y: 1, Z: 3}, geom.Vec3{Y: -1}),
			blockAt(geom.Vec3{X: 1, Y: 3, Z: 3}, geom.Vec3{X: 1, Y: 3}))
		box := w.Spawn(components.Body{}, sim.Box(half, 0.6*half, half), sim.At(-half-speed*draw(0.05, 0.03, 0.1), 0.6*half, 0),
			components.Velocity{X: speed}, components.Material{Restitution: 0.5})
		sim.Run(t, w, 0.15)
		assert.Less(t, sim.Velocity(w, box).Sub(geom.Vec3{X: -speed / 2}).Len(), 0.03*speed, "half %g, speed %g", half, speed)
	})
}

func TestAFreePlateDoesNotNoticeANarrowGroove(t *testing.T) {
	eachCase(t, func(t *testing.T, i int, draw func(usual, lo, hi float64) float64) {
		length, speed := draw(0.5, 0.1, 4), draw(2, 0.3, 10)
		half := geom.Vec3{X: 1, Y: draw(0.01, 0.005, 0.3), Z: draw(0.6, 0.2, 1)}.Scale(length / 2)
		chamfer, slope := length*draw(0.002, 0.002, 0.02), draw(1, 0.3, 2)
		lip := func(sign float64) shape.Part {
			far := sign * (5*length + speed/10)
			return shape.Part{Shape: extruded(t, 2*length, geom.Vec3{Y: -chamfer * slope}, geom.Vec3{X: sign * chamfer},
				geom.Vec3{X: far}, geom.Vec3{X: far, Y: -length}, geom.Vec3{Y: -length})}
		}
		w := sim.New(t, sim.Earth())
		buildLevel(t, w, i, lip(-1), lip(1))
		start := -length * draw(1.5, 1.2, 2)
		plate := w.Spawn(components.Body{}, components.Collider{Shape: boxOrHull(t, half, i%2 == 0)},
			sim.At(start, half.Y, 0), components.Rotation(geom.AxisAngle(geom.Vec3{Y: 1}, float64(i%5)*0.15)), icy)
		sim.Run(t, w, 0.25)
		ecs.Set(w, plate, components.Velocity{X: speed})
		sim.Run(t, w, math.Ceil(-2*start/speed*60)/60)
		assert.InDelta(t, speed, sim.Velocity(w, plate).X, 1e-3*speed, "half %.3g, chamfer %.3g, slope %.2g", half, chamfer, slope)
	})
}

// However deep a body is in the floor, only what is level with the floor is a seam.
func TestHalfBuriedCrateMeetsAPostThatStandsOnTheFloor(t *testing.T) {
	eachCase(t, func(t *testing.T, _ int, draw func(usual, lo, hi float64) float64) {
		w, half := sim.New(t, sim.Earth()), draw(10, 3, 100)
		depth := half * draw(0.9, 0.7, 1)
		height := depth * draw(0.2, 0.15, 0.4)
		w.Spawn(sim.Box(10*half, 10*half, 10*half), sim.At(0, -10*half, 0))
		crate := w.Spawn(components.Body{}, sim.Box(half, half, half), sim.At(0, half-depth, 0), upright)
		require.NoError(t, w.Advance(2))
		post := w.Spawn(sim.Box(0.1*height, height/2, 0.1*height), sim.At(half, height/2, 0))
		require.NoError(t, w.Advance(2))
		normal := geom.Vec3{}
		for touch := range physics.Touches(w, crate) {
			if touch.Other == post {
				normal = touch.Normal
			}
		}
		assert.InDelta(t, 1, normal.X, 1e-6)
	})
}
