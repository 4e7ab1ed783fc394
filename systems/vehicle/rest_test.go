package vehicle_test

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
	"github.com/fulcrum/fulcrum/systems/vehicle"
	"github.com/fulcrum/fulcrum/world"
)

// watchStill runs a world on, and returns the farthest that a body strays and the fastest that it moves or turns.
func watchStill(t *testing.T, w *world.World, e ecs.Entity, seconds float64) (drift, shake float64) {
	start := sim.Position(w, e)
	sim.EachSubstep(w, func(t *schedule.Tick) {
		drift = max(drift, sim.Position(t, e).Sub(start).Len())
		shake = max(shake, sim.Velocity(t, e).Len(), sim.Spin(t, e).Len())
	})
	sim.Steady(10).RunUntil(t, w, w.Time()+seconds)
	return drift, shake
}

func TestBrakedCarHoldsStillOnASlope(t *testing.T) {
	for _, angle := range []float64{5, 20} {
		for name, heading := range map[string]float64{"up": 0, "across": 90, "down": 180} {
			t.Run(fmt.Sprint(angle, "° ", name), func(t *testing.T) {
				t.Parallel()
				w := garage(t, sim.Earth())
				e := park(w, braked(), slope(w, angle*degree).Mul(geom.Pose{Rotation: geom.AxisAngle(geom.Vec3{Y: 1}, heading*degree)}))
				sim.Run(t, w, 3) // the body leans on its springs
				drift, shake := watchStill(t, w, e, 60)
				assert.Less(t, drift, 0.001)
				assert.Less(t, shake, 1e-4)
				assert.InEpsilon(t, mass*sim.G*math.Cos(angle*degree), totalLoad(w, e), 1e-3)
			})
		}
	}
}

func TestBrakedCarHoldsUpToItsAngleOfFrictionAndThenSlides(t *testing.T) {
	const friction = 0.5
	slippery := func() vehicle.Vehicle { return refit(braked(), func(w *vehicle.Wheel) { w.Friction = friction }) }

	w := garage(t, sim.Earth())
	e := park(w, slippery(), slope(w, math.Atan(0.95*friction)))
	sim.Run(t, w, 4)
	drift, _ := watchStill(t, w, e, 5)
	assert.Less(t, drift, 0.001)

	w, angle := garage(t, sim.Earth()), math.Atan(1.2*friction)
	e = park(w, slippery(), slope(w, angle))
	sim.Run(t, w, 2)
	before := sim.Velocity(w, e).Len()
	sim.Run(t, w, 1)
	assert.InEpsilon(t, sim.G*(math.Sin(angle)-friction*math.Cos(angle)), sim.Velocity(w, e).Len()-before, 0.01)
}

func TestEachSpringSagsByItsLoadOverItsStiffness(t *testing.T) {
	const ahead = 0.3 // of the centre of mass
	for name, tyre := range map[string]shape.Shape{"ray": nil, "ball": shape.Sphere{Radius: 0.33}, "cylinder": shape.Cylinder{Radius: 0.33, HalfHeight: 0.1}} {
		t.Run(name, func(t *testing.T) {
			w := garage(t, sim.Earth())
			w.Spawn(components.Collider{Shape: sim.Grid(t, 20, 20, 7, 7)})
			// Springs in proportion to their loads keep it level, so the lever rule gives those loads.
			v := refit(car(vehicle.Controls{}), func(w *vehicle.Wheel) { w.Tyre, w.Stiffness = tyre, 20000*(1-ahead/w.Mount.Z) })
			e := park(w, v, geom.Pose{}, components.CenterOfMass{Z: -ahead})
			sim.Run(t, w, 4)
			for i, wheel := range v.Wheels {
				load, got := mass*sim.G/4*(1-ahead/wheel.Mount.Z), stateOf(w, e).Wheels[i]
				assert.InEpsilon(t, load, got.Load, 0.01)
				assert.InEpsilon(t, load/wheel.Stiffness, got.Compression, 0.01)
				hub, ok := vehicle.WheelPose(w, e, i)
				require.True(t, ok)
				assert.InDelta(t, wheel.Radius, hub.Position.Y, 1e-4)
				assert.InDelta(t, 1, hub.Rotation.Rotate(geom.Vec3{Y: 1}).X, 1e-6)
			}
		})
	}
}

func TestCargoAddsToTheSag(t *testing.T) {
	w := garage(t, sim.Earth())
	sim.Floor(w)
	v := braked()
	e := park(w, v, geom.Pose{})
	w.Spawn(components.Body{Mass: 600}, sim.Box(0.4, 0.4, 0.4), sim.At(0, height+0.7, 0))
	sim.Run(t, w, 4)
	for _, wheel := range stateOf(w, e).Wheels {
		assert.InEpsilon(t, (mass+600)*sim.G/4/v.Wheels[0].Stiffness, wheel.Compression, 0.01)
	}
}

