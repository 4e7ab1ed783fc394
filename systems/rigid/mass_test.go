package rigid_test

import (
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
	"github.com/fulcrum/fulcrum/world"
)

func TestBoxSpunNearItsMiddleAxisFlips(t *testing.T) {
	for _, rate := range []float64{5, 200} {
		w := sim.New(t, world.Config{})
		box := w.Spawn(components.Body{Mass: 12}, sim.Box(0.5, 1, 1.5), components.Spin{X: 0.01 * rate, Y: rate, Z: 0.01 * rate})
		state := func() (momentum geom.Vec3, energy float64) {
			q, spin := sim.Rotation(w, box), sim.Spin(w, box)
			momentum = q.Rotate(q.Unrotate(spin).Mul(geom.Vec3{X: 4 + 9, Y: 1 + 9, Z: 1 + 4}))
			return momentum, momentum.Dot(spin) / 2
		}
		momentum, energy := geom.Vec3{X: 0.13, Y: 10, Z: 0.05}.Scale(rate), (13e-4+10+5e-4)*rate*rate/2
		lowest := 1.0
		sim.EachSubstep(w, func(*schedule.Tick) {
			l, e := state()
			if l.Sub(momentum).Len() > 1e-6*momentum.Len() || math.Abs(e/energy-1) > 1e-6 {
				t.Fatalf("at %v rad/s: momentum %v for %v, energy %v for %v", rate, l, momentum, e, energy)
			}
			lowest = min(lowest, sim.Rotation(w, box).Rotate(geom.Vec3{Y: 1}).Y)
		})
		sim.Run(t, w, 60)
		assert.Less(t, lowest, -0.99)
	}
}

func TestSymmetricTopPrecessesAtItsMomentumOverItsInertia(t *testing.T) {
	w := sim.New(t, world.Config{})
	top := w.Spawn(components.Body{Mass: 1}, components.Inertia{X: 2, Y: 3, Z: 2}, components.Spin{X: 1, Y: 4})
	sim.Run(t, w, 5)
	momentum := geom.Vec3{X: 2, Y: 12}
	want := geom.AxisAngle(momentum, 5*momentum.Len()/2).Rotate(geom.Vec3{Y: 1})
	assert.Less(t, sim.Rotation(w, top).Rotate(geom.Vec3{Y: 1}).Sub(want).Len(), 1e-3)
}

func TestBodyTurnsAboutItsCentreOfMass(t *testing.T) {
	offset, err := shape.NewCompound(shape.Part{Shape: shape.Sphere{Radius: 0.5}, Pose: geom.Pose{Position: geom.Vec3{X: 2}}})
	require.NoError(t, err)
	for _, parts := range [][]any{{components.Collider{Shape: offset}}, {sim.Ball(0.5), components.CenterOfMass{X: 2}}} {
		w := sim.New(t, world.Config{})
		e := w.Spawn(append(parts, components.Body{}, components.Spin{Y: math.Pi}, components.Velocity{Y: 1})...)
		sim.Run(t, w, 1)
		assert.Less(t, sim.Position(w, e).Sub(geom.Vec3{X: 4, Y: 1}).Len(), 1e-6)
	}
}

func TestMassAndInertiaComeFromTheShapeAndItsDensity(t *testing.T) {
	for density, more := range map[float64][]any{1000: nil, 250: {components.Density(250)}} {
		w := sim.New(t, world.Config{})
		e := w.Spawn(append(more, components.Body{}, sim.Box(0.5, 1, 1.5))...)
		w.Add(schedule.System{Name: "push", Substep: func(*schedule.Tick) {
			ecs.Get[components.Force](w, e).X, ecs.Get[components.Torque](w, e).Z = 600, 100
		}})
		sim.Run(t, w, 1)
		assert.InEpsilon(t, 600/(6*density), sim.Velocity(w, e).X, 1e-9)
		assert.InEpsilon(t, 100/(6*density*5/12), sim.Spin(w, e).Z, 1e-6)
	}
}

func TestDampingDecaysExponentially(t *testing.T) {
	w := sim.New(t, world.Config{})
	e := cube(w, 7, sim.At(0, 0, 0), components.Damping{Linear: 2, Angular: 0.5}, components.Velocity{X: 3}, components.Spin{Y: 4})
	sim.Run(t, w, 1)
	assert.InEpsilon(t, 3*math.Exp(-2), sim.Velocity(w, e).X, 1e-4)
	assert.InEpsilon(t, 1.5*(1-math.Exp(-2)), sim.Position(w, e).X, 1e-4)
	assert.InEpsilon(t, 4*math.Exp(-0.5), sim.Spin(w, e).Y, 1e-4)
}

func TestLockedBodyKeepsToItsPlane(t *testing.T) {
	w := sim.New(t, sim.Earth())
	w.Spawn(sim.Box(50, 1, 50), components.Rotation(geom.AxisAngle(geom.Vec3{X: 1, Z: 1}, 0.5)))
	locks := components.Locks{Linear: components.Axes{Z: true}, Angular: components.Axes{X: true, Y: true}}
	e := w.Spawn(components.Body{}, sim.Box(0.3, 0.5, 0.4), sim.At(0, 4, 0), locks, components.Velocity{X: -3, Z: 2}, components.Spin{X: 1, Y: 1, Z: 3})
	sim.Run(t, w, 3)
	assert.Zero(t, sim.Position(w, e).Z)
	assert.Less(t, sim.Rotation(w, e).Rotate(geom.Vec3{Z: 1}).Sub(geom.Vec3{Z: 1}).Len(), 1e-9)
	assert.Less(t, sim.Position(w, e).X, -1.0, "it is free in the plane")
	assert.Greater(t, sim.Position(w, e).Y, -10.0, "the floor still holds it")
}

func TestMassCanChangeInEverySubstep(t *testing.T) {
	w := sim.New(t, sim.Earth())
	sim.Floor(w)
	tank := cube(w, 100, sim.At(0, 0.5, 0))
	top := cube(w, 100, sim.At(0, 1.5, 0))
	w.Add(schedule.System{Name: "drain", Substep: func(tick *schedule.Tick) { ecs.Get[components.Body](w, tank).Mass -= 30 * tick.Dt }})
	sim.Run(t, w, 3)
	assert.Less(t, sim.Position(w, top).Sub(geom.Vec3{Y: 1.5}).Len(), 0.005)
}
