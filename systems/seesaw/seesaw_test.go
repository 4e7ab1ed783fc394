package seesaw_test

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
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// axis makes a weight on the +X end turn the plank the positive way.
var axis = geom.Vec3{Z: -1}

// planks are 4 m long, with their tops at Y = 0 if spawned at their own height.
func planks(t *testing.T) map[string]components.Collider {
	return map[string]components.Collider{"box": sim.Box(2, 0.05, 0.5), "mesh": {Shape: sim.Grid(t, 4, 1, 4, 1)}}
}

// top returns the height of a plank's upper face over its axis.
func top(plank components.Collider) float64 {
	_, hi := plank.Shape.Bounds()
	return hi.Y
}

func state(h ecs.Host, e ecs.Entity) components.Seesaw {
	s, _ := ecs.Peek[components.Seesaw](h, e)
	return s
}

func pose(h ecs.Host, e ecs.Entity) geom.Pose {
	return geom.Pose{Position: sim.Position(h, e), Rotation: sim.Rotation(h, e)}
}

// deepest follows how far a ball has been inside a plank's upper face.
func deepest(w *world.World, plank, ball ecs.Entity, clearance float64) *float64 {
	var depth float64
	sim.EachSubstep(w, func(t *schedule.Tick) {
		if w.Alive(ball) {
			if at := pose(t, plank).Local(sim.Position(t, ball)); math.Abs(at.X) < 2 {
				depth = max(depth, clearance-at.Y)
			}
		}
	})
	return &depth
}

func TestHitSharesItsMomentumWithThePlank(t *testing.T) {
	const mass, speed, lever, radius = 2.0, 3.0, 1.25, 0.1
	for name, plank := range planks(t) {
		for _, e := range []float64{0, 0.5, 1} {
			for _, s := range []float64{0.001, 0.03, 1, 30, 1000} {
				t.Run(fmt.Sprintf("%s e=%v s=%v", name, e, s), func(t *testing.T) {
					for _, sliding := range []geom.Vec3{{}, {X: 1}, {Z: 1}} {
						for _, flight := range []float64{0.0501, 0.052, 0.0541} {
							w := sim.New(t, world.Config{})
							seesaw := w.Spawn(plank, components.Seesaw{Axis: axis, Sensitivity: s})
							velocity := sliding.Add(geom.Vec3{Y: -speed})
							ball := w.Spawn(components.Body{Mass: mass}, sim.Ball(radius), components.Material{Friction: 0.6, Restitution: e},
								components.Position(geom.Vec3{X: lever, Y: top(plank) + radius}.AddScaled(velocity, -flight)), components.Velocity(velocity))
							depth := deepest(w, seesaw, ball, top(plank)+radius)
							require.NoError(t, w.Advance(14))

							want := (1 + e) * mass * s * lever * speed / (1 + mass*s*lever*lever)
							assert.InEpsilon(t, want, state(w, seesaw).Speed, 0.02, "sliding at %v after %v s", sliding, flight)
							assert.InDelta(t, -speed+want/(s*lever*mass), sim.Velocity(w, ball).Y, 0.02*speed, "it rebounds from the new speed")
							assert.Less(t, *depth, 0.005)
						}
					}
				})
			}
		}
	}
}

func TestSlidingPutsNoTorqueOnIt(t *testing.T) {
	w := sim.New(t, sim.Earth())
	turntable := w.Spawn(sim.Box(2, 0.05, 2), components.Seesaw{Axis: geom.Vec3{Y: 1}, Sensitivity: 10})
	crate := w.Spawn(components.Body{Mass: 5}, sim.Box(0.1, 0.1, 0.1), sim.At(1.5, 0.15, 0), components.Velocity{Z: 2})
	sim.Run(t, w, 1)
	assert.InDelta(t, 0, state(w, turntable).Angle, 1e-4)
	assert.InDelta(t, 4/(2*0.6*sim.G), sim.Position(w, crate).Z, 0.01)
}