func TestAnySpringIsStableOnAnySubstep(t *testing.T) {
	clocks := sim.Clocks()
	clocks["a tenth"] = schedule.Fixed{Dt: 0.1}
	for name, clock := range clocks {
		for _, spring := range [][2]float64{{29430, 3600}, {1e6, 100}, {1e8, 1e6}} {
			t.Run(fmt.Sprint(name, spring), func(t *testing.T) {
				cfg := sim.Earth()
				cfg.Clock = clock
				w := garage(t, cfg)
				v := refit(braked(), func(w *vehicle.Wheel) { w.Stiffness, w.Damping = spring[0], spring[1]+1e-3*spring[0] })
				e := park(w, v, slope(w, 10*degree).Mul(geom.Pose{Position: geom.Vec3{Y: 0.3}}))
				sim.Steady(10).RunUntil(t, w, 8)
				drift, shake := watchStill(t, w, e, 2)
				assert.Less(t, drift, 0.001)
				assert.Less(t, shake, 1e-3)
				sag := 0.0
				for _, wheel := range stateOf(w, e).Wheels {
					sag += wheel.Compression
				}
				assert.InEpsilon(t, mass*sim.G*math.Cos(10*degree)/spring[0], sag, 0.01)
			})
		}
	}
}

func TestBumpStopCatchesAHardLanding(t *testing.T) {
	w := garage(t, sim.Earth())
	sim.Floor(w)
	v := braked()
	e := park(w, v, geom.Pose{Position: geom.Vec3{Y: 1}}, components.Velocity{Y: -20})
	lowest := math.Inf(1)
	sim.EachSubstep(w, func(t *schedule.Tick) { lowest = min(lowest, sim.Position(t, e).Y) })
	sim.Run(t, w, 3)
	assert.InDelta(t, v.Wheels[0].Radius-v.Wheels[0].Mount.Y, lowest, 0.001)
	assert.InDelta(t, height, sim.Position(w, e).Y, 0.001)
}

func TestParkedCarSleepsUntilItIsDisturbed(t *testing.T) {
	type scene struct {
		*world.World
		car, floor ecs.Entity
	}
	for name, disturb := range map[string]func(scene){
		"throttle":     func(s scene) { ecs.Emit(s, vehicle.Input{Vehicle: s.car, Controls: vehicle.Controls{Throttle: 1}}) },
		"brake off":    func(s scene) { drive(s, s.car, vehicle.Controls{}) },
		"softer":       func(s scene) { ecs.Get[vehicle.Vehicle](s, s.car).Wheels[0].Stiffness /= 4 },
		"ground gone":  func(s scene) { s.Despawn(s.floor) },
		"ground moved": func(s scene) { ecs.Get[components.Position](s, s.floor).Y -= 0.1 },
		"ice":          func(s scene) { ecs.Set(s, s.floor, components.Material{}) },
		"belt":         func(s scene) { ecs.Set(s, s.floor, components.SurfaceVelocity{X: 1}) },
		"a blow": func(s scene) {
			s.Spawn(components.Body{Mass: 2000}, sim.Ball(0.5), sim.At(-2, 0.7, 0), components.Velocity{X: 10})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := garage(t, sleepy())
			e := park(w, braked(), slope(w, 10*degree))
			sim.Run(t, w, 3)
			require.True(t, ecs.Has[components.Asleep](w, e))
			at := sim.Position(w, e)
			sim.Run(t, w, 1)
			require.Equal(t, at, sim.Position(w, e))

			disturb(scene{w, e, stateOf(w, e).Wheels[0].Ground})
			sim.Run(t, w, 0.4)
			assert.False(t, ecs.Has[components.Asleep](w, e))
			assert.Greater(t, sim.Position(w, e).Sub(at).Len(), 0.01)
		})
	}
}

func TestCarWakesWithoutAJolt(t *testing.T) {
	w := garage(t, sleepy())
	sim.Floor(w)
	e := park(w, braked(), geom.Pose{})
	sim.Run(t, w, 2)
	require.True(t, ecs.Has[components.Asleep](w, e))
	drive(w, e, vehicle.Controls{Handbrake: 1})
	_, shake := watchStill(t, w, e, 1)
	assert.Less(t, shake, 1e-3)
	assert.True(t, ecs.Has[components.Asleep](w, e))
}
