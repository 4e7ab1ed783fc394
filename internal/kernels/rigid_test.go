package kernels

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/broadphase"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// rigidRecords are the tables of a scene.
type rigidRecords struct {
	Motions   []layout.Motion
	Odometers []layout.Odometer
	Links     []layout.IslandLink
	Bodies    []layout.Body
	Entries   []layout.Entry
	Frames    []layout.Frame
	Inverses  []layout.Mass[float32]
	Masses    []layout.MassProperties
	Falls     []layout.Fall
	Drifts    []layout.Drift
}

// randomRigids returns bodies of which a few are to be declined for each reason, and a few outrun their boxes.
func randomRigids(r *rand.Rand, n int, forced bool) *rigidRecords {
	vec := func(size float64) geom.Vec3 {
		return geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}.Scale(size * float64(min(r.IntN(8), 1)))
	}
	twist := func() layout.Twist {
		return layout.Twist{Linear: [4]float32{r.Float32(), r.Float32(), r.Float32(), r.Float32()}, Angular: [4]float32{r.Float32(), r.Float32(), r.Float32()}}
	}
	rarely := func() bool { return r.IntN(40) == 0 }
	all := &rigidRecords{Frames: make([]layout.Frame, n), Inverses: make([]layout.Mass[float32], n)}
	for _, fall := range r.Perm(n) {
		m := layout.Motion{
			ForcesAt: int32(fall), PropertiesAt: r.Int32N(int32(n)), Velocity: vec(5), Spin: vec(4), Pose: geom.Pose{Position: vec(1), Rotation: geom.FromRotationVector(vec(1))},
			Reach: r.Float32(), TurnLimit: r.Float64(), FatBounds: broadphase.AABB{}.Padded(2),
			BodyFlags: layout.BodyFlags{IsSimple: !rarely(), IsSimpleBall: !rarely(), IsDynamic: !rarely(), GravityOnly: rarely() == forced, MayHaveForce: rarely(), InertiaRaised: rarely(), Bounced: rarely(), Supported: rarely()},
		}
		if rarely() {
			m.Velocity.X = layout.Fastest
		}
		body := layout.Body{Velocity: twist()}
		entry := layout.Entry([]layout.Twist{twist(), body.Velocity}[r.IntN(2)])
		all.Motions, all.Bodies, all.Entries = append(all.Motions, m), append(all.Bodies, body), append(all.Entries, entry)
		all.Odometers, all.Links = append(all.Odometers, layout.Odometer{Done: r.Float64()}), append(all.Links, layout.IslandLink{Island: r.Int32N(int32(n))})
		all.Masses = append(all.Masses, layout.MassProperties{LeastMoment: r.Float64(), CCDThreshold: r.Float64(), Moments: vec(1), Inverses: vec(1), Euler: vec(0.3)})
		all.Falls = append(all.Falls, layout.Fall{Gain: vec(1), Lag: vec(1), Reaction: vec(1), Late: vec(1)})
		all.Drifts = append(all.Drifts, layout.Drift{Velocity: vec(3), Falling: r.IntN(2) == 0})
	}
	return all
}

func (all *rigidRecords) run(b *backend, stage RigidStage, slots []int32) (declined, escaped []int32) {
	v := layout.Vec[float64]{X: 0.01, Y: -0.04, Z: 0.02}
	return new(Rigid).run(b, stage, &Scene{
		layout.Tables[Table]{
			Motion: Whole(all.Motions), Odometer: Whole(all.Odometers), IslandLink: Whole(all.Links), Body: Whole(all.Bodies), Entry: Whole(all.Entries),
			Frame: Whole(all.Frames), InverseMass: Whole(all.Inverses), MassProperties: Whole(all.Masses), Fall: Whole(all.Falls), Drift: Whole(all.Drifts),
		},
		layout.Stepping[float64]{H: 0.004, Gain: v, Lag: v, GroundOrigin: v, GroundVelocity: v, DriftOrigin: v, DriftVelocity: v, Last: 1, PerTension: 0.05},
	}, slots)
}

func TestAssemblyAndPlainGoStepRigidBodiesToTheSameBits(t *testing.T) {
	const n = 120
	for stage := range rigidStages {
		for seed := range uint64(4) {
			fresh := func() *rigidRecords {
				return randomRigids(rand.New(rand.NewPCG(3, seed)), n, stage == StoreForcedVelocity || stage >= forcedGravity && stage < firstMove || stage >= MoveStage(Moves/2))
			}
			var slots []int32
			for _, slot := range rand.New(rand.NewPCG(4, seed)).Perm(n)[:100+seed] {
				slots = append(slots, int32(slot))
			}
			fast, slow, before := fresh(), fresh(), fresh()
			declined, escaped := fast.run(fastest(), stage, slots)
			slowDeclined, slowEscaped := slow.run(&portable, stage, slots)
			require.Equal(t, slow, fast, "stage %d", stage)
			require.Equal(t, bits(slow.Frames), bits(fast.Frames))
			require.Equal(t, [][]int32{slowDeclined, slowEscaped}, [][]int32{declined, escaped})
			require.Less(t, len(declined), len(slots)/2)
			for slot := range int32(n) {
				if slices.Contains(declined, slot) || !slices.Contains(slots, slot) {
					require.Equal(t, before.Motions[slot], fast.Motions[slot], "stage %d wrote a body that it left", stage)
					require.Equal(t, before.Bodies[slot], fast.Bodies[slot])
				}
			}
		}
	}
}
