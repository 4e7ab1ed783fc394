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
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

const degree = math.Pi / 180

func TestCubeSlidesStraightToItsStoppingDistance(t *testing.T) {
	for _, heading := range []float64{0, 17, 45, 90, 133, 200, 305} {
		w := sim.New(t, sim.Earth())
		half := components.Material{Friction: 0.5}
		sim.Floor(w, half)
		way := geom.Vec3{X: math.Cos(heading * degree), Z: math.Sin(heading * degree)}
		box := cube(w, 1, sim.At(0, 0.5, 0), half, components.Velocity(way.Scale(5)))
		sim.Run(t, w, 2)
		moved := sim.Position(w, box).Sub(geom.Vec3{Y: 0.5})
		t.Logf("%v°: %.4f m, %.3f mm aside", heading, moved.Dot(way), 1000*moved.Reject(way).Len())
		assert.InDelta(t, 25/(2*0.5*sim.G), moved.Dot(way), 0.016)
		assert.Less(t, moved.Reject(way).Len(), 0.002)
		assert.Less(t, sim.Rotation(w, box).RotationVector().Len(), 0.005)
	}
}

// slope spawns a floor that falls toward +X, and returns its rotation.
func slope(w *world.World, angle float64, floor shape.Shape, depth float64) geom.Quat {
	tilt := geom.AxisAngle(geom.Vec3{Z: -1}, angle)
	w.Spawn(components.Collider{Shape: floor}, components.Position(tilt.Rotate(geom.Vec3{Y: -depth})), components.Rotation(tilt))
	return tilt
}

func cubeOnSlope(t *testing.T, angle float64) (*world.World, ecs.Entity) {
	w := sim.New(t, sim.Earth())
	tilt := slope(w, angle, sim.Box(100, 1, 100).Shape, 1)
	return w, cube(w, 1, components.Position(tilt.Rotate(geom.Vec3{Y: 0.5})), components.Rotation(tilt))
}

func TestCubeHoldsJustUnderItsFrictionAngle(t *testing.T) {
	w, box := cubeOnSlope(t, math.Atan(0.6)-degree)
	start := sim.Position(w, box)
	sim.Run(t, w, 60)
	t.Logf("moved %.3f mm", 1000*sim.Position(w, box).Sub(start).Len())
	assert.Less(t, sim.Position(w, box).Sub(start).Len(), 0.001)
}

func TestCubeSlidesJustOverItsFrictionAngle(t *testing.T) {
	angle := math.Atan(0.6) + 2*degree
	w, box := cubeOnSlope(t, angle)
	sim.Run(t, w, 4)
	assert.InEpsilon(t, sim.G*(math.Sin(angle)-0.6*math.Cos(angle)), sim.Velocity(w, box).Len()/4, 0.05)
}

func TestSlidingBallRollsAtFiveSevenths(t *testing.T) {
	for _, ball := range []struct{ radius, mass float64 }{{0.5, 10}, {0.008, 0.005}} {
		w := sim.New(t, sim.Earth())
		sim.Floor(w)
		e := w.Spawn(components.Body{Mass: ball.mass}, sim.Ball(ball.radius), sim.At(0, ball.radius, 0), components.Velocity{X: 7})
		sim.Run(t, w, 3)
		assert.InEpsilon(t, 5, sim.Velocity(w, e).X, 0.002)
		assert.InEpsilon(t, 5, -sim.Spin(w, e).Z*ball.radius, 0.002)
	}
}

func TestBallRollsDownAMeshAtFiveSeventhsOfItsPull(t *testing.T) {
	for _, cells := range [][2]int{{3, 1}, {50, 20}} {
		for _, radius := range []float64{0.008, 0.1, 0.5} {
			t.Run(fmt.Sprint(2*cells[0]*cells[1], " triangles, radius ", radius), func(t *testing.T) {
				w := sim.New(t, sim.Earth())
				tilt := slope(w, 10*degree, sim.Grid(t, 6, 2, cells[0], cells[1]), 0)
				start := geom.Vec3{X: -1.3, Y: radius, Z: 0.013}
				ball := w.Spawn(components.Body{Mass: 1}, sim.Ball(radius), components.Position(tilt.Rotate(start)))
				sim.EachSubstep(w, func(*schedule.Tick) {
					require.InDelta(t, radius, tilt.Unrotate(sim.Position(w, ball)).Y, 2e-4)
					require.InDelta(t, 0, tilt.Unrotate(sim.Velocity(w, ball)).Y, 1e-3, "it hops")
				})
				sim.Run(t, w, 2)
				moved := tilt.Unrotate(sim.Position(w, ball)).Sub(start)
				assert.InEpsilon(t, 2.434, moved.X, 0.01)
				assert.InDelta(t, 0, moved.Z, 0.001)
			})
		}
	}
}

func TestRollingResistanceStopsABall(t *testing.T) {
	const share, speed, radius = 0.05, 2.0, 0.2
	w := sim.New(t, sim.Earth())
	sim.Floor(w, components.Material{Friction: 0.6, Rolling: share})
	ball := w.Spawn(components.Body{}, sim.Ball(radius), sim.At(0, radius, 0), components.Velocity{X: speed}, components.Spin{Z: -speed / radius})
	sim.Run(t, w, 8)
	assert.InEpsilon(t, 0.7*speed*speed/(share*sim.G), sim.Position(w, ball).X, 0.01) // its energy, 7/10·m·v², over the force
	assert.Less(t, sim.Velocity(w, ball).Len(), 1e-4)
}

