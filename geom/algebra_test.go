package geom

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"
)

func randomVec(r *rand.Rand) Vec3 {
	part := evenly(-2, 2)
	return Vec3{part(r), part(r), part(r)}
}

func randomQuat(r *rand.Rand) Quat { return AxisAngle(randomVec(r), evenly(-7, 7)(r)) }
func randomMat(r *rand.Rand) Mat3  { return Mat3{randomVec(r), randomVec(r), randomVec(r)} }
func randomPose(r *rand.Rand) Pose { return Pose{randomVec(r), randomQuat(r)} }

func forSamples(f func(*rand.Rand)) {
	r := rand.New(rand.NewPCG(9, 10))
	for range 300 {
		f(r)
	}
}

func toMGL(m Mat3) mgl64.Mat3 { return mgl64.Mat3FromCols(m.X.MGL(), m.Y.MGL(), m.Z.MGL()) }

func requireVec(t *testing.T, want mgl64.Vec3, got Vec3) {
	t.Helper()
	require.InDeltaSlice(t, want[:], []float64{got.X, got.Y, got.Z}, 1e-13)
}

func requireMat(t *testing.T, want mgl64.Mat3, got Mat3) {
	t.Helper()
	columns := toMGL(got)
	require.InDeltaSlice(t, want[:], columns[:], 1e-13)
}

// requireTurn compares matrices, since q and −q are one rotation.
func requireTurn(t *testing.T, want mgl64.Quat, got Quat) {
	t.Helper()
	requireMat(t, want.Mat4().Mat3(), got.Mat3())
}

func TestVectorsAgreeWithMathgl(t *testing.T) {
	forSamples(func(r *rand.Rand) {
		a, b, k := randomVec(r), randomVec(r), evenly(-3, 3)(r)
		ma, mb := a.MGL(), b.MGL()
		require.Equal(t, a, Vec3FromMGL(ma))
		requireVec(t, ma.Add(mb), a.Add(b))
		requireVec(t, ma.Sub(mb), a.Sub(b))
		requireVec(t, ma.Mul(-1), a.Neg())
		requireVec(t, ma.Mul(k), a.Scale(k))
		requireVec(t, ma.Add(mb.Mul(k)), a.AddScaled(b, k))
		requireVec(t, mgl64.Diag3(ma).Mul3x1(mb), a.Mul(b))
		requireVec(t, ma.Cross(mb), a.Cross(b))
		requireVec(t, ma.Normalize(), a.Unit())
		requireVec(t, ma.Mul(1-k).Add(mb.Mul(k)), a.Lerp(b, k))
		requireVec(t, mb.Normalize().Cross(ma).Cross(mb.Normalize()), a.Reject(b.Unit()))
		requireVec(t, ma.Add(mb), a.Min(b).Add(a.Max(b)))
		requireVec(t, a.Sub(b).Abs().MGL(), a.Max(b).Sub(a.Min(b)))
		require.InDelta(t, ma.Dot(mb), a.Dot(b), 1e-14)
		require.InDelta(t, ma.Len(), a.Len(), 1e-14)
	})
}

func TestUnitWorksAtAnySize(t *testing.T) {
	require.Zero(t, Vec3{}.Unit())
	for _, size := range []float64{0x1p-1074, 1e-200, 1, 1e200, 0x1p1021} {
		requireVec(t, mgl64.Vec3{0.6, 0, -0.8}, Vec3{3 * size, 0, -4 * size}.Unit())
	}
}

func TestIsFiniteChecksEveryPart(t *testing.T) {
	require.True(t, Vec3{math.MaxFloat64, math.MaxFloat64, 0}.IsFinite())
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		require.False(t, Vec3{X: bad}.IsFinite() || Vec3{Y: bad}.IsFinite() || Vec3{Z: bad}.IsFinite())
	}
}

func TestBasisIsRightHandedAndOrthonormal(t *testing.T) {
	check := func(n Vec3) {
		u, v := n.Basis()
		m := Mat3{u, v, n}
		requireMat(t, mgl64.Ident3(), m.Mul(m.Transpose()))
		requireVec(t, n.MGL(), u.Cross(v))
	}
	check(Vec3{Z: -1})
	check(Vec3{Z: 1})
	forSamples(func(r *rand.Rand) { check(randomVec(r).Unit()) })
}

func TestQuaternionsAgreeWithMathgl(t *testing.T) {
	forSamples(func(r *rand.Rand) {
		axis, angle, v := randomVec(r), evenly(-7, 7)(r), randomVec(r)
		q, p := AxisAngle(axis, angle), randomQuat(r)
		mq := mgl64.QuatRotate(angle, axis.MGL().Normalize())
		require.Equal(t, q, QuatFromMGL(q.MGL()))
		requireTurn(t, mq, q)
		requireTurn(t, mq.Mul(p.MGL()), q.Mul(p))
		requireTurn(t, mq.Inverse(), q.Inverse())
		requireTurn(t, mq, QuatFromMGL(mq.Scale(3)).Unit())
		requireVec(t, mq.Rotate(v.MGL()), q.Rotate(v))
		requireVec(t, mq.Inverse().Rotate(v.MGL()), q.Unrotate(v))
	})
}

