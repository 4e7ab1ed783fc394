package main

import (
	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// manifold is a batch of contact manifolds. patch and rolling hold one value or none.
type manifold struct {
	pair
	layout.Contact[value]
	points  []layout.Point[value]
	patch   []layout.Patch[value]
	rolling []layout.Rolling[value]

	// A soft constraint closes biasRate × its error each second, and applies massScale × the impulse that would take.
	biasRate, massScale value
	// By point, if they are not zero and the pass's MaxPush: the least impulse, and the greatest speed at which overlap is undone.
	least, mostPush []value
}

// limitsOf returns the least impulse of a point, and the greatest speed at which its overlap is undone.
func (m *manifold) limitsOf(point int) (least, mostPush value) {
	if m.least == nil {
		return m.kernel.Const(0), m.pass.MaxPush
	}
	return m.least[point], m.mostPush[point]
}

func contactKernel(k kind, s stage) *ir.Kernel {
	m := &manifold{
		points:  make([]layout.Point[value], k.points),
		patch:   make([]layout.Patch[value], k.patches),
		rolling: make([]layout.Rolling[value], k.rollings),
	}
	m.open(k.name+string(s), &m.Contact, m.patch, m.points, m.rolling)
	switch s {
	case findImpacts:
		return m.flagImpacts()
	case warmStart:
		return m.sweep(s, m.warmStart)
	case solve:
		m.soften()
	case relax:
		m.updateGaps()
	}
	return m.sweep(s, func() {
		m.solveNormal(s)
		m.solveRolling()
		m.solveTwist(s)
		m.solveFriction(s)
		if s == relax {
			m.flagTouchChange()
		}
	})
}

func (m *manifold) warmStart() {
	m.FrictionImpulse = scale(m.FrictionImpulse, m.pass.WarmScale)
	linear, onA, onB := m.FrictionImpulse, cross(m.ArmA, m.FrictionImpulse), cross(m.ArmB, m.FrictionImpulse)
	for i := range m.points {
		p := &m.points[i]
		p.Impulse = p.Impulse.Mul(m.pass.WarmScale)
		onA, onB = add(onA, scale(p.LeverA, p.Impulse)), add(onB, scale(p.LeverB, p.Impulse))
	}
	m.applyLinear(add(linear, scale(m.Normal, m.normalImpulse())))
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
	m.applyAngular(onA, onB)
}

// soften makes the contact a soft constraint: a damped spring, stepped by implicit Euler (Catto, "Soft Constraints", 2011).
func (m *manifold) soften() {
	hw := m.pass.H.Mul(m.Frequency)
	sum := m.pass.Damping.Add(hw)
	m.biasRate = m.Frequency.Div(sum)
	stiffness := hw.Mul(sum)
	m.massScale = m.Frequency.Positive().Select(stiffness.Div(stiffness.Add(hw.Const(1))), hw.Const(1))
}

// updateGaps adds the move just made to the gaps and the friction anchors. It does so in the first iteration only.
func (m *manifold) updateGaps() {
	a, b := m.gather(movedAt)
	again := m.pass.Iteration.Positive()
	for i := range m.points {
		p := &m.points[i]
		p.Gap = again.Select(p.Gap, p.Gap.Add(relativeSpeed(a, b, m.Normal, p.LeverA, p.LeverB)))
	}
	m.Slip = choose(again, m.Slip, add(m.Slip, m.tangentMotion(a, b, scale(m.Surface, m.pass.H))))
	for i := range m.patch {
		p := &m.patch[i]
		p.Slip = again.Select(p.Slip, p.Slip.Add(dot(m.Normal, sub(b.angular, a.angular))))
	}
}

// tangentMotion returns the motion of B's surface over A's.
func (m *manifold) tangentMotion(a, b twist, surface vec) vec {
	turning := sub(cross(b.angular, m.ArmB), cross(a.angular, m.ArmA))
	return reject(add(add(sub(b.linear, a.linear), surface), turning), m.Normal)
}

// normalImpulse returns the sum of the points' impulses.
func (m *manifold) normalImpulse() value {
	sum := m.points[0].Impulse
	for _, p := range m.points[1:] {
		sum = sum.Add(p.Impulse)
	}
	return sum
}

// manifoldIterations is how often the points of one manifold are iterated among themselves. One
// iteration leaves the first point with too much of the load, and that tips a tower.
const manifoldIterations = 3

// unreachableSpeed is a bias that switches a point off, since no body closes that fast.
const unreachableSpeed = 1e10

// solveNormal stops each point from closing by more than its gap, so a point with a gap is a speculative contact. It
// runs projected Gauss-Seidel on the points' own small matrix, J·M⁻¹·Jᵀ, and then applies their impulses at once.
func (m *manifold) solveNormal(s stage) {
	zero, one, n := m.kernel.Const(0), m.kernel.Const(1), len(m.points)
	linear := dot(mul(add(m.A.Linear, m.B.Linear), m.Normal), m.Normal)
	spinA, spinB := make([]vec, n), make([]vec, n)
	matrix := make([][4]value, n)
	// The impulse that a point needs is uncoupled − Σ coupling·(the change in each other point's).
	uncoupled, coupling := make([]value, n), make([][4]value, n)
	for i, p := range m.points {
		spinA[i], spinB[i] = apply(m.A.Angular, p.LeverA), apply(m.B.Angular, p.LeverB)
		for j, q := range m.points[:i+1] {
			matrix[i][j] = linear.Add(dot(spinA[i], q.LeverA)).Add(dot(spinB[i], q.LeverB))
			matrix[j][i] = matrix[i][j]
		}
	}
	for i, p := range m.points {
		mass, bias := inverse(matrix[i][i]), p.Gap.Max(zero).Mul(m.pass.InvH)
		if s == solve {
			_, mostPush := m.limitsOf(i)
			bias = bias.Add(p.Gap.Min(zero).Mul(m.biasRate).Max(mostPush.Neg()))
		}
		if s == relax {
			// A speculative point that carries no impulse is left to the next pass, which may want to bounce it.
			bias = p.Gap.Positive().Select(p.Impulse.Positive().Select(bias, zero.Const(unreachableSpeed)), bias)
		}
		uncoupled[i] = p.Impulse.Sub(mass.Mul(relativeSpeed(m.a, m.b, m.Normal, p.LeverA, p.LeverB).Add(bias)))
		if s == solve {
			massScale := p.Gap.Positive().Select(one, m.massScale)
			uncoupled[i], mass = uncoupled[i].Mul(massScale), mass.Mul(massScale)
		}
		for j := range n {
			coupling[i][j] = mass.Mul(matrix[i][j])
		}
	}

	impulses, changes := make([]value, n), make([]value, n)
	for sweep := range manifoldIterations {
		for i, p := range m.points {
			wanted := uncoupled[i]
			for step := 1; step < n; step++ { // the newest change comes last, so the others need not wait for it
				if j := (i + step) % n; sweep > 0 || j < i {
					wanted = wanted.Sub(coupling[i][j].Mul(changes[j]))
				}
			}
			least, _ := m.limitsOf(i)
			impulses[i] = wanted.Max(least)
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
		m.a.angular, m.b.angular = sub(m.a.angular, scale(spinA[0], total)), add(m.b.angular, scale(spinB[0], total))
	} else {
		for i := 1; i < n; i++ {
			p := m.points[i]
			total, onA, onB = total.Add(changes[i]), add(onA, scale(p.LeverA, changes[i])), add(onB, scale(p.LeverB, changes[i]))
		}
		m.applyAngular(onA, onB)
	}
	m.applyLinear(scale(m.Normal, total))
}

// solveFriction applies Coulomb friction. One effective mass serves every direction, so that an
// impulse at the edge of the friction cone comes to point straight against the sliding.
func (m *manifold) solveFriction(s stage) {
	speed := m.tangentMotion(m.a, m.b, m.Surface)
	if s == solve {
		speed = add(speed, scale(m.Slip, m.biasRate))
	}
	impulse := sub(m.FrictionImpulse, scale(speed, m.TangentMass))
	if s == solve {
		impulse = scale(impulse, m.massScale)
	}
	clamp := clampFactor(impulse, m.Friction.Mul(m.normalImpulse()))
	impulse = choose(m.active(), scale(impulse, clamp), m.FrictionImpulse)
	if s == relax {
		// Once friction is at its limit, the anchor is dragged along.
		m.Slip = choose(m.active(), scale(m.Slip, clamp), m.Slip)
	}
	change := sub(impulse, m.FrictionImpulse)
	m.FrictionImpulse = impulse
	m.applyLinear(change)
	m.applyAngular(cross(m.ArmA, change), cross(m.ArmB, change))
}

// solveTwist applies friction about the normal. Each point adds its impulse times its distance from the middle to the limit.
func (m *manifold) solveTwist(s stage) {
	for i := range m.patch {
		p := &m.patch[i]
		limit := m.points[0].Impulse.Mul(m.points[0].Reach)
		for _, point := range m.points[1:] {
			limit = limit.Add(point.Impulse.Mul(point.Reach))
		}
		limit = limit.Mul(m.Friction)
		spinA, spinB := apply(m.A.Angular, m.Normal), apply(m.B.Angular, m.Normal)
		speed := dot(m.Normal, sub(m.b.angular, m.a.angular))
		if s == solve {
			speed = speed.Add(p.Slip.Mul(m.biasRate))
		}
		wanted := p.Impulse.Sub(speed.Mul(inverse(dot(add(spinA, spinB), m.Normal))))
		if s == solve {
			wanted = wanted.Mul(m.massScale)
		}
		impulse := m.active().Select(wanted.Min(limit).Max(limit.Neg()), p.Impulse)
		if s == relax {
			size := wanted.Max(wanted.Neg())
			p.Slip = m.active().And(limit.Less(size)).Select(p.Slip.Mul(limit.Div(size)), p.Slip)
		}
		change := impulse.Sub(p.Impulse)
		p.Impulse = impulse
		m.a.angular, m.b.angular = sub(m.a.angular, scale(spinA, change)), add(m.b.angular, scale(spinB, change))
	}
}

// solveRolling applies rolling resistance.
func (m *manifold) solveRolling() {
	for i := range m.rolling {
		r := &m.rolling[i]
		impulse := sub(r.Impulse, scale(sub(m.b.angular, m.a.angular), r.Mass))
		impulse = choose(m.active(), scale(impulse, clampFactor(impulse, r.Arm.Mul(m.normalImpulse()))), r.Impulse)
		change := sub(impulse, r.Impulse)
		r.Impulse = impulse
		m.applyAngular(change, change)
	}
}

// flagTouchChange flags the lanes that have begun or ceased to touch.
func (m *manifold) flagTouchChange() {
	zero, one := m.kernel.Const(0), m.kernel.Const(1)
	gap := m.points[0].Gap
	for _, p := range m.points[1:] {
		gap = gap.Min(p.Gap)
	}
	touches, touched := m.normalImpulse().Positive().Or(gap.Less(m.Release.Add(zero.Const(1e-30)))), m.Release.Positive()
	m.Changed = touches.Select(touched.Select(zero, m.Iterations), touched.Select(one, zero)) // an empty lane has no iterations
}
