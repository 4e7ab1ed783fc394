package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/decay"
)

// A Pivot is a seesaw: a body with one degree of freedom, whose inverse inertia is its Sensitivity.
type Pivot struct {
	components.Seesaw
	Slot, Base Slot

	neutral geom.Pose // in the axes of its base

	// For the pass under way.
	axis      geom.Vec3 // in the bubble's axes
	free, lag float64   // its speed if nothing pushed it and it had no limits, and as for a Body
	yield     float64   // Sensitivity, less what the spring and the friction take back within the pass
	pushed    bool
}

// Pivot returns the seesaw of a body, or nil.
func (s *Scene) Pivot(slot Slot) *Pivot {
	if i := s.Body(slot).pivot; i != 0 {
		return &s.Pivots.All[i]
	}
	return nil
}

// SetPivot makes a body of kind [Pivoted] a seesaw, or changes it. The body's position is taken as
// the neutral one if it has been moved, its rotation if it has been turned, and both if it is new.
func (s *Scene) SetPivot(slot, base Slot, seesaw components.Seesaw, moved, turned bool) {
	b := s.Body(slot)
	if b.pivot == 0 {
		b.pivot, moved, turned = s.Pivots.add(Pivot{}), true, true
	}
	p := s.Pivot(slot)
	remounted := p.Base != base
	here := b.Pose
	if !turned {
		here.Rotation = here.Rotation.Mul(geom.AxisAngle(p.Axis, -p.Angle))
	}
	here = s.Body(base).Pose.Relative(here)
	if moved || remounted {
		p.neutral.Position = here.Position
	}
	if turned || remounted {
		p.neutral.Rotation = here.Rotation
	}
	tilted := seesaw.Angle != p.Angle || seesaw.Axis != p.Axis
	p.Seesaw, p.Slot, p.Base = seesaw, slot, base
	low, high := p.limits()
	p.Angle = min(max(p.Angle, low), high)
	if moved || turned || tilted || p.Angle != seesaw.Angle {
		s.Place(slot, s.pivotPose(p))
	}
}

func (p *Pivot) limits() (low, high float64) {
	if p.Min == 0 && p.Max == 0 {
		return math.Inf(-1), math.Inf(1)
	}
	return p.Min, p.Max
}

// isStopped reports whether a torque would only press the plank against a limit.
func (p *Pivot) isStopped(torque float64) bool {
	low, high := p.limits()
	return torque < 0 && p.Angle <= low || torque > 0 && p.Angle >= high
}

func (s *Scene) pivotPose(p *Pivot) geom.Pose {
	pose := s.Body(p.Base).Pose.Mul(p.neutral)
	pose.Rotation = pose.Rotation.Mul(geom.AxisAngle(p.Axis, p.Angle)).Unit()
	return pose
}

// followBases teleports each seesaw whose base has been teleported.
func (s *Stepper) followBases() {
	for i := range s.Pivots.All {
		if p := &s.Pivots.All[i]; p.Base != Ground && s.Body(p.Base).jumped {
			s.Place(p.Slot, s.pivotPose(p))
		}
	}
}

// swingPivots applies each seesaw's spring and friction, by the rules that a point
// mass has: the midpoint rule, which keeps the energy, unless it is too stiff for that.
func (s *Stepper) swingPivots() {
	for i := range s.Pivots.All {
		p := &s.Pivots.All[i]
		if p.Slot == Ground {
			continue
		}
		p.axis, p.pushed = s.Body(p.Slot).Pose.Rotation.Rotate(p.Axis.Unit()), false
		if !s.options.Seesaws {
			p.free, p.lag, p.yield = 0, 0, 0
			s.setPivotSpeed(p, 0)
			continue
		}
		stiffness, damping, ahead := float64(p.Spring*s.h*s.h), float64(p.Friction*s.h), 0.5
		if stiffness > 4 || damping > 2 {
			ahead = 1
		}
		resistance := float64(stiffness*ahead) + damping
		give := 1 / (1 + float64(resistance*ahead))
		gain := float64(-give * (float64(p.Spring*s.h*p.Angle) + float64(resistance*p.Speed)))
		if resistance > 0 && math.Abs(p.Speed+gain) < decay.Slowest {
			gain = -p.Speed
		}
		p.free, p.lag, p.yield = p.Speed+gain, float64(gain*(1-ahead)), p.Sensitivity*give
		s.setPivotSpeed(p, p.free)
	}
}

// setPivotSpeed sets a seesaw's speed to as much of the given one as will not take it past a limit in one pass.
func (s *Stepper) setPivotSpeed(p *Pivot, speed float64) {
	low, high := p.limits()
	if !(math.Abs(speed) < Fastest) {
		speed = 0 // a body on it has blown up, and is reported for that
	}
	b, base := s.Body(p.Slot), s.Body(p.Base)
	from := p.Angle + b.detour.angular.Dot(p.axis)
	p.Speed = min(max(speed, (low-from)/s.h), (high-from)/s.h)
	b.Velocity, b.Spin = base.VelocityAt(b.Pose.Position.Sub(base.Pose.Position)), base.Spin.AddScaled(p.axis, p.Speed)
}

// turnPivots moves the seesaws, once their bases have moved.
func (s *Stepper) turnPivots() {
	for i := range s.Pivots.All {
		p := &s.Pivots.All[i]
		if p.Slot == Ground {
			continue
		}
		b, was := s.Body(p.Slot), p.Angle
		speed := p.Speed
		if !p.pushed && speed == p.free {
			speed -= p.lag
		}
		low, high := p.limits()
		p.Angle += float64(speed*s.h) + b.detour.angular.Dot(p.axis)
		// Rounding must not leave it a hair short of a limit that it has reached.
		const hair = 1e-12
		if p.Angle < low+hair {
			p.Angle = low
		} else if p.Angle > high-hair {
			p.Angle = high
		}
		b.detour, b.Bounced = twist{}, false

		pose := s.pivotPose(p)
		moved := twist{pose.Position.Sub(b.Pose.Position), s.Body(p.Base).Spin.Scale(s.h).AddScaled(p.axis, p.Angle-was)}
		b.Pose = pose
		if p.isStopped(p.Speed) {
			s.setPivotSpeed(p, 0)
		}
		if s.noteMove(p.Slot, b.motion, moved.linear, moved.angular); b.Outran {
			s.putBox(p.Slot)
		}
	}
}
