package main

import (
	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// joint is a batch of joints. The locked rows, which are equalities, are solved together and exactly, by an LDLᵀ
// factoring of the inverse effective mass K = J·M⁻¹·Jᵀ. Each bounded row is solved against the Schur complement
// of those, so that a motor or a limit feels the inertia of the body about the joint, not about its own centre.
type joint struct {
	pair
	layout.Joint[value]
	settings []layout.JointSettings[value] // one or none
	sockets  []layout.Socket[value]
	impulses []value
	locked   int
	system
}

// system is the linear system that the factoring kernel exports to the other stages.
type system struct {
	Rows   []row // the locked ones first
	Bounds []bound
	// Matrix is a lower triangle, by rows. In a locked column it holds L, with
	// 1/D on the diagonal; in the others, the Schur complement.
	Matrix []value
}

// row is one row of the Jacobian. Its speed is Linear·(vB − vA) + AngularB·ωB − AngularA·ωA.
type row struct {
	Linear, AngularA, AngularB vec
	Bias                       value // added to the speed while positions are corrected
}

// bound makes a row a limit, a motor or a spring.
type bound struct {
	Low, High  value // of the impulse
	Compliance value // the speed that it yields for a unit of impulse
	MassScale  value // the share of the impulse that a soft row applies; 1 for a rigid one
	InRelax    value // 1 if the row is solved in the relax stage, 0 if it keeps its impulse there
	RelaxBias  value // Bias in the relax stage
}

// redundant is the share of its own diagonal below which a row is taken to
// repeat the rows before it. It is a few roundings of float32.
const redundant = 1e-6

// triangle returns the number of entries on and below the diagonal of an n×n matrix.
func triangle(n int) int { return n * (n + 1) / 2 }

func openJoint(name string, k kind) *joint {
	rows := k.locked + k.bounded
	j := &joint{
		settings: make([]layout.JointSettings[value], k.settings), sockets: make([]layout.Socket[value], k.sockets),
		impulses: make([]value, rows), locked: k.locked,
		system: system{make([]row, rows), make([]bound, k.bounded), make([]value, triangle(rows))},
	}
	j.open(name, &j.Joint, j.settings, j.sockets, j.impulses)
	return j
}

// jointKernels returns the kernel of each stage, and then the one that builds and factors the rows.
func jointKernels(k kind) (all []*ir.Kernel) {
	first := openJoint(k.name+"Factor", k)
	k.rows(newRowBuilder(first))
	first.factor()
	factored := first.kernel.Export(&first.system)
	for _, s := range stages {
		j := openJoint(k.name+string(s), k)
		j.kernel.Import(factored, &j.system)
		all = append(all, j.sweep(s, func() {
			if s == warmStart {
				j.warmStart()
			} else {
				j.apply(j.solve(s))
				if s == relax {
					j.reportLoad()
				}
			}
		}))
	}
	return append(all, first.kernel)
}

func (j *joint) at(row, column int) *value {
	return &j.Matrix[triangle(max(row, column))+min(row, column)]
}

// inverseMass returns an entry of J·M⁻¹·Jᵀ: the speed along one row that a unit impulse along another gives.
func (j *joint) inverseMass(r, c row) value {
	linear := dot(mul(add(j.A.Linear, j.B.Linear), r.Linear), c.Linear)
	if r.AngularA == r.AngularB && c.AngularA == c.AngularB {
		return linear.Add(dot(add(apply(j.A.Angular, r.AngularA), apply(j.B.Angular, r.AngularB)), c.AngularA))
	}
	return linear.Add(dot(apply(j.A.Angular, r.AngularA), c.AngularA)).Add(dot(apply(j.B.Angular, r.AngularB), c.AngularB))
}

func (j *joint) factor() {
	for r, row := range j.Rows {
		reduced := make([]value, r+1) // this row of L·D
		for c, column := range j.Rows[:r+1] {
			whole := j.inverseMass(row, column)
			k := whole
			for i := range min(c, j.locked) {
				k = k.Sub(reduced[i].Mul(*j.at(c, i)))
			}
			reduced[c] = k
			if c == r && k != whole {
				k = whole.Mul(k.Const(redundant)).Less(k).Select(k, k.Const(0))
			}
			switch {
			case c >= j.locked:
			case c == r:
				k = inverse(k)
			default:
				k = k.Mul(*j.at(c, c))
			}
			*j.at(r, c) = k
		}
	}
}

func (j *joint) warmStart() {
	for r := range j.impulses {
		j.impulses[r] = j.impulses[r].Mul(j.pass.WarmScale)
	}
	j.apply(j.impulses)
	for end, lever := range []value{ir.A: j.LeverA, ir.B: j.LeverB} {
		j.tension[end] = j.tension[end].Add(j.Force.Mul(lever))
	}
}

// reportLoad stores the size of the joint's force, and of its torque about the anchor. Both are
// capped, since a row with almost no inverse mass may have an impulse whose square overflows.
func (j *joint) reportLoad() {
	nothing := constant(j.kernel, 0, 0, 0)
	size := func(impulse vec) value { return length(impulse).Mul(j.pass.InvH).Min(j.kernel.Const(layout.Unlimited)) }
	j.Force = size(j.sum(j.impulses, func(r row) vec { return r.Linear }))
	angular := j.sum(j.impulses, func(r row) vec {
		if r.Linear != nothing {
			return nothing
		}
		return r.AngularB
	})
	if angular != nothing {
		j.Torque = size(angular)
	}
}

// solve updates the impulses and returns their changes.
func (j *joint) solve(s stage) []value {
	zero, one := j.kernel.Const(0), j.kernel.Const(1)
	errors, changes := make([]value, len(j.Rows)), make([]value, len(j.Rows))
	eliminate := func(r int) {
		row := j.Rows[r]
		errors[r] = relativeSpeed(j.a, j.b, row.Linear, row.AngularA, row.AngularB)
		if s == solve {
			errors[r] = errors[r].Add(row.Bias)
		} else if r >= j.locked {
			errors[r] = errors[r].Add(j.Bounds[r-j.locked].RelaxBias)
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
			// A soft row gives up a share of its impulse, but not of the part that only reacts to the bounded
			// rows. Otherwise a limit would lean on a pin that then gave way.
			load := j.impulses[r]
			for below := r + 1; below < len(j.Rows); below++ {
				load = load.Add(j.at(below, r).Mul(j.impulses[below]))
			}
			changes[r] = changes[r].Mul(j.MassScale).Sub(load.Mul(one.Sub(j.MassScale)))
			errors[r] = changes[r].Mul(inverse(*j.at(r, r))).Neg()
		}
	}
	for r := j.locked; r < len(j.Rows); r++ {
		eliminate(r)
	}

	for i, bound := range j.Bounds {
		r := j.locked + i
		e := errors[r]
		for c := j.locked; c < r; c++ {
			e = e.Add(j.at(r, c).Mul(changes[c]))
		}
		impulse := j.impulses[r].Mul(*j.at(r, r)).Sub(e).Mul(inverse(j.at(r, r).Add(bound.Compliance)))
		active := j.active()
		if s == solve {
			impulse = impulse.Mul(bound.MassScale)
		} else if bound.InRelax != one {
			active = active.And(bound.InRelax.Positive())
		}
		impulse = active.Select(impulse.Max(bound.Low).Min(bound.High), j.impulses[r])
		changes[r], j.impulses[r] = impulse.Sub(j.impulses[r]), impulse
	}

	for r := j.locked - 1; r >= 0; r-- {
		for below := r + 1; below < len(j.Rows); below++ {
			changes[r] = changes[r].Sub(j.at(below, r).Mul(changes[below]))
		}
	}
	for r := range j.locked {
		changes[r] = j.active().Select(changes[r], zero)
		j.impulses[r] = j.impulses[r].Add(changes[r])
	}
	return changes
}

// sum adds up one part of each row, weighted by its impulse.
func (j *joint) sum(impulses []value, part func(row) vec) vec {
	total := constant(j.kernel, 0, 0, 0)
	for r, row := range j.Rows {
		total = add(total, scale(part(row), impulses[r]))
	}
	return total
}

func (j *joint) apply(impulses []value) {
	j.applyLinear(j.sum(impulses, func(r row) vec { return r.Linear }))
	j.applyAngular(j.sum(impulses, func(r row) vec { return r.AngularA }), j.sum(impulses, func(r row) vec { return r.AngularB }))
}
