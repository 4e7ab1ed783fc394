package kernels

import (
	"math"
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
	Oriented  []layout.Oriented
	Terms     []layout.Terms
	Masses    []layout.MassProperties
	Falls     []layout.Forcing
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
	amount := func() float64 { return float64(r.IntN(3)) * math.Exp(4*r.NormFloat64()) }
	axes := func() layout.Vec[bool] {
		return layout.Vec[bool]{X: r.IntN(4) == 0, Y: r.IntN(4) == 0, Z: r.IntN(4) == 0}
	}
	rarely := func() bool { return r.IntN(40) == 0 }
	all := &rigidRecords{Frames: make([]layout.Frame, n)}
	for _, fall := range r.Perm(n) {
		m := layout.Motion{
			ForcesAt: int32(fall), PropertiesAt: r.Int32N(int32(n)), Velocity: vec(5), Spin: vec(4), Pose: geom.Pose{Position: vec(1), Rotation: geom.FromRotationVector(vec(1))},
			Reach: r.Float32(), TurnLimit: r.Float64(), FatBounds: broadphase.AABB{}.Padded(2),
			BodyFlags: layout.BodyFlags{IsSimple: !rarely(), IsSteady: !rarely(), IsDynamic: !rarely(), GravityOnly: rarely() == forced, MayHaveForce: rarely(), InertiaRaised: rarely(), Bounced: rarely(), Supported: rarely()},
		}
		if rarely() {
			m.Velocity.X = layout.Fastest
		}
		body := layout.Body{Velocity: twist()}
		entry := layout.Entry([]layout.Twist{twist(), body.Velocity}[r.IntN(2)])
		all.Motions, all.Bodies, all.Entries = append(all.Motions, m), append(all.Bodies, body), append(all.Entries, entry)
		all.Odometers, all.Links = append(all.Odometers, layout.Odometer{Done: r.Float64()}), append(all.Links, layout.IslandLink{Island: r.Int32N(int32(n))})
		var restraints layout.Restraints
		restraints.Damping, restraints.Locks.Linear, restraints.Locks.Angular = layout.Damping[float64]{Linear: amount(), Angular: amount()}, axes(), axes()
		restraints.GravityScale = float64(r.IntN(3))
		all.Oriented = append(all.Oriented, layout.Oriented{Arm: vec(1), Inverse: layout.Mass[float32]{Angular: layout.Sym[float32]{XX: r.Float32(), YZ: r.Float32()}}, ExtrasAt: r.Int32N(int32(n))})
		all.Terms = append(all.Terms, layout.Terms{
			Spring:   layout.Spring[float64]{Anchor: Vec(vec(1)), Stiffness: amount(), Damping: amount(), RestLength: amount()},
			Friction: layout.Friction[float64]{Dry: amount(), Viscous: amount(), Quadratic: amount()},
		})
		all.Masses = append(all.Masses, layout.MassProperties{
			LeastMoment: r.Float64(), CCDThreshold: r.Float64(), Moments: vec(1), Inverses: vec(1), Euler: vec(0.3),
			InvMass: 0.1 + r.Float64(), LocalCentre: vec(1), Principal: geom.FromRotationVector(vec(1)), Restraints: restraints,
		})
		all.Falls = append(all.Falls, layout.Forcing{
			Fall:   layout.Fall{Gain: vec(1), Lag: vec(1), Reaction: vec(1), Late: vec(1), Force: vec(1), MayBeHeld: rarely()},
			Torque: vec(1), Capped: vec(1), Support: vec(1),
		})
		all.Drifts = append(all.Drifts, layout.Drift{Velocity: vec(3), Falling: r.IntN(2) == 0})
	}
	return all
}

func (all *rigidRecords) run(b *backend, stage RigidStage, slots []int32) (declined, escaped []int32) {
	v := layout.Vec[float64]{X: 0.01, Y: -0.04, Z: 0.02}
	return new(Rigid).run(b, stage, &Scene{
		layout.Tables[Table]{
			Motion: Whole(all.Motions), Odometer: Whole(all.Odometers), IslandLink: Whole(all.Links), Body: Whole(all.Bodies), Entry: Whole(all.Entries),
			Frame: Whole(all.Frames), Oriented: Whole(all.Oriented), Terms: Whole(all.Terms), MassProperties: Whole(all.Masses), Forcing: Whole(all.Falls), Drift: Whole(all.Drifts),
		},
		layout.Stepping[float64]{
			H: 0.004, Gain: v, Lag: v, GroundOrigin: v, GroundVelocity: v, DriftOrigin: v, DriftVelocity: v, Last: 1, PerTension: 0.05,
			Kick: layout.Kicking[float64]{Dt: 0.008, Gravity: v, Origin: v, Passes: 2, PerPass: 0.5, ReactionScale: 1.1, Slowest: 0.01, SlowestSpin: 0.01, Unresolved: 1e-3, Springs: 1, Friction: 1},
		},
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
