package rigid_test

import (
	"fmt"
	"math"
	"slices"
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

// apexes drops a body whose underside is half a metre below its origin, and returns the tops of its first n bounces.
func apexes(t *testing.T, collider components.Collider, height, restitution float64, n int) (tops []float64, spin float64) {
	w := sim.New(t, sim.Earth())
	sim.Floor(w)
	e := w.Spawn(components.Body{Mass: 1}, collider, sim.At(0, 0.5+height, 0), components.Material{Friction: 0.6, Restitution: restitution})
	rising := false
	sim.EachSubstep(w, func(*schedule.Tick) {
		v := sim.Velocity(w, e).Y
		if rising && v <= 0 {
			tops = append(tops, sim.Position(w, e).Y-0.5+v*v/(2*sim.G))
		}
		rising, spin = v > 0, max(spin, sim.Spin(w, e).Len())
	})
	for len(tops) < n && w.Time() < 200 {
		sim.Run(t, w, 0.1)
	}
	require.GreaterOrEqual(t, len(tops), n)
	return tops[:n], spin
}

func TestPerfectBallBouncesForEver(t *testing.T) {
	for _, height := range []float64{0.3, 1, 5} {
		tops, _ := apexes(t, sim.Ball(0.5), height, 1, 50)
		assert.InEpsilon(t, height, slices.Min(tops), 1e-3)
		assert.InEpsilon(t, height, slices.Max(tops), 1e-3)
	}
}

func TestBounceKeepsTheSquareOfItsRestitution(t *testing.T) {
	tops, _ := apexes(t, sim.Ball(0.5), 5, 0.8, 2)
	assert.InDelta(t, 0.64*5, tops[0], 5e-4)
	assert.InEpsilon(t, 0.64*0.64*5, tops[1], 1e-3)
}

func TestBoxLandingFlatBouncesWithoutSpin(t *testing.T) {
	for _, restitution := range []float64{0.5, 1} {
		tops, spin := apexes(t, sim.Box(0.7, 0.5, 0.3), 2, restitution, 3)
		assert.InEpsilon(t, 2*restitution*restitution, tops[0], 1e-3)
		assert.Less(t, slices.Max(tops), 2+1e-4)
		assert.Less(t, spin, 1e-3)
	}
}

func TestBoxLandingFlatAndDeadStaysPut(t *testing.T) {
	w := sim.New(t, sim.Earth())
	sim.Floor(w)
	box := cube(w, 1, sim.At(0, 5.5, 0))
	sim.Run(t, w, 2)
	t.Log(sim.Position(w, box), sim.Rotation(w, box))
	assert.Less(t, sim.Position(w, box).Sub(geom.Vec3{Y: 0.5}).Len(), 1e-3)
	assert.Less(t, sim.Rotation(w, box).RotationVector().Len(), 1e-3)
}

func TestNewtonsCradlePassesTheBlowAlong(t *testing.T) {
	w := sim.New(t, world.Config{})
	steel := components.Material{Restitution: 1}
	balls := []ecs.Entity{w.Spawn(components.Body{Mass: 1}, sim.Ball(0.5), steel, sim.At(-1, 0, 0), components.Velocity{X: 2})}
	for i := range 4 {
		balls = append(balls, w.Spawn(components.Body{Mass: 1}, sim.Ball(0.5), steel, sim.At(float64(i+1), 0, 0)))
	}
	sim.Run(t, w, 1)
	for i, want := range []float64{0, 0, 0, 0, 2} {
		assert.InDelta(t, want, sim.Velocity(w, balls[i]).X, 1e-4)
	}
}

func TestSmallBallFallsPastACorner(t *testing.T) {
	const radius = 0.0135
	for i := range 40 {
		w := sim.New(t, sim.Earth())
		w.Spawn(sim.Box(0.5, 0.5, 0.5), sim.At(-0.5, -0.5, -0.5))
		at := geom.Vec3{X: radius + 0.002, Y: 0.02 + 0.004*float64(i*i), Z: -0.3}
		if i%2 == 1 {
			at.X = (radius + 0.002) / math.Sqrt2
			at.Z = at.X
		}
		ball := w.Spawn(components.Body{}, sim.Ball(radius), components.Position(at))
		events := ecs.Watch[components.Contact](w)
		sim.Run(t, w, 1.5)
		require.Equal(t, geom.Vec3{X: at.X, Y: sim.Position(w, ball).Y, Z: at.Z}, sim.Position(w, ball))
		require.InDelta(t, -1.5*sim.G, sim.Velocity(w, ball).Y, 1e-9)
		require.Empty(t, slices.Collect(events.Read()))
	}
}

func TestNothingPassesThroughAThinWall(t *testing.T) {
	dumbbell, err := shape.NewCompound(
		shape.Part{Shape: shape.Sphere{Radius: 0.05}, Pose: geom.Pose{Position: geom.Vec3{Y: 0.15}}},
		shape.Part{Shape: sim.Box(0.03, 0.04, 0.05).Shape, Pose: geom.Pose{Position: geom.Vec3{X: 0.04, Y: -0.15}}},
	)
	require.NoError(t, err)
	bullets := map[string]shape.Shape{
		"sphere": shape.Sphere{Radius: 0.025}, "compound": dumbbell, "box": sim.Box(0.05, 0.02, 0.1).Shape,
		"capsule": shape.Capsule{Radius: 0.02, HalfHeight: 0.2}, "cylinder": shape.Cylinder{Radius: 0.04, HalfHeight: 0.03},
	}
	upright := components.Rotation(geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2))
	walls := map[string][]any{"box": {sim.Box(0.01, 500, 500)}, "mesh": {components.Collider{Shape: sim.Grid(t, 1000, 1000, 7, 7)}, upright}}
	for wallName, wall := range walls {
		for name, bullet := range bullets {
			for _, restitution := range []float64{0, 0.8} {
				t.Run(fmt.Sprint(name, " at ", wallName, " e ", restitution), func(t *testing.T) {
					for i := range 20 {
						w := sim.New(t, world.Config{})
						w.Spawn(wall...)
						e := w.Spawn(components.Body{Mass: 1}, components.Collider{Shape: bullet}, sim.At(-5-0.1043*float64(i), 0, 0),
							components.Velocity{X: 500}, components.Material{Friction: 0.6, Restitution: restitution},
							components.Rotation(geom.AxisAngle(geom.Vec3{X: 1, Y: 2, Z: 3}, 0.4*float64(i))))
						sim.Run(t, w, 0.5)
						require.Negative(t, sim.Position(w, e).X, "offset %d", i)
						require.LessOrEqual(t, sim.Velocity(w, e).Len(), 500.0)
					}
				})
			}
		}
	}
}

