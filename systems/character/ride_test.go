package character_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/character"
	"github.com/fulcrum/fulcrum/world"
)

func platform(w *world.World, more ...any) ecs.Entity {
	return w.Spawn(append([]any{components.Body{Kinematic: true}, sim.Box(4, 0.5, 4), sim.At(0, -0.5, 0)}, more...)...)
}

func TestStaysPutOnATurntable(t *testing.T) {
	for name, clock := range sim.Clocks() {
		for _, spin := range []float64{1, -4} {
			t.Run(fmt.Sprint(name, spin), func(t *testing.T) {
				cfg := sim.Earth()
				cfg.Clock = clock
				w := newWorld(t, cfg)
				table, e := platform(w, components.Spin{Y: spin}), person(w, 2, 0, 0, components.Velocity{Z: -2 * spin})
				staysGrounded(t, w, e)
				strayed := 0.0
				sim.EachSubstep(w, func(*schedule.Tick) {
					strayed = max(strayed, sim.Rotation(w, table).Unrotate(sim.Position(w, e)).Sub(vec{X: 2, Y: standing}).Len())
				})
				sim.Steady(30).RunUntil(t, w, 60)
				assert.Less(t, strayed, 0.02)
				assert.Less(t, sim.Rotation(w, table).Inverse().Mul(sim.Rotation(w, e)).RotationVector().Len(), 1e-6, "it turns with the table")
			})
		}
	}
}

func TestStaysGroundedOnALiftThatStartsAndStopsAtOnce(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		cfg := sim.Earth()
		cfg.Clock = clock
		w := newWorld(t, cfg)
		lift, e := platform(w), person(w, 1, 0, 0)
		staysGrounded(t, w, e)
		sim.EachSubstep(w, func(*schedule.Tick) {
			require.InDelta(t, 0.5+standing, sim.Position(w, e).Y-sim.Position(w, lift).Y, 1e-6)
		})
		for i, speed := range []float64{0, -5, 0, 5, -5} {
			ecs.Set(w, lift, components.Velocity{Y: speed})
			rate.RunUntil(t, w, 0.3*float64(i+1))
		}
	})
}

func TestRidesAPlatformThatIsPosedOnceAFrame(t *testing.T) {
	sim.EachRate(t, func(t *testing.T, rate sim.Rate) {
		w := newWorld(t, sim.Earth())
		deck, e := platform(w, components.Target{Position: vec{Y: -0.5}}), person(w, 2, 0, 0)
		sim.Run(t, w, 0.1)
		staysGrounded(t, w, e)
		clock := 0.0
		w.Add(schedule.System{Name: "pose", PrePhysics: func(tick *schedule.Tick) {
			clock += tick.Dt
			ecs.Set(w, deck, components.Target{
				Position: vec{X: 3 * math.Sin(2*clock), Y: math.Sin(5*clock) - 0.5}, Rotation: geom.AxisAngle(vec{Y: 1}, clock*clock/2),
			})
		}})
		rate.RunUntil(t, w, 3)
		assert.Less(t, sim.Rotation(w, deck).Unrotate(sim.Position(w, e).Sub(sim.Position(w, deck))).Sub(vec{X: 2, Y: 0.5 + standing}).Len(), 1e-6)
	})
}

func TestJumpOnAFastTrainComesDownWhereItBegan(t *testing.T) {
	w := flatWorld(t)
	train := platform(w, components.Velocity{X: 200})
	ecs.Get[components.Position](w, train).Y = 0.5
	wall := w.Spawn(components.Body{Kinematic: true}, sim.Box(0.05, 2, 4), sim.At(-2, 3, 0), components.Velocity{X: 200})
	e := person(w, 0, 1, 0, components.Velocity{X: 200})
	sim.Run(t, w, 0.1)
	ecs.Get[character.Controls](w, e).Jump = true
	sim.Run(t, w, 1)
	assert.Equal(t, train, footing(w, e).Ground)
	assert.InDelta(t, sim.Position(w, train).X, sim.Position(w, e).X, 1e-6)

	ecs.Set(w, e, move(-3, 0))
	sim.Run(t, w, 1)
	assert.InDelta(t, 0.35+skin, sim.Position(w, e).X-sim.Position(w, wall).X, 1e-6)
}

