// Package pass holds what the stages of one solver step, a pass, have in common: its timing, the
// velocities that the solver works on, and the workers that share its loops.
//
// A substep of the game's clock is one pass, or several if it is longer than [Longest].
package pass

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/field"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/solver/jointdef"
)

const (
	// Longest is the longest step that the solver takes.
	Longest = 1.0 / 240
	// mostPasses bounds the work of one substep. Past ten seconds the passes grow instead.
	mostPasses = 2400
	// Epoch is how often the slow decisions are made, such as what falls asleep.
	Epoch = 1.0 / 60
	// MostWarmScale bounds how far last pass's impulses are scaled up to warm start a longer
	// pass. They may hold an impact, which does not grow with time.
	MostWarmScale = 8
)

// Options say what takes part in a substep.
type Options struct {
	Start                              float64 // the time at which it begins
	Springs, Friction, Fluids, Seesaws bool    // whether those systems ran
	Sleep                              bool
	Events                             bool                           // whether anyone listens for contacts
	Joints                             ecs.Accessor[components.Joint] // for their readings
	Rules                              jointdef.Rules                 // of the game's own joints
	Screen
}

// A Screen is the game's say in the contacts of screened bodies. Either function may be nil.
type Screen struct {
	Veto   func(Candidate) bool             // is asked about each new contact
	Modify func(Candidate, Surface) Surface // is given each contact in each pass
}

// A Surface is how a contact behaves.
type Surface struct {
	Friction, StaticFriction, Restitution float64
	Velocity                              geom.Vec3 // at which friction would have B move over A
}

// A Candidate is a contact that is about to be made, or to be solved.
type Candidate struct {
	A, B          ecs.Entity
	Point, Normal geom.Vec3
	Gap           float64

	PartA, PartB, TriangleA, TriangleB int
}

// At returns the candidate with the numbers of its sites.
func (c Candidate) At(sites [2]collide.Site) Candidate {
	c.PartA, c.PartB, c.TriangleA, c.TriangleB = int(sites[0].Part), int(sites[1].Part), int(sites[0].Triangle), int(sites[1].Triangle)
	return c
}

// A Clock is what a scene remembers of its passes.
type Clock struct {
	Time          float64 // at which the pass under way began, or else the next will
	SinceEpoch    float64
	LastH, LastDt float64 // the lengths of the last pass and the last substep
	HadSprings    bool    // Options.Springs in the last pass
	Stepping      bool    // a substep is under way
}

// A Pass describes the pass under way.
type Pass struct {
	Options
	*Clock
	Field        *field.Field
	Dt, H        float64 // the lengths of the substep and of one pass
	Index, Count int     // of the passes in the substep
	// Gravity adds Gain to a plain body's velocity in each pass. If nothing touches it, it then moves by H·(velocity − Lag), which is exact.
	Gain, Lag geom.Vec3
}

// Begin cuts a substep into passes.
func (p *Pass) Begin(clock *Clock, f *field.Field, dt float64, options *Options) {
	p.Options, p.Clock, p.Field, p.Dt = *options, clock, f, dt
	p.Count = int(min(max(math.Ceil(dt/Longest-1e-6), 1), mostPasses))
	p.H = dt / float64(p.Count)
	p.Gain, p.Lag = p.Share(f.Fall(geom.Vec3{}, geom.Vec3{}, 1, dt))
}

// Solved makes this the pass that the constraints' impulses are from.
func (p *Pass) Solved() { p.LastH, p.HadSprings = p.H, p.Springs }

// IsLast reports whether the pass ends its substep.
func (p *Pass) IsLast() bool { return p.Index == p.Count-1 }

// IsLikeLast reports whether the pass has the length of the one before, and springs are on or off as they were.
func (p *Pass) IsLikeLast() bool { return p.H == p.LastH && p.Springs == p.HadSprings }

// Ticks reports whether a clock that ticks at some frequency does so in the span of time that begins with the pass.
func (p *Pass) Ticks(hertz, span float64) bool {
	return math.Floor(hertz*p.Time) != math.Floor(hertz*(p.Time+span))
}

// Horizon returns the longest that it can be until the next epoch ends.
func (p *Pass) Horizon() float64 { return Epoch + p.Dt }

// Share returns the gain and the lag of each pass, given those of a whole substep.
func (p *Pass) Share(gain, lag geom.Vec3) (geom.Vec3, geom.Vec3) {
	if p.Count == 1 {
		return gain, lag
	}
	share := 1 / float64(p.Count)
	return gain.Scale(share), lag.AddScaled(gain, float64(0.5*share)-0.5)
}

// GainOf returns what gravity has added to a body's velocity in this pass.
func (p *Pass) GainOf(bodies *body.Store, m *body.Motion) geom.Vec3 {
	if m.GravityOnly {
		return p.Gain
	}
	return bodies.ForcesOn(m).Gain
}

// LagOf returns by how much a body's mean velocity over the pass falls short of its last, if nothing touches it.
func (p *Pass) LagOf(b body.Body) geom.Vec3 {
	if b.GravityOnly {
		return p.Lag
	}
	return b.Lag
}

// TimeOfImpact returns how long into the pass a gap closes, and at what speed, given the
// speed at which it would be closing at the end of the pass, and how much of that the pass adds.
func (p *Pass) TimeOfImpact(gap, closing, gained float64) (after, speed float64) {
	start := closing - gained
	if gap <= 0 {
		return 0, start
	}
	speed = math.Sqrt(max(0, float64(start*start)+float64(2*gained*max(gap, 0))/p.H))
	after = 2 * gap / (start + speed)
	if after > 0 && after < p.H {
		return after, speed
	}
	return p.H, closing
}

// Frequency returns a soft constraint's frequency in rad/s, lowered if the passes have had to grow beyond [Longest].
func (p *Pass) Frequency(hertz float64) float64 {
	return float64(2 * math.Pi * hertz * min(1, Longest/p.H))
}

// Softness returns the rate at which a soft constraint closes its error, in 1/s,
// and its mass scale, the share of a rigid impulse that it keeps (Catto, "Soft Constraints", 2011).
func (p *Pass) Softness(hertz, damping float64) (biasRate, massScale float64) {
	omega := p.Frequency(hertz)
	sum := float64(2*damping) + float64(p.H*omega)
	stiffness := float64(p.H * omega * sum)
	return omega / sum, stiffness / (1 + stiffness)
}
