package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/joint"
)

// rest measures how long a body has stayed within a small distance of one pose.
// Unlike a test of speed, that is not fooled by jitter, nor by a slow drift.
type rest struct {
	pose geom.Pose // in the ground's frame
	time float64   // since it was there; 0: it is to be taken afresh
}

// disturbRest has a body's rest counted afresh.
func (s *Scene) disturbRest(m *motion) {
	if m.AwakeAt != 0 && int(m.AwakeAt) <= len(s.rests) {
		s.rests[m.AwakeAt-1].time = 0
	}
}

// dropRest follows the awake list, in which the last body is taking the place of one that leaves.
func (s *Scene) dropRest(leaving Body) {
	if last := len(s.awake) - 1; last < len(s.rests) {
		s.rests[leaving.AwakeAt-1], s.rests = s.rests[last], s.rests[:last]
	} else {
		s.disturbRest(leaving.motion)
	}
}

// noteRest adds to the time that a body has stayed put, or starts that again.
func (s *Stepper) noteRest(b Body, elapsed float64) {
	r, limit := &s.rests[b.AwakeAt-1], restSlops*slop(b.margin)
	here, turn := b.Pose.Position.Sub(s.ground.origin), b.Pose.Rotation.Mul(r.pose.Rotation.Inverse())
	turned := geom.Vec3{X: turn.X, Y: turn.Y, Z: turn.Z}.Scale(2)
	strayed := here.Sub(r.pose.Position).LenSq() + float64(turned.LenSq()*max(b.outer*b.outer, 4*limit))
	// A body that turns right round between two looks would seem still.
	if r.time == 0 || strayed > limit*limit || size(b.Spin)*elapsed > 1 {
		r.pose, r.time = geom.Pose{Position: here, Rotation: b.Pose.Rotation}, math.SmallestNonzeroFloat64
	} else {
		r.time += elapsed
	}
}

// isQuiet reports whether a body has no objection to sleep.
func (s *Scene) isQuiet(b Body) bool {
	if b.Kind == Kinematic {
		return !s.isMoving(b)
	}
	return b.Kind == Dynamic && !b.NoSleep && s.rests[b.AwakeAt-1].time >= restTime*(1-1e-6)
}

// holds reports whether a body touches or is joined to anything, and whether to anything that is not dynamic.
func (s *Scene) holds(slot Slot) (some, firm bool) {
	some, firm = s.Body(slot).Upheld, s.Body(slot).Upheld
	for p, other := range s.pairsOf.at(slot) {
		if s.pairs.All[p].touches > 0 {
			some, firm = true, firm || s.Body(other).Kind != Dynamic
		}
	}
	for _, other := range s.jointsOf.at(slot) {
		some, firm = true, firm || s.Body(other).Kind != Dynamic
	}
	return some, firm
}

// isDriven reports whether a motor that has not stalled moves a body, however slowly.
func isDriven(s *Scene, slot Slot) bool {
	b := s.Body(slot)
	for j, to := range s.jointsOf.at(slot) {
		rig, other := &s.rigs.All[s.Joints.All[j].rig].value, s.Body(to)
		if rig.Motor.Speed == 0 || rig.Motor.MaxForce == 0 {
			continue
		}
		if travel := s.Reading(j).Travel; rig.Limited && (rig.Motor.Speed > 0 && travel >= rig.Max || rig.Motor.Speed < 0 && travel <= rig.Min) {
			continue
		}
		speed := b.Spin.Sub(other.Spin).Len()
		if rig.Type != joint.Hinge {
			from := other.Velocity
			if other.Kind == Static {
				from = s.ground.velocity
			}
			speed = float64(speed*b.outer) + b.Velocity.Sub(from).Len()
		}
		if speed > 0.5*math.Abs(rig.Motor.Speed) {
			return true
		}
	}
	return false
}

// maySwing reports whether a jointed body that has stayed put may be in a swing too slow or too small to have shown yet.
func maySwing(s *Scene, slot Slot) bool {
	b, m := s.Body(slot), s.groups.member(slot)
	if !m.class.IsDirect() || s.rests[b.AwakeAt-1].time >= swingRestTime {
		return false
	}
	acceleration, speed := s.groups.bodyMemory[m.index].Acceleration.Linear.Len(), b.Velocity.Sub(s.ground.velocity).Len()
	return acceleration < mostSwing && (acceleration > leastSwing || speed > leastSwingSpeed)
}