func TestRestingBallTipsItAndItSwingsBack(t *testing.T) {
	for name, plank := range planks(t) {
		for _, s := range []float64{0.5, 10, 1000} {
			t.Run(fmt.Sprint(name, " ", s), func(t *testing.T) {
				for clockName, clock := range sim.Clocks() {
					w := sim.New(t, world.Config{Clock: clock, Gravity: geom.Vec3{Y: -sim.G}})
					seesaw := w.Spawn(plank, components.Seesaw{Axis: axis, Sensitivity: s, Spring: 9, Friction: 1, Min: -0.1, Max: 0.1})
					ball := w.Spawn(components.Body{Mass: 2}, sim.Ball(0.1), sim.At(1, top(plank)+0.1, 0))
					depth := deepest(w, seesaw, ball, top(plank)+0.1)
					sim.EachSubstep(w, func(*schedule.Tick) { require.LessOrEqual(t, math.Abs(state(w, seesaw).Angle), 0.1) })
					sim.Steady(30).RunUntil(t, w, 1)
					assert.InDelta(t, 0.1, state(w, seesaw).Angle, 1e-6, clockName)
					assert.InDelta(t, 0, state(w, seesaw).Speed, 1e-4, clockName)
					assert.Less(t, *depth, 0.005, clockName)
					assert.InDelta(t, -0.1, sim.Rotation(w, seesaw).RotationVector().Z, 1e-6, clockName)

					w.Despawn(ball)
					freed, omega := w.Time(), math.Sqrt(9-0.25)
					for range 45 {
						require.NoError(t, w.Step(1.0/30))
						time := w.Time() - freed
						want := 0.1 * math.Exp(-time/2) * (math.Cos(omega*time) + math.Sin(omega*time)/(2*omega))
						require.InDelta(t, want, state(w, seesaw).Angle, 1e-4, clockName)
					}
				}
			})
		}
	}
}

func TestStiffSeesawNeverGainsEnergyAndFrictionNeverReversesIt(t *testing.T) {
	for _, spring := range []float64{0, 100, 2e5, 1e6, 1e12} {
		for _, friction := range []float64{0, 15, 470, 1e6} {
			w := sim.New(t, world.Config{Clock: schedule.Fixed{Dt: 0.1}})
			e := w.Spawn(sim.Box(2, 0.05, 0.5), components.Seesaw{Axis: axis, Spring: spring, Friction: friction, Angle: 0.3, Speed: 2})
			energy := 4 + spring*0.09
			sim.EachSubstep(w, func(*schedule.Tick) {
				s := state(w, e)
				now := s.Speed*s.Speed + spring*s.Angle*s.Angle
				require.LessOrEqual(t, now, energy*(1+1e-12), "%+v", s)
				require.True(t, spring > 0 || s.Speed >= 0 && s.Angle >= 0.3, "%+v", s)
				energy = now
			})
			sim.Steady(10).RunUntil(t, w, 2)
		}
	}
}

func TestTwoBallsBalanceAVeryLightPlankByTheLawOfTheLever(t *testing.T) {
	for name, plank := range planks(t) {
		for _, s := range []float64{1, 1000, 1e6} {
			for _, heavy := range []float64{3, 4} {
				w := sim.New(t, sim.Earth())
				seesaw := w.Spawn(plank, components.Seesaw{Axis: axis, Sensitivity: s})
				y := top(plank) + 0.1
				left := w.Spawn(components.Body{Mass: 1}, sim.Ball(0.1), sim.At(-1.5, y, 0))
				right := w.Spawn(components.Body{Mass: heavy}, sim.Ball(0.1), sim.At(0.5, y, 0))
				depths := []*float64{deepest(w, seesaw, left, y), deepest(w, seesaw, right, y)}
				sim.Run(t, w, 0.2)
				want := sim.G * (heavy*0.5 - 1.5) / (1/s + heavy*0.25 + 2.25) * 0.2
				assert.InDelta(t, want, state(w, seesaw).Speed, 0.01, "%s, %v, %v kg", name, s, heavy)
				assert.Less(t, max(*depths[0], *depths[1]), 0.005, "%s, %v", name, s)
			}
		}
	}
}

