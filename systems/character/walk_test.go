package character_test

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
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/systems/character"
	"github.com/fulcrum/fulcrum/world"
)

func TestWalksEvenlyOverSeams(t *testing.T) {
	floors := map[string]func(*world.World){
		"box":  func(w *world.World) { sim.Floor(w) },
		"mesh": func(w *world.World) { w.Spawn(components.Collider{Shape: sim.Grid(t, 40, 40, 57, 61)}) },
		"tiles": func(w *world.World) {
			for i := range 400 {
				w.Spawn(sim.Box(0.5, 0.5, 0.5), sim.At(float64(i%20), -0.5, float64(i/20)))
			}
		},
	}
	for name, floor := range floors {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, sim.Earth())
			floor(w)
			e := person(w, 0, 0, 0, move(4, 3))
			staysGrounded(t, w, e)
			seen := path(w, e)
			sim.Run(t, w, 3)
			for _, p := range *seen {
				require.InDelta(t, standing, p.Y, 1e-6)
			}
			// Reaching 5 m/s at 40 m/s² costs v²/2a.
			assert.InDelta(t, 15-25.0/80, sim.Position(w, e).Reject(vec{Y: 1}).Len(), 0.015)
			assert.InDelta(t, 0, sim.Velocity(w, e).Sub(vec{X: 4, Z: 3}).Len(), 1e-6)
		})
	}
}

func TestJumpReachesTheHeightAskedFor(t *testing.T) {
	for name, clock := range sim.Clocks() {
		for _, c := range []struct{ height, gravity, speed float64 }{{1, 9.81, 0}, {0.2, 9.81, 5}, {6, 1.62, 2}, {3, 30, 0}} {
			t.Run(fmt.Sprint(name, c), func(t *testing.T) {
				w := newWorld(t, world.Config{Clock: clock, Gravity: vec{Y: -c.gravity}})
				floor, e := sim.Floor(w), person(w, 0, 0, 0, move(c.speed, 0))
				ecs.Get[character.Character](w, e).JumpHeight = c.height
				sim.Steady(60).RunUntil(t, w, 0.2)
				landings, seen := ecs.Watch[character.Landed](w), path(w, e)
				ecs.Get[character.Controls](w, e).Jump = true
				left, flight := w.Time(), 2*math.Sqrt(2*c.height/c.gravity)
				sim.Steady(60).RunUntil(t, w, 0.5+flight)

				top := slices.MaxFunc(*seen, func(a, b vec) int { return int(math.Copysign(1, a.Y-b.Y)) })
				assert.InEpsilon(t, c.height, top.Y-standing, 0.01)
				landed := slices.Collect(landings.Read())
				require.Len(t, landed, 1)
				assert.Equal(t, floor, landed[0].Ground)
				assert.InDelta(t, left+flight, landed[0].Time, 0.03)
				assert.InDelta(t, math.Sqrt(2*c.gravity*c.height), landed[0].Speed, c.gravity/100)
			})
		}
	}
}

func TestCannotJumpInTheAirOrThroughACeiling(t *testing.T) {
	w := flatWorld(t)
	extruded(t, w, [2]float64{-5, 2.2}, [2]float64{5, 2.2})
	e := person(w, 0, 0, 0)
	seen := path(w, e)
	for range 50 {
		ecs.Get[character.Controls](w, e).Jump = true
		require.NoError(t, w.Advance(1))
	}
	for _, p := range *seen {
		require.LessOrEqual(t, p.Y, 2.2-standing+1e-6)
	}
	assert.Negative(t, sim.Velocity(w, e).Y, "it falls from the ceiling at once")
	assert.False(t, ecs.Get[character.Controls](w, e).Jump)
}

func TestStandsAndWalksOnSlopesUpToTheLimit(t *testing.T) {
	for _, angle := range []float64{10, 30, 49.9} {
		t.Run(fmt.Sprint(angle), func(t *testing.T) {
			w := newWorld(t, sim.Earth())
			tilted(w, angle*degree)
			e := person(w, 0, 0.3, 0)
			sim.Run(t, w, 1)
			staysGrounded(t, w, e)
			assert.Less(t, wander(t, w, e, 1), 1e-6)
			for _, in := range []character.Controls{move(5, 0), move(-5, 0), move(3, 4), move(0, -5)} {
				ecs.Set(w, e, in)
				sim.Run(t, w, 0.5)
				v := sim.Velocity(w, e)
				assert.InDelta(t, 5, v.Len(), 1e-6, "its pace is along the ground")
				assert.InDelta(t, 0, v.Reject(vec{Y: 1}).Unit().Sub(in.Move.Unit()).Len(), 1e-6, "the slope does not turn it")
			}
		})
	}
}

