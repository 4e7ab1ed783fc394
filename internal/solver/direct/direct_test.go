package direct

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/solver/sparse"
)

func randomVec(r *rand.Rand) geom.Vec3 {
	return geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}
}

// A problem is a system whose bodies have a mass along each axis and a moment about it, and some velocities to begin with.
type problem struct {
	System
	masses, free []Twist
}

// newProblem returns one with some bodies that can be pushed, and then one that cannot.
func newProblem(r *rand.Rand, moving int32) *problem {
	p := &problem{System: System{Moving: moving}}
	mass := func() geom.Vec3 { return randomVec(r).Abs().Add(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5}) }
	for range moving + 1 {
		p.masses, p.free = append(p.masses, Twist{mass(), mass()}), append(p.free, Twist{randomVec(r), randomVec(r)})
	}
	return p
}

func (p *problem) add(a, b int32, rows ...Row) *Constraint {
	p.Constraints = append(p.Constraints, Constraint{A: a, B: b, First: int32(len(p.Rows)), End: int32(len(p.Rows) + len(rows))})
	p.Rows = append(p.Rows, rows...)
	return &p.Constraints[len(p.Constraints)-1]
}

// randomEnds returns two different bodies.
func (p *problem) randomEnds(r *rand.Rand) (a, b int32) {
	order := r.Perm(len(p.free))
	return int32(order[0]), int32(order[1])
}

func (p *problem) start() {
	p.Velocities = slices.Clone(p.free)
	p.Connect(new(sparse.Pattern))
	p.Measure()
}

// lost returns the momentum that a body has lost since the start.
func (p *problem) lost(body int32) (linear, angular geom.Vec3) {
	change := p.free[body].AddScaled(&p.Velocities[body], -1)
	return change.Linear.Mul(p.masses[body].Linear), change.Angular.Mul(p.masses[body].Angular)
}

// solve iterates until the active set stands, and returns how many revisions that took.
func (p *problem) solve(t *testing.T) (rounds int) {
	t.Helper()
	for ; ; rounds++ {
		p.Begin()
		for i := range p.Moving {
			p.AddMass(i, p.masses[i].Linear)
			p.AddInertia(i, p.masses[i].Angular, geom.Vec3{})
			linear, angular := p.lost(i)
			p.SetResidual(i, linear, angular)
		}
		require.True(t, p.Solve())
		if !p.Revise(rounds) {
			return rounds
		}
		require.Less(t, rounds, 50, "the active set goes round in circles")
	}
}

// requireBalance checks that each body has gained just the momentum that the rows have given it.
func (p *problem) requireBalance(t *testing.T) {
	t.Helper()
	left := make([]Twist, len(p.free))
	for i := range p.Moving {
		left[i].Linear, left[i].Angular = p.lost(i)
	}
	for _, c := range p.Constraints {
		for _, r := range p.RowsOf(&c) {
			left[c.A] = left[c.A].AddScaled(&Twist{r.Linear, r.AngularA}, -r.Impulse)
			left[c.B] = left[c.B].AddScaled(&Twist{r.Linear, r.AngularB}, r.Impulse)
		}
	}
	for _, v := range left[:p.Moving] {
		require.InDelta(t, 0, v.Linear.Len()+v.Angular.Len(), 1e-6)
	}
}

func TestRandomRowsMeetTheComplementarityConditions(t *testing.T) {
	const seeds = 300
	inf := math.Inf(1)
	bounds := [][2]float64{{-inf, inf}, {0, inf}, {-inf, 0}, {-0.5, 0.3}, {0.2, 0.2}}
	var cutShort int
	for seed := range uint64(seeds) {
		r := rand.New(rand.NewPCG(seed, 1))
		p := newProblem(r, 1+r.Int32N(6))
		for range p.Moving + 1 {
			rows := make([]Row, 1+r.IntN(3))
			for i := range rows {
				bound := bounds[r.IntN(len(bounds))]
				rows[i] = Row{
					Jacobian: Jacobian{randomVec(r), randomVec(r), randomVec(r)}, Low: bound[0], High: bound[1],
					Target: r.NormFloat64(), Preload: r.NormFloat64(), Resistance: math.Pow(10, 4*r.Float64()), Tolerance: 1e-10, Mass: 1,
				}
				rows[i].Start(Within)
			}
			a, b := p.randomEnds(r)
			p.add(a, b, rows...)
		}
		p.start()
		rounds := p.solve(t)
		p.requireBalance(t)
		if rounds >= mostRounds {
			cutShort++ // then the bounds need not hold
			continue
		}
		for _, c := range p.Constraints {
			for _, row := range p.RowsOf(&c) {
				wanted := row.Preload - row.Resistance*(row.Speed(&p.Velocities[c.A], &p.Velocities[c.B])-row.Target)
				require.InDelta(t, min(max(wanted, row.Low), row.High), row.Impulse, 1e-5, "seed %d", seed)
			}
		}
	}
	require.Less(t, cutShort, seeds/100)
}

