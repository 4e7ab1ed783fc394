package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func sameVector(t *testing.T, want, got geom.Vec3, tolerance float64) {
	t.Helper()
	assert.LessOrEqual(t, want.Sub(got).Len(), tolerance, "want %v, got %v", want, got)
}

func mobility(h ecs.Host, e ecs.Entity, point, direction geom.Vec3) float64 {
	response := physics.ResponseOf(h, e)
	return response.Mobility(point, direction.Unit())
}

func TestMassOfIsThatOfTheTextbook(t *testing.T) {
	w := sim.New(t, world.Config{})
	box, _ := physics.MassOf(w, w.Spawn(components.Body{}, sim.Box(0.5, 1, 1.5), components.Density(2), components.CenterOfMass{X: 0.1}))
	assert.InDelta(t, 12, box.Mass, 1e-12)
	assert.Equal(t, geom.Vec3{X: 0.1}, box.Center)
	sameVector(t, geom.Vec3{X: 13, Y: 10, Z: 5}, box.Inertia.Apply(geom.Vec3{X: 1, Y: 1, Z: 1}), 1e-12)
	ball, _ := physics.MassOf(w, w.Spawn(components.Body{Mass: 5}, sim.Ball(2)))
	assert.InDelta(t, 8, ball.Inertia.Y.Y, 1e-12)
	point, _ := physics.MassOf(w, w.Spawn(components.Body{}))
	assert.Equal(t, physics.Mass{Mass: 1}, point)
}

func TestWhatIsNotDynamicHasNoMassAndTakesNoPush(t *testing.T) {
	w := sim.New(t, world.Config{})
	dead, push := w.Spawn(components.Body{}), geom.Vec3{X: 1}
	w.Despawn(dead)
	for _, e := range []ecs.Entity{{}, dead, w.Spawn(), w.Spawn(sim.Ball(1)), w.Spawn(sim.Ball(1), components.Body{Kinematic: true})} {
		_, ok := physics.MassOf(w, e)
		assert.False(t, ok)
		physics.AddForceAt(w, e, push, geom.Vec3{Y: 1})
		physics.AddImpulseAt(w, e, push, geom.Vec3{Y: 1})
		require.NoError(t, w.Advance(1))
		assert.Zero(t, mobility(w, e, geom.Vec3{Y: 1}, push))
		assert.Zero(t, physics.VelocityAt(w, e, geom.Vec3{Y: 1}))
	}
}

// A rod that is struck a sixth of its length from its middle turns at first about its far end.
func TestStruckRodHasItsCentreOfPercussion(t *testing.T) {
	for _, phase := range sim.Hooks() {
		w := sim.New(t, world.Config{})
		turn := geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2)
		rod := w.Spawn(components.Body{Mass: 2}, sim.Box(3, 1e-4, 1e-4), components.CenterOfMass{X: 1}, sim.At(7, -1, 0), components.Rotation(turn), components.Asleep{})
		require.NoError(t, w.Advance(1))
		struck := false
		sim.Hook(w, phase, func(tick *schedule.Tick) {
			at := (geom.Vec3{X: 7, Y: 1})
			if !struck {
				physics.AddImpulseAt(tick, rod, geom.Vec3{Z: 4}, at)
				sameVector(t, geom.Vec3{}, physics.VelocityAt(tick, rod, geom.Vec3{X: 7, Y: -3}), 1e-6)
				sameVector(t, geom.Vec3{Z: 4 * mobility(tick, rod, at, geom.Vec3{Z: 9})}, physics.VelocityAt(tick, rod, at), 1e-12)
			}
			struck = true
		})
		sim.Run(t, w, 0.1)
		sim.Run(t, w, 0.1)
		sameVector(t, geom.Vec3{Z: 2}, sim.Velocity(w, rod), 1e-9)
		sameVector(t, geom.Vec3{X: 4.0 / 6}, sim.Spin(w, rod), 1e-5)
	}
}

func TestForceAtAPointGivesMomentumAndItsMoment(t *testing.T) {
	w := sim.New(t, world.Config{})
	ball := w.Spawn(components.Body{Mass: 5}, sim.Ball(2), sim.At(1, 2, 3))
	w.Add(schedule.System{Name: "push", Substep: func(tick *schedule.Tick) {
		physics.AddForceAt(tick, ball, geom.Vec3{X: 10}, sim.Position(w, ball).Add(geom.Vec3{Y: 2}))
	}})
	sim.Run(t, w, 1)
	sameVector(t, geom.Vec3{X: 10.0 / 5}, sim.Velocity(w, ball), 1e-9)
	sameVector(t, geom.Vec3{Z: -20.0 / 8}, sim.Spin(w, ball), 1e-9)
}

func TestSeesawAnswersAtOnceAndRidesItsBase(t *testing.T) {
	w := sim.New(t, world.Config{})
	base := w.Spawn(components.Body{Kinematic: true}, components.Velocity{X: 1}, components.Spin{Y: 2})
	plank := w.Spawn(sim.Box(3, 0.1, 1), components.Seesaw{Axis: geom.Vec3{Z: 5}, Sensitivity: 0.1, Base: base})
	end := geom.Vec3{X: 3}
	assert.InDelta(t, 0.9, mobility(w, plank, end, geom.Vec3{Y: 1}), 1e-12)
	physics.AddImpulseAt(w, plank, geom.Vec3{X: 7, Y: -10}, end)
	sameVector(t, geom.Vec3{X: 1, Y: -9, Z: -6}, physics.VelocityAt(w, plank, end), 1e-12)
}

func TestTravelIsWhereABodyTakesAPoint(t *testing.T) {
	w := sim.New(t, world.Config{})
	body := w.Spawn(components.Body{Kinematic: true}, sim.At(1, 0, 0), components.Velocity{Y: 3}, components.Spin{Y: math.Pi})
	point := geom.Vec3{X: 3}
	travel := physics.MotionOf(w, body).Travel(point, 0.5)
	sameVector(t, geom.Vec3{X: -2, Y: 1.5, Z: -2}, travel, 1e-12)
	sim.Run(t, w, 0.5)
	sameVector(t, point.Add(travel), physics.Pose(w, body).Apply(geom.Vec3{X: 2}), 1e-9)
}

func TestFallForetellsAFreeBody(t *testing.T) {
	w := sim.New(t, sim.Earth())
	bubble := w.Spawn(components.Bubble{Path: space.Surface{Position: geom.Vec3{X: 50}, Spin: geom.Vec3{Z: 1}}})
	stone := w.Spawn(components.Body{}, components.In{Bubble: bubble}, components.GravityScale(2), components.Velocity{X: 3})
	position, velocity := geom.Vec3{}, geom.Vec3{X: 3}
	w.Add(schedule.System{Name: "foretell", Physics: func(tick *schedule.Tick) {
		gain, travel := physics.Fall(tick, bubble, position, velocity, 2, tick.Dt)
		position, velocity = position.Add(travel), velocity.Add(gain)
	}})
	sim.Run(t, w, 1)
	assert.Greater(t, position.Len(), 10.0)
	sameVector(t, sim.Position(w, stone), position, 1e-9)
}
