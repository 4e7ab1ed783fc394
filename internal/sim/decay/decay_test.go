package decay_test

import (
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/bridge"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/systems/camera"
	"github.com/fulcrum/fulcrum/systems/vehicle"
	"github.com/fulcrum/fulcrum/world"
)

// dampers returns the ways to take the speed from a body of some mass at a place, each at about 10/s.
func dampers(mass float64, at geom.Vec3) map[string]any {
	return map[string]any{
		"Damping":  c.Damping{Linear: 10},
		"Friction": c.Friction{Viscous: 10 * mass},
		"Spring":   c.Spring{Anchor: at, Stiffness: 400 * mass, Damping: 20 * mass},
	}
}

func TestDampedBodyStopsAndSleeps(t *testing.T) {
	for _, s := range []struct{ size, mass, speed, place, ground float64 }{
		{0.5, 1, 1, 0, 0}, {0.002, 1e-4, 1e-3, 0, 0}, {50, 1e7, 300, 5000, 0}, {0.5, 1, 1, 0, 37.3}, {0.1, 3, 20, 100, 7800},
	} {
		at, ground := geom.Vec3{X: s.place, Y: -s.place}, geom.Vec3{X: s.ground, Z: -s.ground / 3}
		for name, damper := range dampers(s.mass, at) {
			t.Run(fmt.Sprint(name, s), func(t *testing.T) {
				w := sim.New(t, world.Config{})
				bridge.Of(w).Bubbles.All()[0].Scene.Rebase(geom.Vec3{}, ground.Neg(), sim.Dt)
				thrown := []any{c.Body{Mass: s.mass}, c.Position(at), c.Velocity(ground.AddScaled(geom.Vec3{X: 1, Y: 0.3, Z: -2}, s.speed)), damper}
				point, ball := w.Spawn(thrown...), w.Spawn(append(thrown, sim.Ball(s.size))...)
				sim.Run(t, w, 5)
				assert.Equal(t, ground, sim.Velocity(w, ball))
				assert.True(t, ecs.Has[c.Asleep](w, ball))
				if name != "Spring" || s.place == 0 {
					assert.Equal(t, ground, sim.Velocity(w, point))
				}
			})
		}
	}
}

func TestBodyHungOnADampedSpringSleepsAtItsSag(t *testing.T) {
	w := sim.New(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}})
	lamp := w.Spawn(c.Body{Mass: 2}, sim.Ball(0.1), c.Velocity{X: 1}, c.Spring{Stiffness: 800, Damping: 40})
	sim.Run(t, w, 5)
	assert.True(t, ecs.Has[c.Asleep](w, lamp))
	assert.InDelta(t, -2*sim.G/800, sim.Position(w, lamp).Y, 1e-9)
}

func TestDampedSpinStopsAndSleeps(t *testing.T) {
	for _, spin := range []float64{1e-3, 1, 100} {
		w := sim.New(t, world.Config{})
		box := w.Spawn(c.Body{}, sim.Box(1, 0.2, 0.05), c.Spin{X: spin, Y: -spin, Z: 0.1 * spin}, c.Damping{Angular: 10})
		sim.Run(t, w, 5)
		assert.Zero(t, sim.Spin(w, box))
		assert.True(t, ecs.Has[c.Asleep](w, box))
	}
}

func TestSeesawStops(t *testing.T) {
	for _, spring := range []float64{0, 400, 1e7} {
		w := sim.New(t, world.Config{})
		plank := w.Spawn(sim.Box(2, 0.1, 0.5), c.Seesaw{Axis: geom.Vec3{Z: 1}, Spring: spring, Friction: 20, Speed: 1})
		sim.Run(t, w, 5)
		assert.Zero(t, ecs.Get[c.Seesaw](w, plank).Speed)
	}
}

// A micronewton on a tonne is far less than any game applies.
func TestFaintestPushStillMovesADampedBody(t *testing.T) {
	const acceleration, rate, seconds = 1e-9, 0.01, 10
	w := sim.New(t, world.Config{Gravity: geom.Vec3{X: acceleration}})
	point, ball := w.Spawn(c.Body{}, c.Friction{Viscous: rate}), w.Spawn(c.Body{}, sim.Ball(1), c.Damping{Linear: rate})
	sim.Run(t, w, seconds)
	for _, e := range []ecs.Entity{point, ball} {
		assert.InEpsilon(t, acceleration/rate*(1-math.Exp(-rate*seconds)), sim.Velocity(w, e).X, 1e-6)
	}
}

