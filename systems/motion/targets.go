package motion

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/engine"
	"github.com/fulcrum/fulcrum/schedule"
)

// leg is the stretch between two targets that a kinematic body is on.
type leg struct {
	From, To      geom.Pose
	Start, Arrive float64           // simulated times; Arrive is 0 for the end of the next substep
	Seen          components.Target // what Target held when it was last looked at
	At            geom.Pose         // where physics left the body
	Known, Moving bool
	Driven        bool // the body's velocity was set here, and is to be taken back
}

// targets turns each Target into the velocity that gets there on time.
type targets struct {
	engine *engine.Engine
	query  *ecs.Query3[components.Body, components.Target, leg]
}

func newTargets(e *engine.Engine) *targets {
	ecs.PairBrings[components.Body, components.Target](e.Store, leg{})
	s := &targets{engine: e, query: ecs.NewQuery3[components.Body, components.Target, leg](e.Store,
		ecs.Reads[components.Body](), ecs.Reads[components.Target](), ecs.Without[components.Fault]())}
	e.Seams = append(e.Seams, s.seam)
	e.Stepped = append(e.Stepped, s.follow)
	engine.ShiftColumn(e, func(rows []components.Target, r components.Rebased) {
		for i := range rows {
			rows[i].Position = rows[i].Position.Sub(r.Shift)
		}
	})
	engine.ShiftColumn(e, func(rows []leg, r components.Rebased) {
		for i := range rows {
			l := &rows[i]
			l.From.Position = l.From.Position.Sub(r.Shift).AddScaled(r.Boost, r.Time-l.Start)
			l.To.Position = l.To.Position.Sub(r.Shift).AddScaled(r.Boost, r.Time-l.Arrive)
			l.Seen.Position, l.At.Position = l.Seen.Position.Sub(r.Shift), l.At.Position.Sub(r.Shift)
		}
	})
	return s
}

// each visits the kinematic bodies that have a Target.
func (s *targets) each(visit func(ecs.Entity, *components.Target, *leg)) {
	s.query.Each(func(e ecs.Entity, b *components.Body, target *components.Target, l *leg) {
		if b.Kinematic {
			visit(e, target, l)
		}
	})
}

// seam takes up the targets written for this frame or, once its substeps are over, for the next substep.
func (s *targets) seam(t *schedule.Tick) {
	line := s.engine.Timeline
	start, arrive := t.Time+line.CarryIn, t.Time+line.CarryIn+line.FrameDt
	if line.Phase == schedule.PostPhysics {
		start, arrive = t.Time, 0
	}
	s.each(func(e ecs.Entity, target *components.Target, l *leg) {
		l.notice(s.engine.PoseOf(e), target, start, arrive)
	})
}

// notice starts a new leg if the target has been written, and ends the leg if the body has been teleported.
func (l *leg) notice(pose geom.Pose, target *components.Target, start, arrive float64) {
	written := !l.Known || *target != l.Seen
	if l.Known && pose != l.At {
		if l.Moving = false; !written {
			*target = components.Target(pose)
		}
	}
	if written {
		// The clock's remainder leaves the body a little short of the last frame's target.
		if l.From = pose; l.Moving && l.Arrive != 0 && arrive != 0 {
			l.From = l.To
		}
		l.To, l.Start, l.Arrive, l.Moving = geom.Pose{Position: target.Position, Rotation: target.Rotation.Unit()}, start, arrive, true
	}
	l.Seen, l.At, l.Known = *target, pose, true
}

// steer gives each body the velocity and spin that take it to its place at the end of this substep.
func (s *targets) steer(t *schedule.Tick) {
	s.each(func(e ecs.Entity, target *components.Target, l *leg) {
		pose := s.engine.PoseOf(e)
		l.notice(pose, target, t.Time, 0)
		velocity, spin := s.engine.BubbleOf(e).Scene.GroundVelocity(), geom.Vec3{}
		if !l.Moving && !l.Driven {
			return
		}
		if l.Driven = l.Moving; l.Moving {
			next := l.To
			// An arrival within rounding of the substep's end is at its end.
			if end := t.Time + t.Dt; l.Arrive > end+float64(1e-9*t.Dt) {
				next = l.From.Lerp(l.To, max(0, (end-l.Start)/(l.Arrive-l.Start)))
			} else {
				l.Moving = false
			}
			velocity = next.Position.Sub(pose.Position).Scale(1 / t.Dt)
			spin = next.Rotation.Mul(pose.Rotation.Inverse()).RotationVector().Scale(1 / t.Dt)
		}
		*s.engine.Velocity.Get(e), *s.engine.Spin.Get(e) = components.Velocity(velocity), components.Spin(spin)
	})
}

// follow notes where physics has left each body. An idle Target goes along, so that writing any other pose counts.
func (s *targets) follow() {
	s.each(func(e ecs.Entity, target *components.Target, l *leg) {
		if l.At = s.engine.PoseOf(e); l.Known && !l.Moving && !l.Driven && *target == l.Seen {
			*target = components.Target(l.At)
			l.Seen = *target
		}
	})
}
