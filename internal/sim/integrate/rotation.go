package integrate

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
)

// turn rotates any body about its centre of mass, by its spin times the pass. Its joints need it to have the least moment of inertia given.
func (s *Stage) turn(slot body.Slot, by geom.Vec3, leastMoment float64) {
	b := s.Bodies.At(slot)
	if by == (geom.Vec3{}) && !s.pass.Field.Turning && !b.InertiaRaised && leastMoment <= b.LeastMoment {
		return
	}
	if !b.IsDynamic || b.Locks.Angular != (components.Axes{}) || b.LocalInvInertia.X.X == 0 {
		b.Pose.Rotation = body.Rotated(b.Pose.Rotation, by)
	} else {
		turnFreely(b, by, s.pass)
	}
	if !b.IsDynamic {
		return
	}
	arm := b.Arm
	b.UpdateInertiaAtLeast(leastMoment)
	b.Pose.Position = b.Pose.Position.Add(arm.Sub(b.Arm))
	if b.IsJointed {
		s.Bodies.WriteInverse(slot)
	}
}

// turnFreely turns a body with no angular locks, whose spin changes as it does so. In a bubble that
// rotates, it does that in axes that stand still and is then turned back.
func turnFreely(b body.Body, by geom.Vec3, p *pass.Pass) {
	f := p.Field
	if f.Turning {
		by, b.Spin = by.AddScaled(f.Spin, p.H), b.Spin.Add(f.Spin)
	}
	if b.IsIsotropic {
		b.Pose.Rotation = body.Rotated(b.Pose.Rotation, by)
	} else {
		b.Precess(p.H)
	}
	if f.Turning {
		share := 1 / float64(p.Count)
		back := geom.FromRotationVector(f.Turn.Scale(-share))
		b.Pose.Rotation, b.Spin = back.Mul(b.Pose.Rotation), back.Rotate(b.Spin).Sub(f.Spin.Lerp(f.EndSpin, share))
	}
}

// correctRotation turns a body by a little that its spin does not account for. The spin turns
// along with it: left as it was, it would give a slender body another energy.
func (s *Stage) correctRotation(slot body.Slot, by geom.Vec3) {
	if by == (geom.Vec3{}) {
		return
	}
	b := s.Bodies.At(slot)
	if !b.IsIsotropic && b.Locks.Angular == (components.Axes{}) {
		b.Spin = geom.FromRotationVector(by).Rotate(b.Spin)
	}
	b.SetRotation(body.Rotated(b.Pose.Rotation, by))
	if b.IsJointed {
		s.Bodies.WriteInverse(slot)
	}
}
