package schedule

import "math"

// A Clock cuts a frame's time into substeps. It is a pure function; carry is the last Plan's Carry.
type Clock interface {
	Plan(elapsed, carry float64) Plan
}

// A Plan is Count substeps of Dt seconds. Carry is kept for the next frame and
// Dropped is given up, so that, to within rounding,
//
//	elapsed + carry = Count·Dt + Carry + Dropped
//
// Only Dropped may be negative: the simulation then runs ahead of the elapsed time.
type Plan struct {
	Count              int
	Dt, Carry, Dropped float64
}

const (
	// rounding is the relative gap below which two durations are meant to be
	// equal. Neither 1/60 nor 1/240 is exact, and a remainder gathers such
	// errors over hundreds of frames.
	rounding = 0x1p-42

	// maxCount keeps a frame's substeps within an int on every platform.
	maxCount = 1 << 30

	defaultDt       = 1.0 / 240
	defaultMaxFrame = 0.25
)

// Fixed is the fixed timestep. It takes substeps of exactly Dt seconds and carries the remainder over,
// so the simulation does not depend on the frame rate at all. A frame may have no substep. Poses are
// interpolated between the last two: see [Timeline.Lag].
type Fixed struct {
	Dt       float64
	MaxFrame float64 // the rest of a longer frame is dropped; 0: 0.25 s, or Dt if that is more
}

// Plan implements [Clock]. A frame that is a whole number of substeps gets that number every time.
func (c Fixed) Plan(elapsed, carry float64) Plan {
	limit := c.MaxFrame
	if limit == 0 {
		limit = max(defaultMaxFrame, c.Dt)
	}
	frame := min(elapsed, limit, float64(maxCount*c.Dt))
	// A remainder that a slower clock has left, or a save, is held to the same limit.
	kept := min(carry, max(limit, c.Dt))
	p := Plan{Dt: c.Dt, Dropped: elapsed - frame + (carry - kept)}
	carry = kept

	// A frame of whole substeps leaves the remainder alone, so that their rounding errors do not add up.
	if count, whole := divide(frame, c.Dt); whole && carry < c.Dt {
		p.Count, p.Carry = int(count), carry
		return p
	}
	count, whole := divide(frame+carry, c.Dt)
	p.Count = int(min(count, maxCount))
	if !whole || count > maxCount {
		p.Carry = frame + carry - float64(float64(p.Count)*c.Dt)
	}
	return p
}

// divide returns how many times dt fits into time, and whether it fills it.
func divide(time, dt float64) (count float64, whole bool) {
	ratio := time / dt
	if nearest := math.Round(ratio); math.Abs(ratio-nearest) <= rounding*nearest {
		return nearest, true
	}
	return math.Floor(ratio), false
}

// SemiFixed cuts each frame into the fewest equal substeps of at most MaxDt
// seconds. Nothing is carried, so the state is always that of the frame's end,
// but the length of a substep varies with the frame rate.
type SemiFixed struct {
	MaxDt       float64
	MaxSubsteps int     // a frame that needs more is an overload
	MaxFrame    float64 // the rest of a longer frame is dropped; 0: no limit
	Stretch     bool    // on overload lengthen the substeps instead of dropping time
}

// Plan implements [Clock].
func (c SemiFixed) Plan(elapsed, carry float64) Plan {
	total := elapsed + carry
	frame := total
	if c.MaxFrame > 0 {
		frame = min(frame, c.MaxFrame)
	}
	if frame == 0 {
		return Plan{}
	}
	count, whole := divide(frame, c.MaxDt)
	if !whole || count == 0 {
		count++
	}
	switch most := float64(c.MaxSubsteps); {
	case count <= most:
		return Plan{Count: int(count), Dt: min(frame/count, c.MaxDt), Dropped: total - frame}
	case c.Stretch:
		return Plan{Count: c.MaxSubsteps, Dt: frame / most, Dropped: total - frame}
	default:
		return Plan{Count: c.MaxSubsteps, Dt: c.MaxDt, Dropped: total - float64(most*c.MaxDt)}
	}
}

// TargetFPS returns the frame rate below which a frame needs more than one substep.
func (c SemiFixed) TargetFPS() float64 { return 1 / c.MaxDt }

// LimitFPS returns the frame rate below which the clock is overloaded.
func (c SemiFixed) LimitFPS() float64 { return 1 / (c.MaxDt * float64(c.MaxSubsteps)) }

// Variable takes one step a frame. What a frame has over MaxDt seconds is dropped.
type Variable struct{ MaxDt float64 }

// Plan implements [Clock].
func (c Variable) Plan(elapsed, carry float64) Plan {
	return SemiFixed{MaxDt: c.MaxDt, MaxSubsteps: 1}.Plan(elapsed, carry)
}

// Locked takes the same steps each frame, whatever time has passed: the game
// slows down and speeds up with the frame rate. It suits lockstep and recording.
type Locked struct {
	Dt    float64
	Count int // 0: 1
}

// Plan implements [Clock]. Dropped is negative for a frame shorter than its steps.
func (c Locked) Plan(elapsed, carry float64) Plan {
	count := max(c.Count, 1)
	return Plan{Count: count, Dt: c.Dt, Carry: carry, Dropped: elapsed - float64(float64(count)*c.Dt)}
}

// StableStep returns the substep, in seconds, beyond which a spring applied as
// a force from a Substep hook blows up. For a mass m, stiffness k and damping c,
// omega is √(k/m) and zeta is c/(2·√(k·m)). Neither may be negative. Stay below
// half of it for an accurate swing.
func StableStep(omega, zeta float64) float64 {
	// (2/ω)·(√(1+ζ²) − ζ), without the cancellation at large ζ.
	return 2 / (omega * (math.Sqrt(1+float64(zeta*zeta)) + zeta))
}
