package passive_test

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
)

// material returns the surface of the scene's parts. Some bounce, a few of them perfectly.
func (s *scene) material() components.Material {
	m := components.Material{Friction: oneOf(s.dice, 0, 0.6, 0.6, s.Between(0.05, 1.5))}
	if s.chance(0.4) {
		m.Restitution = min(1, s.Between(0.1, 1.15))
	}
	s.note("friction %.2g, restitution %.2g", m.Friction, m.Restitution)
	return m
}

// cell returns the centre of a cell in a column that is side cells wide and deep.
func cell(i, side int) geom.Vec3 {
	return geom.Vec3{X: float64(i % side), Y: float64(i / (side * side)), Z: float64(i / side % side)}
}

// thrown is rods and plates that are flung, spinning, at a floor. One is often alone, so that no other's loss hides its gain.
func thrown(s *scene) {
	count, material, speed := oneOf(s.dice, 1, s.count), s.material(), s.decades(0.1, 100)
	s.note("speed %.3g", speed)
	form := oneOf(s.dice, s.rod, s.rod, s.plate)
	side := int(math.Ceil(math.Sqrt(float64(count))))
	for i := range count {
		p := &s.parts[s.add(form(s.size), cell(i, side).Scale(2*s.size), s.rotation())]
		p.velocity, p.spin, p.more = s.direction().Scale(speed), s.direction().Scale(s.spin), []any{material}
		p.velocity.Y = -math.Abs(p.velocity.Y)
	}
	s.weigh(0)
	s.layFloor()
}

// heap is a column of loose bodies that falls on a floor.
func heap(s *scene) {
	material, same, alike := s.material(), s.lump(s.size), s.chance(0.4)
	if alike {
		s.note("all %T", same)
	}
	if s.chance(0.5) {
		s.spin = 0
	}
	side := max(1, int(geom.Cbrt(float64(s.count))*s.Between(0.6, 1)))
	for i := range s.count {
		form := same
		if !alike {
			form = s.lump(s.size)
		}
		p := &s.parts[s.add(form, cell(i, side).AddScaled(s.direction(), 0.02).Scale(s.size), s.rotation())]
		p.spin, p.more = s.direction().Scale(s.spin), []any{material}
	}
	s.weigh(s.count - 1)
	s.layFloor()
}