func TestFastBallStaysInsideAThinBox(t *testing.T) {
	w := sim.New(t, world.Config{})
	for _, side := range []float64{-0.5, 0.5} {
		w.Spawn(sim.Box(0.005, 1, 1), sim.At(side, 0, 0))
		w.Spawn(sim.Box(1, 0.005, 1), sim.At(0, side, 0))
		w.Spawn(sim.Box(1, 1, 0.005), sim.At(0, 0, side))
	}
	ball := w.Spawn(components.Body{}, sim.Ball(0.02), components.Material{Restitution: 1}, components.Velocity{X: 300, Y: 170, Z: -90})
	sim.EachSubstep(w, func(*schedule.Tick) {
		p := sim.Position(w, ball).Abs()
		require.Less(t, max(p.X, p.Y, p.Z), 0.5)
	})
	sim.Run(t, w, 5)
}

func TestFastBallsMeetHeadOn(t *testing.T) {
	for i := range 20 {
		for _, restitution := range []float64{0, 1} {
			w := sim.New(t, world.Config{})
			material := components.Material{Restitution: restitution}
			a := w.Spawn(components.Body{Mass: 1}, sim.Ball(0.025), material, sim.At(-3-0.0437*float64(i), 0, 0), components.Velocity{X: 100})
			b := w.Spawn(components.Body{Mass: 3}, sim.Ball(0.025), material, sim.At(3, 0, 0), components.Velocity{X: -100})
			events := ecs.Watch[components.Contact](w)
			sim.Run(t, w, 0.1)
			require.Less(t, sim.Position(w, a).X, sim.Position(w, b).X)
			require.InDelta(t, -200, sim.Velocity(w, a).X+3*sim.Velocity(w, b).X, 1e-3)
			require.InDelta(t, 200*restitution, sim.Velocity(w, b).X-sim.Velocity(w, a).X, 0.05)
			met := slices.Collect(events.Read())[0]
			require.InDelta(t, (5.95+0.0437*float64(i))/200, met.Time, 1e-6)
			require.InDelta(t, 200, met.Speed, 1e-3)
			require.InEpsilon(t, 150*(1+restitution), met.Impulse, 1e-3)
		}
	}
}

func TestTeleportedGateGivesNoKick(t *testing.T) {
	for _, cfg := range []world.Config{sim.Earth(), {Gravity: geom.Vec3{Y: -sim.G}}} {
		w := sim.New(t, cfg)
		tilt := slope(w, 10*degree, sim.Box(50, 1, 50).Shape, 1)
		gate := w.Spawn(components.Body{Kinematic: true}, sim.Box(0.1, 1, 1), components.Position(tilt.Rotate(geom.Vec3{X: 0.2})), components.Rotation(tilt))
		marble := w.Spawn(components.Body{}, sim.Ball(0.1), components.Position(tilt.Rotate(geom.Vec3{Y: 0.1})))
		sim.Run(t, w, 2)
		ecs.Get[components.Position](w, gate).Y += 5
		sim.EachSubstep(w, func(tick *schedule.Tick) {
			require.InDelta(t, (tick.Time-2)*5/7*sim.G*math.Sin(10*degree), sim.Velocity(w, marble).Len(), 0.005)
		})
		sim.Run(t, w, 0.5)
	}
}
