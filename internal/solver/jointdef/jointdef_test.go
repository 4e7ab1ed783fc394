package jointdef

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
	"github.com/fulcrum/fulcrum/internal/solver/sparse"
)

func randomVec(r *rand.Rand) geom.Vec3 {
	return geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}
}

func randomMotion(r *rand.Rand) [2]direct.Twist {
	return [2]direct.Twist{{Linear: randomVec(r), Angular: randomVec(r)}, {Linear: randomVec(r), Angular: randomVec(r)}}
}

// A pair is a base, a rider and the joint between them.
type pair struct {
	Joint
	frames [2]Frame
}

// newPair returns one in a random place, and at a random travel, whose pin and locked rows have no error.
func newPair(r *rand.Rand, settings Settings) pair {
	settings.Axis, settings.Rest = randomVec(r).Unit(), geom.FromRotationVector(randomVec(r))
	p := pair{Joint: Joint{Settings: &settings, OnBase: randomVec(r), OnRider: randomVec(r)}}
	base, rider := &p.frames[0], &p.frames[1]
	base.Centre, base.Rotation = randomVec(r), geom.FromRotationVector(randomVec(r))
	rider.Rotation = base.Rotation.Mul(settings.Rest)
	var apart geom.Vec3
	switch {
	case p.Type == Ball:
		rider.Rotation = rider.Rotation.Mul(geom.AxisAngle(randomVec(r), 1))
	case p.Type == Hinge:
		rider.Rotation = rider.Rotation.Mul(geom.AxisAngle(p.Axis, 1))
	case p.Type == Slider:
		apart = rider.Rotation.Rotate(p.Axis)
	case !p.HasPin():
		apart = randomVec(r).Unit()
	}
	rider.Centre = base.Centre.Add(base.Rotation.Rotate(p.OnBase)).Add(apart).Sub(rider.Rotation.Rotate(p.OnRider))
	return p
}

func (p *pair) aim(motion *[2]direct.Twist, h float64) {
	for i := range p.frames {
		p.frames[i].Aim(motion[i].Linear, motion[i].Angular, h)
	}
}

// errorsAfter returns the errors of the pin, and of each row, after a step that is made with a copy of the pair.
func (p pair) errorsAfter(motion *[2]direct.Twist, h float64) (pin geom.Vec3, rows []float64) {
	p.aim(motion, h)
	p.frames[0].Move()
	p.frames[1].Move()
	for _, term := range p.Place(&p.frames[0], &p.frames[1], nil) {
		rows = append(rows, term.Error)
	}
	if p.HasPin() {
		pin = p.Apart()
	}
	return pin, rows
}

// linearized returns a system of the two bodies, with the joint linearized for a step.
func (p pair) linearized(motion *[2]direct.Twist, h float64) (*direct.System, *Means) {
	base, rider := &p.frames[0], &p.frames[1]
	terms := p.Place(base, rider, nil)
	s, means := &direct.System{Moving: 2, Velocities: slices.Clone(motion[:]), Rows: make([]direct.Row, len(terms))}, new(Means)
	s.Constraints = []direct.Constraint{{B: 1, End: int32(len(terms)), Pinned: p.HasPin()}}
	p.aim(motion, h)
	p.LinearizePin(base, rider, &s.Constraints[0].Pin)
	if len(terms) > 0 {
		p.Linearize(base, rider, s.Rows, means)
	}
	s.Connect(new(sparse.Pattern))
	s.Measure()
	return s, means
}

func TestSpeedsAreTheChangesOfErrors(t *testing.T) {
	spring := components.JointSpring{Stiffness: 1, Rest: 0.5}
	for name, c := range map[string]struct {
		Settings
		exact []int // the rows that are discrete gradients, as every pin is; the rest are right only for a short step
	}{
		"ball":         {Settings{}, nil},
		"cone":         {Settings{HasCone: true, Swing: 0.5, Limited: true, Min: -1, Max: 1}, nil},
		"weld":         {Settings{Type: Weld}, nil},
		"hinge":        {Settings{Type: Hinge, Limited: true, Min: -1, Max: 1, Spring: spring}, []int{0, 1}},
		"slider":       {Settings{Type: Slider, Limited: true, Min: -1, Max: 1, Spring: spring}, []int{0, 1, 5, 6, 7}},
		"rope":         {Settings{Type: Distance, Limited: true, Min: 0.5, Max: 2}, []int{0, 1}},
		"rod of zero":  {Settings{Type: Distance, Limited: true}, nil},
		"link":         {Settings{Type: Link, Spring: spring}, []int{0}},
		"link of zero": {Settings{Type: Link, Spring: components.JointSpring{Stiffness: 1}}, []int{0, 1, 2}},
	} {
		t.Run(name, func(t *testing.T) {
			const short, long = 1e-7, 0.5
			r := rand.New(rand.NewPCG(1, 1))
			for range 50 {
				p, motion := newPair(r, c.Settings), randomMotion(r)
				pinBefore, before := p.errorsAfter(&motion, 0)
				for h, tolerance := range map[float64]float64{short: 1e-3, long: 1e-12} {
					s, _ := p.linearized(&motion, h)
					pinAfter, after := p.errorsAfter(&motion, h)
					require.InDelta(t, 0, pinAfter.Sub(pinBefore).Scale(1/h).Sub(s.Constraints[0].Pin.Slip).Len(), tolerance, "the pin, in %g s", h)
					for i, row := range s.Rows {
						if h == short || slices.Contains(c.exact, i) {
							require.InDelta(t, (after[i]-before[i])/h, row.Excess, tolerance, "row %d, in %g s", i, h)
						}
					}
				}
			}
		})
	}
}

