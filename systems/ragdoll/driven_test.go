package ragdoll_test

import (
	"errors"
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
	"github.com/fulcrum/fulcrum/systems/ragdoll"
	"github.com/fulcrum/fulcrum/world"
)

func TestMotorsReachAPoseWithoutMovingTheCentreOfMass(t *testing.T) {
	for _, strength := range []float64{2, 10, 1000} {
		w, s := gym(t, world.Config{}), adult()
		e, r := spawn(t, w, s, ragdoll.Start{})
		centre := func() (sum geom.Vec3) {
			for i, bone := range r.Bones {
				sum = sum.AddScaled(sim.Position(w, bone), s[i].Mass/75)
			}
			return sum
		}
		before := centre()
		ecs.Emit(w, ragdoll.Input{Ragdoll: e, Strength: strength, Pose: crouch(s)})
		sim.Run(t, w, 3)
		assert.Less(t, miss(crouch(s), ragdoll.Turns(w, e, nil)), 0.5*degree, strength)
		assert.Less(t, centre().Sub(before).Len(), 0.001, strength)
	}
}

// arm returns a level rod on a root, joined by a hinge or a ball.
func arm(hinge geom.Vec3) ragdoll.Skeleton {
	return ragdoll.Skeleton{
		{Name: "post", From: geom.Vec3{Y: -1}, Radius: 0.05},
		{Name: "arm", Parent: "post", To: geom.Vec3{X: 1}, Radius: 0.02, Mass: 2, Hinge: hinge, Swing: 1, Min: -1, Max: 1},
	}
}

func TestLimbDroopsAsItsFrequencySaysAndFallsToItsLimitWhenLimp(t *testing.T) {
	for _, hinge := range []geom.Vec3{{}, {Z: 1}} {
		w := gym(t, sleepy())
		e, r := spawn(t, w, arm(hinge), ragdoll.Start{})
		ecs.Set(w, r.Bones[0], components.Body{Kinematic: true})
		droop := func() float64 {
			sim.Run(t, w, 3)
			assert.True(t, ecs.Has[components.Asleep](w, r.Bones[1]))
			return -ragdoll.Turns(w, e, nil)[1].RotationVector().Z
		}
		const omega = 2 * math.Pi * 3
		ecs.Get[ragdoll.Ragdoll](w, e).Strength = 3
		m, _ := physics.MassOf(w, r.Bones[1])
		assert.InEpsilon(t, m.Mass*sim.G*0.5/((m.Inertia.X.X+m.Mass*0.25)*omega*omega), droop(), 0.01)
		ecs.Get[ragdoll.Ragdoll](w, e).Effort[1] = 0
		assert.InDelta(t, 1, droop(), 0.2*degree)
	}
}

func TestLimbFollowsAMovingPoseWithTheLagOfItsSpring(t *testing.T) {
	for _, strength := range []float64{4, 8, 1000} {
		w, s := gym(t, world.Config{}), adult()
		e, r := spawn(t, w, s, ragdoll.Start{})
		ecs.Set(w, r.Bones[0], components.Body{Kinematic: true})
		ecs.Get[ragdoll.Ragdoll](w, e).Strength = strength
		const speed = 1.5
		thigh := s.Index("left thigh")
		for w.Time() < 0.8 {
			r.Pose[thigh] = geom.AxisAngle(geom.Vec3{X: 1}, speed*w.Time())
			require.NoError(t, w.Advance(1))
		}
		assert.InEpsilon(t, speed, sim.Spin(w, r.Bones[thigh]).X, 0.02, strength)
		assert.Less(t, opening(w, r), 0.002, strength)
		lag := w.Time() - ragdoll.Turns(w, e, nil)[thigh].RotationVector().X/speed
		assert.InDelta(t, 1/(math.Pi*min(strength, 10)), lag, 0.03, strength) // a stiff spring closes no faster than a joint does
	}
}

func TestMotorsCannotDriveAJointPastItsLimit(t *testing.T) {
	w, s := gym(t, world.Config{}), adult()
	e, _ := spawn(t, w, s, ragdoll.Start{})
	pose := make([]geom.Quat, len(s))
	pose[s.Index("left shin")], pose[s.Index("head")] = geom.AxisAngle(geom.Vec3{X: 1}, 1), geom.AxisAngle(geom.Vec3{Y: 1}, 2)
	ecs.Emit(w, ragdoll.Input{Ragdoll: e, Strength: 3, Pose: pose})
	sim.Run(t, w, 2)
	assert.Less(t, excess(s, ragdoll.Turns(w, e, nil)), 2*degree)
}

