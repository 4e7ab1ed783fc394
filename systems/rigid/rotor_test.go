package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/passive"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// fastestKept is the greatest spin, in rad/s, at which an assembly has to keep its energy. A faster one may lose some.
const fastestKept = 50

// turningAboutZ returns the motion of a body at a point of an assembly that turns about the Z axis.
func turningAboutZ(spin float64, at geom.Vec3) []any {
	about := geom.Vec3{Z: spin}
	return []any{components.Position(at), components.Spin(about), components.Velocity(about.Cross(at))}
}

// assertKeepsTurning runs an assembly that turns about the Z axis, and checks its energy, its angular momentum and one body's spin.
func assertKeepsTurning(t *testing.T, w *world.World, body ecs.Entity, seconds float64) {
	t.Helper()
	r := passive.Watch(w, 0)
	spin, momentum := sim.Spin(w, body).Z, r.AngularMomentum(geom.Vec3{}).Z
	var drift passive.Peak
	sim.EachSubstep(w, func(tick *schedule.Tick) {
		drift.Note(math.Abs(r.AngularMomentum(geom.Vec3{}).Z/momentum-1), tick.Time)
	})
	sim.Run(t, w, seconds)
	t.Logf("%.5g rad/s of %.5g after %g s", sim.Spin(w, body).Z, spin, seconds)
	assertNoGain(t, r)
	if spin <= fastestKept {
		assert.LessOrEqual(t, r.Loss().Value, 0.01, "the loss of energy")
		assert.LessOrEqual(t, drift.Value, 0.01, "the change in angular momentum")
		assert.InEpsilon(t, spin, sim.Spin(w, body).Z, 0.01, "the spin")
	}
}

func TestRowOfCubesKeepsTurningEndOverEnd(t *testing.T) {
	for name, kind := range map[string][]any{"welds": {components.Weld{}}, "hinges": {aboutZ}, "ball joints": nil} {
		test := func(t *testing.T, k scaling) {
			w, count := sim.New(t, world.Config{}), k.of(3)
			var last ecs.Entity
			for i := range count {
				x := float64(i) - float64(count-1)/2
				next := w.Spawn(append(turningAboutZ(10*k.speed, k.point(x, 0, 0)), components.Body{Mass: 100 * k.mass}, k.box(0.5, 0.5, 0.5))...)
				if i > 0 {
					w.Spawn(append([]any{physics.JointAt(w, next, last, k.point(x-0.5, 0, 0))}, kind...)...)
				}
				last = next
			}
			assertKeepsTurning(t, w, last, k.seconds(100))
			if k == unscaled && name == "welds" {
				assert.InDelta(t, 10, sim.Spin(w, last).Z, 0.015, "the published spin")
			}
		}
		t.Run(name, func(t *testing.T) {
			eachScaling(t, "count size mass speed", test)
			t.Run("at 50 rad per s", func(t *testing.T) { test(t, scaling{count: 1, size: 1, mass: 1, speed: 5}) })
		})
	}
}

func TestHubWithWeldedBladesKeepsItsSpin(t *testing.T) {
	eachScaling(t, "count size mass speed", func(t *testing.T, k scaling) {
		w, spin, blades := sim.New(t, world.Config{}), 30*k.speed, int(math.Ceil(2*k.count))
		hub := w.Spawn(components.Body{Mass: 20}, k.box(0.2, 0.2, 0.1), components.Spin{Z: spin})
		w.Spawn(components.Joint{A: hub}, aboutZ)
		root := max(0.2, 0.04*float64(blades)) // far enough out for the blades to clear each other
		for i := range blades {
			turn := geom.AxisAngle(geom.Vec3{Z: 1}, 2*math.Pi*float64(i)/float64(blades))
			blade := w.Spawn(append(turningAboutZ(spin, turn.Rotate(k.point(root+1, 0, 0))),
				components.Body{Mass: 5 * k.mass}, k.box(1, 0.1, 0.02), components.Rotation(turn))...)
			w.Spawn(physics.JointAt(w, blade, hub, turn.Rotate(k.point(root, 0, 0))), components.Weld{})
		}
		assertKeepsTurning(t, w, hub, k.seconds(100))
	})
}

func TestBarHingedAtItsEndKeepsAHundredRadiansASecond(t *testing.T) {
	eachScaling(t, "size mass speed", func(t *testing.T, k scaling) {
		w, spin := sim.New(t, world.Config{}), 100*k.speed
		bar := w.Spawn(append(turningAboutZ(spin, k.point(0.5, 0, 0)), components.Body{Mass: k.mass}, k.box(0.5, 0.02, 0.02))...)
		w.Spawn(physics.JointAt(w, bar, ecs.Entity{}, geom.Vec3{}), aboutZ)
		assertKeepsTurning(t, w, bar, 10)
		if spin <= 100 {
			assert.InEpsilon(t, spin, sim.Spin(w, bar).Z, 0.05)
		}
		assert.InEpsilon(t, 0.5*k.size, sim.Position(w, bar).Len(), 0.01, "it is still on its hinge")
	})
}