// Steady impulses have the potential −Σ impulse·error, and the geometric stiffness K is its second derivative.
// To read K, this solves (mass + K)·x = push, after which x·K·x = x·push − mass·x².
func TestStiffnessIsTheCurvatureOfTheErrors(t *testing.T) {
	const mass, step = 100, 1e-4
	for name, c := range map[string]struct {
		Settings
		loaded     int     // how many of the first rows bear an impulse
		resistance float64 // of the locked rows, where K is right only for the motions that they allow
	}{
		"ball":         {Settings{}, 0, 0},
		"rod":          {Settings{Type: Distance, Limited: true, Min: 1, Max: 1}, 1, 0},
		"link of zero": {Settings{Type: Link}, 3, 0},
		"hinge":        {Settings{Type: Hinge}, 2, 1e9},
		"slider":       {Settings{Type: Slider}, 2, 1e9},
	} {
		t.Run(name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(2, 2))
			for range 50 {
				p, push, pull := newPair(r, c.Settings), randomMotion(r), randomVec(r)
				impulses := []float64{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}[:c.loaded]
				solve := func(convex bool) (x *[2]direct.Twist, curvature float64) {
					s, means := p.linearized(new([2]direct.Twist), 0)
					s.Constraints[0].Pin.Impulse = pull
					for i := range s.Rows {
						s.Rows[i].Resistance = c.resistance
					}
					for i, impulse := range impulses {
						s.Rows[i].Impulse = impulse
					}
					s.Begin()
					for i := range s.Moving {
						s.AddMass(i, geom.Vec3{X: mass, Y: mass, Z: mass})
						s.AddInertia(i, geom.Vec3{X: mass, Y: mass, Z: mass}, geom.Vec3{})
						s.SetResidual(i, push[i].Linear.Scale(mass), push[i].Angular.Scale(mass))
					}
					s.StiffenPins(1, convex)
					p.Stiffen(s, &s.Constraints[0], means, 1, convex)
					require.True(t, s.Solve())
					for i, v := range s.Velocities {
						curvature += mass * (v.Linear.Dot(push[i].Linear.Sub(v.Linear)) + v.Angular.Dot(push[i].Angular.Sub(v.Angular)))
					}
					return (*[2]direct.Twist)(s.Velocities), curvature
				}

				x, curvature := solve(false)
				potential := func(h float64) float64 {
					pin, rows := p.errorsAfter(x, h)
					sum := pull.Dot(pin)
					for i, impulse := range impulses {
						sum += impulse * rows[i]
					}
					return -sum
				}
				want := (potential(step) - 2*potential(0) + potential(-step)) / (step * step)
				require.InDelta(t, want, curvature, 1e-3*(1+math.Abs(want)))

				_, curvature = solve(true)
				require.GreaterOrEqual(t, curvature, -1e-6, "the convex stand-in is never negative")
			}
		})
	}
}

func TestHalfTurnTwiceIsTheTurn(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 50 {
		var f Frame
		f.Aim(geom.Vec3{}, randomVec(r), 1)
		x, y, z := f.HalfTurn()
		half, v := geom.Mat3{X: x, Y: y, Z: z}.Transpose(), randomVec(r)
		turned := f.Turn(v)
		require.InDelta(t, 0, half.Apply(half.Apply(v)).Sub(turned).Len(), 1e-13)
		f.Move()
		require.InDelta(t, 0, f.Rotation.Rotate(v).Sub(turned).Len(), 1e-13)
	}
}
