package main

import (
	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// These kernels run the contact solver of contact.go on one layout.Manifold, in float64. Bounces and seesaws use them.

func manifoldKernels() []*ir.Kernel {
	normal := func(m *manifold) { m.solveNormal(solve) }
	return []*ir.Kernel{
		manifoldKernel("solvePoint", 1, normal), manifoldKernel("solvePoints", 4, normal),
		manifoldKernel("solveFriction", 4, func(m *manifold) { m.solveFriction(relax) }),
	}
}

func manifoldKernel(name string, points int, constrain func(*manifold)) *ir.Kernel {
	type side struct {
		Linear, Angular vec
		Inverse         layout.Mass[value]
	}
	var row struct {
		A, B            side
		Contact         layout.Contact[value]
		Points          [4]layout.Point[value]
		Least, MostPush [4]value
		InvH, BiasRate  value
	}
	k := ir.NewRecordKernel(name, &struct{}{})
	ir.AddTable[layout.Manifold](k, &row, ir.BySlot())

	// It is rigid, and takes part in its one iteration.
	one := k.Const(1)
	m := &manifold{Contact: row.Contact, points: row.Points[:points], least: row.Least[:], mostPush: row.MostPush[:], biasRate: row.BiasRate, massScale: one}
	m.kernel, m.Frequency, m.Pair = k, one, layout.Pair[value]{A: row.A.Inverse, B: row.B.Inverse, Iterations: one}
	m.pass.InvH, m.pass.Iteration = row.InvH, k.Const(0)
	m.a, m.b = twist{row.A.Linear, row.A.Angular}, twist{row.B.Linear, row.B.Angular}
	constrain(m)
	row.A.Linear, row.A.Angular, row.B.Linear, row.B.Angular, row.Contact.FrictionImpulse = m.a.linear, m.a.angular, m.b.linear, m.b.angular, m.FrictionImpulse
	k.Report(k.ConstMask(false))
	return k
}
