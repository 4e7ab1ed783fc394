package engine

import (
	"fmt"
	"math"
	"strings"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/geometry"
)

// A problem is the first thing found wrong with a component. The zero problem is
// none. It is not yet put into words, since an entity that has been set aside is
// examined in every substep.
type problem struct {
	component, field, part string
	value                  float64
	want                   string
	err                    error  // instead of value and want
	text                   string // instead of all of them
}

func (p *problem) found() bool { return p.want != "" || p.err != nil || p.text != "" }

func (p *problem) error() error {
	name := p.component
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
func (p *problem) isNamedBy(reason string) bool {
	rest, ok := strings.CutPrefix(reason, p.component)
	return ok && strings.HasPrefix(strings.TrimPrefix(rest, "."), p.field)
}

// The methods below each test a field, and keep the first failure.

func (p *problem) need(ok bool, field string, value float64, want string) {
	if !ok && !p.found() {
		p.field, p.value, p.want = field, value, want
	}
}

func (p *problem) say(wrong bool, field, text string) {
	if wrong && !p.found() {
		p.field, p.text = field, text
	}
}

func (p *problem) wrap(field string, err error) {
	if err != nil && !p.found() {
		p.field, p.err = field, err
	}
}

func (p *problem) finite(field string, x float64) {
	p.need(math.Abs(x) <= largest, field, x, "within ±1e24")
}

func (p *problem) nonNegative(field string, x float64) {
	p.need(x >= 0 && x <= largest, field, x, "from 0 to 1e24")
}

func (p *problem) positive(field string, x float64) {
	p.need(x >= smallest && x <= largest, field, x, "from 1e-15 to 1e24")
}

// optional is for a quantity whose zero has a meaning of its own.
func (p *problem) optional(field string, x float64) {
	p.need(x == 0 || x >= smallest && x <= largest, field, x, "0, or from 1e-15 to 1e24")
}

// span tests a range, whose ends may be infinite.
func (p *problem) span(lowField string, low float64, highField string, high float64) {
	p.need(low <= largest, lowField, low, "at most 1e24")
	p.need(high >= low && high >= -largest, highField, high, "no less than the lower limit")
}

func isModest(v geom.Vec3) bool { return v.LenSq() <= Hugest*Hugest }

func (p *problem) vector(field string, v geom.Vec3) {
	if !isModest(v) {
		p.parts(field, "within ±1e100", v.X, v.Y, v.Z, 0)
	}
}

// arm tests a point of a body, in its own axes. It can be no farther out than a shape can reach.
func (p *problem) arm(field string, v geom.Vec3) {
	if !(v.LenSq() <= geometry.MaxSize*geometry.MaxSize) {
		p.parts(field, "within ±1e12", v.X, v.Y, v.Z, 0)
	}
}

func (p *problem) rotation(field string, q geom.Quat) {
	if !isModest(geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}) || !(math.Abs(q.W) <= Hugest) {
		p.parts(field, "within ±1e100", q.X, q.Y, q.Z, q.W)
	}
}

// parts blames the largest of four numbers.
func (p *problem) parts(field, want string, x, y, z, w float64) {
	if p.found() {
		return
	}
	for i, value := range [...]float64{x, y, z, w} {
		if !math.IsNaN(p.value) && !(math.Abs(value) <= math.Abs(p.value)) {
			p.field, p.part, p.value, p.want = field, "XYZW"[i:i+1], value, want
		}
	}
}

func (p *problem) axis(v geom.Vec3) {
	p.vector("Axis", v)
	p.say(v == geom.Vec3{}, "Axis", "is zero but must be a direction")
}
