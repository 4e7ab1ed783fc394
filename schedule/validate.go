package schedule

import (
	"errors"
	"fmt"
	"math"
)

const (
	// mostSubsteps is over an hour at 240 Hz. With it, a mistake in a clock's setting gives an error
	// instead of a frame that never ends.
	mostSubsteps = 1 << 20
	// The solver's float32 must hold the square of a substep, and of its inverse.
	shortestDt, longestDt = 1e-12, 1e12
)

func isStep(dt float64) bool { return dt >= shortestDt && dt <= longestDt }

// traits is what the scheduler needs to know of a clock besides its plans.
type traits struct {
	dt           float64 // of every substep; 0 if it varies
	interpolated bool
}

// inspect checks a clock's settings. The scheduler does so every frame, since
// a clock that was given by pointer can change.
func inspect(clock Clock) (traits, error) {
	switch c := clock.(type) {
	case Fixed:
		return c.inspect()
	case SemiFixed:
		return c.inspect()
	case Variable:
		return c.inspect()
	case Locked:
		return c.inspect()
	case *Fixed:
		return inspectPointer(c)
	case *SemiFixed:
		return inspectPointer(c)
	case *Variable:
		return inspectPointer(c)
	case *Locked:
		return inspectPointer(c)
	}
	return traits{}, nil
}

func inspectPointer[C interface{ inspect() (traits, error) }](c *C) (traits, error) {
	if c == nil {
		return traits{}, fmt.Errorf("fulcrum: the clock is a nil %T; give a value, or a plain nil for the default", c)
	}
	return (*c).inspect()
}

func (c Fixed) inspect() (traits, error) {
	return traits{dt: c.Dt, interpolated: true}, errors.Join(
		setting("Fixed.Dt", c.Dt, isStep(c.Dt), wantStep),
		setting("Fixed.MaxFrame", c.MaxFrame, c.MaxFrame >= 0, "a positive number of seconds, or 0 for 0.25"))
}

func (c SemiFixed) inspect() (traits, error) {
	return traits{}, errors.Join(
		setting("SemiFixed.MaxDt", c.MaxDt, c.MaxDt >= shortestDt, wantStep),
		setting("SemiFixed.MaxSubsteps", float64(c.MaxSubsteps), c.MaxSubsteps > 0, "at least 1"),
		setting("SemiFixed.MaxFrame", c.MaxFrame, c.MaxFrame >= 0, "a positive number of seconds, or 0 for no limit"))
}

func (c Variable) inspect() (traits, error) {
	return traits{}, setting("Variable.MaxDt", c.MaxDt, c.MaxDt >= shortestDt, wantStep)
}

func (c Locked) inspect() (traits, error) {
	return traits{dt: c.Dt}, errors.Join(
		setting("Locked.Dt", c.Dt, isStep(c.Dt), wantStep),
		setting("Locked.Count", float64(c.Count), c.Count >= 0, "at least 1, or 0 for 1"))
}

const wantStep = "from 1e-12 to 1e12 seconds, such as 1.0/60 (in Go, 1/60 is 0)"

// setting returns an error unless the value is ok.
func setting(name string, value float64, ok bool, want string) error {
	if ok {
		return nil
	}
	return fmt.Errorf("fulcrum: %s is %v; it must be %s", name, value, want)
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// checkedPlan asks the clock for a plan, and holds it to the contract of [Plan] and to the limits.
// A frame that is too short to step is carried over to the next.
func checkedPlan(clock Clock, elapsed, carry float64) (Plan, error) {
	p := clock.Plan(elapsed, carry)
	covered := p.covered()
	slack := float64(1e-9 * max(elapsed+carry, covered))
	var want string
	switch {
	case p.Count < 0:
		want = "Count must not be negative"
	case !finite(covered) || p.Count > 0 && p.Dt <= 0:
		want = "Dt must be a positive number of seconds"
	case !(p.Carry >= -slack):
		want = "Carry must be zero or more"
	case !(math.Abs(elapsed+carry-covered-p.Carry-p.Dropped) <= slack):
		want = "elapsed + carry must equal Count·Dt + Carry + Dropped"
	case p.Count > mostSubsteps:
		want = fmt.Sprintf("a frame can have at most %d substeps, so lengthen them or set MaxFrame", mostSubsteps)
	case p.Count > 0 && p.Dt > longestDt:
		want = fmt.Sprintf("a substep can last at most %g s", longestDt)
	case p.Count > 0 && p.Dt < shortestDt:
		return Plan{Carry: p.Carry + covered, Dropped: p.Dropped}, nil
	default:
		p.Carry = max(p.Carry, 0)
		return p, nil
	}
	return Plan{}, fmt.Errorf("fulcrum: clock %T planned %+v for elapsed %v and carry %v; %s", clock, p, elapsed, carry, want)
}

// covered returns the seconds that the plan's substeps cover.
func (p Plan) covered() float64 { return float64(float64(p.Count) * p.Dt) }
