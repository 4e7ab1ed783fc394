package ragdoll_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/ragdoll"
	"github.com/fulcrum/fulcrum/world"
)

func TestHundredRagdollsOnAMeshHoldTogetherAndFallAsleep(t *testing.T) {
	w, s, random := gym(t, sleepy()), adult(), rand.New(rand.NewPCG(5, 1))
	w.Spawn(hills(t))
	dolls := map[ecs.Entity]ragdoll.Ragdoll{}
	for i := range 100 {
		at := geom.Vec3{X: float64(i%10)*3.5 - 16, Y: 2.5 + 2*random.Float64(), Z: float64(i/10)*3.5 - 16}
		turn := anyRotation(random)
		e, r := spawn(t, w, s, ragdoll.Start{At: geom.Pose{Position: at.Sub(turn.Rotate(geom.Vec3{Y: 1})), Rotation: turn}})
		dolls[e] = r
	}
	awake := ecs.NewQuery1[ragdoll.Part](w, ecs.Without[components.Asleep]())
	var widest, farthest, resting float64
	var turns []geom.Quat
	sim.Run(t, w, 2) // all have landed
	for awake.Count() > 0 && w.Time() < 10 {
		require.NoError(t, w.Advance(4))
		resting = 0
		for e, r := range dolls {
			turns = ragdoll.Turns(w, e, turns[:0])
			widest, resting = max(widest, opening(w, r)), max(resting, excess(s, turns))
		}
		farthest = max(farthest, resting)
	}
	assert.Less(t, widest, 0.02)
	assert.Less(t, farthest, 5*degree, "while limbs still flop")
	assert.Less(t, resting, 2*degree)
	assert.Zero(t, awake.Count())
	for _, r := range dolls {
		for _, bone := range r.Bones {
			_, above := physics.Raycast(w, physics.Ray{Origin: sim.Position(w, bone), Direction: geom.Vec3{Y: -1}, Length: 2})
			require.True(t, above, "a bone is under the mesh")
		}
	}
}

func TestTorsoCannotPressALimbThroughAMesh(t *testing.T) {
	for _, tilt := range []float64{0, 0.3, 0.6} {
		w := gym(t, sim.Earth())
		w.Spawn(components.Collider{Shape: sim.Grid(t, 10, 10, 5, 5)})
		const radius, half = 0.045, 0.16
		lying, falling := geom.AxisAngle(geom.Vec3{Z: 1}, 90*degree-tilt), components.Velocity{Y: -12}
		end := lying.Rotate(geom.Vec3{Y: half})
		limb := w.Spawn(components.Body{Mass: 2}, components.Collider{Shape: shape.Capsule{Radius: radius, HalfHeight: half}},
			components.Rotation(lying), sim.At(0, radius+end.Y, 0))
		w.Spawn(components.Body{Mass: 15}, sim.Ball(0.14), sim.At(0.03, 0.5, 0), falling)
		lowest := 1.0
		sim.EachSubstep(w, func(t *schedule.Tick) {
			pose := poseOf(t, limb)
			lowest = min(lowest, pose.Apply(geom.Vec3{Y: half}).Y, pose.Apply(geom.Vec3{Y: -half}).Y)
		})
		sim.Run(t, w, 0.3)
		assert.Positive(t, lowest, tilt)
	}
}

func TestHumanoidHasItsSizeAndMassAndStartsAtEase(t *testing.T) {
	w, s := gym(t, world.Config{}), ragdoll.Humanoid(1.2, 25)
	e, r := spawn(t, w, s, ragdoll.Start{})
	require.Len(t, r.Bones, 14)
	mass, top, bottom := 0.0, 0.0, 1.0
	for i, bone := range r.Bones {
		m, _ := physics.MassOf(w, bone)
		mass, top, bottom = mass+m.Mass, max(top, s[i].To.Y+s[i].Radius), min(bottom, s[i].To.Y-s[i].Radius)
		assert.Equal(t, ragdoll.Part{Ragdoll: e, Bone: i}, *ecs.Get[ragdoll.Part](w, bone))
	}
	assert.InDeltaSlice(t, []float64{25, 1.2, 0}, []float64{mass, top, bottom}, 1e-9)
	sim.Run(t, w, 0.5)
	for _, pose := range ragdoll.Skin(w, e, nil) {
		assert.Less(t, pose.Position.Len()+pose.Rotation.RotationVector().Len(), 1e-5, "bones overlap, or a joint starts past its limit")
	}
}