func TestPinIsThreeRowsAlongTheAxes(t *testing.T) {
	for seed := range uint64(50) {
		r := rand.New(rand.NewPCG(seed, 2))
		pins := newProblem(r, 1+r.Int32N(5))
		rows := &problem{System{Moving: pins.Moving}, pins.masses, pins.free}
		for range 2 * pins.Moving {
			a, b := pins.randomEnds(r)
			pin := Pin{ArmA: randomVec(r), ArmB: randomVec(r), Resistance: 100 * r.Float64(), Preload: randomVec(r), Applied: randomVec(r)}
			c := pins.add(a, b)
			c.Pinned, c.Pin = true, pin
			along := func(axis geom.Vec3) Row {
				return Row{
					Jacobian:   Jacobian{axis, pin.ArmA.Cross(axis), pin.ArmB.Cross(axis)},
					Resistance: pin.Resistance, Preload: pin.Preload.Dot(axis), Applied: pin.Applied.Dot(axis), Low: math.Inf(-1), High: math.Inf(1),
				}
			}
			rows.add(a, b, along(geom.Vec3{X: 1}), along(geom.Vec3{Y: 1}), along(geom.Vec3{Z: 1}))
		}
		for _, p := range []*problem{pins, rows} {
			p.start()
			require.False(t, p.IsSolved())
			p.solve(t)
		}
		for i := range pins.Velocities {
			off := pins.Velocities[i].AddScaled(&rows.Velocities[i], -1)
			require.InDelta(t, 0, off.Linear.Len()+off.Angular.Len(), 1e-10, "seed %d", seed)
		}
		for i, c := range pins.Constraints {
			want := geom.Vec3{X: rows.Rows[3*i].Impulse, Y: rows.Rows[3*i+1].Impulse, Z: rows.Rows[3*i+2].Impulse}
			require.InDelta(t, 0, c.Pin.Impulse.Sub(want).Len(), 1e-9, "seed %d", seed)
		}
	}
}

// A body strikes the ground at the end of an arm, so that the normal and the two tangents all act on each other.
func TestFrictionKeepsToCoulombsDisc(t *testing.T) {
	var stuck, slid int
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 3))
		p, arm, coefficient := newProblem(r, 1), randomVec(r).Scale(0.3), r.Float64()
		p.free[0].Linear.Y, p.free[1] = -2-r.Float64(), Twist{}
		along := func(axis geom.Vec3) Row {
			return Row{Jacobian: Jacobian{Linear: axis, AngularB: arm.Cross(axis)}, Resistance: 1e6, High: math.Inf(1), Tolerance: 1e-6, Mass: 0.5}
		}
		p.add(1, 0, along(geom.Vec3{Y: 1}), along(geom.Vec3{X: 1}), along(geom.Vec3{Z: 1}))
		p.Frictions = []Friction{{Row: 1, Disc: true, Points: 1, Weights: [4]float64{coefficient}, Allowance: 1}}
		p.start()
		p.Frictions[0].Start(p.Rows, seed%2 == 0)
		p.solve(t)
		p.requireBalance(t)

		up := geom.Vec3{Y: 1}
		lost, _ := p.lost(0)
		grip, most := lost.Neg().Reject(up), coefficient*-lost.Y
		slip := p.Velocities[0].Linear.Add(p.Velocities[0].Angular.Cross(arm)).Reject(up)
		require.LessOrEqual(t, grip.Len(), 1.02*most+1e-5, "seed %d", seed)
		if slip.Len() < 1e-4 {
			stuck++
			continue
		}
		slid++
		require.InDelta(t, most, grip.Len(), 0.02*most+1e-5, "seed %d: sliding takes all that there is", seed)
		require.Negative(t, grip.Dot(slip), "seed %d: it does no work on the body", seed)
		// The direction of a slow slip says little. So this asks how far a step against the slip, and back to the disc, moves the impulse.
		stepped := grip.AddScaled(slip, -p.Rows[1].Mass).Unit().Scale(most)
		require.InDelta(t, 0, grip.Sub(stepped).Len(), 0.15*most+1e-5, "seed %d: it acts against the slip", seed)
	}
	require.Greater(t, min(stuck, slid), 30)
}
