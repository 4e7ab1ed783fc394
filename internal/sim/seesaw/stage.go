package seesaw

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/aabb"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/sim/decay"
	"github.com/fulcrum/fulcrum/internal/sim/integrate"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
)

// The Stage steps seesaws.
type Stage struct {
	*Store
	Trees    *aabb.Trees
	Islands  *island.Set
	Contacts *contact.Store

	pass       *pass.Pass
	velocities *pass.Velocities
	integrator *integrate.Stage
	loads      []load
}

// Init makes the stage ready.
func (s *Stage) Init(p *pass.Pass, v *pass.Velocities, integrator *integrate.Stage) {
	s.pass, s.velocities, s.integrator = p, v, integrator
}

// Accelerate applies each seesaw's spring and friction, by the rules that a point
// mass has: the midpoint rule, which keeps the energy, unless it is too stiff for that.
func (s *Stage) Accelerate() {
	h := s.pass.H
	for i := range s.All {
		p := &s.All[i]
		if p.Slot == body.Ground {
			continue
		}
		p.axis, p.touched = s.bodies.Motions[p.Slot].Pose.Rotation.Rotate(p.Axis.Unit()), false
		if !s.pass.Seesaws {
			p.free, p.lag, p.yield = 0, 0, 0
			s.setSpeed(p, 0)
			continue
		}
		stiffness, damping, ahead := float64(p.Spring*h*h), float64(p.Friction*h), 0.5
		if stiffness > 4 || damping > 2 {
			ahead = 1
		}
		resistance := float64(stiffness*ahead) + damping
		give := 1 / (1 + float64(resistance*ahead))
		gain := float64(-give * (float64(p.Spring*h*p.Angle) + float64(resistance*p.Speed)))
		if resistance > 0 && math.Abs(p.Speed+gain) < decay.Slowest {
			gain = -p.Speed
		}
		p.free, p.lag, p.yield = p.Speed+gain, float64(gain*(1-ahead)), p.Sensitivity*give
		s.setSpeed(p, p.free)
	}
}

// AddSpin changes a seesaw's speed by a bounce, once its body has been given the correction for that.
func (s *Stage) AddSpin(slot body.Slot, change geom.Vec3) {
	p := s.Of(slot)
	p.free += change.Dot(p.axis)
	s.setSpeed(p, p.free)
}

// setSpeed sets a seesaw's speed to as much of the given one as will not take it past a limit in one pass.
func (s *Stage) setSpeed(p *Seesaw, speed float64) {
	low, high := p.limits()
	if !(math.Abs(speed) < body.Fastest) {
		speed = 0 // a body on it has diverged, and is reported for that
	}
	b, base := s.bodies.At(p.Slot), s.bodies.At(p.Base)
	from := p.Angle + b.Correction.Angular.Dot(p.axis)
	p.Speed = min(max(speed, (low-from)/s.pass.H), (high-from)/s.pass.H)
	b.Velocity, b.Spin = base.VelocityAt(b.Pose.Position.Sub(base.Pose.Position)), base.Spin.AddScaled(p.axis, p.Speed)
}

// Move turns the seesaws, once their bases have moved.
func (s *Stage) Move() {
	h := s.pass.H
	for i := range s.All {
		p := &s.All[i]
		if p.Slot == body.Ground {
			continue
		}
		b, was := s.bodies.At(p.Slot), p.Angle
		speed := p.Speed
		if !p.touched && speed == p.free {
			speed -= p.lag
		}
		low, high := p.limits()
		p.Angle += float64(speed*h) + b.Correction.Angular.Dot(p.axis)
		// Rounding must not leave it a hair short of a limit that it has reached.
		const hair = 1e-12
		if p.Angle < low+hair {
			p.Angle = low
		} else if p.Angle > high-hair {
			p.Angle = high
		}
		b.Correction, b.Bounced = body.Twist{}, false

		pose := s.PoseOf(p)
		shift, turn := pose.Position.Sub(b.Pose.Position), s.bodies.Motions[p.Base].Spin.Scale(h).AddScaled(p.axis, p.Angle-was)
		b.Pose = pose
		if p.isStopped(p.Speed) {
			s.setSpeed(p, 0)
		}
		s.integrator.RecordMove(p.Slot, shift, turn)
		if b.AABBStale {
			s.Trees.Put(p.Slot)
		}
	}
}
