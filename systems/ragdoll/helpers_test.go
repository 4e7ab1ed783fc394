package ragdoll_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/systems/ragdoll"
	"github.com/fulcrum/fulcrum/world"
)

const degree = math.Pi / 180

func adult() ragdoll.Skeleton { return ragdoll.Humanoid(1.8, 75) }

func gym(t *testing.T, cfg world.Config) *world.World {
	w := sim.New(t, cfg)
	w.Add(ragdoll.System(w))
	return w
}

// sleepy is Earth with sleeping on.
func sleepy() world.Config { return world.Config{Gravity: geom.Vec3{Y: -sim.G}} }

func spawn(t *testing.T, w *world.World, s ragdoll.Skeleton, start ragdoll.Start) (ecs.Entity, ragdoll.Ragdoll) {
	t.Helper()
	e, err := ragdoll.Spawn(w, s, start)
	require.NoError(t, err)
	return e, *ecs.Get[ragdoll.Ragdoll](w, e)
}

// hills returns a mesh 40 m wide with slopes of up to 20°.
func hills(t *testing.T) components.Collider {
	const side = 41
	var vertices []geom.Vec3
	var triangles [][3]int
	for i := range side * side {
		x, z := float64(i%side-side/2), float64(i/side-side/2)
		vertices = append(vertices, geom.Vec3{X: x, Y: 0.5 * geom.Sin(0.7*x) * geom.Cos(0.6*z), Z: z})
		if i%side < side-1 && i/side < side-1 {
			triangles = append(triangles, [3]int{i, i + side, i + 1}, [3]int{i + 1, i + side, i + side + 1})
		}
	}
	mesh, err := shape.NewMesh(vertices, triangles)
	require.NoError(t, err)
	return components.Collider{Shape: mesh}
}

func anyRotation(r *rand.Rand) geom.Quat {
	return geom.Quat{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64(), W: r.NormFloat64()}.Unit()
}

func poseOf(h ecs.Host, e ecs.Entity) geom.Pose {
	return geom.Pose{Position: sim.Position(h, e), Rotation: sim.Rotation(h, e)}
}

// opening returns how far apart the anchors of a ragdoll's most open joint are.
func opening(h ecs.Host, r ragdoll.Ragdoll) (widest float64) {
	for _, e := range r.Joints[1:] {
		j, _ := ecs.Peek[components.Joint](h, e)
		widest = max(widest, poseOf(h, j.A).Apply(j.AnchorA).Sub(poseOf(h, j.B).Apply(j.AnchorB)).Len())
	}
	return widest
}

func angleBetween(a, b geom.Vec3) float64 { return math.Atan2(a.Cross(b).Len(), a.Dot(b)) }

// excess returns the most radians by which a pose passes any limit of a skeleton.
func excess(s ragdoll.Skeleton, turns []geom.Quat) (most float64) {
	for i, b := range s[1:] {
		// Take away the lean, and what is left turns about the axis.
		turn, axis, aim, swing := turns[i+1], b.Hinge.Unit(), b.Hinge, 0.0
		if b.Hinge == (geom.Vec3{}) {
			axis, aim, swing = b.To.Sub(b.From).Unit(), b.Aim, b.Swing
			if aim == (geom.Vec3{}) {
				aim = axis
			}
		}
		pointing := turn.Rotate(axis)
		twist := geom.RotationBetween(aim, pointing).Mul(geom.RotationBetween(axis, aim)).Inverse().Mul(turn).RotationVector().Dot(axis)
		most = max(most, angleBetween(pointing, aim)-swing, b.Min-twist, twist-b.Max)
	}
	return most
}

// crouch returns a pose of the humanoid that is within its limits and touches nothing.
func crouch(s ragdoll.Skeleton) []geom.Quat {
	pose := make([]geom.Quat, len(s))
	for name, turn := range map[string]geom.Vec3{
		"belly": {X: -0.2, Y: 0.1}, "head": {Y: 0.6}, "left thigh": {X: 1.2}, "left shin": {X: -1.5}, "right foot": {X: 0.2},
		"right upper arm": {X: 0.4, Z: 1.2}, "left forearm": s[s.Index("left forearm")].Hinge.Unit(),
	} {
		pose[s.Index(name)] = geom.FromRotationVector(turn)
	}
	return pose
}

// miss returns the largest angle between two poses, the root apart.
func miss(a, b []geom.Quat) (most float64) {
	for i := 1; i < len(a); i++ {
		most = max(most, a[i].Mul(b[i].Inverse()).RotationVector().Len())
	}
	return most
}