func TestSlidesDownASteepSlopeEvenWhenSteeringUpIt(t *testing.T) {
	for _, in := range []character.Controls{{}, move(5, 0)} {
		w := newWorld(t, sim.Earth())
		tilted(w, 52*degree)
		e := person(w, 0, 0.21, 0, in)
		sim.Run(t, w, 0.5)
		before := sim.Velocity(w, e).Len()
		sim.Run(t, w, 1)
		assert.False(t, footing(w, e).Grounded())
		assert.InEpsilon(t, sim.G*math.Sin(52*degree), sim.Velocity(w, e).Len()-before, 0.01)
	}
}

func TestComesToRestAgainstWhatItCannotClimb(t *testing.T) {
	turned := func(w *world.World, axis vec, angle float64, at components.Position) {
		w.Spawn(sim.Box(5, 5, 5), components.Rotation(geom.AxisAngle(axis, angle)), at)
	}
	for name, build := range map[string]func(*world.World){
		"wall":      func(w *world.World) { w.Spawn(sim.Box(1, 5, 5), sim.At(3, 0, 0)) },
		"sheet":     func(w *world.World) { extruded(t, w, [2]float64{2, 0}, [2]float64{2, 3}) },
		"slope":     func(w *world.World) { extruded(t, w, [2]float64{2, 0}, [2]float64{5, 3 * math.Tan(51*degree)}) },
		"high step": func(w *world.World) { w.Spawn(sim.Box(1, 0.36, 5), sim.At(3, 0, 0)) },
		"wedge":     func(w *world.World) { extruded(t, w, [2]float64{0, 2.1}, [2]float64{9, 1}) },
		"lintel": func(w *world.World) {
			w.Spawn(sim.Box(1, 0.3, 5), sim.At(3, 0, 0))
			w.Spawn(sim.Box(3, 0.1, 5), sim.At(3, 2, 0))
		},
		"sharp corner": func(w *world.World) {
			turned(w, vec{Y: 1}, 5*degree, sim.At(4, 0, 5.25))
			turned(w, vec{Y: 1}, -7*degree, sim.At(4, 0, -5.25))
		},
		"shallow corner": func(w *world.World) {
			turned(w, vec{Y: 1}, 5*degree, sim.At(7, 0, -3.5))
			turned(w, vec{Y: 1}, -8*degree, sim.At(7, 0, 3.5))
		},
		"pillars": func(w *world.World) {
			w.Spawn(sim.Ball(1), sim.At(3, 1, 1.29))
			w.Spawn(sim.Ball(1), sim.At(3, 1, -1.29))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := flatWorld(t)
			build(w)
			e := person(w, -2, 0, 0, move(6, 0))
			staysGrounded(t, w, e)
			sim.Run(t, w, 3)
			assert.Less(t, wander(t, w, e, 1), 1e-6)
			assert.Less(t, sim.Position(w, e).X, 3.3)
			assert.InDelta(t, standing, sim.Position(w, e).Y, 1e-6)

			ecs.Set(w, e, move(-6, 0))
			sim.Run(t, w, 0.4)
			assert.InDelta(t, -6, sim.Velocity(w, e).X, 1e-6, "it walks out again")
		})
	}
}

func TestLeavesACornerWhenOneSideGoes(t *testing.T) {
	w := flatWorld(t)
	var sides []ecs.Entity
	for _, side := range []float64{-1, 1} {
		sides = append(sides, w.Spawn(sim.Box(1, 2, 9), components.Rotation(geom.AxisAngle(vec{Y: 1}, side*10*degree)), sim.At(3, 0, 0)))
	}
	e := person(w, 0, 0, 0.4, move(6, 0))
	sim.Run(t, w, 2)
	require.Less(t, wander(t, w, e, 0.2), 1e-6)
	w.Despawn(sides[0])
	sim.Run(t, w, 1.5)
	assert.InEpsilon(t, 6*math.Sin(10*degree), sim.Velocity(w, e).Len(), 0.01)
}

func TestSlidesAlongAWall(t *testing.T) {
	w := flatWorld(t)
	for i := range 20 {
		w.Spawn(sim.Box(0.5, 2, 0.5), sim.At(1.5, 0, float64(i)))
	}
	e := person(w, 0, 0, 0, move(4, 3))
	sim.Run(t, w, 1)
	seen := path(w, e)
	sim.Run(t, w, 3)
	for _, p := range *seen {
		require.InDelta(t, 0.7-skin, p.X, 1e-6)
	}
	assert.InDelta(t, 3, sim.Velocity(w, e).Z, 1e-3)
}