func TestCrateHoldsItWhereTheSpringBalances(t *testing.T) {
	for name, plank := range planks(t) {
		for _, s := range []float64{0.1, 10, 1000} {
			w := sim.New(t, sim.Earth())
			seesaw := w.Spawn(plank, components.Seesaw{Axis: axis, Sensitivity: s, Spring: 200 * s, Friction: 40 * s})
			crate := w.Spawn(components.Body{Mass: 2}, sim.Box(0.2, 0.02, 0.2), sim.At(1, top(plank)+0.02, 0))
			depth := deepest(w, seesaw, crate, top(plank)+0.02)
			sim.Run(t, w, 5)
			assert.InEpsilon(t, 2*sim.G/200, state(w, seesaw).Angle, 0.02, "%s, %v", name, s)
			assert.InDelta(t, 0, state(w, seesaw).Speed, 1e-3, "%s, %v", name, s)
			assert.InDelta(t, 1, pose(w, seesaw).Local(sim.Position(w, crate)).X, 0.02, "%s, %v", name, s)
			assert.Less(t, *depth, 0.005, "%s, %v", name, s)
		}
	}
}

func TestPlankAtItsLimitIsAWall(t *testing.T) {
	for _, e := range []float64{0, 0.5} {
		w := sim.New(t, world.Config{})
		seesaw := w.Spawn(sim.Box(2, 0.05, 0.5), components.Seesaw{Axis: axis, Sensitivity: 100, Min: -0.5})
		ball := w.Spawn(components.Body{Mass: 1}, sim.Ball(0.1), components.Material{Restitution: e}, sim.At(1, 0.5, 0), components.Velocity{Y: -10})
		depth := deepest(w, seesaw, ball, 0.15)
		sim.Run(t, w, 0.1)
		assert.Zero(t, state(w, seesaw).Angle)
		assert.InDelta(t, 10*e, sim.Velocity(w, ball).Y, 0.01)
		assert.Less(t, *depth, 0.005)
	}
}

func TestFastBallNeverSinksIntoAPlankThatRunsIntoItsLimit(t *testing.T) {
	for name, plank := range planks(t) {
		for _, e := range []float64{0, 0.5, 1} {
			for _, limit := range []float64{0.01, 0.05, 0.3} {
				w := sim.New(t, sim.Earth())
				seesaw := w.Spawn(plank, components.Seesaw{Axis: axis, Sensitivity: 100, Min: -limit, Max: limit})
				ball := w.Spawn(components.Body{Mass: 1}, sim.Ball(0.1), components.Material{Restitution: e}, sim.At(1, 0.5, 0), components.Velocity{Y: -20})
				depth := deepest(w, seesaw, ball, top(plank)+0.1)
				sim.Run(t, w, 0.2)
				assert.Less(t, *depth, 0.005, "%s, e = %v, limit %v", name, e, limit)
				assert.Less(t, sim.Velocity(w, ball).Len(), 20.5, "%s, e = %v, limit %v", name, e, limit)
			}
		}
	}
}

func TestDroppedBallStaysOutOfThePlankUnderAnyClock(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		for _, s := range []float64{0.01, 1, 1000} {
			for _, e := range []float64{0, 0.7} {
				w := sim.New(t, world.Config{Clock: clock, Gravity: geom.Vec3{Y: -sim.G}})
				seesaw := w.Spawn(sim.Box(2, 0.05, 0.5), components.Seesaw{Axis: axis, Sensitivity: s, Spring: 50, Friction: 1, Min: -0.3, Max: 0.3})
				ball := w.Spawn(components.Body{Mass: 1}, sim.Ball(0.1), components.Material{Friction: 0.6, Restitution: e}, sim.At(0.5, 1.15, 0))
				depth := 0.0
				sim.EachSubstep(w, func(*schedule.Tick) {
					if at := pose(w, seesaw).Local(sim.Position(w, ball)); math.Abs(at.X) < 2 {
						depth = max(depth, 0.15-at.Y)
					}
					st := state(w, seesaw)
					require.Less(t, sim.G*sim.Position(w, ball).Y+0.5*(sim.Velocity(w, ball).LenSq()+(st.Speed*st.Speed+50*st.Angle*st.Angle)/s), sim.G*1.151)
				})
				rate.RunUntil(t, w, 1.5)
				assert.Less(t, depth, 0.005, "s = %v, e = %v", s, e)
			}
		}
	})
}
