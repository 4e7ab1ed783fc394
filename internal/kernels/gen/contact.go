package main

import (
	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// manifold is a batch of contacts. patch and rolling hold one value or none.
type manifold struct {
	pair
	layout.Contact[value]
	points  []layout.Point[value]
	patch   []layout.Patch[value]
	rolling []layout.Rolling[value]

	// A soft constraint closes rate × its error each second, and keeps firm × the impulse that would take.
	rate, firm value
}

func contactKernel(k kind, s stage) *ir.Kernel {
	m := &manifold{
		points:  make([]layout.Point[value], k.points),
		patch:   make([]layout.Patch[value], k.patches),
		rolling: make([]layout.Rolling[value], k.rollings),
	}
	m.open(k.name+string(s), &m.Contact, m.patch, m.points, m.rolling)
	switch s {
	case warm:
		return m.sweep(s, m.warm)
	case solve:
		m.soften()
	case relax:
		m.track()
	}
	return m.sweep(s, func() {
		m.separate(s)
		m.roll()
		m.twist(s)
		m.slide(s)
		if s == relax {
			m.compareTouch()
		}
	})
}

func (m *manifold) warm() {
	m.Grip = scale(m.Grip, m.pass.WarmScale)
	linear, onA, onB := m.Grip, cross(m.ArmA, m.Grip), cross(m.ArmB, m.Grip)
	for i := range m.points {
		p := &m.points[i]
		p.Impulse = p.Impulse.Mul(m.pass.WarmScale)
		onA, onB = add(onA, scale(p.LeverA, p.Impulse)), add(onB, scale(p.LeverB, p.Impulse))
	}
	m.push(add(linear, scale(m.Normal, m.load())))
	for i := range m.patch {
		m.patch[i].Impulse = m.patch[i].Impulse.Mul(m.pass.WarmScale)
		torque := scale(m.Normal, m.patch[i].Impulse)
		onA, onB = add(onA, torque), add(onB, torque)
	}
	for i := range m.rolling {
		r := &m.rolling[i]
		r.Impulse = scale(r.Impulse, m.pass.WarmScale)
		onA, onB = add(onA, r.Impulse), add(onB, r.Impulse)
	}
	m.turn(onA, onB)
}

// soften makes the contact a damped spring, stepped by implicit Euler
// (Catto, "Soft Constraints", 2011).
func (m *manifold) soften() {
	hw := m.pass.H.Mul(m.Frequency)
	sum := m.pass.Damping.Add(hw)
	m.rate = m.Frequency.Div(sum)
	stiffness := hw.Mul(sum)
	m.firm = m.Frequency.Positive().Select(stiffness.Div(stiffness.Add(hw.Const(1))), hw.Const(1))
}

// track brings the gaps and the friction anchors up to date with the move just made.
func (m *manifold) track() {
	a, b := m.gather(movedAt)
	again := m.pass.Iteration.Positive()
	for i := range m.points {
		p := &m.points[i]
		p.Gap = again.Select(p.Gap, p.Gap.Add(along(a, b, m.Normal, p.LeverA, p.LeverB)))
	}
	m.Slip = choose(again, m.Slip, add(m.Slip, m.sliding(a, b, scale(m.Surface, m.pass.H))))
	for i := range m.patch {
		p := &m.patch[i]
		p.Slip = again.Select(p.Slip, p.Slip.Add(dot(m.Normal, sub(b.angular, a.angular))))
	}
}

// sliding returns the motion of B's surface over A's.
func (m *manifold) sliding(a, b twist, surface vec) vec {
	turning := sub(cross(b.angular, m.ArmB), cross(a.angular, m.ArmA))
	return reject(add(add(sub(b.linear, a.linear), surface), turning), m.Normal)
}

// load returns the sum of the normal impulses.
func (m *manifold) load() value {
	sum := m.points[0].Impulse
	for _, p := range m.points[1:] {
		sum = sum.Add(p.Impulse)
	}
	return sum
}

// faceSweeps is how often the points of one manifold are iterated among themselves.
// One sweep leaves the first point with too much of the load, and that tips a tower.
const faceSweeps = 3

// unhindered is a speed that no body reaches.
const unhindered = 1e10

// separate stops each point from closing by more than its gap. The points are
// iterated on their own small matrix, and the bodies take the result at once.
func (m *manifold) separate(s stage) {
	zero, one, n := m.kernel.Const(0), m.kernel.Const(1), len(m.points)
	linear := dot(mul(add(m.A.Linear, m.B.Linear), m.Normal), m.Normal)
	turnA, turnB := make([]vec, n), make([]vec, n)
	matrix := make([][4]value, n)
	// The impulse that a point wants is alone − Σ share·(the change in each other's).
	alone, share := make([]value, n), make([][4]value, n)
	for i, p := range m.points {
		turnA[i], turnB[i] = apply(m.A.Angular, p.LeverA), apply(m.B.Angular, p.LeverB)
		for j, q := range m.points[:i+1] {
			matrix[i][j] = linear.Add(dot(turnA[i], q.LeverA)).Add(dot(turnB[i], q.LeverB))
			matrix[j][i] = matrix[i][j]
		}
	}
	for i, p := range m.points {
		mass, bias := inverse(matrix[i][i]), p.Gap.Max(zero).Mul(m.pass.InvH)
		if s == solve {
			bias = bias.Add(p.Gap.Min(zero).Mul(m.rate).Max(m.pass.MaxPush.Neg()))
		}
		if s == relax {
			// A point that has not arrived is left to the next pass, which may want to bounce it.
			bias = p.Gap.Positive().Select(p.Impulse.Positive().Select(bias, zero.Const(unhindered)), bias)
		}
		alone[i] = p.Impulse.Sub(mass.Mul(along(m.a, m.b, m.Normal, p.LeverA, p.LeverB).Add(bias)))
		if s == solve {
			firm := p.Gap.Positive().Select(one, m.firm)
			alone[i], mass = alone[i].Mul(firm), mass.Mul(firm)
		}
		for j := range n {
			share[i][j] = mass.Mul(matrix[i][j])
		}
	}

	impulses, changes := make([]value, n), make([]value, n)
	for sweep := range faceSweeps {
		for i, p := range m.points {
			wanted := alone[i]
			for step := 1; step < n; step++ { // the newest change comes last, so the others need not wait for it
				if j := (i + step) % n; sweep > 0 || j < i {
					wanted = wanted.Sub(share[i][j].Mul(changes[j]))
				}
			}
			impulses[i] = wanted.Max(zero)
			changes[i] = impulses[i].Sub(p.Impulse)
		}
	}

	active := m.active().And(m.Frequency.Positive())
	for i := range m.points {
		p := &m.points[i]
		impulse := active.Select(impulses[i], p.Impulse)
		changes[i], p.Impulse = impulse.Sub(p.Impulse), impulse
	}
	total, onA, onB := changes[0], scale(m.points[0].LeverA, changes[0]), scale(m.points[0].LeverB, changes[0])
	if n == 1 {
		m.a.angular, m.b.angular = sub(m.a.angular, scale(turnA[0], total)), add(m.b.angular, scale(turnB[0], total))
	} else {
		for i := 1; i < n; i++ {
			p := m.points[i]
			total, onA, onB = total.Add(changes[i]), add(onA, scale(p.LeverA, changes[i])), add(onB, scale(p.LeverB, changes[i]))
		}
		m.turn(onA, onB)
	}
	m.push(scale(m.Normal, total))
}

// slide applies Coulomb friction. One mass serves every direction, so that a
// saturated impulse comes to point straight against the sliding.
func (m *manifold) slide(s stage) {
	speed := m.sliding(m.a, m.b, m.Surface)
	if s == solve {
		speed = add(speed, scale(m.Slip, m.rate))
	}
	grip := sub(m.Grip, scale(speed, m.SlideMass))
	if s == solve {
		grip = scale(grip, m.firm)
	}
	held := shrink(grip, m.Friction.Mul(m.load()))
	grip = choose(m.active(), scale(grip, held), m.Grip)
	if s == relax {
		// What friction cannot hold, it forgets: the anchor is dragged along.
		m.Slip = choose(m.active(), scale(m.Slip, held), m.Slip)
	}
	change := sub(grip, m.Grip)
	m.Grip = grip
	m.push(change)
	m.turn(cross(m.ArmA, change), cross(m.ArmB, change))
}

// twist applies friction about the normal. Each point contributes its own grip times its reach.
func (m *manifold) twist(s stage) {
	for i := range m.patch {
		p := &m.patch[i]
		limit := m.points[0].Impulse.Mul(m.points[0].Reach)
		for _, point := range m.points[1:] {
			limit = limit.Add(point.Impulse.Mul(point.Reach))
		}
		limit = limit.Mul(m.Friction)
		turnA, turnB := apply(m.A.Angular, m.Normal), apply(m.B.Angular, m.Normal)
		speed := dot(m.Normal, sub(m.b.angular, m.a.angular))
		if s == solve {
			speed = speed.Add(p.Slip.Mul(m.rate))
		}
		wanted := p.Impulse.Sub(speed.Mul(inverse(dot(add(turnA, turnB), m.Normal))))
		if s == solve {
			wanted = wanted.Mul(m.firm)
		}
		impulse := m.active().Select(wanted.Min(limit).Max(limit.Neg()), p.Impulse)
		if s == relax {
			size := wanted.Max(wanted.Neg())
			p.Slip = m.active().And(limit.Less(size)).Select(p.Slip.Mul(limit.Div(size)), p.Slip)
		}
		change := impulse.Sub(p.Impulse)
		p.Impulse = impulse
		m.a.angular, m.b.angular = sub(m.a.angular, scale(turnA, change)), add(m.b.angular, scale(turnB, change))
	}
}

// roll applies rolling resistance.
func (m *manifold) roll() {
	for i := range m.rolling {
		r := &m.rolling[i]
		impulse := sub(r.Impulse, scale(sub(m.b.angular, m.a.angular), r.Mass))
		impulse = choose(m.active(), scale(impulse, shrink(impulse, r.Arm.Mul(m.load()))), r.Impulse)
		change := sub(impulse, r.Impulse)
		r.Impulse = impulse
		m.turn(change, change)
	}
}

// compareTouch flags the lanes that have begun or ceased to touch.
func (m *manifold) compareTouch() {
	zero, one := m.kernel.Const(0), m.kernel.Const(1)
	gap := m.points[0].Gap
	for _, p := range m.points[1:] {
		gap = gap.Min(p.Gap)
	}
	touches, touched := m.load().Positive().Or(gap.Less(m.Release.Add(zero.Const(1e-30)))), m.Release.Positive()
	m.Changed = touches.Select(touched.Select(zero, m.Iterations), touched.Select(one, zero)) // an empty lane has no iterations
}
