package passive_test

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
)

// The layouts here lose no energy: nothing touches, nothing is damped, and no part whips about. Each starts with
// velocities that its joints allow. It returns a function that picks out the part of the angular momentum about
// the origin that is conserved.

// fastestSteady is the greatest spin, in rad/s, at which a steady scene has to keep its energy.
const fastestSteady = 50

type conserved func(momentum geom.Vec3) geom.Vec3

func all(momentum geom.Vec3) geom.Vec3 { return momentum }

func along(axis geom.Vec3) conserved {
	return func(momentum geom.Vec3) geom.Vec3 { return axis.Scale(axis.Dot(momentum)) }
}

// hingeAt adds a plain hinge about an axis of the scene.
func (s *scene) hingeAt(a, b int, at, axis geom.Vec3) {
	s.fasten(hinge, a, b, at, at, components.Hinge{Axis: s.pose(a).Rotation.Unrotate(axis)})
}

// weldedGrowth adds a random tree of welded parts, the first of them at the origin.
func (s *scene) weldedGrowth() {
	a := &assembly{scene: s, form: func() shape.Shape { return oneOf(s.dice, s.rod, s.plate, s.lump)(s.size) }}
	a.link(geom.Vec3{}, unitY)
	a.branches()
	s.weigh(s.IntN(len(s.parts)))
	for _, e := range a.edges {
		s.fasten(weld, e.a, e.b, e.at, e.at, components.Weld{})
	}
}

// pendulum is one body, or a welded line of them, that swings from the origin on a hinge, a ball joint or a rod.
func pendulum(s *scene) conserved {
	kind, count := oneOf(s.dice, hinge, ball, rod), oneOf(s.dice, 1, 1, min(s.count, 20))
	if kind == rod {
		count = 1
	}
	// A fall from upright adds at most 4g/arm to the square of the spin.
	arm := max(s.size*oneOf(s.dice, 0.5, s.decades(0.5, 10)), 8*sim.G/(fastestSteady*fastestSteady))
	s.spin = oneOf(s.dice, 0, min(s.spin, math.Sqrt(fastestSteady*fastestSteady-4*sim.G/arm)))
	angle := s.Between(0.1, 3)
	s.note("arm %.3g m, from %.2f rad", arm, angle)

	tilt := geom.AxisAngle(unitZ, angle)
	out, form := tilt.Rotate(unitY.Neg()), oneOf(s.dice, s.rod, s.lump)(s.size)
	if kind == rod && s.chance(0.5) {
		form, tilt = nil, geom.Quat{}
	}
	for i := range count {
		s.add(form, out.Scale(arm+s.size*float64(i)), tilt)
		if at := out.Scale(arm + s.size*(float64(i)-0.5)); i > 0 {
			s.fasten(weld, i, i-1, at, at, components.Weld{})
		}
	}
	s.weigh(count - 1)
	s.gravity = true

	var pin geom.Vec3
	switch kind {
	case hinge:
		s.hingeAt(0, ground, pin, unitZ)
		s.whirl(unitZ, pin)
		return along(geom.Vec3{})
	case rod:
		center := s.parts[0].center()
		s.fasten(rod, 0, ground, center, pin, components.Distance{Min: center.Len(), Max: center.Len()})
	default:
		s.fasten(ball, 0, ground, pin, pin)
	}
	s.whirl(oneOf(s.dice, unitY, unitZ, s.direction()), pin)
	return along(unitY)
}

// star adds a hub at the origin and level blades of equal mass, all on one kind of joint. Turning about Y holds them straight out.
func (s *scene) star(kind jointKind, blades int) {
	s.note("%d blades", blades)
	s.add(shape.Cylinder{Radius: 0.4 * s.size, HalfHeight: 0.1 * s.size}, geom.Vec3{}, geom.Quat{})
	blade := shape.Box{Half: geom.Vec3{X: 0.45, Y: s.decades(0.005, 0.03), Z: s.Between(0.04, 0.12)}.Scale(s.size)}
	flaps, heavyHub := s.chance(0.5), s.chance(0.5)
	for i := range blades {
		angle := 2 * math.Pi * float64(i) / float64(blades)
		out, axis := around(angle), unitY
		if flaps {
			axis = across(out)
		}
		part := s.add(blade, out.Scale(s.ringRadius(blades)), geom.AxisAngle(unitY, -angle))
		s.plain(kind, part, 0, out.Scale(s.ringRadius(blades)-s.size/2), axis)
		if !heavyHub {
			s.parts[part].mass *= s.ratio
		}
	}
	if heavyHub {
		s.note("heavy hub")
		s.parts[0].mass *= s.ratio
	}
}

// plain adds a weld, a hinge or a ball joint, with nothing beside it.
func (s *scene) plain(kind jointKind, a, b int, at, axis geom.Vec3) {
	switch kind {
	case hinge:
		s.hingeAt(a, b, at, axis)
	case weld:
		s.fasten(weld, a, b, at, at, components.Weld{})
	default:
		s.fasten(ball, a, b, at, at)
	}
}

// rotor turns on a hinge to the ground. It is a hub with blades, or a welded growth that is out of balance.
func rotor(s *scene) conserved {
	kind := oneOf(s.dice, weld, weld, hinge, ball)
	if kind == weld && s.chance(0.4) {
		s.weldedGrowth()
	} else {
		s.star(kind, s.count-1)
	}
	s.hingeAt(0, ground, geom.Vec3{}, unitY)
	s.whirl(unitY, geom.Vec3{})
	if s.gravity = kind == weld && s.chance(0.5); s.gravity {
		return along(unitY)
	}
	slant := s.rotation()
	s.turn(slant)
	return along(slant.Rotate(unitY))
}

// turning is a free row or star in a steady turn. That is the least energy for its angular momentum, so it is stable.
func turning(s *scene) conserved {
	kind := oneOf(s.dice, weld, hinge, ball)
	if s.chance(0.35) {
		s.star(kind, max(2, s.count-1))
	} else {
		s.note("a row")
		thick := s.decades(0.02, 0.25)
		link := shape.Box{Half: geom.Vec3{X: 0.4, Y: thick * s.Between(0.5, 1), Z: thick}.Scale(s.size)}
		axis := oneOf(s.dice, unitY, unitZ)
		for i := range s.count {
			s.add(link, unitX.Scale(s.size*float64(i)), geom.Quat{})
			if i > 0 {
				s.plain(kind, i, i-1, unitX.Scale(s.size*(float64(i)-0.5)), axis)
			}
		}
		s.weigh(s.IntN(s.count))
	}
	s.whirl(unitY, s.centerOfMass())
	s.turn(oneOf(s.dice, geom.Quat{}, s.rotation()))
	return all
}

// tumbling is a free welded growth that turns about any axis.
func tumbling(s *scene) conserved {
	s.weldedGrowth()
	s.whirl(s.direction(), s.centerOfMass())
	return all
}
