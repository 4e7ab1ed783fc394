package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/decay"
)

// accelerate gives every awake body the velocity that it would end the pass
// with if it touched nothing, and a new box if it is about to outrun its own.
func (s *Stepper) accelerate() {
	if !s.Field.IsUniform() {
		s.influenceAll()
	}
	if s.passDone == 0 && decay.IsFlushDue(s.Time, s.dt) {
		decay.FlushLanes(&s.graph)
		for _, slot := range s.bound {
			if m := &s.motions[slot]; m.IsBound && m.IsDynamic {
				decay.FlushMotion((*layout.Motion)(m))
			}
		}
	}
	s.revised, s.deflected = s.revised[:0], s.deflected[:0]
	if s.handsOver = s.graph.Iterations() > 0; s.handsOver {
		s.makeRecords()
	}
	s.aimKernels()
	if s.coast(); s.coasting == len(s.awake) {
		return
	}
	outputs := s.each(len(s.awake), bodyGrain, (*Stepper).accelerateSome)
	woken := len(s.awake)
	for i := range outputs {
		s.Wild = append(s.Wild, outputs[i].others...)
		for _, slot := range outputs[i].items {
			if s.Body(slot).Outran {
				s.putBox(slot)
			}
			if s.Body(slot).Kind != Dynamic {
				s.wakeRiders(slot)
			}
		}
	}
	s.catchUp(woken)
}

func (s *Stepper) accelerateSome(w *scratch, out *output, lo, hi int) {
	slots, lone := []Slot(nil), s.uncoasted(w, s.awake[lo:hi])
	if s.Field.IsUniform() {
		slots, lone = s.setApart(w, lone)
	}
	declined, outrun := w.rigid.Run(kernels.FallStage(s.passDone == 0, s.handsOver), &s.view, slots)
	s.refit(outrun, max(lookAhead, s.h), out)
	for _, some := range [...][]Slot{declined, lone} {
		for _, slot := range some {
			s.accelerateAlone(slot, out)
		}
	}
}

// refit gives new boxes to bodies that have outrun theirs.
func (s *Stepper) refit(slots []Slot, ahead float64, out *output) {
	for _, slot := range slots {
		if s.fitBox(s.Body(slot), ahead); s.motions[slot].Outran {
			out.items = append(out.items, slot)
		}
	}
}

// accelerateAlone is for any body.
func (s *Stepper) accelerateAlone(slot Slot, out *output) {
	m := &s.motions[slot]
	switch {
	case s.passDone > 0:
	case s.Field.IsUniform() && m.IsSimple && !m.Nudged:
		m.Previous, m.Plain, m.Supported = m.Pose, true, false
	default:
		s.kick(slot)
	}
	if s.bonds[slot].Gait &^= layout.Lone; !m.Plain && m.InfluenceAt != 0 {
		s.bonds[slot].Gait |= layout.Lone
	}
	turn, sane := s.fall(slot, m)
	if !sane {
		s.tame(slot)
		out.others = append(out.others, slot)
	}
	next := m.Pose.Position.Sub(s.drift.origin).AddScaled(m.Velocity.Sub(s.drift.velocity), s.h)
	if !m.Room.Holds(next) || m.Turned+turn > m.TurnLimit {
		s.fitBox(s.Body(slot), max(lookAhead, s.h))
	}
	if m.Outran || !m.IsDynamic && s.isMoving(s.Body(slot)) {
		out.items = append(out.items, slot)
	}
	if s.handsOver {
		s.load(slot, s.ground.velocity)
	}
}

// size bounds a vector's length from above, without a root.
func size(v geom.Vec3) float64 { return math.Abs(v.X) + math.Abs(v.Y) + math.Abs(v.Z) }

// fall gives a body this pass's share of gravity. It returns how far the body is set to turn, and false if its motion has blown up.
func (s *Stepper) fall(slot Slot, m *motion) (turn float64, sane bool) {
	spread := &s.spread
	if !m.Plain {
		spread = &s.influenceOn(m).Spread
	}
	m.Velocity = m.Velocity.Add(*spread)
	speed, spin, t := m.Velocity.Sub(s.ground.velocity).Len(), m.Spin.Len(), &s.travel[slot]
	t.Ahead = t.Done + float64((speed+float64(spin*float64(m.Reach)))*s.h)
	return float64(spin * s.h), speed+spin < Fastest
}

// share cuts a substep's fall into passes, and returns the spread and the lag of each.
func (s *Stepper) share(gain, lag geom.Vec3) (geom.Vec3, geom.Vec3) {
	if s.passes == 1 {
		return gain, lag
	}
	share := 1 / float64(s.passes)
	return gain.Scale(share), lag.AddScaled(gain, float64(0.5*share)-0.5)
}