func TestConveyorCarriesItUpToAWall(t *testing.T) {
	w := newWorld(t, sim.Earth())
	sim.Floor(w, components.SurfaceVelocity{Z: 2}, components.Rotation(geom.AxisAngle(vec{Y: 1}, math.Pi/2)))
	w.Spawn(sim.Box(1, 3, 5), sim.At(5, 0, 0))
	e := person(w, 0, 0, 0)
	sim.Run(t, w, 1)
	assert.InDelta(t, 2, sim.Velocity(w, e).X, 1e-6)
	ecs.Set(w, e, move(-2, 0))
	sim.Run(t, w, 0.2)
	assert.Less(t, wander(t, w, e, 0.5), 1e-6, "a treadmill")
	ecs.Set(w, e, move(0, 0))
	sim.Run(t, w, 2)
	assert.InDelta(t, 3.7-skin, sim.Position(w, e).X, 1e-6)
}

func TestMovingWallShovesItButNotThroughAnother(t *testing.T) {
	for _, speed := range []float64{0.5, 5, 30} {
		w := flatWorld(t)
		extruded(t, w, [2]float64{8, 0}, [2]float64{8, 3})
		ram := w.Spawn(components.Body{Kinematic: true}, sim.Box(0.05, 1, 3), sim.At(-1, 1, 0), components.Velocity{X: speed})
		e := person(w, 0, 0, 0)
		sim.Run(t, w, 6/speed)
		assert.InDelta(t, 0.35+skin, sim.Position(w, e).X-sim.Position(w, ram).X, 1e-6)
		seen := path(w, e)
		sim.Run(t, w, 5/speed)
		for _, p := range *seen {
			require.Less(t, p.X, 7.7)
			require.Greater(t, p.Y, 0.9)
		}
	}
}

func TestPushesWhatItsStrengthCanMove(t *testing.T) {
	// Friction holds 0.6·9.81·mass against 400 N: up to 68 kg moves.
	for mass, moves := range map[float64]bool{0.01: true, 1: true, 40: true, 100: false, 5000: false} {
		t.Run(fmt.Sprint(mass), func(t *testing.T) {
			w := newWorld(t, world.Config{Gravity: vec{Y: -sim.G}})
			sim.Floor(w)
			w.Spawn(sim.Box(0.01, 3, 5), sim.At(8.01, 0, 0))
			crate := w.Spawn(components.Body{Mass: mass}, sim.Box(0.6, 0.25, 0.6), sim.At(2, 0.25, 0), components.Locks{Angular: components.Axes{Y: true}})
			e := person(w, 0, 0, 0, move(3, 0))
			ecs.Get[character.Character](w, e).StepHeight = 0.2
			sim.EachSubstep(w, func(*schedule.Tick) {
				require.Less(t, sim.Velocity(w, crate).Len(), 3.05, "it is not launched")
				require.InDelta(t, 0.25, sim.Position(w, crate).Y, 0.02)
				require.Greater(t, sim.Position(w, crate).X-sim.Position(w, e).X, 0.89)
			})
			sim.Run(t, w, 5)
			if moves {
				assert.InDelta(t, 7.4, sim.Position(w, crate).X, 0.02, "it ends against the wall")
			} else {
				assert.InDelta(t, 2, sim.Position(w, crate).X, 0.005)
			}
		})
	}
}

func TestPushAcceleratesByStrengthOverMass(t *testing.T) {
	w := flatWorld(t)
	sledge := w.Spawn(components.Body{Mass: 800}, sim.Box(1, 0.5, 1), sim.At(1.31, 0.5, 0), components.Material{})
	person(w, 0, 0, 0, move(3, 0))
	sim.Run(t, w, 2)
	assert.InEpsilon(t, 400.0/800*2, sim.Velocity(w, sledge).X, 0.01)
}