func TestSpinningBoxIsStoppedByTwistFriction(t *testing.T) {
	w := sim.New(t, sim.Earth())
	sim.Floor(w)
	box := cube(w, 1, sim.At(0, 0.5, 0), components.Spin{Y: 10})
	sim.Run(t, w, 0.2)
	// It stands on its four corners, each √½ from the middle.
	assert.InEpsilon(t, 10-0.2*0.6*sim.G*math.Sqrt(0.5)*6, sim.Spin(w, box).Y, 0.01)
	sim.Run(t, w, 1)
	assert.Less(t, sim.Spin(w, box).Len(), 1e-4)
}

func TestCrateKeepsItsPlaceOnATurntable(t *testing.T) {
	for name, table := range map[string]shape.Shape{"box": sim.Box(4, 0.5, 4).Shape, "cylinder": shape.Cylinder{Radius: 4, HalfHeight: 0.5}} {
		w := sim.New(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}})
		w.Spawn(components.Body{Kinematic: true}, components.Collider{Shape: table}, sim.At(0, -0.5, 0), components.Spin{Y: 1})
		crate := cube(w, 20, sim.At(2, 0.5, 0), components.Velocity{Z: -2}, components.Spin{Y: 1})
		sim.Run(t, w, 60)
		p := sim.Position(w, crate)
		t.Logf("%s: %.3f mm out", name, 1000*(math.Hypot(p.X, p.Z)-2))
		assert.InDelta(t, 2, math.Hypot(p.X, p.Z), 0.02, name)
		assert.InDelta(t, 0, p.Sub(geom.Vec3{X: 2 * math.Cos(60), Y: 0.5, Z: -2 * math.Sin(60)}).Len(), 0.02, name)
	}
}

func TestConveyorCarriesABox(t *testing.T) {
	w := sim.New(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}})
	quarter := components.Rotation(geom.AxisAngle(geom.Vec3{Y: 1}, math.Pi/2))
	belt := sim.Floor(w, components.SurfaceVelocity{}, quarter)
	box := cube(w, 1, sim.At(0, 0.5, 0))
	sim.Run(t, w, 1)
	require.True(t, ecs.Has[components.Asleep](w, box))
	ecs.Get[components.SurfaceVelocity](w, belt).X = 2
	sim.Run(t, w, 3)
	assert.InDelta(t, 0, sim.Velocity(w, box).Sub(geom.Vec3{Z: -2}).Len(), 1e-3)
	assert.InEpsilon(t, -(6 - 4/(2*0.6*sim.G)), sim.Position(w, box).Z, 0.01)
}

func TestNothingBumpsAtASeam(t *testing.T) {
	floors := map[string]func(*world.World){
		"mesh": func(w *world.World) { w.Spawn(components.Collider{Shape: sim.Grid(t, 60, 6, 80, 9)}) },
		"boxes": func(w *world.World) {
			for i := range 120 {
				w.Spawn(sim.Box(0.5, 0.5, 2), sim.At(float64(i/2-30), -0.5, float64(i%2*4-2)))
			}
		},
	}
	lying := components.Rotation(geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2))
	riders := map[string][]any{
		"box":     {sim.Box(0.4, 0.3, 0.4)},
		"capsule": {components.Collider{Shape: shape.Capsule{Radius: 0.3, HalfHeight: 0.4}}, lying},
		"ball":    {sim.Ball(0.3)},
	}
	for floorName, floor := range floors {
		for riderName, rider := range riders {
			for _, speed := range []float64{0.4, 5, 16} {
				t.Run(fmt.Sprint(riderName, " on ", floorName, " at ", speed), func(t *testing.T) {
					w := sim.New(t, sim.Earth())
					floor(w)
					velocity := geom.Vec3{X: speed, Z: speed * 0.03}
					e := w.Spawn(append([]any{components.Body{Mass: 5}, components.Material{}, sim.At(-25, 0.3, -0.5), components.Velocity(velocity)}, rider...)...)
					sim.EachSubstep(w, func(*schedule.Tick) {
						require.Less(t, sim.Velocity(w, e).Sub(velocity).Len(), 0.005)
						require.InDelta(t, 0.3, sim.Position(w, e).Y, 5e-4)
					})
					sim.Run(t, w, 3)
				})
			}
		}
	}
}

func TestHookSpringOnAFrictionlessBoxKeepsItsAmplitude(t *testing.T) {
	for _, clock := range []schedule.Clock{nil, schedule.SemiFixed{MaxDt: 1.0 / 52, MaxSubsteps: 4}} {
		w := sim.New(t, world.Config{Clock: clock, Gravity: geom.Vec3{Y: -sim.G}})
		sim.Floor(w, components.Material{})
		box := cube(w, 1, sim.At(0, 0.5, 0), components.Velocity{X: 10})
		amplitude := 0.0
		w.Add(schedule.System{Name: "hook", Substep: func(tick *schedule.Tick) {
			x := sim.Position(w, box).X
			ecs.Get[components.Force](w, box).X -= 100 * x
			if tick.Time > 55 {
				amplitude = max(amplitude, x)
			}
		}})
		sim.Steady(30).RunUntil(t, w, 60)
		assert.InEpsilon(t, 1, amplitude, 0.02)
	}
}
