package main

import (
	"github.com/fulcrum/fulcrum/internal/kernels/gen/lanes"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// joint is a batch of joints. The locked rows are solved together and exactly,
// by an LDLᵀ factoring of K = J·M⁻¹·Jᵀ. Each bounded row is solved against
// the Schur complement of those, so that a motor or a limit feels the inertia
// of the body about the joint, not about its own centre.
type joint struct {
	pair
	layout.Joint[value]
	rows   []layout.Row[value]
	bounds []layout.Bound[value]
	// matrix is a lower triangle, by rows. In a locked column it holds L, with
	// 1/D on the diagonal; in the others, the Schur complement.
	matrix []value
	locked int
}

// redundant is the share of its own diagonal below which a row is taken to
// repeat the rows before it. It is a few roundings of float32.
const redundant = 1e-6

func openJoint(name string, locked, bounded int) *joint {
	j := &joint{
		rows:   make([]layout.Row[value], locked+bounded),
		bounds: make([]layout.Bound[value], bounded),
		matrix: make([]value, layout.Triangle(locked+bounded)),
		locked: locked,
	}
	j.open(name, &j.Joint, j.rows, j.bounds, j.matrix)
	return j
}

func (j *joint) at(row, column int) *value {
	return &j.matrix[layout.Triangle(max(row, column))+min(row, column)]
}

func factorKernel(name string, locked, bounded int) *lanes.Kernel {
	j := openJoint(name+"Factor", locked, bounded)
	zero := j.kernel.Const(0)
	for r, row := range j.rows {
		answer := mul(add(j.A.Linear, j.B.Linear), row.Linear)
		turnA, turnB := apply(j.A.Angular, row.AngularA), apply(j.B.Angular, row.AngularB)
		reduced := make([]value, r+1) // this row of L·D
		for c, column := range j.rows[:r+1] {
			whole := dot(answer, column.Linear).Add(dot(turnA, column.AngularA)).Add(dot(turnB, column.AngularB))
			k := whole
			for i := range min(c, locked) {
				k = k.Sub(reduced[i].Mul(*j.at(c, i)))
			}
			reduced[c] = k
			if c == r {
				k = whole.Mul(k.Const(redundant)).Less(k).Select(k, zero)
			}
			switch {
			case c >= locked:
			case c == r:
				k = inverse(k)
			default:
				k = k.Mul(*j.at(c, c))
			}
			*j.at(r, c) = k
		}
	}
	return j.kernel
}

func jointKernel(name string, s stage, locked, bounded int) *lanes.Kernel {
	j := openJoint(name+string(s), locked, bounded)
	return j.sweep(func() {
		if s != warm {
			j.apply(j.solve(s))
			return
		}
		impulses := make([]value, len(j.rows))
		for r := range j.rows {
			j.rows[r].Impulse = j.rows[r].Impulse.Mul(j.pass.WarmScale)
			impulses[r] = j.rows[r].Impulse
		}
		j.apply(impulses)
	})
}

// solve updates the impulses and returns their changes.
func (j *joint) solve(s stage) []value {
	zero, one := j.kernel.Const(0), j.kernel.Const(1)
	errors, changes := make([]value, len(j.rows)), make([]value, len(j.rows))
	eliminate := func(r int) {
		row := j.rows[r]
		errors[r] = along(j.a, j.b, row.Linear, row.AngularA, row.AngularB)
		if s == solve {
			errors[r] = errors[r].Add(row.Bias)
		} else if r >= j.locked {
			errors[r] = errors[r].Add(j.bounds[r-j.locked].RestBias)
		}
		for c := range min(r, j.locked) {
			errors[r] = errors[r].Sub(j.at(r, c).Mul(errors[c]))
		}
	}
	for r := range j.locked {
		eliminate(r)
	}
	for r := range j.locked {
		changes[r] = errors[r].Mul(*j.at(r, r)).Neg()
		if s == solve {
			// Softness gives up a share of the impulse, less the part that only answers the
			// bounded rows. Otherwise a limit would lean on a pin that then gave way.
			load := j.rows[r].Impulse
			for below := r + 1; below < len(j.rows); below++ {
				load = load.Add(j.at(below, r).Mul(j.rows[below].Impulse))
			}
			changes[r] = changes[r].Mul(j.Firm).Sub(load.Mul(one.Sub(j.Firm)))
			errors[r] = changes[r].Mul(inverse(*j.at(r, r))).Neg()
		}
	}
	for r := j.locked; r < len(j.rows); r++ {
		eliminate(r)
	}

	for i, bound := range j.bounds {
		r := j.locked + i
		row, e := &j.rows[r], errors[r]
		for c := j.locked; c < r; c++ {
			e = e.Add(j.at(r, c).Mul(changes[c]))
		}
		impulse := row.Impulse.Mul(*j.at(r, r)).Sub(e).Mul(inverse(j.at(r, r).Add(bound.Give)))
		active := j.active()
		if s == solve {
			impulse = impulse.Mul(bound.Firm)
		} else {
			active = active.And(bound.Relaxes.Positive())
		}
		impulse = active.Select(impulse.Max(bound.Low).Min(bound.High), row.Impulse)
		changes[r], row.Impulse = impulse.Sub(row.Impulse), impulse
	}

	for r := j.locked - 1; r >= 0; r-- {
		for below := r + 1; below < len(j.rows); below++ {
			changes[r] = changes[r].Sub(j.at(below, r).Mul(changes[below]))
		}
	}
	for r := range j.locked {
		row := &j.rows[r]
		changes[r] = j.active().Select(changes[r], zero)
		row.Impulse = row.Impulse.Add(changes[r])
	}
	return changes
}

func (j *joint) apply(impulses []value) {
	sum := func(part func(layout.Row[value]) vec) vec {
		total := scale(part(j.rows[0]), impulses[0])
		for r := 1; r < len(j.rows); r++ {
			total = add(total, scale(part(j.rows[r]), impulses[r]))
		}
		return total
	}
	j.push(sum(func(r layout.Row[value]) vec { return r.Linear }))
	j.turn(sum(func(r layout.Row[value]) vec { return r.AngularA }), sum(func(r layout.Row[value]) vec { return r.AngularB }))
}
