package main

import (
	"fmt"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// These kernels integrate one body of any sort, from the same parts as the SIMD ones in rigid.go. They are given
// pointers to the body's own records, and to spare ones for those that it lacks, so they need no variants.

type moveRow struct {
	Shift, Turn, Arm vec
	LeastMoment      value
}

// general is a rigid that also has the move which it is making.
type general struct {
	*rigid
	move moveRow
}

func openGeneral(name string) *general {
	r := &rigid{variant: variant{general: true, forced: true, constrained: true, jointed: true}}
	k, g := ir.NewRecordKernel(name, &r.pass), &general{rigid: r}
	r.kernel, r.zero, r.one = k, k.Const(0), k.Const(1)
	// In the order of the fields of kernels.One.
	ir.AddTable[layout.Motion](k, &r.motion, ir.BySlot())
	ir.AddTable[layout.Odometer](k, &r.travel, ir.BySlot())
	ir.AddTable[layout.Body](k, &r.body, ir.BySlot())
	ir.AddTable[layout.Entry](k, &r.entry, ir.BySlot())
	ir.AddTable[layout.Frame](k, &r.frame, ir.BySlot())
	ir.AddTable[layout.MassProperties](k, &r.mass, ir.BySlot())
	ir.AddTable[layout.Forcing](k, &r.forces, ir.BySlot())
	ir.AddTable[layout.Drift](k, &r.island, ir.BySlot())
	ir.AddTable[layout.Move](k, &g.move, ir.BySlot())
	return g
}

func generalKernels() []*ir.Kernel {
	return []*ir.Kernel{
		openGeneral("gravityOne").applyGravity(), openGeneral("translateOne").translate(),
		openGeneral("recordMoveOne").record(), openGeneral("storeVelocityOne").store(),
		precessKernel(3), precessKernel(6), precessKernel(12),
	}
}

// guardSolved declines a body whose motion, as the solver has left it, has passed layout.Fastest or is not finite.
func (g *general) guardSolved() {
	m := &g.motion
	isSane := dot(m.Velocity, m.Velocity).Add(dot(m.Spin, m.Spin)).Less(g.one.Const(layout.Fastest * layout.Fastest))
	g.kernel.Guard(isSane.Or(m.IsDynamic.And(m.IsConstrained).Not()))
}

// applyGravity declines a body that has diverged.
func (g *general) applyGravity() *ir.Kernel {
	m, p := &g.motion, &g.pass
	m.Velocity = add(m.Velocity, choose(m.GravityOnly, p.Gain, g.forces.Gain))
	g.kernel.Guard(length(sub(m.Velocity, p.GroundVelocity)).Add(length(m.Spin)).Less(g.one.Const(layout.Fastest)))
	return g.lookAhead()
}

// translate moves the body, with any shift that its move already holds, and leaves its rotation to
// the caller. It declines a body that the solver has made diverge.
func (g *general) translate() *ir.Kernel {
	m, p := &g.motion, &g.pass
	lag := g.addSolution(choose(m.GravityOnly, p.Lag, g.forces.Lag))
	g.guardSolved()
	g.move.Shift, g.move.Turn = add(g.shift(lag), g.move.Shift), scale(m.Spin, p.H)
	g.move.LeastMoment = m.IsDynamic.And(m.IsConstrained).Select(g.neededMoment(), g.zero)
	m.Pose.Position = add(m.Pose.Position, g.move.Shift)
	g.kernel.Report(g.kernel.ConstMask(false))
	return g.kernel
}

func (g *general) record() *ir.Kernel {
	g.recordMove(g.move.Shift, g.move.Turn, add(sub(g.motion.Pose.Position, g.pass.GroundOrigin), g.move.Arm))
	g.recordRotation()
	return g.kernel
}

// store declines a body that relaxing has made diverge.
func (g *general) store() *ir.Kernel {
	g.addRelaxation()
	g.guardSolved()
	g.kernel.Report(g.kernel.ConstMask(false))
	return g.kernel
}

// precessKernel is rigid.precess for any inertia tensor. Its tables are the body's motion, the
// tensor and its inverse, and its parameter is the length of the step.
func precessKernel(iterations int) *ir.Kernel {
	type matrixRow struct{ X, Y, Z vec }
	var step struct{ H value }
	var tensor, inverted matrixRow
	k := ir.NewRecordKernel(fmt.Sprint("precess", iterations), &step)
	r := &rigid{kernel: k, zero: k.Const(0), one: k.Const(1)}
	ir.AddTable[layout.Motion](k, &r.motion, ir.BySlot())
	ir.AddTable[geom.Mat3](k, &tensor, ir.BySlot())
	ir.AddTable[geom.Mat3](k, &inverted, ir.BySlot())
	times := func(m matrixRow) func(vec) vec {
		return func(v vec) vec { return toLocal([3]vec{m.X, m.Y, m.Z}, v) }
	}
	i := inertia{apply: times(tensor), solve: times(inverted)}
	i.halfEuler = func(v vec) vec { return scale(i.solve(cross(i.apply(v), v)), k.Const(0.5)) }
	r.precess(scale(r.motion.Spin, step.H), i, iterations)
	k.Report(k.ConstMask(false))
	return k
}
