package sleep

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/solver/jointdef"
)

const (
	// restTime is how long an island must stay put before it sleeps.
	restTime = 0.5
	// restSlops is how many slops a body may wander and still be staying put.
	restSlops = 2
	// A jointed body whose acceleration, in m/s², is between leastSwing and mostSwing may be at the end of a slow swing, and must stay put
	// for swingRestTime. With less it is within 0.3 mm of plumb for each metre that it hangs. With more it would have strayed, unless it only quivers.
	leastSwing, mostSwing, swingRestTime = 0.003, 0.2, 3.0
	// So must one that passes the bottom of such a swing, at over leastSwingSpeed m/s.
	leastSwingSpeed = 0.001
	// leastBelt, in m/s, is the slowest conveyor that keeps its load awake.
	leastBelt = 1e-4
)

// The Stage decides, once an epoch, what falls asleep.
type Stage struct {
	*State
	// IsAfloat reports whether a fluid has held a body up in this substep.
	IsAfloat func(body.Slot) bool

	pass     *pass.Pass
	loop     pass.Loop[Stage]
	verdicts []verdict // by island
}

type verdict struct {
	restless bool // one of its bodies objects to sleep
	held     bool // one touches or is joined to something that is not dynamic
	moving   bool // one has any velocity at all
}

// Init makes the stage ready.
func (s *Stage) Init(p *pass.Pass, w *pass.Workers) {
	s.pass = p
	s.loop.Init(w, s)
}

// UpdateTimers adds the epoch to the time that each awake body has stayed put, or starts that again.
func (s *Stage) UpdateTimers() {
	s.rests = room.Reach(s.rests, len(s.bodies.Awake)-1)
	s.loop.Run(len(s.bodies.Awake), pass.BodyGrain, func(s *Stage, t *pass.Task) {
		for _, slot := range s.bodies.Awake[t.Lo:t.Hi] {
			s.updateTimer(s.bodies.At(slot), s.pass.SinceEpoch)
		}
	})
}

func (s *Stage) updateTimer(b body.Body, elapsed float64) {
	r, limit := &s.rests[b.AwakeAt-1], restSlops*body.Slop(b.Margin)
	here, turn := b.Pose.Position.Sub(s.bodies.Ground.Origin), b.Pose.Rotation.Mul(r.pose.Rotation.Inverse())
	turned := geom.Vec3{X: turn.X, Y: turn.Y, Z: turn.Z}.Scale(2)
	strayed := here.Sub(r.pose.Position).LenSq() + float64(turned.LenSq()*max(b.Outer*b.Outer, 4*limit))
	// A body that turns right round between two epochs would seem still.
	if r.time == 0 || strayed > limit*limit || body.Norm1(b.Spin)*elapsed > 1 {
		r.pose, r.time = geom.Pose{Position: here, Rotation: b.Pose.Rotation}, math.SmallestNonzeroFloat64
	} else {
		r.time += elapsed
	}
}

// FallAsleep puts to sleep each island whose bodies are all at rest. The islands must be up to date.
// Slow motion counts as rest only in a body that something holds; a drifting one would go on for ever.
func (s *Stage) FallAsleep() {
	s.judgeIslands()
	from := len(s.Changed)
	for _, slot := range s.bodies.Awake {
		b := s.bodies.At(slot)
		tired := !b.IsConstrained && s.isQuiet(b) && (b.Upheld || s.IsAfloat(slot) || !s.bodies.IsMoving(b))
		if b.IsConstrained {
			v := &s.verdicts[s.bodies.Links[slot].Island]
			tired = !v.restless && (v.held || !v.moving)
		}
		if tired && b.Kind == body.Dynamic {
			s.Changed = append(s.Changed, slot)
		}
	}
	for _, slot := range s.Changed[from:] {
		s.putToSleep(slot, s.pass.LastH)
	}
}

