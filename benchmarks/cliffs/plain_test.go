package cliffs

import (
	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
)

// A plainLoop steps masses on springs as one would with no framework: one slice, and symplectic Euler. It
// has none of the engine's care for energy or for stiff springs, and keeps no pose to interpolate from.
type plainLoop struct {
	masses    []sprungMass
	frictions []c.Friction // of each, or of none
	gravity   geom.Vec3
}

type sprungMass struct {
	position, velocity geom.Vec3
	mass               float64
	spring             c.Spring
}

// newPlainLoop copies the point masses of a world.
func newPlainLoop(h ecs.Host) *plainLoop {
	l := &plainLoop{gravity: physics.Gravity(h)}
	ecs.NewQuery4[c.Body, c.Position, c.Velocity, c.Spring](h).Each(func(e ecs.Entity, b *c.Body, p *c.Position, v *c.Velocity, s *c.Spring) {
		l.masses = append(l.masses, sprungMass{p.Vec(), v.Vec(), b.Mass, *s})
		if f, ok := ecs.Peek[c.Friction](h, e); ok {
			l.frictions = append(l.frictions, f)
		}
	})
	return l
}

// Step takes the four substeps of a frame.
func (l *plainLoop) Step(elapsed float64) error {
	for range 4 {
		l.substep(float64(elapsed / 4))
	}
	return nil
}

func (l *plainLoop) substep(h float64) {
	kick := l.gravity.Scale(h)
	for i := range l.masses {
		m := &l.masses[i]
		offset, perForce := m.position.Sub(m.spring.Anchor), h/m.mass
		length := offset.Len()
		axis := offset.Scale(1 / length)
		tension := float64(m.spring.Stiffness*(length-m.spring.RestLength)) + float64(m.spring.Damping*axis.Dot(m.velocity))
		v := m.velocity.Add(kick).AddScaled(axis, -tension*perForce)
		if i < len(l.frictions) {
			if f, speed := &l.frictions[i], v.Len(); speed > 0 {
				v = v.Scale(max(0, 1-float64(perForce*(f.Dry/speed+f.Viscous+float64(f.Quadratic*speed)))))
			}
		}
		m.velocity, m.position = v, m.position.AddScaled(v, h)
	}
}
