package main

import (
	"unsafe"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/lanes"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// pin is a batch of plain ball joints. Nets and chains have them by the thousand,
// so unlike other joints they work out their own rows, from the bodies' frames.
type pin struct {
	pair
	layout.Pin[value]
}

// pinEnd is one end of a pin, as its body now stands.
type pinEnd struct{ high, low, arm, inward vec }

func (p *pin) place(end lanes.End, anchor vec, mass *layout.Mass[value]) (e pinEnd) {
	var f layout.Frame
	read := func(offset uintptr) (v vec) {
		v.X, v.Y, v.Z = p.kernel.Gather(end, int(offset/4))
		return v
	}
	axis, w := read(unsafe.Offsetof(f.Axis)), read(unsafe.Offsetof(f.W)).X
	t := cross(axis, add(anchor, anchor))
	e.arm = add(add(anchor, scale(t, w)), cross(axis, t))
	spin := read(unsafe.Offsetof(f.Spin))
	e.inward = cross(spin, cross(spin, e.arm))
	e.high, e.low, mass.Linear = read(unsafe.Offsetof(f.High)), read(unsafe.Offsetof(f.Low)), read(unsafe.Offsetof(f.Linear))
	x, y := read(unsafe.Offsetof(f.AngularX)), read(unsafe.Offsetof(f.AngularYZ))
	mass.Angular = layout.Sym[value]{XX: x.X, XY: x.Y, XZ: x.Z, YY: y.X, YZ: y.Y, ZZ: y.Z}
	return e
}

// leverage returns how the point at the end of an arm answers an impulse by turning: [r]ᵀ·I⁻¹·[r].
func leverage(i layout.Sym[value], r vec) layout.Sym[value] {
	x, y, z := cross(r, vec{X: i.XX, Y: i.XY, Z: i.XZ}), cross(r, vec{X: i.XY, Y: i.YY, Z: i.YZ}), cross(r, vec{X: i.XZ, Y: i.YZ, Z: i.ZZ})
	x, y, z = cross(r, vec{X: x.X, Y: y.X, Z: z.X}), cross(r, vec{X: x.Y, Y: y.Y, Z: z.Y}), cross(r, vec{X: x.Z, Y: y.Z, Z: z.Z})
	return layout.Sym[value]{XX: x.X, XY: x.Y, XZ: x.Z, YY: y.Y, YZ: y.Z, ZZ: z.Z}
}

func pinFactorKernel() *lanes.Kernel {
	p := &pin{}
	p.open("pinFactor", &p.Pin)
	p.kernel.Widen()
	a := p.place(lanes.A, p.AnchorA, &p.A)
	ka := leverage(p.A.Angular, a.arm)
	b := p.place(lanes.B, p.AnchorB, &p.B)
	kb := leverage(p.B.Angular, b.arm)
	p.ArmA, p.ArmB = a.arm, b.arm

	// The large parts cancel exactly, which leaves the error all of float32's digits.
	apart := add(add(sub(b.high, a.high), p.Fixed), add(sub(b.low, a.low), sub(b.arm, a.arm)))
	p.Bias = add(scale(apart, p.Rate), scale(sub(b.inward, a.inward), p.pass.H.Mul(p.kernel.Const(0.5))))

	linear := add(p.A.Linear, p.B.Linear)
	xx, yy, zz := ka.XX.Add(kb.XX).Add(linear.X), ka.YY.Add(kb.YY).Add(linear.Y), ka.ZZ.Add(kb.ZZ).Add(linear.Z)
	xy, xz, yz := ka.XY.Add(kb.XY), ka.XZ.Add(kb.XZ), ka.YZ.Add(kb.YZ)
	pivot := func(whole, left value) value {
		return whole.Mul(whole.Const(redundant)).Less(left).Select(whole.Const(1).Div(left), whole.Const(0))
	}
	f := &p.Factors
	f.XX = inverse(xx)
	f.XY, f.XZ = xy.Mul(f.XX), xz.Mul(f.XX)
	f.YY = pivot(yy, yy.Sub(xy.Mul(f.XY)))
	yz = yz.Sub(xz.Mul(f.XY))
	f.YZ = yz.Mul(f.YY)
	f.ZZ = pivot(zz, zz.Sub(xz.Mul(f.XZ)).Sub(yz.Mul(f.YZ)))
	return p.kernel
}

func pinKernel(s stage) *lanes.Kernel {
	p := &pin{}
	p.open("pin"+string(s), &p.Pin)
	return p.sweep(func() {
		var change vec
		if s == warm {
			p.Impulse = scale(p.Impulse, p.pass.WarmScale)
			change = p.Impulse
		} else {
			impulse := choose(p.active(), p.solve(s), p.Impulse)
			change, p.Impulse = sub(impulse, p.Impulse), impulse
		}
		p.push(change)
		p.turn(cross(p.ArmA, change), cross(p.ArmB, change))
	})
}

// solve returns the impulse that stops the anchors from parting.
func (p *pin) solve(s stage) vec {
	e := add(sub(p.b.linear, p.a.linear), sub(cross(p.b.angular, p.ArmB), cross(p.a.angular, p.ArmA)))
	if s == solve {
		e = add(e, p.Bias)
	}
	f := p.Factors
	e.Y = e.Y.Sub(f.XY.Mul(e.X))
	e.Z = e.Z.Sub(f.XZ.Mul(e.X)).Sub(f.YZ.Mul(e.Y)).Mul(f.ZZ)
	e.Y = e.Y.Mul(f.YY).Sub(f.YZ.Mul(e.Z))
	e.X = e.X.Mul(f.XX).Sub(f.XZ.Mul(e.Z)).Sub(f.XY.Mul(e.Y))
	if s == solve {
		return scale(sub(p.Impulse, e), p.Firm)
	}
	return sub(p.Impulse, e)
}
