package main

import (
	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// stage is one of the three sweeps of a soft step (Catto, "Solver2D", 2024;
// Macklin and others, "Small Steps in Physics Simulation", 2019).
type stage string

const (
	warmStart stage = "WarmStart" // apply the impulses of the last pass again
	solve     stage = "Solve"     // correct velocities, with a soft bias for position error; then the bodies move
	relax     stage = "Relax"     // solve again with no bias, which removes the speed that the bias added

	findImpacts stage = "FindImpacts" // comes before those, for contacts that can bounce, and changes no velocity
)

var stages = []stage{warmStart, solve, relax}

// Offsets of the twists in layout.Body, in float32s.
const (
	velocityAt = 0
	movedAt    = 8
)

type twist struct{ linear, angular vec }

// pair is the two bodies of a constraint while a kernel works on them.
type pair struct {
	layout.Pair[value]
	pass    layout.Pass[value]
	kernel  *ir.Kernel
	a, b    twist
	tension [2]value // by end; see layout.Body.Tension
}

func (p *pair) open(name string, parts ...any) {
	p.kernel = ir.NewBatchKernel(name, &p.pass, append([]any{&p.Pair}, parts...)...)
}

func (p *pair) gather(at int) (a, b twist) {
	read := func(end ir.End, at int) (v vec) {
		v.X, v.Y, v.Z, _ = p.kernel.Gather(end, at)
		return v
	}
	return twist{read(ir.A, at), read(ir.A, at+4)}, twist{read(ir.B, at), read(ir.B, at+4)}
}

// sweep gathers the bodies' velocities, calls constrain, and scatters them back.
func (p *pair) sweep(s stage, constrain func()) *ir.Kernel {
	p.a, p.b = p.gather(velocityAt)
	for end := range p.tension {
		_, _, _, p.tension[end] = p.kernel.Gather(ir.End(end), velocityAt)
	}
	constrain()
	for end, t := range []twist{ir.A: p.a, ir.B: p.b} {
		if s == relax {
			p.tension[end] = t.linear.Z // the tension is no longer needed, so fill its place with a value that is at hand
		}
		p.kernel.Scatter(ir.End(end), velocityAt, t.linear.X, t.linear.Y, t.linear.Z, p.tension[end])
		p.kernel.Scatter(ir.End(end), velocityAt+4, t.angular.X, t.angular.Y, t.angular.Z, t.angular.Z)
	}
	return p.kernel
}

// active is true in the lanes that take part in this iteration.
func (p *pair) active() mask { return p.pass.Iteration.Less(p.Iterations) }

// applyLinear gives B a linear impulse and A its opposite.
func (p *pair) applyLinear(impulse vec) {
	p.a.linear = sub(p.a.linear, mul(p.A.Linear, impulse))
	p.b.linear = add(p.b.linear, mul(p.B.Linear, impulse))
}

// applyAngular gives B the angular impulse onB, and A the opposite of onA.
func (p *pair) applyAngular(onA, onB vec) {
	p.a.angular = sub(p.a.angular, apply(p.A.Angular, onA))
	p.b.angular = add(p.b.angular, apply(p.B.Angular, onB))
}

// relativeSpeed returns J·v: the relative motion of two bodies along the row of a Jacobian.
func relativeSpeed(a, b twist, linear, angularA, angularB vec) value {
	return dot(linear, sub(b.linear, a.linear)).Add(dot(angularB, b.angular).Sub(dot(angularA, a.angular)))
}
