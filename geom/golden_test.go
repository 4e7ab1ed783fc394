package geom

import (
	"encoding/binary"
	"hash/fnv"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// Replays and lockstep games depend on these bits. The other tests say that
// they are right; this one demands the same of every platform and release.
func TestResultsHaveTheSameBitsEverywhere(t *testing.T) {
	hash := fnv.New64a()
	record := func(values ...any) {
		for _, v := range values {
			require.NoError(t, binary.Write(hash, binary.LittleEndian, v))
		}
	}
	all := functions()
	forSamples(func(r *rand.Rand) {
		for _, f := range all {
			record(f.ours(f.domain(r)))
		}
		a, b, p, q, m := randomVec(r), randomVec(r), randomPose(r), randomPose(r), randomMat(r)
		u, v := a.Unit().Basis()
		inverse, _ := m.Inverse()
		record(Atan2(a.Y, a.X), Pow(sized(-5, 5)(r), evenly(-50, 50)(r)))
		record(a.Cross(b), a.Len(), a.Reject(u), v, RotationBetween(a, b), FromRotationVector(a.Scale(0.02)))
		record(p.Mul(q), p.Relative(q), p.Lerp(q, 0.3), p.Mat4(), inverse, m.Rotated(p.Rotation))
	})
	require.Equal(t, uint64(0xa98f71ef40412880), hash.Sum64())
}
