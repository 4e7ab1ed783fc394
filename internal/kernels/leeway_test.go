package kernels

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

type pairRecords struct {
	active    []layout.ActivePair
	pairs     []layout.Coherence
	planes    []layout.Parting
	motions   []layout.Motion
	odometers []layout.Odometer
}

const leewayPass = 1.0 / 240

// randomPairs returns pairs that have spent from none to several times their budgets.
func randomPairs(r *rand.Rand, n int) *pairRecords {
	scale := math.Exp(3 * r.NormFloat64())
	vec := func(size float64) geom.Vec3 {
		return geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}.Scale(size * float64(min(r.IntN(4), 1)))
	}
	some := func(size float64) float32 { return float32(size * r.Float64() * float64(min(r.IntN(4), 1))) }
	all := &pairRecords{pairs: make([]layout.Coherence, n), planes: make([]layout.Parting, n)}
	for range n {
		done := r.Float64()
		all.motions = append(all.motions, layout.Motion{Velocity: vec(scale), Spin: vec(3), Pose: geom.Pose{Position: vec(scale)}, Turned: r.Float64()})
		all.odometers = append(all.odometers, layout.Odometer{Done: done, Ahead: done + 0.1*scale*r.Float64()})
	}
	for _, i := range r.Perm(n) {
		e := layout.ActivePair{Pair: int32(i), A: r.Int32N(int32(n)), B: r.Int32N(int32(n))}
		a, b, normal := &all.motions[e.A], &all.motions[e.B], vec(1).Unit()
		all.active, all.planes[i].Normal = append(all.active, e), [3]float32{float32(normal.X), float32(normal.Y), float32(normal.Z)}
		all.pairs[i] = layout.Coherence{
			Offset: b.Pose.Position.Sub(a.Pose.Position).Add(vec(0.02 * scale)), TurnedA: a.Turned - 0.03*r.Float64(), TurnedB: b.Turned - 0.03*r.Float64(),
			LeverA: some(scale), LeverB: some(scale), Budget: some(0.2 * scale), Credit: some(0.05 * scale), Grace: some(0.1 * scale), FreeSwing: some(0.03 * scale),
			MostTurn: []float32{0.06, math.MaxFloat32}[r.IntN(2)], Passing: []float32{0.15, 1}[r.IntN(2)], Onward: some(1),
		}
	}
	return all
}

func (all *pairRecords) due(b *backend, suspects []int32) []int32 {
	l, motions, odometers := Leeway{H: leewayPass}, Whole(all.motions), Whole(all.odometers)
	l.PairTables = layout.PairTables[Table]{
		ActivePair: Whole(all.active), Coherence: Whole(all.pairs), Parting: Whole(all.planes),
		MotionA: motions, MotionB: motions, OdometerA: odometers, OdometerB: odometers,
	}
	return l.due(b, len(append(l.Suspects(), suspects...)))
}

// left returns what a pair will have left of its budget after a time, with a loan.
func (all *pairRecords) left(e *layout.ActivePair, time, loan float64) float64 {
	p, n, a, b := &all.pairs[e.Pair], all.planes[e.Pair].Normal, &all.motions[e.A], &all.motions[e.B]
	move := b.Pose.Position.Sub(a.Pose.Position).Sub(p.Offset).AddScaled(b.Velocity.Sub(a.Velocity), time)
	normal := geom.Vec3{X: float64(n[0]), Y: float64(n[1]), Z: float64(n[2])}
	closer, ahead := max(-move.Dot(normal), 0), max(move.Dot(normal), 0)
	spent := min(closer+float64(p.Passing)*(move.Len()-closer), move.AddScaled(normal, -ahead).Len()+(1-float64(p.Onward))*ahead+float64(p.Onward)*all.loan(e))
	left, stale := float64(p.Budget)+loan-spent, math.Inf(1)
	swing := -float64(p.FreeSwing)
	for i, turn := range []float64{a.Turned - p.TurnedA + a.Spin.Len()*time, b.Turned - p.TurnedB + b.Spin.Len()*time} {
		if lever := float64([]float32{p.LeverA, p.LeverB}[i]); lever > 0 {
			swing, stale = swing+turn*lever, min(stale, (float64(p.MostTurn)-turn)*lever)
		}
	}
	return min(left-max(swing, 0), stale)
}

func (all *pairRecords) loan(e *layout.ActivePair) float64 {
	p, a, b := &all.pairs[e.Pair], &all.motions[e.A], &all.motions[e.B]
	speed := layout.LentPasses * (a.Spin.Len()*float64(p.LeverA) + b.Spin.Len()*float64(p.LeverB))
	if p.Grace > 0 {
		speed += b.Velocity.Sub(a.Velocity).Len()
	}
	return min(speed*leewayPass, float64(p.Credit))
}

func TestPairsAreDueOnceTheirBudgetsAreSpent(t *testing.T) {
	for seed := range uint64(200) {
		n := 1 + int(seed*13)%MostPairs
		all, twin := randomPairs(rand.New(rand.NewPCG(9, seed)), n), randomPairs(rand.New(rand.NewPCG(9, seed)), n)
		var suspects []int32
		for i := range int32(n) {
			if i%5 != 3 {
				suspects = append(suspects, i)
			}
		}
		due := all.due(fastest(), suspects)
		require.Equal(t, twin.due(&portable, suspects), due, "seed %d", seed)
		require.Equal(t, twin.active, all.active, "seed %d", seed)
		for _, i := range suspects {
			e := &all.active[i]
			now, rounding := all.left(e, 0, 0), 1e-9*(1+float64(all.pairs[e.Pair].Budget))
			if least := min(all.left(e, 0, all.loan(e)), all.left(e, leewayPass, all.loan(e))); math.Abs(least) > rounding {
				require.Equal(t, least < 0, slices.Contains(due, i), "seed %d, pair %d", seed, i)
			}
			trusted := e.Until - all.odometers[e.A].Done - all.odometers[e.B].Done
			require.GreaterOrEqual(t, trusted, now-rounding, "seed %d, pair %d", seed, i)
			require.LessOrEqual(t, trusted, now+float64(all.pairs[e.Pair].Grace)+rounding, "seed %d, pair %d", seed, i)
		}
	}
}
