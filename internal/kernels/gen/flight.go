package main

import (
	"github.com/fulcrum/fulcrum/internal/kernels/gen/lanes"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// flight is a projectile's hop through a uniform field. The rule is that of package
// projectile, operation for operation, and that package's tests hold the two to the same bits.
type flight struct{ layout.Flight[value] }

// farthest bounds the gap between a hop and anything.
const farthest = 1e300

func flightKernels() []*lanes.Kernel {
	return []*lanes.Kernel{surveyKernel(), firstLossKernel(), secondLossKernel(), advanceKernel(), confineKernel()}
}

func (f *flight) gain(gravityScale value) vec {
	return scale(sub(scale(f.Gravity, gravityScale), f.Origin), f.Dt)
}

func surveyKernel() *lanes.Kernel {
	f, s := &flight{}, &layout.Survey[value]{}
	k, p := lanes.NewColumnKernel("survey", &f.Flight, s), &s.Projectile

	u := sub(s.Velocity, f.Air)
	middle := add(u, scale(f.gain(s.GravityScale), k.Const(0.5)))
	s.Speed, s.Middle = dot(u, u).Sqrt(), dot(middle, middle).Sqrt()
	s.Braking = f.Braking.Div(p.Ballistic).Min(k.Const(layout.MostBraking))
	s.Curve = p.Drag.FirstByte().Min(k.Const(layout.Curves - 1)).Mul(k.Const(layout.CurveLength))

	mortal, left, far := p.Lifetime.Positive(), p.Lifetime.Sub(f.Dt), k.Const(4*farthest)
	s.Left = mortal.Select(left, p.Lifetime)
	reach := mortal.Select(f.Dt.Mul(k.Const(layout.Spent)).Less(left).Select(p.Radius, far), p.Radius)
	s.Reach = s.Origin.Delay.Positive().Select(far, reach)
	return k
}

func (f *flight) loss(s *layout.Loss[value], speed value) value {
	// A shot with no drag may have any Ballistic, and so any speed here. Min and Max let no NaN into the table.
	x := speed.Mul(f.PerSpeed).Min(speed.Const(layout.TopMach * layout.PerMach)).Max(speed.Const(0))
	at, next := s.Curves.Entries(s.Curve.Add(x.Whole()))
	return at.Add(next.Sub(at).Mul(x.Sub(x.Whole()))).Mul(s.Braking.Mul(speed))
}

func firstLossKernel() *lanes.Kernel {
	f, s := &flight{}, &layout.Loss[value]{}
	k := lanes.NewColumnKernel("firstLoss", &f.Flight, s)
	s.First = f.loss(s, s.Speed)
	s.Middle = s.Middle.Div(k.Const(1).Add(s.First.Mul(k.Const(0.5))))
	return k
}

func secondLossKernel() *lanes.Kernel {
	f, s := &flight{}, &layout.Loss[value]{}
	k := lanes.NewColumnKernel("secondLoss", &f.Flight, s)
	half, one := k.Const(0.5), k.Const(1)
	lost := f.loss(s, s.Middle).Mul(half)
	overshoots := half.Less(lost)
	s.Kept, s.Share = overshoots.Select(one, one.Sub(lost)), one.Div(one.Add(overshoots.Select(s.First, lost)))
	return k
}

func advanceKernel() *lanes.Kernel {
	f, s := &flight{}, &layout.Advance[value]{}
	k := lanes.NewColumnKernel("advance", &f.Flight, s)

	gain := f.gain(s.GravityScale)
	slowed := add(f.Air, scale(add(scale(sub(s.Velocity, f.Air), s.Kept), gain), s.Share))
	end := choose(s.Curve.Positive(), slowed, add(s.Velocity, gain))
	from, to := s.Position, add(s.Position, scale(add(s.Velocity, end), f.Dt.Mul(k.Const(0.5))))

	s.Gap = apart(from, to, f.Lo, f.Hi).Sub(s.Gap)
	s.Position, s.Velocity, s.Trail.From, s.Trail.To = to, end, from, to
	return k
}

// apart returns how far a hop keeps from a box, on the axis on which that is most.
func apart(from, to, lo, hi vec) value {
	on := func(a, b, lo, hi value) value { return lo.Sub(a.Max(b)).Max(a.Min(b).Sub(hi)) }
	return on(from.X, to.X, lo.X, hi.X).Max(on(from.Y, to.Y, lo.Y, hi.Y)).Max(on(from.Z, to.Z, lo.Z, hi.Z)).Min(lo.X.Const(farthest))
}

func confineKernel() *lanes.Kernel {
	f, s := &flight{}, &layout.Confine[value]{}
	k, c := lanes.NewColumnKernel("confine", &f.Flight, s), &s.Corridor
	zero, spare := k.Const(0), c.Width.Sub(s.Projectile.Radius).Max(k.Const(0))
	holds := func(place, ground vec) mask {
		place = sub(sub(place, ground), c.Start)
		aside := sub(place, scale(c.Direction, dot(place, c.Direction).Min(c.Length).Max(zero)))
		return dot(aside, aside).Less(spare.Mul(spare))
	}
	within := holds(s.Trail.From, f.GroundBefore).And(holds(s.Trail.To, f.GroundAfter))
	s.Within = within.Select(k.Const(1), zero)
	midway := k.Const(-2 * farthest).Less(s.Gap) // it neither begins nor ends
	s.Gap = within.And(midway).Select(s.Gap.Max(apart(s.Trail.From, s.Trail.To, f.LooseLo, f.LooseHi).Sub(s.Projectile.Radius)), s.Gap)
	return k
}