func TestDancingAllocatesNothing(t *testing.T) {
	w, s := gym(t, world.Config{}), adult()
	e, _ := spawn(t, w, s, ragdoll.Start{})
	pose := crouch(s)
	frame := func() {
		pose[3] = geom.AxisAngle(geom.Vec3{Y: 1}, 0.5*geom.Sin(w.Time()))
		ecs.Emit(w, ragdoll.Input{Ragdoll: e, Strength: 5, Pose: pose})
		_ = w.Advance(4)
	}
	for range 60 {
		frame()
	}
	assert.Zero(t, testing.AllocsPerRun(30, frame))
}

func TestBadSkeletonsAreRefusedByName(t *testing.T) {
	for want, spoil := range map[string]func(ragdoll.Skeleton){
		`bone 3, "head", has no parent;`:                   func(s ragdoll.Skeleton) { s[3].Parent = "" },
		`"head", has no parent: no bone is called "neck"`:  func(s ragdoll.Skeleton) { s[3].Parent = "neck" },
		`"belly", must come after its parent, "head"`:      func(s ragdoll.Skeleton) { s[1].Parent = "head" },
		`"pelvis", has a parent`:                           func(s ragdoll.Skeleton) { s[0].Parent = "head" },
		`bone 3, "chest", needs a name of its own`:         func(s ragdoll.Skeleton) { s[3].Name = "chest" },
		`"chest", is a capsule of zero height`:             func(s ragdoll.Skeleton) { s[2].To = s[2].From },
		`"chest", has no valid shape: Capsule.Radius is 0`: func(s ragdoll.Skeleton) { s[2].Radius = 0 },
		`"head", has a Mass of -1`:                         func(s ragdoll.Skeleton) { s[3].Mass = -1 },
		`"head", has a Swing of 45`:                        func(s ragdoll.Skeleton) { s[3].Swing = 45 },
		`"head", has a Min of 2 and a Max of 1`:            func(s ragdoll.Skeleton) { s[3].Min = 2 },
		`"head", has a From, To, Pivot`:                    func(s ragdoll.Skeleton) { s[3].Pivot.X = math.NaN() },
	} {
		w, s := gym(t, world.Config{}), adult()
		spoil(s)
		before := w.Len()
		_, err := ragdoll.Spawn(w, s, ragdoll.Start{})
		assert.ErrorContains(t, err, want)
		assert.Equal(t, before, w.Len())
	}
	w := gym(t, world.Config{})
	_, err := ragdoll.Spawn(w, nil, ragdoll.Start{})
	assert.ErrorContains(t, err, "no bones")
	_, err = ragdoll.Spawn(w, adult(), ragdoll.Start{Pose: make([]geom.Quat, 3)})
	assert.ErrorContains(t, err, "Start.Pose has 3 turns for 14 bones")
}

func TestBadMotorsAreReportedOnceByName(t *testing.T) {
	for want, spoil := range map[string]func(*ragdoll.Ragdoll){
		"Ragdoll.Strength is NaN":  func(r *ragdoll.Ragdoll) { r.Strength = math.NaN() },
		"Ragdoll.Effort[2] is -1":  func(r *ragdoll.Ragdoll) { r.Effort[2] = -1 },
		"Ragdoll.Pose[4]":          func(r *ragdoll.Ragdoll) { r.Pose[4].W = math.Inf(1) },
		"14 bones, but 1 in Pose":  func(r *ragdoll.Ragdoll) { r.Pose = r.Pose[:1] },
		"make one with ragdoll.Sp": func(r *ragdoll.Ragdoll) { *r = ragdoll.Ragdoll{} },
	} {
		w := gym(t, world.Config{})
		e, _ := spawn(t, w, adult(), ragdoll.Start{})
		r := ecs.Get[ragdoll.Ragdoll](w, e)
		r.Strength = 1
		spoil(r)
		err := w.Advance(4)
		require.ErrorContains(t, err, want)
		failure, _ := errors.AsType[*schedule.EntityError](err)
		assert.Equal(t, e, failure.Entity)
		assert.Equal(t, failure.Error(), err.Error())
		assert.NoError(t, w.Advance(4))
	}
}