func TestRagdollStartsInAnyPoseAndKeepsTheLimitsOfItsRestPose(t *testing.T) {
	w, s := gym(t, sleepy()), adult()
	sim.Floor(w)
	at := geom.Pose{Position: geom.Vec3{Y: 1}, Rotation: geom.AxisAngle(geom.Vec3{X: 1, Y: 2}, 1)}
	e, r := spawn(t, w, s, ragdoll.Start{At: at, Pose: crouch(s), Velocity: geom.Vec3{X: 1}, Spin: geom.Vec3{Y: 2}})
	assert.Less(t, miss(crouch(s), ragdoll.Turns(w, e, nil)), 1e-12)
	assert.Less(t, opening(w, r), 1e-12)
	assert.Less(t, ragdoll.Skin(w, e, nil)[0].Apply(s[0].From).Sub(at.Apply(s[0].From)).Len(), 1e-12)
	assert.Less(t, physics.VelocityAt(w, r.Bones[8], at.Position).Sub(geom.Vec3{X: 1}).Len(), 1e-12)
	sim.Run(t, w, 4)
	assert.Less(t, excess(s, ragdoll.Turns(w, e, nil)), degree)
}

// tumble drops a ragdoll that curls up and goes limp again, by inputs keyed to substeps.
func tumble(t *testing.T, w *world.World, bubble ecs.Entity) (floor ecs.Entity, r ragdoll.Ragdoll) {
	floor = w.Spawn(hills(t), components.In{Bubble: bubble})
	e, r := spawn(t, w, adult(), ragdoll.Start{At: geom.Pose{Position: geom.Vec3{Y: 2}}, Spin: geom.Vec3{X: 1}, Bubble: bubble})
	ecs.EmitAt(w, 17, ragdoll.Input{Ragdoll: e, Strength: 4, Pose: crouch(adult())})
	ecs.EmitAt(w, 301, ragdoll.Input{Ragdoll: e})
	return floor, r
}

func TestSameInputsGiveTheSameBitsAtAnyFrameRate(t *testing.T) {
	var runs [][]geom.Pose
	for _, fps := range []float64{10, 30, 60, 144} {
		w := gym(t, sleepy())
		_, r := tumble(t, w, ecs.Entity{})
		var path []geom.Pose
		sim.EachSubstep(w, func(t *schedule.Tick) {
			for _, bone := range r.Bones {
				path = append(path, poseOf(t, bone))
			}
		})
		sim.Steady(fps).RunUntil(t, w, 3)
		runs = append(runs, path[:14*720])
		assert.True(t, slices.Equal(runs[0], runs[len(runs)-1]), fps)
	}
}

func TestRagdollFallsAlikeThroughRebasesInAMovingBubble(t *testing.T) {
	run := func(limits components.Bubble) (landing geom.Vec3) {
		w := gym(t, sleepy())
		bubble := w.Spawn(components.Bubble{})
		floor, r := tumble(t, w, bubble)
		limits.Focus = r.Bones[0]
		ecs.Set(w, bubble, limits)
		sim.Run(t, w, 0.8) // from here on, rounding decides which way it topples
		landing = sim.Position(w, r.Bones[3]).Sub(sim.Position(w, floor))
		sim.Run(t, w, 6)
		assert.Less(t, opening(w, r), 0.02)
		assert.True(t, ecs.Has[components.Asleep](w, r.Bones[0]))
		return landing
	}
	ship := space.Drift{Position: space.At(geom.Vec3{X: 1e12}), Velocity: geom.Vec3{Z: 7700}}
	assert.Less(t, run(components.Bubble{}).Sub(run(components.Bubble{Path: ship, MaxDistance: 0.5, MaxSpeed: 1})).Len(), 0.001)
}

func TestRagdollComesToRestInASpinningStation(t *testing.T) {
	w, s := gym(t, world.Config{}), adult()
	bubble := w.Spawn(components.Bubble{Path: space.Surface{Position: geom.Vec3{Y: -100}, Spin: geom.Vec3{X: 0.3}}})
	sim.Floor(w, components.In{Bubble: bubble})
	e, r := spawn(t, w, s, ragdoll.Start{At: geom.Pose{Position: geom.Vec3{Y: 1}}, Bubble: bubble})
	sim.Run(t, w, 6)
	assert.InDelta(t, 0.2, sim.Position(w, r.Bones[0]).Y, 0.15)
	assert.Less(t, excess(s, ragdoll.Turns(w, e, nil)), degree)
	assert.True(t, ecs.Has[components.Asleep](w, r.Bones[0]))
}

func TestDespawningARagdollTakesItsBonesAndJoints(t *testing.T) {
	w := gym(t, sleepy())
	before := w.Len()
	e, r := spawn(t, w, adult(), ragdoll.Start{})
	ecs.Get[ragdoll.Ragdoll](w, e).Strength = 3
	w.Despawn(r.Joints[3])
	ecs.Set(w, r.Bones[3], components.Velocity{Y: 5})
	sim.Run(t, w, 0.5)
	assert.Greater(t, sim.Position(w, r.Bones[3]).Sub(sim.Position(w, r.Bones[2])).Len(), 2.0, "the head is severed")
	w.Despawn(e)
	sim.Run(t, w, 0.1)
	assert.Equal(t, before, w.Len())
}