func TestClimbsStepsUpToTheLimitWithoutAJolt(t *testing.T) {
	for _, height := range []float64{0.05, 0.15, 0.29, 0.35} {
		for name, build := range map[string]func(*world.World){
			"box": func(w *world.World) { w.Spawn(sim.Box(50, height, 50), sim.At(51, 0, 0)) },
			"mesh": func(w *world.World) {
				extruded(t, w, [2]float64{1, 0}, [2]float64{1, height}, [2]float64{50, height})
			},
			"bevel": func(w *world.World) {
				extruded(t, w, [2]float64{1, 0}, [2]float64{1 + height/2, height}, [2]float64{50, height})
			},
		} {
			for _, in := range []character.Controls{move(0.7, 0), move(8, 0), move(1, 2)} {
				t.Run(fmt.Sprint(name, height, in.Move), func(t *testing.T) {
					w := flatWorld(t)
					build(w)
					e := person(w, 0, 0, 0, in)
					staysGrounded(t, w, e)
					seen := path(w, e)
					sim.Run(t, w, 3)
					assert.InDelta(t, height+standing, sim.Position(w, e).Y, 1e-6)
					for i, p := range (*seen)[1:] {
						require.Less(t, p.Sub((*seen)[i]).Len(), 1.25*in.Move.Len()*sim.Dt)
					}
				})
			}
		}
	}
}

func TestKeepsItsFeetOnStairs(t *testing.T) {
	for _, speed := range []float64{1, 3, 7} {
		for _, tread := range [][2]float64{{0.25, 0.18}, {0.5, 0.3}} {
			t.Run(fmt.Sprint(speed, tread), func(t *testing.T) {
				w := flatWorld(t)
				for i := range 10 {
					w.Spawn(sim.Box(50, tread[1]/2, 5), sim.At(51+tread[0]*float64(i), tread[1]*(float64(i)+0.5), 0))
				}
				e := person(w, 0, 0, 0, move(speed, 0))
				staysGrounded(t, w, e)
				sim.Run(t, w, 10/speed)
				assert.InDelta(t, 10*tread[1]+standing, sim.Position(w, e).Y, 1e-6)
				ecs.Set(w, e, move(-speed, 0))
				sim.Run(t, w, 12/speed)
				assert.InDelta(t, standing, sim.Position(w, e).Y, 1e-6)
			})
		}
	}
}

func TestFallsOffWhatIsTooHighToSnapTo(t *testing.T) {
	w := flatWorld(t)
	w.Spawn(sim.Box(1, 1, 5))
	e := person(w, 0, 1, 0, move(3, 0))
	sim.Run(t, w, 0.1)
	landings := ecs.Watch[character.Landed](w)
	sim.Run(t, w, 0.5)
	assert.False(t, footing(w, e).Grounded())
	assert.Positive(t, footing(w, e).Airborne)
	sim.Run(t, w, 1)
	assert.Len(t, slices.Collect(landings.Read()), 1)
	assert.InDelta(t, standing, sim.Position(w, e).Y, 1e-6)
}

func TestStandsWalksAndJumpsInAGroove(t *testing.T) {
	w := newWorld(t, sim.Earth())
	extruded(t, w, [2]float64{-2, 5}, [2]float64{0, 0}, [2]float64{3, 5})
	e := person(w, 0.5, 2, 0)
	sim.Run(t, w, 2)
	require.True(t, footing(w, e).Grounded())
	assert.Less(t, wander(t, w, e, 0.5), 1e-6)
	ecs.Set(w, e, move(0, 2))
	sim.Run(t, w, 0.5)
	assert.InDelta(t, 2, sim.Velocity(w, e).Z, 1e-6)
	bottom := sim.Position(w, e).Y
	ecs.Get[character.Controls](w, e).Jump = true
	sim.Run(t, w, 0.45)
	assert.InEpsilon(t, 1, sim.Position(w, e).Y-bottom, 0.01)
}

func TestNoSpeedTakesItThroughASheet(t *testing.T) {
	for _, speed := range []float64{30, 300, 10000} {
		w := newWorld(t, sim.Earth())
		extruded(t, w, [2]float64{-10, 0}, [2]float64{10, 0}, [2]float64{10, 50})
		falling, flying := person(w, 0, 9, 5, components.Velocity{Y: -speed}), person(w, 0, 9, 0, components.Velocity{X: speed})
		sim.Run(t, w, 2)
		assert.InDelta(t, standing, sim.Position(w, falling).Y, 1e-6)
		assert.InDelta(t, 9.7-skin, sim.Position(w, flying).X, 1e-6)
	}
}