// findTiny returns the name of a number in v that is not zero, but has a square too small for a normal float32.
func findTiny(v reflect.Value) (name string, found bool) {
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		return fmt.Sprint(" is ", v.Float()), v.Float() != 0 && math.Abs(v.Float()) < 1e-19
	case reflect.Struct:
		for i := range v.NumField() {
			if rest, found := findTiny(v.Field(i)); found {
				return "." + v.Type().Field(i).Name + rest, true
			}
		}
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			if rest, found := findTiny(v.Index(i)); found {
				return fmt.Sprint("[", i, "]", rest), true
			}
		}
	default:
	}
	return "", false
}

func TestNothingThatIsKeptAwakeLingersNearZero(t *testing.T) {
	for name, build := range map[string]func(*world.World){
		"a sideways speed in a fall": func(w *world.World) {
			w.Spawn(c.Body{}, c.Velocity{X: 1}, c.Friction{Viscous: 10})
			w.Spawn(c.Body{}, sim.Ball(1), c.Velocity{X: 1}, c.Damping{Linear: 10})
		},
		"bodies that come to rest on a floor": func(w *world.World) {
			sim.Floor(w)
			w.Spawn(c.Body{}, sim.Ball(0.5), sim.At(0, 0.5, 0), c.Velocity{X: 0.1}, c.Spin{Y: 1}, c.Material{Friction: 1, Rolling: 0.1})
			w.Spawn(c.Body{}, sim.Ball(0.5), sim.At(0, 0.5, 3), c.Velocity{X: 1}, c.Damping{Linear: 10, Angular: 10})
			w.Spawn(c.Body{}, sim.Box(0.5, 0.5, 0.5), sim.At(0, 0.5, 6), c.Velocity{X: 1}, c.Locks{Angular: c.Axes{X: true, Y: true, Z: true}})
		},
		"an overlap that eases apart": func(w *world.World) {
			w.Spawn(sim.Box(1, 1, 1), sim.At(0, -1.49, 0))
			w.Spawn(c.Body{}, sim.Ball(0.5), c.GravityScale(0))
		},
		"a door on a damped spring": func(w *world.World) {
			door := w.Spawn(c.Body{Mass: 1}, sim.Box(0.5, 1, 0.03), c.Spin{Y: 1}, c.GravityScale(0))
			w.Spawn(c.Joint{A: door}, c.Hinge{Axis: geom.Vec3{Y: 1}}, c.JointSpring{Stiffness: 30, Damping: 2})
		},
		"a damped link": func(w *world.World) {
			w.Spawn(c.SpringLink{A: w.Spawn(c.Body{Mass: 1}, c.Velocity{X: 1}), Stiffness: 400, Damping: 20})
		},
		"a camera that has caught up": func(w *world.World) {
			w.Add(camera.System(w))
			target := w.Spawn(c.Body{}, sim.Ball(1), c.GravityScale(0), c.Velocity{X: -1}, c.Damping{Linear: 50})
			w.Spawn(camera.Arm{Target: target, Length: 3, Lag: 0.05})
		},
		"a car that has braked": func(w *world.World) {
			w.Add(vehicle.System(w))
			sim.Floor(w)
			car := vehicle.Car(1200)
			car.Brake = 1
			w.Spawn(car, c.Body{Mass: 1200}, sim.Box(0.85, 0.3, 2), sim.At(0, 0.55, 0), c.Velocity{Z: -1})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := sim.New(t, sim.Earth())
			build(w)
			sim.Run(t, w, 30.1)
			for _, table := range ecs.Select(w).Tables() {
				for _, e := range table.Entities() {
					values := ecs.StoreOf(w).Components(e)
					for touch := range physics.Touches(w, e) {
						values = append(values, touch)
					}
					for _, value := range values {
						name, found := findTiny(reflect.ValueOf(value))
						require.False(t, found, "%T%s", value, name)
					}
				}
			}
		})
	}
}