func TestKickedBallGoesNoFasterThanTheWalker(t *testing.T) {
	for _, radius := range []float64{0.06, 0.11, 0.4} {
		w := flatWorld(t)
		ball := w.Spawn(components.Body{Mass: 0.4}, sim.Ball(radius), sim.At(2, radius, 0))
		person(w, 0, 0, 0, move(5, 0))
		sim.EachSubstep(w, func(*schedule.Tick) {
			require.Less(t, sim.Velocity(w, ball).Len(), 5.5)
			require.InDelta(t, radius, sim.Position(w, ball).Y, 0.01)
		})
		sim.Run(t, w, 2)
		assert.Greater(t, sim.Position(w, ball).X, 3.0, "it has been kicked")
	}
}

func TestWeighsOnASeesaw(t *testing.T) {
	for _, x := range []float64{2, -1} {
		w := newWorld(t, sim.Earth())
		plank := w.Spawn(sim.Box(3, 0.01, 1), components.Seesaw{Axis: vec{Z: 1}, Spring: 40, Friction: 12, Sensitivity: 0.004})
		e := person(w, x, 0.01, 0)
		staysGrounded(t, w, e)
		sim.Run(t, w, 8)
		angle := ecs.Get[components.Seesaw](w, plank).Angle
		lever := sim.Position(w, e).X + (0.3+skin)*math.Sin(angle) // to where the cap touches
		assert.InEpsilon(t, -0.004*80*sim.G*lever/40, angle, 0.01)
		assert.InDelta(t, x, lever/math.Cos(angle), 0.02)
	}
}

func TestWeighsOnABodyAsAMassWould(t *testing.T) {
	for _, mass := range []float64{5, 80, 500} {
		t.Run(fmt.Sprint(mass), func(t *testing.T) {
			const stiffness = 8000
			w := newWorld(t, sim.Earth())
			raft := w.Spawn(components.Body{Mass: mass}, sim.Box(1, 0.1, 1), sim.At(0, -0.1, 0), components.GravityScale(0),
				components.Locks{Angular: components.Axes{X: true, Z: true}},
				components.Spring{Anchor: vec{Y: -0.1}, Stiffness: stiffness, Damping: 1500})
			e := person(w, 0, 0, 0)
			staysGrounded(t, w, e)
			sim.Run(t, w, 8)
			assert.InEpsilon(t, 80*sim.G/stiffness, -0.1-sim.Position(w, raft).Y, 0.01)
			assert.InDelta(t, 0.1+standing, sim.Position(w, e).Y-sim.Position(w, raft).Y, skin/2)
		})
	}
}

func TestLandingSharesItsMomentum(t *testing.T) {
	w := newWorld(t, world.Config{})
	raft := w.Spawn(components.Body{Mass: 240}, sim.Box(1, 0.1, 1), sim.At(0, -0.1, 0))
	e := person(w, 0, 1, 0, components.Velocity{Y: -4})
	sim.Run(t, w, 1)
	assert.InEpsilon(t, -4*80.0/320, sim.Velocity(w, raft).Y, 1e-3)
	assert.Equal(t, raft, footing(w, e).Ground)
}

func TestStandsStillOnALightCrate(t *testing.T) {
	w := newWorld(t, sim.Earth())
	floor := sim.Floor(w)
	crate := w.Spawn(components.Body{Mass: 4}, sim.Box(0.4, 0.3, 0.4), sim.At(0, 0.3, 0))
	e := person(w, 0.1, 1.5, 0)
	sim.Run(t, w, 3)
	assert.Equal(t, crate, footing(w, e).Ground)
	assert.Less(t, wander(t, w, e, 2), 1e-3)
	load := 0.0
	for touch := range physics.Touches(w, floor) {
		load += touch.Force
	}
	assert.InEpsilon(t, 84*sim.G, load, 0.01)
}

func TestCharactersDoNotWalkThroughEachOther(t *testing.T) {
	w := flatWorld(t)
	var crowd []ecs.Entity
	for i := range 12 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 6)
		crowd = append(crowd, person(w, 3*cos, 0, 3*sin, move(-5*cos, -5*sin)))
	}
	sim.EachSubstep(w, func(*schedule.Tick) {
		for i, a := range crowd {
			require.InDelta(t, standing, sim.Position(w, a).Y, 1e-6)
			for _, b := range crowd[:i] {
				require.Greater(t, sim.Position(w, a).Sub(sim.Position(w, b)).Len(), 0.6)
			}
		}
	})
	sim.Run(t, w, 1.5)
}
