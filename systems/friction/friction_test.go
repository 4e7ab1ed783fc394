package friction_test

import (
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
	"github.com/fulcrum/fulcrum/world"
)

// onlySlows fails the test if a body that is going along +X ever speeds up, turns round or goes back.
func onlySlows(t *testing.T, w *world.World, e ecs.Entity) {
	x, speed, noise := sim.Position(w, e).X, sim.Velocity(w, e).X, 0.0
	if physics.Gravity(w) != (geom.Vec3{}) {
		noise = 1e-22 // on a floor: the solver cannot square less in float32
	}
	sim.EachSubstep(w, func(tick *schedule.Tick) {
		p, v := sim.Position(w, e).X, sim.Velocity(w, e).X
		if !(v >= -noise && v <= speed+noise && p >= x-noise) {
			t.Fatalf("at %v s the speed went from %v to %v, and the place from %v to %v", tick.Time, speed, v, x, p)
		}
		x, speed = p, v
	})
}

func TestHugeFrictionStopsAndNeverReverses(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		for _, f := range []components.Friction{
			{Dry: 1000}, {Dry: 3}, {Viscous: 1e3}, {Viscous: 1e12}, {Quadratic: 1e9}, {Quadratic: 1e100}, {Dry: 1e100, Viscous: 1e100, Quadratic: 1e100},
		} {
			w := form.World(t, schedule.Fixed{Dt: 0.1})
			e := form.Spawn(w, 1, components.Velocity{X: 1}, f)
			onlySlows(t, w, e)
			sim.Steady(10).RunUntil(t, w, 2)
			assert.InDelta(t, 0, sim.Velocity(w, e).X, 1e-9, "%+v", f)
		}
	})
}

func TestDryFrictionHoldsALesserPush(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
			w := form.World(t, clock)
			var bodies []ecs.Entity
			for i := range sim.Hooks() {
				bodies = append(bodies, form.Spawn(w, 1, components.Friction{Dry: 10}, sim.At(0, 0, 2*float64(i))))
			}
			rate.RunUntil(t, w, 0.001) // to find the floor
			for i, phase := range sim.Hooks() {
				sim.Hook(w, phase, func(t *schedule.Tick) { ecs.Get[components.Force](t, bodies[i]).X += 5 })
			}
			rate.RunUntil(t, w, 1)
			for _, e := range bodies {
				assert.Zero(t, sim.Position(w, e).X)
				assert.Zero(t, sim.Velocity(w, e).X)
			}
		})
	})
}

func TestDryFrictionHoldsAgainstGravityAndASpring(t *testing.T) {
	for _, form := range []sim.Form{sim.PointMass, sim.Free} {
		w := sim.New(t, sim.Earth())
		e := form.Spawn(w, 1, components.Friction{Dry: 15}, components.Spring{Anchor: geom.Vec3{X: 1}, Stiffness: 10})
		sim.Run(t, w, 2)
		assert.InDelta(t, 0, sim.Position(w, e).Len(), 1e-12, form)
	}
}

func TestFrictionFollowsTheClosedForms(t *testing.T) {
	// 2 kg from 4 m/s, after 1.5 s.
	cases := []struct {
		friction        components.Friction
		speed, distance float64
	}{
		{components.Friction{Dry: 2}, 2.5, 4*1.5 - 0.5*1.5*1.5},
		{components.Friction{Dry: 10}, 0, 4 * 4 / (2 * 5.0)},
		{components.Friction{Viscous: 2}, 4 * math.Exp(-1.5), 4 * (1 - math.Exp(-1.5))},
		{components.Friction{Quadratic: 1}, 4 / (1 + 2*1.5), 2 * math.Log(1+2*1.5)},
	}
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		for _, c := range cases {
			w := form.World(t, nil)
			e := form.Spawn(w, 2, components.Velocity{X: 2.4, Z: 3.2}, c.friction)
			sim.Run(t, w, 1.5)
			tolerance := 1e-4
			if form == sim.OnIce {
				tolerance = 4 * sim.Dt // on a floor the move is of first order
			}
			assert.InDelta(t, c.speed, sim.Velocity(w, e).Len(), 1e-4, "%+v", c.friction)
			assert.InDelta(t, c.distance, sim.Position(w, e).Len(), tolerance, "%+v", c.friction)
			assert.InEpsilon(t, 0.75, sim.Position(w, e).X/sim.Position(w, e).Z, 1e-9, "it keeps its line")
		}
	})
}

func TestFallReachesTheTrueTerminalSpeedAtAnyStep(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		w := sim.New(t, world.Config{Clock: clock, Gravity: geom.Vec3{Y: -sim.G}})
		speeds := map[ecs.Entity]float64{}
		for _, form := range []sim.Form{sim.PointMass, sim.Free} {
			for _, f := range []components.Friction{{Viscous: 5}, {Viscous: 1e4}, {Quadratic: 2}, {Quadratic: 1e4}, {Dry: 3, Viscous: 4, Quadratic: 5}} {
				root := math.Sqrt(f.Viscous*f.Viscous + 4*f.Quadratic*(sim.G-f.Dry))
				speeds[form.Spawn(w, 1, f, sim.At(2*float64(len(speeds)), 0, 0))] = 2 * (sim.G - f.Dry) / (f.Viscous + root)
			}
		}
		rate.RunUntil(t, w, 8)
		for e, speed := range speeds {
			assert.InEpsilon(t, -speed, sim.Velocity(w, e).Y, 1e-4, "%+v", *ecs.Get[components.Friction](w, e))
		}
	})
}

func TestFourBrakesStopACarAndNeverReverseIt(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
			for _, allInSubstep := range []bool{false, true} {
				w := form.World(t, clock)
				car := form.Spawn(w, 200, components.Velocity{X: 0.25}, components.FrictionForce{})
				for _, phase := range sim.Hooks() {
					brake := func(t *schedule.Tick) { ecs.Get[components.FrictionForce](t, car).X -= 400 }
					if allInSubstep {
						w.Add(schedule.System{Name: phase.String(), Substep: brake})
					} else {
						sim.Hook(w, phase, brake)
					}
				}
				onlySlows(t, w, car)
				rate.RunUntil(t, w, 0.5)
				require.InDelta(t, 0, sim.Velocity(w, car).X, 1e-12)
			}
		})
	})
}

func TestFrictionForceActsInFullAlongItsOwnLineOnly(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		sim.EachRate(t, func(t *testing.T, rate sim.Rate) {
			for _, phase := range sim.Hooks() {
				w := form.World(t, nil)
				e := form.Spawn(w, 1, components.Velocity{X: 20, Z: 3}, components.FrictionForce{})
				brake := func(h ecs.Host) { ecs.Get[components.FrictionForce](h, e).X -= 10 }
				sim.Hook(w, phase, func(t *schedule.Tick) { brake(t) })
				if phase == schedule.PostPhysics {
					brake(w) // for the first frame
				}
				rate.RunUntil(t, w, 0.5)
				assert.InDelta(t, 20-10*w.Time(), sim.Velocity(w, e).X, 10*sim.Dt+1e-6, phase)
				assert.InDelta(t, 3, sim.Velocity(w, e).Z, 1e-9, phase)
			}
		})
	})
}
