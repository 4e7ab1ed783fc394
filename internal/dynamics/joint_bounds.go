package dynamics

import "math"

// unlimited is the greatest force of a spring that has no limit.
const unlimited = 0

// bound is how a row that is not locked may act; see layout.Bound.
type bound struct {
	bias, restBias, low, high, give, firm float64
	relaxes                               bool
}

// bounded writes the i-th row of those that are not locked.
func (r *rig) bounded(i int, direction row, b bound) {
	at := len(r.rows) - len(r.bounds) + i
	r.write(at, direction, b.bias)
	to, lane := &r.bounds[i], r.lane
	to.Low[lane], to.High[lane] = float32(max(b.low, -math.MaxFloat32)), float32(min(b.high, math.MaxFloat32))
	to.Give[lane], to.Firm[lane], to.RestBias[lane], to.Relaxes[lane] = float32(b.give), float32(b.firm), float32(b.restBias), 0
	if b.relaxes {
		to.Relaxes[lane] = 1
	}
}

func (r *rig) idle(i int) {
	r.bounded(i, row{}, bound{})
	r.rows[len(r.rows)-len(r.bounds)+i].Impulse[r.lane] = 0
}

func (r *rig) motor(i int, direction row, speed, force float64) {
	if force == 0 {
		r.idle(i)
		return
	}
	r.bounded(i, direction, bound{bias: -speed, restBias: -speed, low: -force * r.h, high: force * r.h, firm: 1, relaxes: true})
}

// limit keeps a coordinate within a range, from whichever end is nearer. Short of
// that end it allows just the speed that arrives there; past it, it pushes softly back.
func (r *rig) limit(i int, direction row, at, low, high, curve float64) {
	b := bound{low: math.Inf(-1), high: math.Inf(1), firm: r.firm, relaxes: true}
	off, within := at-low, false
	switch {
	case low == high:
	case at-low < high-at:
		b.low, within = 0, off > 0
	default:
		off = at - high
		b.high, within = 0, off < 0
	}
	if b.bias = float64(off*r.rate) + curve; within {
		b.bias, b.restBias, b.firm = off/r.h+curve, off/r.h, 1
	}
	r.bounded(i, direction, b)
}

// spring gives the impulse −h·(k·(stretch + ahead·h·speed) + c·(speed − wanted)).
// A soft spring is read at the start of the pass, which keeps its energy. A stiff
// one is read further ahead, which keeps it stable, and still gives the true sag.
func (r *rig) spring(i int, direction row, stiffness, damping, stretch, wanted, force float64) {
	if stiffness == 0 && damping == 0 {
		r.idle(i)
		return
	}
	answer := r.rider.answerTo(direction.b).dot(direction.b) + r.base.answerTo(direction.a).dot(direction.a)
	ahead := 1e-6 // any less and the row would have infinite give
	if z := float64(stiffness * r.h * r.h * answer * r.crowd); z > 1 {
		if ahead = max(ahead, 1-1/z); r.crowd > 1 {
			// Springs in a row that each closed their whole error in a pass would overshoot.
			ahead /= r.rate * r.h
		}
	}
	resistance := damping + float64(ahead*r.h*stiffness)
	b := bound{low: math.Inf(-1), high: math.Inf(1), firm: 1}
	b.bias, b.give = (float64(stiffness*stretch)-float64(damping*wanted))/resistance, 1/(r.h*resistance)
	if ahead > 1 && resistance > 4*damping {
		// Such a row relaxes as a joint does, but about the impulse that it has, which keeps its sag.
		// A well damped one must not: following a target, it would move with no velocity for its neighbours to see.
		b.relaxes, b.restBias = true, -float64(b.give*float64(r.rows[len(r.rows)-len(r.bounds)+i].Impulse[r.lane]))-wanted
	}
	if force != unlimited {
		b.low, b.high = -force*r.h, force*r.h
	}
	r.bounded(i, direction, b)
}