func (s *Stage) judgeIslands() {
	s.verdicts = room.Reach(s.verdicts[:0], len(s.islands.All))
	links := s.bodies.Links
	for _, slot := range s.islands.Constrained {
		v := &s.verdicts[links[slot].Island]
		v.restless = v.restless || !s.isQuiet(s.bodies.At(slot))
	}
	for _, slot := range s.islands.Constrained {
		if v := &s.verdicts[links[slot].Island]; !v.restless && s.bodies.Motions[slot].IsDynamic {
			touches, held := s.supportOf(slot)
			moving := s.bodies.IsMoving(s.bodies.At(slot))
			v.restless = !touches && moving || s.isDriven(slot) || s.ridesBelt(slot) || s.maySwing(slot)
			v.held, v.moving = v.held || held, v.moving || moving
		}
	}
}

// isQuiet reports whether a body has no objection of its own to sleep.
func (s *Stage) isQuiet(b body.Body) bool {
	if b.Kind == body.Kinematic {
		return !s.bodies.IsMoving(b)
	}
	return b.Kind == body.Dynamic && !b.NoSleep && s.rests[b.AwakeAt-1].time >= restTime*(1-1e-6)
}

// supportOf reports whether a body touches or is joined to anything, and whether to anything that is not dynamic.
func (s *Stage) supportOf(slot body.Slot) (touches, held bool) {
	touches = s.bodies.At(slot).Upheld || s.IsAfloat(slot)
	held = touches
	for p, other := range s.contacts.ByBody.At(slot) {
		if s.contacts.Pairs.All[p].Touches > 0 {
			touches, held = true, held || !s.bodies.Motions[other].IsDynamic
		}
	}
	for _, other := range s.joints.ByBody.At(slot) {
		touches, held = true, held || !s.bodies.Motions[other].IsDynamic
	}
	return touches, held
}

// isDriven reports whether a motor that has not stalled moves a body, however slowly.
func (s *Stage) isDriven(slot body.Slot) bool {
	b := s.bodies.At(slot)
	for j, to := range s.joints.ByBody.At(slot) {
		settings, other := s.joints.SettingsOf(&s.joints.All[j]), s.bodies.At(to)
		if settings.HasExtras() && s.joints.IsDriving(j) {
			return true
		}
		motor := &settings.Motor
		if motor.Speed == 0 || motor.MaxForce == 0 {
			continue
		}
		travel := s.joints.Reading(j).Travel
		if settings.Limited && (motor.Speed > 0 && travel >= settings.Max || motor.Speed < 0 && travel <= settings.Min) {
			continue
		}
		speed := b.Spin.Sub(other.Spin).Len()
		if settings.Type != jointdef.Hinge {
			from := other.Velocity
			if other.Kind == body.Static {
				from = s.bodies.Ground.Velocity
			}
			speed = float64(speed*b.Outer) + b.Velocity.Sub(from).Len()
		}
		if speed > 0.5*math.Abs(motor.Speed) {
			return true
		}
	}
	return false
}

// ridesBelt reports whether a surface that moves is carrying a body along, however slowly.
func (s *Stage) ridesBelt(slot body.Slot) bool {
	velocity := s.bodies.Motions[slot].Velocity.Sub(s.bodies.Ground.Velocity)
	for pair := range s.contacts.ByBody.At(slot) {
		for id := range s.contacts.Of(pair) {
			batch, lane := s.islands.Graph.Lane(id)
			surface := kernels.Get(&batch.Contact().Surface, lane).Reject(kernels.Get(&batch.Contact().Normal, lane))
			if s.contacts.All[id].Touching && math.Abs(velocity.Dot(surface)) > max(0.5*surface.LenSq(), leastBelt*leastBelt) {
				return true
			}
		}
	}
	return false
}

// maySwing reports whether a jointed body that has stayed put may be in a swing too slow or too small to have shown yet.
func (s *Stage) maySwing(slot body.Slot) bool {
	m, groups := &s.bodies.Motions[slot], &s.islands.Groups
	if !groups.Member(slot).Class.IsDirect() || s.rests[m.AwakeAt-1].time >= swingRestTime {
		return false
	}
	acceleration, speed := groups.MemoryOf(slot).Acceleration.Linear.Len(), m.Velocity.Sub(s.bodies.Ground.Velocity).Len()
	return acceleration < mostSwing && (acceleration > leastSwing || speed > leastSwingSpeed)
}