func TestZeroQuatIsNoRotation(t *testing.T) {
	var zero Quat
	v, q := Vec3{1, 2, 3}, AxisAngle(Vec3{Y: 1}, 1)
	require.Equal(t, v, zero.Rotate(v))
	require.Equal(t, v, zero.Unrotate(v))
	require.Equal(t, q, zero.Mul(q))
	require.Equal(t, q, q.Mul(zero))
	require.Equal(t, Quat{W: 1}, zero.Unit())
	require.Equal(t, Quat{W: 1}, AxisAngle(Vec3{}, 1))
	require.Equal(t, mgl64.QuatIdent(), zero.MGL())
	require.Zero(t, zero.RotationVector())
	requireMat(t, mgl64.Ident3(), zero.Mat3())
	requireTurn(t, mgl64.QuatRotate(0.5, mgl64.Vec3{0, 1, 0}), zero.Slerp(q, 0.5))
}

func TestRotationVectorsRoundTrip(t *testing.T) {
	forSamples(func(r *rand.Rand) {
		axis, angle := randomVec(r).Unit(), either(sized(-30, 1), evenly(0.05, 0.07))(r)
		q := FromRotationVector(axis.Scale(angle))
		require.InEpsilon(t, math.Cos(angle/2), q.W, 1e-15)
		require.InEpsilon(t, math.Sin(angle/2)*axis.X, q.X, 1e-15)
		requireVec(t, axis.MGL(), q.RotationVector().Scale(1/angle))
		requireVec(t, axis.MGL(), Quat{-q.X, -q.Y, -q.Z, -q.W}.RotationVector().Scale(1/angle))
	})
}

func TestSlerpTurnsEvenlyTheShortWay(t *testing.T) {
	forSamples(func(r *rand.Rand) {
		from, axis, angle, part := randomQuat(r), randomVec(r).Unit(), evenly(-3, 3)(r), r.Float64()
		want := mgl64.QuatRotate(angle*part, axis.MGL()).Mul(from.MGL())
		requireTurn(t, want, from.Slerp(AxisAngle(axis, angle).Mul(from), part))
		requireTurn(t, want, from.Slerp(AxisAngle(axis, angle+2*math.Pi).Mul(from), part))
	})
}

func TestBetweenTurnsOneDirectionIntoTheOther(t *testing.T) {
	forSamples(func(r *rand.Rand) {
		a, b := randomVec(r), randomVec(r)
		requireVec(t, b.Unit().MGL(), RotationBetween(a, b).Rotate(a.Unit()))
		requireVec(t, a.Cross(b).MGL(), RotationBetween(a, b).Rotate(a.Cross(b)))
		requireVec(t, a.Neg().MGL(), RotationBetween(a, a.Neg()).Rotate(a))
		require.Equal(t, Quat{W: 1}, RotationBetween(Vec3{}, b))

		opposite := a.Neg().AddScaled(b, sized(-50, -10)(r))
		requireVec(t, opposite.Unit().MGL(), RotationBetween(a, opposite).Rotate(a.Unit()))
	})
}

func TestMatricesAgreeWithMathgl(t *testing.T) {
	forSamples(func(r *rand.Rand) {
		m, n, a, b, q := randomMat(r), randomMat(r), randomVec(r), randomVec(r), randomQuat(r)
		turn := q.MGL().Mat4().Mat3()
		requireVec(t, toMGL(m).Mul3x1(a.MGL()), m.Apply(a))
		requireMat(t, toMGL(m).Mul3(toMGL(n)), m.Mul(n))
		requireMat(t, toMGL(m).Add(toMGL(n)), m.Add(n))
		requireMat(t, toMGL(m).Mul(3), m.Scale(3))
		requireMat(t, toMGL(m).Transpose(), m.Transpose())
		requireMat(t, turn.Mul3(toMGL(m)).Mul3(turn.Transpose()), m.Rotated(q))
		requireMat(t, mgl64.Diag3(a.MGL()), Diagonal(a))
		requireMat(t, a.MGL().OuterProd3(b.MGL()), Outer(a, b))
	})
}

func TestInverseServesMarblesAndStations(t *testing.T) {
	forSamples(func(r *rand.Rand) {
		m := randomMat(r).Add(Diagonal(Vec3{7, 7, 7}))
		flat := Mat3{m.X, m.Y, m.X.Add(m.Y)}
		for _, size := range []float64{1e-12, 1, 1e15} {
			inverse, ok := m.Scale(size).Inverse()
			require.True(t, ok)
			requireMat(t, toMGL(m).Inv(), inverse.Scale(size))
			_, ok = flat.Scale(size).Inverse()
			require.False(t, ok)
		}
	})
}

func TestPosesAgreeWithMathglMatrices(t *testing.T) {
	matrix := func(p Pose) mgl64.Mat4 {
		return mgl64.Translate3D(p.Position.MGL().Elem()).Mul4(p.Rotation.MGL().Mat4())
	}
	requirePose := func(want mgl64.Mat4, got Pose) {
		requireVec(t, want.Col(3).Vec3(), got.Position)
		requireMat(t, want.Mat3(), got.Rotation.Mat3())
	}
	forSamples(func(r *rand.Rand) {
		p, other, v := randomPose(r), randomPose(r), randomVec(r)
		m := matrix(p)
		requireVec(t, mgl64.TransformCoordinate(v.MGL(), m), p.Apply(v))
		requireVec(t, mgl64.TransformCoordinate(v.MGL(), m.Inv()), p.Local(v))
		requirePose(m.Mul4(matrix(other)), p.Mul(other))
		requirePose(m.Inv().Mul4(matrix(other)), p.Relative(other))
		requirePose(m, p.Lerp(other, 0))
		requirePose(matrix(other), p.Lerp(other, 1))
		drawn := p.Mat4()
		require.InDeltaSlice(t, m[:], drawn[:], 1e-6)
	})
}
