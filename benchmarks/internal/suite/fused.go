package suite

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/scenes"
	"github.com/fulcrum/fulcrum/physics"
)

// fusedSwarm is the swarm as one would write it with no framework: one slice and one
// loop. It leaves out what the scene does not use, such as rest lengths, stiff
// springs, strong drag, forces from hooks, checks for bad data and the pose to interpolate from.
type fusedSwarm struct {
	masses  []pointMass
	gravity geom.Vec3
	start   float64 // energy
}

type pointMass struct {
	position, velocity, anchor geom.Vec3
	mass, stiffness, damping   float64
	friction                   components.Friction
}

// startFused starts the fused loop, which has one thread however many workers there are.
func startFused(c Case, _ int) (Subject, error) {
	in, err := c.Build(1)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return newFusedSwarm(in), nil
}

// newFusedSwarm copies the point masses of a world.
func newFusedSwarm(h ecs.Host) *fusedSwarm {
	s := &fusedSwarm{gravity: physics.Gravity(h)}
	ecs.NewQuery5[components.Body, components.Position, components.Velocity, components.Spring, components.Friction](h).Each(
		func(_ ecs.Entity, b *components.Body, p *components.Position, v *components.Velocity, k *components.Spring, f *components.Friction) {
			s.masses = append(s.masses, pointMass{p.Vec(), v.Vec(), k.Anchor, b.Mass, k.Stiffness, k.Damping, *f})
		})
	s.start = s.energy()
	return s
}

// Step takes the four substeps of a frame.
func (s *fusedSwarm) Step(elapsed float64) error {
	for range substeps {
		s.substep(float64(elapsed / substeps))
	}
	return nil
}

// substep is the engine's rule: gravity and the spring by the implicit midpoint
// rule, then friction that can stop the mass but not reverse it.
func (s *fusedSwarm) substep(h float64) {
	kick, half := s.gravity.Scale(h), float64(h/2)
	for i := range s.masses {
		m := &s.masses[i]
		perMass, before := h/m.mass, m.velocity

		mean := before.AddScaled(kick, 0.5)
		stretch := m.position.Sub(m.anchor).AddScaled(mean, half)
		give := 1 / (1 + float64(0.5*perMass*(float64(m.stiffness*half)+m.damping)))
		answer := float64(perMass * give) // m/s for a newton
		after := before.Add(kick).AddScaled(stretch.Scale(m.stiffness).AddScaled(mean, m.damping), -answer)

		viscous, dry := float64(m.friction.Viscous*answer), float64(m.friction.Dry*answer)
		lost := float64(give * viscous / (2 + viscous))
		after = after.AddScaled(before, -lost)
		speed := math.Sqrt(after.LenSq())
		if speed <= dry {
			m.position, m.velocity = m.position.AddScaled(before, half*speed/max(dry, 1e-300)), geom.Vec3{}
			continue
		}
		drag := viscous + float64(m.friction.Quadratic*answer*math.Sqrt(before.LenSq()))
		m.velocity = after.Scale((speed - dry) / (speed * (1 - lost + drag)))
		m.position = m.position.AddScaled(before.Add(m.velocity), half)
	}
}

// energy returns twice the total energy, counted from the anchors.
func (s *fusedSwarm) energy() (sum float64) {
	for _, m := range s.masses {
		stretch := m.position.Sub(m.anchor)
		sum += float64(m.mass*(m.velocity.LenSq()-float64(2*s.gravity.Dot(stretch)))) + float64(m.stiffness*stretch.LenSq())
	}
	return sum
}

func (s *fusedSwarm) Outcome() []scenes.Figure {
	return []scenes.Figure{{Name: "share of energy left", Value: s.energy() / s.start}}
}

func (s *fusedSwarm) Close() {}
