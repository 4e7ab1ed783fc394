package motion_test

import (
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

func TestForceFromAnyHookGivesItsImpulse(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		sim.EachRate(t, func(t *testing.T, rate sim.Rate) {
			w, pushed := form.World(t, nil), map[ecs.Entity]float64{}
			for i, phase := range sim.Hooks() {
				e := form.Spawn(w, 1, sim.At(0, 0, 2*float64(i)))
				var owed bool // PostPhysics pushes for a frame whose length is not yet known
				s := func(t *schedule.Tick) {
					if owed {
						pushed[e] += t.Dt
					}
					if t.Time < 1 {
						ecs.Get[components.Force](t, e).X += 10
						if torque := ecs.Get[components.Torque](t, e); torque != nil {
							torque.Y++ // on a moment of inertia of 0.1
						}
					}
					owed = t.Time < 1 && phase == schedule.PostPhysics
					if t.Time < 1 && !owed {
						pushed[e] += t.Dt
					}
				}
				sim.Hook(w, phase, s)
			}
			rate.RunUntil(t, w, 1.4)
			require.Len(t, pushed, 4)
			for e, time := range pushed {
				assert.InDelta(t, 1, time, 0.11)
				assert.InDelta(t, 10*time, sim.Velocity(w, e).X, 1e-9, e)
				if form != sim.PointMass {
					assert.InDelta(t, 10*time, sim.Spin(w, e).Y, 1e-5, e)
				}
			}
		})
	})
}

func TestFrameForceArrivesUnderEveryClockAndAcrossAChangeOfClock(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		w := sim.PointMass.World(t, schedule.Fixed{Dt: 0.1})
		e, impulse := sim.PointMass.Spawn(w, 1), 0.0
		sim.Hook(w, schedule.PrePhysics, func(t *schedule.Tick) {
			force := float64(t.Frame % 7)
			if t.Time < 0.3 {
				ecs.Get[components.Force](t, e).X += force
				impulse += force * t.Dt
			}
		})
		for range 3 {
			require.NoError(t, w.Step(0.03))
		}
		if clock == nil {
			clock = schedule.Fixed{Dt: sim.Dt}
		}
		require.NoError(t, w.SetClock(clock))
		rate.RunUntil(t, w, 0.7)
		assert.InDelta(t, impulse, sim.Velocity(w, e).X, 1e-9)
	})
}

func TestSubstepGetsTheMeanOfTheFramesThatItCovers(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		w := form.World(t, schedule.Fixed{Dt: 0.01})
		e := form.Spawn(w, 1)
		push := func(newtons, seconds float64) float64 {
			ecs.Get[components.Force](w, e).X += newtons
			require.NoError(t, w.Step(seconds))
			return sim.Velocity(w, e).X
		}
		assert.Zero(t, push(100, 0.002))
		assert.Zero(t, push(200, 0.003))
		assert.InDelta(t, 0.2+0.6+2, push(400, 0.008), 1e-12)
		assert.InDelta(t, 0.2+0.6+3.2, push(0, 0.01), 1e-12)
		assert.InDelta(t, 4, push(0, 0.1), 1e-12)
	})
}

func TestPauseNeitherPilesUpNorLosesForces(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		w := form.World(t, nil)
		e := form.Spawn(w, 1)
		for _, phase := range sim.Hooks() {
			sim.Hook(w, phase, func(t *schedule.Tick) { ecs.Get[components.Force](t, e).X++ })
		}
		require.NoError(t, w.Step(0.1))
		before := sim.Velocity(w, e).X
		w.SetPaused(true)
		for range 50 {
			require.NoError(t, w.Step(0.1))
		}
		require.Equal(t, before, sim.Velocity(w, e).X)
		w.SetPaused(false)
		require.NoError(t, w.Step(0.1))
		assert.InDelta(t, before+4*0.1, sim.Velocity(w, e).X, 1e-12)
	})
}

func TestForceOwedToADeadEntityReachesNoOther(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		w := form.World(t, nil)
		dead := form.Spawn(w, 1, components.Force{X: 1000})
		require.NoError(t, w.Step(0.001))
		w.Despawn(dead)
		heir := form.Spawn(w, 1, components.Force{X: 1})
		require.NoError(t, w.Step(0.001))
		require.NoError(t, w.Step(0.1))
		assert.InDelta(t, 0.001, sim.Velocity(w, heir).X, 1e-12)
	})
}

func TestThrowIsExactUnderAnyClock(t *testing.T) {
	for name, clock := range sim.Clocks() {
		for _, fps := range []float64{15, 30, 60, 144, 1000} {
			w := sim.New(t, world.Config{Clock: clock, Gravity: geom.Vec3{Y: -sim.G}})
			up := components.Velocity{Y: 20}
			thrown := []ecs.Entity{
				sim.PointMass.Spawn(w, 1, up), sim.Free.Spawn(w, 1, up, sim.At(2, 0, 0)), w.Spawn(components.Projectile{}, up, sim.At(4, 0, 0)),
				sim.PointMass.Spawn(w, 1, up, components.Friction{}, components.Spring{}, components.FrictionForce{}),
			}
			sim.Steady(fps).RunUntil(t, w, 4)
			require.InDelta(t, 4, w.Time(), 1e-9)
			for _, e := range thrown {
				assert.InDelta(t, 1.52, sim.Position(w, e).Y, 1e-6, "%v under %s at %v fps", e, name, fps)
			}
		}
	}
}

func TestGravityScaleAndSetGravityActAtOnce(t *testing.T) {
	w := sim.New(t, sim.Earth())
	scales := map[ecs.Entity]float64{}
	for _, scale := range []float64{0, 0.5, -2} {
		for _, kind := range [][]any{{components.Body{}}, {components.Body{}, sim.Ball(0.5)}, {components.Projectile{}}} {
			scales[w.Spawn(append(kind, components.GravityScale(scale), sim.At(2*float64(len(scales)), 0, 0))...)] = scale
		}
	}
	sim.Run(t, w, 1)
	physics.SetGravity(w, geom.Vec3{Z: 2})
	for e, scale := range scales {
		assert.InDelta(t, -0.5*sim.G*scale, sim.Position(w, e).Y, 1e-9)
		*ecs.Get[components.GravityScale](w, e) *= 3
	}
	sim.Run(t, w, 1)
	for e, scale := range scales {
		assert.InDelta(t, 0, sim.Velocity(w, e).Sub(geom.Vec3{Y: -sim.G * scale, Z: 6 * scale}).Len(), 1e-9)
	}
}

func TestMassDefaultsAndKinematicBodiesIgnoreForces(t *testing.T) {
	w := sim.New(t, sim.Earth())
	push := components.Force{X: 8000}
	point, cube := w.Spawn(components.Body{}, push), w.Spawn(components.Body{}, sim.Box(1, 1, 1), push)
	kinematic := w.Spawn(components.Body{Kinematic: true}, components.Velocity{Z: 1}, push, components.Spring{Stiffness: 100}, components.Friction{Dry: 9})
	sim.Run(t, w, 1)
	assert.InDelta(t, 8000, sim.Velocity(w, point).X, 1e-6)
	assert.InDelta(t, 1, sim.Velocity(w, cube).X, 1e-6)
	assert.InDelta(t, 0, sim.Position(w, kinematic).Sub(geom.Vec3{Z: 1}).Len(), 1e-12)

	ecs.Get[components.Body](w, kinematic).Kinematic = false
	sim.Run(t, w, 1)
	assert.Less(t, sim.Position(w, kinematic).Z, 0.5)
}