func (s *Stepper) lagOf(b Body) geom.Vec3 {
	if b.Plain {
		return s.lag
	}
	return b.Lag
}

// catchUp accelerates the bodies, from an index of the awake list on, that woke during this pass.
func (s *Stepper) catchUp(from int) {
	for _, slot := range s.awake[from:] {
		s.Influence(slot)
		s.kick(slot)
		if _, sane := s.fall(slot, &s.motions[slot]); !sane {
			s.tame(slot)
			s.Wild = append(s.Wild, slot)
		}
		s.revised = append(s.revised, slot)
	}
}

func (s *Scene) isMoving(b Body) bool {
	return b.Velocity != s.ground.velocity || b.Spin != (geom.Vec3{})
}

// kick begins a body's substep.
//
// A force that depends on position pumps energy into a spring if it is held over
// several passes, so forces enter here, at once. Gravity is spread over the passes,
// which keeps a resting body's load even; but a body that hangs on a force must
// get both together, or it would creep.
func (s *Stepper) kick(slot Slot) {
	b := s.Body(slot)
	supported := b.Supported
	b.Previous.Position, b.Previous.Rotation = b.Pose.Position, b.Pose.Rotation
	b.jumped, b.Nudged, b.Plain, b.Supported = false, false, false, false
	if b.Kind != Dynamic {
		return
	}
	gain, lag := s.Field.Fall(b.Centre(), b.Velocity, b.GravityScale, s.dt)
	b.Spread, b.Lag = s.share(gain, lag)
	pushed := b.Force != (geom.Vec3{}) || b.Torque != (geom.Vec3{})
	if pushed && !b.Upheld {
		s.disturbRest(b.motion)
	}
	b.kicked = pushed || b.extra != 0 && s.extras.All[b.extra].HasSpring
	b.pushed = b.Force != (geom.Vec3{}) || b.GravityScale != 1
	if pushed || b.extra != 0 {
		if s.lastDt > 0 && s.lastDt != s.dt {
			b.Reaction = b.Reaction.Scale(s.dt / s.lastDt) // it stands in for this substep's
		}
		start := b.Velocity
		push, acts := b.Force.Scale(b.InvMass*s.dt), b.Force != (geom.Vec3{})
		if pushed {
			b.Spin = b.Spin.AddScaled(applySym(&b.answer.Angular, b.Torque), s.dt)
		}
		if b.extra != 0 {
			x := &s.extras.All[b.extra]
			if s.applyTerms(slot, x, gain, lag) {
				acts, b.pushed = false, true
			}
			if z := float64(x.Damping.Angular * s.dt); z > 0 {
				b.Spin = decay.CutEach(b.Spin.Scale(1/(1+z+float64(0.5*z*z))), decay.Slowest)
			}
		}
		switch {
		case !acts:
		case supported:
			b.Velocity, b.Lag = b.Velocity.Add(push), geom.Vec3{}
		default:
			b.Velocity, b.Spread, b.Lag = b.Velocity.Add(push).Add(gain), geom.Vec3{}, lag.AddScaled(gain, -0.5)
		}
		if supported && (s.passes > 1 || b.IsBound && s.islandOf(slot).halvings > 0) {
			s.leanIfHeld(b, start)
		}
		s.lock(b)
		b.Force, b.Torque, b.Capped = geom.Vec3{}, geom.Vec3{}, geom.Vec3{}
	}
	b.Reaction = geom.Vec3{}
}

// lock takes away the motion that a body's locks forbid.
func (s *Scene) lock(b Body) {
	if b.extra == 0 || s.extras.All[b.extra].Locks == (components.Locks{}) {
		return
	}
	locks := s.locks(b)
	linear := free(locks.Linear)
	b.Velocity = s.ground.velocity.Add(b.Velocity.Sub(s.ground.velocity).Mul(linear))
	b.Spread, b.Lag, b.Late, b.Spin = b.Spread.Mul(linear), b.Lag.Mul(linear), b.Late.Mul(linear), b.Spin.Mul(free(locks.Angular))
}

// SitOut stands for a substep in which the scene is not stepped: no body has moved, and its forces are forgotten.
func (s *Scene) SitOut(time float64) {
	s.Time = time
	s.ground.previous, s.drift.previous, s.groundShift = s.ground.origin, s.drift.origin, geom.Vec3{}
	for _, slot := range s.awake {
		b := s.Body(slot)
		b.Previous, b.Force, b.Torque, b.Capped = b.Pose, geom.Vec3{}, geom.Vec3{}, geom.Vec3{}
	}
}
