package stage

import (
	"errors"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/internal/complaint"
)

// playing is where on its track an animated entity is. The track's own place follows
// from that and the entity's pose, so nothing here has to follow a rebase or a transfer.
type playing struct {
	At      geom.Pose
	Problem complaint.Last
}

type animations struct {
	query *ecs.Query2[Animation, playing]
}

func newAnimations(h ecs.Host) *animations {
	ecs.Brings[Animation](h, components.Body{Kinematic: true}, components.Spin{}, playing{At: geom.Pose{Rotation: geom.Quat{W: 1}}})
	store := ecs.StoreOf(h)
	ecs.OnRemove(h, func(e ecs.Entity, _ *Animation) {
		if peek[components.Body](store, e).Kinematic {
			setMotion(store, e, geom.Vec3{}, geom.Vec3{})
		}
		ecs.Remove[playing](store, e)
	})
	return &animations{ecs.NewQuery2[Animation, playing](h, ecs.Without[components.Fault]())}
}

var errNotKinematic = errors.New("Animation needs a kinematic Body and no Seesaw; leave the Body out and it brings one")

// advance gives each platform the velocity and spin that take it to its place at the end of the substep.
func (s *animations) advance(t *schedule.Tick) {
	s.query.Each(func(e ecs.Entity, a *Animation, p *playing) {
		const advice = "it stands still until that is mended"
		if !peek[components.Body](t, e).Kinematic || ecs.Has[components.Seesaw](t, e) {
			p.Problem.IsSound(t, e, errNotKinematic, "it is not animated until that is mended")
			return
		}
		if !p.Problem.IsSound(t, e, a.Validate(), advice) {
			setMotion(t, e, geom.Vec3{}, geom.Vec3{})
			return
		}
		pose, now := physics.CurrentPose(t, e), a.At(a.Time)
		if now != p.At {
			pose = pose.Mul(p.At.Relative(now))
			ecs.Set(t, e, components.Position(pose.Position))
			ecs.Set(t, e, components.Rotation(pose.Rotation))
		}
		if !a.Paused {
			a.Time = a.wrap(a.Time + t.Dt)
		}
		p.At = a.At(a.Time)
		step := now.Relative(p.At)
		var spin geom.Vec3
		if now.Rotation != p.At.Rotation {
			spin = pose.Rotation.Rotate(step.Rotation.RotationVector()).Scale(1 / t.Dt)
		}
		setMotion(t, e, pose.Rotation.Rotate(step.Position).Scale(1/t.Dt), spin)
	})
}

// setMotion sets an entity's velocity over the ground, and its spin.
func setMotion(h ecs.Host, e ecs.Entity, velocity, spin geom.Vec3) {
	ecs.Set(h, e, components.Velocity(velocity.Add(physics.GroundVelocity(h, physics.BubbleOf(h, e)))))
	ecs.Set(h, e, components.Spin(spin))
}
