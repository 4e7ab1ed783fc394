package validate

import (
	"fmt"
	"math"
	"strings"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/geometry"
)

// Bounds on what a component may hold. Within them no step can overflow.
const (
	// MaxVector bounds a position, a velocity or a force, which an unstable hook can run up.
	MaxVector = 1e100
	// MaxScalar bounds any other quantity, and minDivisor one that is divided by. The solver's float32 must hold their products.
	MaxScalar, minDivisor = 1e24, 1e-15
)

// Panicked is the text of a problem that a panic has caused. It sends no error, since the panic is raised later.
const Panicked = "has panicked"

// A Problem is the first thing found wrong with a component: each of its tests does nothing once one has failed.
// It is put into words only by [Problem.Err], since a quarantined entity is tested again in every substep.
type Problem struct {
	Component string

	field, part string
	value       float64
	want        string
	err         error  // instead of value and want
	text        string // instead of all of them
}

// Found reports whether any test has failed.
func (p *Problem) Found() bool { return p.want != "" || p.err != nil || p.text != "" }

// Err puts the problem into words.
func (p *Problem) Err() error {
	name := p.Component
	for _, part := range [...]string{p.field, p.part} {
		if part != "" {
			name += "." + part
		}
	}
	switch {
	case p.err != nil:
		return fmt.Errorf("%s is not valid (%w)", name, p.err)
	case p.text != "":
		return fmt.Errorf("%s %s", name, p.text)
	case math.IsNaN(p.value) || math.IsInf(p.value, 0):
		return fmt.Errorf("%s is %v", name, p.value)
	}
	return fmt.Errorf("%s is %v but must be %s", name, p.value, p.want)
}

// isNamedBy reports whether the words of an error begin with this problem's component and field.
func (p *Problem) isNamedBy(reason string) bool {
	rest, ok := strings.CutPrefix(reason, p.Component)
	return ok && strings.HasPrefix(strings.TrimPrefix(rest, "."), p.field)
}

// Need fails a field's value unless ok. want completes "must be".
func (p *Problem) Need(ok bool, field string, value float64, want string) {
	if !ok && !p.Found() {
		p.field, p.value, p.want = field, value, want
	}
}

// Reject fails a field if wrong, with a text that follows its name.
func (p *Problem) Reject(wrong bool, field, text string) {
	if wrong && !p.Found() {
		p.field, p.text = field, text
	}
}

// Wrap fails a field if err is not nil.
func (p *Problem) Wrap(field string, err error) {
	if err != nil && !p.Found() {
		p.field, p.err = field, err
	}
}

// Inside says that what has been tested so far is nested in the given field.
func (p *Problem) Inside(field string) {
	if p.Found() {
		p.field, p.part = field, p.field
	}
}

// Finite tests a quantity of either sign.
func (p *Problem) Finite(field string, x float64) {
	p.Need(math.Abs(x) <= MaxScalar, field, x, "within ±1e24")
}

// NonNegative tests a quantity that may be zero.
func (p *Problem) NonNegative(field string, x float64) {
	p.Need(x >= 0 && x <= MaxScalar, field, x, "from 0 to 1e24")
}

// Positive tests a quantity that is divided by.
func (p *Problem) Positive(field string, x float64) {
	p.Need(x >= minDivisor && x <= MaxScalar, field, x, "from 1e-15 to 1e24")
}

// Optional is Positive for a quantity whose zero has a meaning of its own.
func (p *Problem) Optional(field string, x float64) {
	p.Need(x == 0 || x >= minDivisor && x <= MaxScalar, field, x, "0, or from 1e-15 to 1e24")
}

// Range tests a range, whose ends may be infinite.
func (p *Problem) Range(lowField string, low float64, highField string, high float64) {
	p.Need(low <= MaxScalar, lowField, low, "at most 1e24")
	p.Need(high >= low && high >= -MaxScalar, highField, high, "no less than the lower limit")
}

// InRange reports whether a vector is no longer than [MaxVector], and holds no NaN.
func InRange(v geom.Vec3) bool { return v.LenSq() <= MaxVector*MaxVector }

// Vector tests a position, a velocity or a force.
func (p *Problem) Vector(field string, v geom.Vec3) {
	if !InRange(v) {
		p.rejectLargest(field, "within ±1e100", v.X, v.Y, v.Z, 0)
	}
}

// LocalPoint tests a point of a body, in its own axes. It can be no farther out than a shape can reach.
func (p *Problem) LocalPoint(field string, v geom.Vec3) {
	if !(v.LenSq() <= geometry.MaxSize*geometry.MaxSize) {
		p.rejectLargest(field, "within ±1e12", v.X, v.Y, v.Z, 0)
	}
}

// Rotation tests a quaternion, which need not be of unit length.
func (p *Problem) Rotation(field string, q geom.Quat) {
	if !InRange(geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}) || !(math.Abs(q.W) <= MaxVector) {
		p.rejectLargest(field, "within ±1e100", q.X, q.Y, q.Z, q.W)
	}
}

// Axis tests the direction in a field named Axis.
func (p *Problem) Axis(v geom.Vec3) {
	p.Vector("Axis", v)
	p.Reject(v == geom.Vec3{}, "Axis", "is zero but must be a direction")
}

// rejectLargest fails the part of a vector or a quaternion that is NaN, or else largest.
func (p *Problem) rejectLargest(field, want string, x, y, z, w float64) {
	if p.Found() {
		return
	}
	for i, value := range [...]float64{x, y, z, w} {
		if !math.IsNaN(p.value) && !(math.Abs(value) <= math.Abs(p.value)) {
			p.field, p.part, p.value, p.want = field, "XYZW"[i:i+1], value, want
		}
	}
}
