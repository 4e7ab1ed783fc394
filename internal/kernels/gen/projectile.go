package main

import (
	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// farthest stands for an infinite gap.
const farthest = 1e300

func projectileKernels() []*ir.Kernel { return []*ir.Kernel{stepKernel(), corridorKernel()} }

// stepKernel moves a projectile one step through a uniform field, with drag. It repeats the scalar code of package
// projectile operation for operation, and that package's tests hold the two to the same bits.
func stepKernel() *ir.Kernel {
	f, s := &layout.Flight[value]{}, &layout.Hop[value]{}
	k, p := ir.NewColumnKernel("projectileStep", f, s), &s.Projectile
	half, one := k.Const(0.5), k.Const(1)

	gain, u := scale(sub(scale(f.Gravity, s.GravityScale), f.Origin), f.Dt), sub(s.Velocity, f.Air)
	speed, middle := length(u), length(add(u, scale(gain, half))) // through the air: now, and half way were there no drag
	braking := f.Braking.Div(p.Ballistic).Min(k.Const(layout.MostBraking))
	curve := p.Drag.FirstByte().Min(k.Const(layout.Curves - 1)).Mul(k.Const(layout.CurveLength))

	// loss returns the share of a speed that drag would take in the whole step.
	loss := func(speed value) value {
		k.SplitLoop()
		// A projectile with no drag may have any Ballistic, and so any speed here. Min and Max keep NaN out of the lookup.
		x := speed.Mul(f.PerSpeed).Min(k.Const(layout.TopMach * layout.PerMach)).Max(k.Const(0))
		at, next := s.Curves.Lookup(curve.Add(x.Trunc()))
		return at.Add(next.Sub(at).Mul(x.Sub(x.Trunc()))).Mul(braking.Mul(speed))
	}
	first := loss(speed)
	lost := loss(middle.Div(one.Add(first.Mul(half)))).Mul(half)
	overshoots := half.Less(lost)
	kept, share := overshoots.Select(one, one.Sub(lost)), one.Div(one.Add(overshoots.Select(first, lost)))

	k.SplitLoop()
	expires, left, far := p.Lifetime.Positive(), p.Lifetime.Sub(f.Dt), k.Const(4*farthest)
	reach := expires.Select(f.Dt.Mul(k.Const(layout.Spent)).Less(left).Select(p.Radius, far), p.Radius)
	reach = s.Origin.Delay.Positive().Select(far, reach)
	s.Notes = layout.Notes[value]{Before: s.Velocity, Left: expires.Select(left, p.Lifetime)}
	end := choose(curve.Positive(), add(f.Air, scale(add(scale(u, kept), gain), share)), add(s.Velocity, gain))
	from, to := s.Position, add(s.Position, scale(add(s.Velocity, end), f.Dt.Mul(half)))
	s.Gap = gapToAABB(from, to, f.Lo, f.Hi).Sub(reach)
	s.Position, s.Velocity, s.Trail.From, s.Trail.To = to, end, from, to
	return k
}

// gapToAABB returns the gap between the AABB of a step and another AABB, on the axis on which that is greatest.
func gapToAABB(from, to, lo, hi vec) value {
	on := func(a, b, lo, hi value) value { return lo.Sub(a.Max(b)).Max(a.Min(b).Sub(hi)) }
	return on(from.X, to.X, lo.X, hi.X).Max(on(from.Y, to.Y, lo.Y, hi.Y)).Max(on(from.Z, to.Z, lo.Z, hi.Z)).Min(lo.X.Const(farthest))
}

// corridorKernel tests whether a projectile's last step stayed in its corridor, a capsule that holds no static collider.
func corridorKernel() *ir.Kernel {
	f, s := &layout.Flight[value]{}, &layout.Confine[value]{}
	k, c := ir.NewColumnKernel("projectileCorridor", f, s), &s.Corridor
	zero, spare := k.Const(0), c.Width.Sub(s.Projectile.Radius).Max(k.Const(0))
	holds := func(place, ground vec) mask {
		place = sub(sub(place, ground), c.Start)
		aside := sub(place, scale(c.Direction, dot(place, c.Direction).Min(c.Length).Max(zero)))
		return dot(aside, aside).Less(spare.Mul(spare))
	}
	within := holds(s.Trail.From, f.GroundBefore).And(holds(s.Trail.To, f.GroundAfter))
	s.Within = within.Select(k.Const(1), zero)
	midway := k.Const(-2 * farthest).Less(s.Gap) // it was neither fired nor expires in this step
	s.Gap = within.And(midway).Select(s.Gap.Max(gapToAABB(s.Trail.From, s.Trail.To, f.LooseLo, f.LooseHi).Sub(s.Projectile.Radius)), s.Gap)
	return k
}
