package rigid_test

import (
	"math"
	"slices"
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

// arm is a 2 kg ball of radius 0.1 that is 1 m along X from a joint at the origin.
const armInertia, armWeight = 2 * (1 + 0.4*0.01), 2 * sim.G

func arm(w *world.World, more ...any) (ball, joint ecs.Entity) {
	ball = w.Spawn(components.Body{Mass: 2}, sim.Ball(0.1), sim.At(1, 0, 0))
	return ball, w.Spawn(append(more, components.Joint{A: ball, AnchorA: geom.Vec3{X: -1}})...)
}

func readout(w *world.World, joint ecs.Entity) components.Joint {
	j, _ := ecs.Peek[components.Joint](w, joint)
	return j
}

var (
	aboutY = components.Hinge{Axis: geom.Vec3{Y: 1}}
	aboutZ = components.Hinge{Axis: geom.Vec3{Z: 1}}
)

func TestHingeCarriesTheWeightOfADoorAndTurnsFreely(t *testing.T) {
	w := sim.New(t, sim.Earth())
	ball, joint := arm(w, aboutY)
	ecs.Set(w, ball, components.Velocity{Z: -2})
	ecs.Set(w, ball, components.Spin{Y: 2})
	sim.Run(t, w, 10)
	j := readout(w, joint)
	assert.InEpsilon(t, 20, j.Travel, 0.002, "whole turns count")
	assert.InEpsilon(t, math.Hypot(armWeight, 2*4), j.Force, 0.01)
	assert.InEpsilon(t, armWeight, j.Torque, 0.01)
	assert.InDelta(t, 0, sim.Position(w, ball).Y, 0.002)
}

func TestMotorAcceleratesAtItsTorqueThenHoldsItsSpeed(t *testing.T) {
	w := sim.New(t, world.Config{})
	ball, joint := arm(w, aboutY, components.Motor{Speed: 3, MaxForce: 4})
	sim.Run(t, w, 1)
	assert.InEpsilon(t, 4/armInertia, sim.Spin(w, ball).Y, 0.005)
	sim.Run(t, w, 1)
	assert.InEpsilon(t, 3, sim.Spin(w, ball).Y, 1e-3)
	ecs.Get[components.Motor](w, joint).Speed = -1
	sim.Run(t, w, 3)
	assert.InEpsilon(t, -1, sim.Spin(w, ball).Y, 1e-3)
}

func TestJointFrictionHoldsBelowItsTorqueAndSlipsAbove(t *testing.T) {
	for _, kind := range [][]any{{aboutZ}, nil} {
		w := sim.New(t, sim.Earth())
		held, _ := arm(w, append(kind, components.JointFriction(1.1*armWeight))...)
		sim.Run(t, w, 5)
		assert.InDelta(t, 0, sim.Position(w, held).Y, 0.002)

		w = sim.New(t, sim.Earth())
		slips, _ := arm(w, append(kind, components.JointFriction(0.9*armWeight))...)
		sim.Run(t, w, 0.2)
		assert.InEpsilon(t, -0.2*0.1*armWeight/armInertia, sim.Spin(w, slips).Z, 0.02)
	}
}

func TestHingeStopsAtItsLimit(t *testing.T) {
	w := sim.New(t, sim.Earth())
	ball, joint := arm(w, aboutZ, components.Limit{Min: -0.5, Max: 0.2})
	ecs.Set(w, ball, components.Velocity{Y: 20})
	least, most := 0.0, 0.0
	sim.EachSubstep(w, func(*schedule.Tick) {
		least, most = min(least, readout(w, joint).Travel), max(most, readout(w, joint).Travel)
	})
	sim.Run(t, w, 3)
	assert.InDelta(t, 0.2, most, 0.003)
	assert.InDelta(t, -0.5, least, 0.003)
	assert.InEpsilon(t, armWeight*math.Cos(0.5), readout(w, joint).Torque, 0.01)
}

func slide(w *world.World, more ...any) (box, joint ecs.Entity) {
	box = cube(w, 2, sim.At(0, 0, 0))
	return box, w.Spawn(append(more, components.Joint{A: box}, components.Slider{Axis: geom.Vec3{X: 1, Y: 1}})...)
}

func TestSliderFallsAlongItsRailToItsLimit(t *testing.T) {
	w := sim.New(t, sim.Earth())
	box, joint := slide(w, components.Limit{Min: -5, Max: 5})
	ecs.Set(w, box, components.Spin{X: 3, Z: 2})
	sim.Run(t, w, 1)
	assert.InEpsilon(t, -sim.G/math.Sqrt2/2, readout(w, joint).Travel, 0.01)
	sim.Run(t, w, 1)
	assert.Less(t, sim.Position(w, box).Sub(geom.Vec3{X: -5, Y: -5}.Scale(1/math.Sqrt2)).Len(), 0.002)
	assert.Less(t, sim.Rotation(w, box).RotationVector().Len(), 0.002)
}

func TestJointSpringSagsByItsLoadAtAnyStiffness(t *testing.T) {
	for _, k := range []float64{200, 1e5, 1e12} {
		w := sim.New(t, sim.Earth())
		_, joint := slide(w, components.JointSpring{Stiffness: k, Damping: 40, Rest: 0.1})
		sim.Run(t, w, 3)
		assert.InDelta(t, 0.1-armWeight/math.Sqrt2/k, readout(w, joint).Travel, 2e-6)
	}
}

func TestUndampedJointSpringKeepsItsAmplitudeAndPeriod(t *testing.T) {
	w := sim.New(t, world.Config{})
	_, joint := slide(w, components.JointSpring{Stiffness: 200, Rest: 0.5})
	sim.Run(t, w, 100*math.Pi/10+math.Pi/10) // fifty and a half swings
	assert.InEpsilon(t, 1, readout(w, joint).Travel, 0.005)
}

func TestWeldedPairMovesAsOneBody(t *testing.T) {
	w := sim.New(t, world.Config{})
	a := cube(w, 1, sim.At(-1, 0, 0), components.Velocity{Y: 2})
	b := cube(w, 1, sim.At(1, 0, 0), components.Rotation(geom.AxisAngle(geom.Vec3{X: 1}, 0.7)))
	w.Spawn(components.Joint{A: a, B: b, AnchorA: geom.Vec3{X: 1}, AnchorB: geom.Vec3{X: -1}}, components.Weld{})
	sim.Run(t, w, 5)
	assert.InDelta(t, 2, sim.Velocity(w, a).Y+sim.Velocity(w, b).Y, 1e-4)
	assert.InEpsilon(t, -2/(2+2.0/6), sim.Spin(w, b).Z, 0.002) // the momentum about the middle, over the inertia
	assert.InDelta(t, 0.7, sim.Rotation(w, a).Inverse().Mul(sim.Rotation(w, b)).RotationVector().X, 1e-3)
}

func TestRodAndRopeKeepTheirLengths(t *testing.T) {
	w := sim.New(t, sim.Earth())
	onRod, onRope := w.Spawn(components.Body{Mass: 3}, sim.At(2, 0, 0)), w.Spawn(components.Body{Mass: 3}, sim.At(0, 1, 0))
	rod := w.Spawn(components.Joint{A: onRod}, components.Distance{Min: 2, Max: 2})
	rope := w.Spawn(components.Joint{A: onRope}, components.Rope{Length: 2})
	strongest := 0.0
	sim.EachSubstep(w, func(tick *schedule.Tick) {
		require.InDelta(t, 2, sim.Position(w, onRod).Len(), 0.001)
		require.Less(t, sim.Position(w, onRope).Len(), 2.003)
		strongest = max(strongest, readout(w, rod).Force)
		if tick.Time < 0.75 {
			require.InDelta(t, 1-sim.G*tick.Time*tick.Time/2, sim.Position(w, onRope).Y, 1e-9, "a slack rope does nothing")
		}
	})
	sim.Run(t, w, 10)
	assert.InEpsilon(t, 3*3*sim.G, strongest, 0.01, "a pendulum let go level pulls three times its weight")
	assert.InEpsilon(t, 3*sim.G, readout(w, rope).Force, 0.001)
	assert.InDelta(t, 0, sim.Velocity(w, onRod).LenSq()/2+sim.G*sim.Position(w, onRod).Y, 0.01*2*sim.G)
}

func TestConeBoundsSwingAndTwist(t *testing.T) {
	w := sim.New(t, sim.Earth())
	ball, _ := arm(w, components.Cone{Axis: geom.Vec3{X: 1}, Swing: 0.6, MinTwist: -0.2, MaxTwist: 0.3})
	ecs.Set(w, ball, components.Velocity{Z: 3})
	ecs.Set(w, ball, components.Spin{X: 10, Y: -3})
	var swing, twist float64
	sim.EachSubstep(w, func(*schedule.Tick) {
		q := sim.Rotation(w, ball)
		now := 2 * math.Atan(q.X/q.W)
		require.Greater(t, now, -0.21)
		swing, twist = max(swing, math.Acos(q.Rotate(geom.Vec3{X: 1}).X)), max(twist, now)
	})
	sim.Run(t, w, 5)
	assert.InDelta(t, 0.6, swing, 0.005)
	assert.InDelta(t, 0.3, twist, 0.005)
}

func TestDriveTurnsABallJointToItsPose(t *testing.T) {
	pose := geom.AxisAngle(geom.Vec3{X: 1, Y: 2, Z: -1}, 1.2)
	for _, stiffness := range []float64{200, 1e9} {
		w := sim.New(t, world.Config{})
		ball, _ := arm(w, components.Drive{Rotation: pose, Stiffness: stiffness, Damping: stiffness / 5, MaxTorque: 500})
		sim.Run(t, w, 3)
		assert.Less(t, sim.Rotation(w, ball).Mul(pose.Inverse()).RotationVector().Len(), 1e-3)
	}
}

func TestJointBreaksPastItsForce(t *testing.T) {
	w := sim.New(t, sim.Earth())
	ball, joint := arm(w)
	ecs.Get[components.Joint](w, joint).BreakForce = 1.5 * armWeight
	reader := ecs.Watch[components.JointBroken](w)
	var height float64
	sim.EachSubstep(w, func(*schedule.Tick) {
		if w.Alive(joint) {
			height = sim.Position(w, ball).Y
		}
	})
	sim.Run(t, w, 2)
	events := slices.Collect(reader.Read())
	require.Len(t, events, 1)
	assert.Equal(t, []ecs.Entity{joint, ball, {}}, []ecs.Entity{events[0].Joint, events[0].A, events[0].B})
	assert.InEpsilon(t, 1.5*armWeight, events[0].Force, 0.03)
	assert.InDelta(t, -0.5, height, 0.02) // the pull is three times the weight times the fall
	assert.Less(t, sim.Position(w, ball).Y, -5.0)
}

func TestJoinedBodiesCollideOnlyIfAsked(t *testing.T) {
	w := sim.New(t, world.Config{})
	a, b := cube(w, 1, sim.At(0, 0, 0)), cube(w, 1, sim.At(0.5, 0, 0))
	joint := w.Spawn(components.Joint{A: a, B: b}, components.Rope{Length: 3})
	sim.Run(t, w, 1)
	assert.Equal(t, geom.Vec3{}, sim.Position(w, a))
	ecs.Get[components.Joint](w, joint).Collide = true
	sim.Run(t, w, 1)
	assert.InDelta(t, 1, sim.Position(w, b).Sub(sim.Position(w, a)).Len(), 0.01)
}

func TestBadJointsAreNamedAndHarmNothing(t *testing.T) {
	w := sim.New(t, sim.Earth())
	ball, joint := arm(w)
	var failure *schedule.EntityError
	for want, parts := range map[string][]any{
		"Joint.A is nobody":   {components.Joint{}},
		"same entity as A":    {components.Joint{A: ball, B: ball}},
		"Hinge.Axis is zero":  {components.Joint{A: ball}, components.Hinge{}},
		"more than one of":    {components.Joint{A: ball}, aboutY, components.Weld{}},
		"Limit.Max is -1":     {components.Joint{A: ball}, aboutY, components.Limit{Min: 1, Max: -1}},
		"takes a Cone":        {components.Joint{A: ball}, components.Limit{}},
		"Rope.Length is NaN":  {components.Joint{A: ball}, components.Rope{Length: math.NaN()}},
		"Sphere.Radius is -1": {components.Body{}, sim.Ball(-1)},
		"has no inside":       {components.Body{}, components.Collider{Shape: sim.Grid(t, 1, 1, 1, 1)}},
	} {
		bad := w.Spawn(parts...)
		require.ErrorAs(t, w.Advance(1), &failure, want)
		assert.Equal(t, bad, failure.Entity)
		assert.ErrorContains(t, failure, want)
	}
	sim.Run(t, w, 1)
	assert.InDelta(t, 1, sim.Position(w, ball).Len(), 0.001)
	assert.Positive(t, readout(w, joint).Force)
}

func TestARopeReadsAFiniteLengthHoweverFarItsEndsAre(t *testing.T) {
	w := sim.New(t, sim.Earth())
	far := w.Spawn(components.Body{Mass: 1}, sim.At(1e20, 0, 0))
	rope := w.Spawn(components.Joint{A: far}, components.Rope{Length: 1})
	_ = w.Advance(2) // it may well be reported
	require.Greater(t, readout(w, rope).Travel, 1e19)
	require.False(t, math.IsInf(readout(w, rope).Travel, 0))
}