// doze puts to sleep each island whose bodies are all at rest. Slow motion counts
// as rest only in a body that something holds; a drifting one would go on for ever.
func (s *Stepper) doze() {
	if !s.options.Sleep {
		return
	}
	s.rests = room.Reach(s.rests, int32(len(s.awake)-1))
	s.each(len(s.awake), bodyGrain, func(s *Stepper, _ *scratch, _ *output, lo, hi int) {
		for _, slot := range s.awake[lo:hi] {
			s.noteRest(s.Body(slot), s.sinceEpoch)
		}
	})
	s.regroup()
	for i := range s.islands {
		is := &s.islands[i]
		is.restless, is.held, is.still = false, false, true
	}
	for _, slot := range s.bound {
		is := s.islandOf(slot)
		is.restless = is.restless || !s.isQuiet(s.Body(slot))
	}
	for _, slot := range s.bound {
		if is, b := s.islandOf(slot), s.Body(slot); !is.restless && b.Kind == Dynamic {
			touches, firm := s.holds(slot)
			is.restless = !touches && s.isMoving(b) || isDriven(s.Scene, slot) || maySwing(s.Scene, slot)
			is.held, is.still = is.held || firm, is.still && !s.isMoving(b)
		}
	}
	from := len(s.Dozed)
	for _, slot := range s.awake {
		b := s.Body(slot)
		tired := !b.IsBound && s.isQuiet(b) && (b.Upheld || !s.isMoving(b))
		if b.IsBound {
			is := s.islandOf(slot)
			tired = !is.restless && (is.held || is.still)
		}
		if tired && b.Kind == Dynamic {
			s.Dozed = append(s.Dozed, slot)
		}
	}
	for _, slot := range s.Dozed[from:] {
		s.sleep(slot)
	}
}

func (s *Scene) sleep(slot Slot) {
	b := s.Body(slot)
	s.setAwake(slot, false)
	s.interrupt(slot)
	b.Asleep, b.Plain = true, false
	b.Velocity, b.Spin, b.Spread, b.Lag = s.ground.velocity, geom.Vec3{}, geom.Vec3{}, geom.Vec3{}
	if b.Shape != nil {
		b.box, s.uncommitted = s.groundBox(b), true
		s.movers.Remove(slot)
		b.putIn(&s.sleepers, slot)
	}
	for p := range s.pairsOf.at(slot) {
		s.listPair(p)
		for id := s.pairs.All[p].first; id != 0; id = s.contacts[id].next {
			s.graph.Park(id)
			s.contacts[id].lastPass = float32(s.lastPass)
		}
	}
	for j := range s.jointsOf.at(slot) {
		if id := s.Joints.All[j].id; id != 0 {
			s.graph.Park(id)
		}
	}
}

// Wake wakes a body and all that it is linked to, and has it stay awake for a while.
func (s *Scene) Wake(slot Slot) {
	s.disturbRest(&s.motions[slot])
	s.interrupt(slot)
	s.wakeIsland(slot)
}

// WakeToForce is Wake for a body that has been given a force. One that is upheld goes on counting its rest.
func (s *Scene) WakeToForce(slot Slot) {
	s.still.Stir(slot)
	b := s.Body(slot)
	if b.InfluenceAt != 0 {
		s.bonds[slot].Gait |= layout.Lone
	}
	s.interrupt(slot)
	if b.Nudged = true; b.Asleep || !b.Upheld {
		s.Wake(slot)
	}
}

// WakeAll wakes every body, and has the islands' efforts chosen again, since they depend on gravity.
func (s *Scene) WakeAll() {
	s.regroupDue = true
	for slot := range Slot(s.Slots()) {
		s.Wake(slot)
	}
}

// wakeIsland wakes a body, if it is asleep, and every sleeper that constraints link it to.
func (s *Scene) wakeIsland(slot Slot) {
	next := len(s.awake)
	for s.rouse(slot); next < len(s.awake); next++ {
		slot = s.awake[next]
		for p, other := range s.pairsOf.at(slot) {
			s.listPair(p)
			for id := s.pairs.All[p].first; id != 0; id = s.contacts[id].next {
				s.graph.Resume(id)
				s.rouse(other)
			}
		}
		for j, other := range s.jointsOf.at(slot) {
			if joint := &s.Joints.All[j]; joint.id != 0 {
				s.graph.Resume(joint.id)
				s.makeStale(j)
				s.rouse(other)
			}
		}
	}
}

func (s *Scene) rouse(slot Slot) {
	b := s.Body(slot)
	if !b.Asleep {
		return
	}
	b.Asleep, b.Previous, s.regroupDue = false, s.Before(b), true
	s.setAwake(slot, true)
	s.Dozed = append(s.Dozed, slot)
	if b.Shape != nil {
		s.sleepers.Remove(slot)
		s.fitBox(b, lookAhead)
		s.putBox(slot)
	}
}

// wakeRiders wakes whatever rests on, or is joined to, a kinematic body that is moving.
func (s *Scene) wakeRiders(slot Slot) {
	if !s.isMoving(s.Body(slot)) {
		return
	}
	for p, other := range s.pairsOf.at(slot) {
		if s.pairs.All[p].first != 0 {
			s.wakeIsland(other)
		}
	}
	for _, other := range s.jointsOf.at(slot) {
		s.wakeIsland(other)
	}
}
