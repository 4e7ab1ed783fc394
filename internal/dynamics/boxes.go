package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/broadphase"
)

// fitBox works out the box of an awake body: all that it may cover from the start
// of the substep, for the sake of projectiles, until ahead seconds from now.
func (s *Scene) fitBox(b Body, ahead float64) {
	if b.Shape == nil {
		b.Room, b.TurnLimit = broadphase.Box{}.Padded(math.MaxFloat64), math.Inf(1)
		return
	}
	here := b.Pose.Position.Sub(s.drift.origin)
	travel := b.Velocity.Sub(s.drift.velocity).Scale(ahead)
	if b.isWild() {
		travel = geom.Vec3{} // it is about to be tamed
	}
	slack := min(largestSlack, float64(slackShare*b.outer))
	b.Room = broadphase.Box{Lo: here, Hi: here}.Swept(travel).Padded(slack)

	var extent broadphase.Box
	b.TurnLimit = math.Inf(1)
	if swing := float64(size(b.Spin)*ahead*b.outer) + float64(0.5*slack); b.IsRound || !(swing < b.outer*0.5) {
		extent = extent.Padded(b.outer + float64(2*b.Arm.Len()))
	} else {
		extent.Lo, extent.Hi = b.Solid.Bounds(b.Pose.Rotation)
		extent, b.TurnLimit = extent.Padded(swing), b.Turned+swing/b.outer
	}
	if b.box = b.Room; s.underWay {
		was := b.Previous.Position.Sub(s.drift.previous)
		b.box.Join(&broadphase.Box{Lo: was, Hi: was})
	}
	b.box, b.Outran = broadphase.Box{Lo: b.box.Lo.Add(extent.Lo), Hi: b.box.Hi.Add(extent.Hi)}.Padded(b.margin), true
}

// putBox enters the box that fitBox has made.
func (s *Scene) putBox(slot Slot) {
	s.motions[slot].Outran, s.uncommitted = false, true
	s.Body(slot).putIn(&s.movers, slot)
	s.queueSearch(slot)
}

func (s *Scene) queueSearch(slot Slot) {
	if b := s.Body(slot); !b.searching {
		s.still.Stir(slot)
		b.searching, s.search = true, append(s.search, slot)
	}
}

// renewBox gives a static or awake body a box for its present shape and pose.
func (s *Scene) renewBox(slot Slot) {
	s.uncommitted = true
	switch b := s.Body(slot); {
	case b.Shape == nil:
		s.statics.Remove(slot)
		s.movers.Remove(slot)
	case b.Kind == Static:
		b.box = s.groundBox(b)
		s.statics.Remove(slot) // its tree is kept tight, and never refitted
		b.putIn(&s.statics, slot)
		s.staticsPut++
		s.queueSearch(slot)
	default:
		s.fitBox(b, lookAhead)
		s.putBox(slot)
	}
}

// groundBox returns the box of a body that keeps to the ground.
func (s *Scene) groundBox(b Body) (box broadphase.Box) {
	box.Lo, box.Hi = b.Solid.Bounds(b.Pose.Rotation)
	return box.Moved(b.Pose.Position.Sub(s.ground.origin)).Padded(b.margin)
}

// overGround returns all the ground that a box of the drifting frame passes over before the frame is next steered.
func (s *Stepper) overGround(box broadphase.Box) broadphase.Box {
	box = box.Moved(s.drift.origin.Sub(s.ground.origin))
	if s.drift.velocity == s.ground.velocity {
		return box
	}
	return box.Swept(s.drift.velocity.Sub(s.ground.velocity).Scale(s.horizon()))
}

// horizon is the longest that it can be until the drifting frame is next steered.
func (s *Stepper) horizon() float64 { return epoch + s.dt }

// steerDrift makes the drifting frame follow the awake bodies if they mostly move
// together, and otherwise stand on the ground.
func (s *Stepper) steerDrift() {
	s.drift.velocity = s.ground.velocity
	if velocity, together := s.commonVelocity(); together {
		s.drift.velocity, s.overrun = velocity, true
	}
	if s.drift.origin.Len() > farOrigin || s.ground.origin.Len() > farOrigin {
		s.recentre()
	}
}

// commonVelocity returns the velocity that the awake bodies will have in the middle of the next epoch, if they share one.
func (s *Stepper) commonVelocity() (geom.Vec3, bool) {
	// Below a walking pace the boxes' slack serves as well.
	const samples, walking = 64, 2
	stride := len(s.awake)/samples + 1
	var sum, falls geom.Vec3
	var n, fromGround, fromMean float64
	for i := 0; i < len(s.awake); i += stride {
		v := s.motions[s.awake[i]].Velocity
		sum, fromGround, n = sum.Add(v), fromGround+v.Sub(s.ground.velocity).Len(), n+1
	}
	if fromGround <= float64(walking*n) {
		return sum, false
	}
	mean := sum.Scale(1 / n)
	for i := 0; i < len(s.awake); i += stride {
		m := &s.motions[s.awake[i]]
		if fromMean += m.Velocity.Sub(mean).Len(); m.Plain && (!m.IsBound || s.islandOf(s.awake[i]).Falling) {
			falls = falls.Add(s.spread)
		}
	}
	return mean.AddScaled(falls, 0.5*s.sinceEpoch/s.h/n), fromGround > float64(4*fromMean)+float64(walking*n)
}

// recentre brings the frames' origins back to the bubble's.
func (s *Scene) recentre() {
	s.ground.origin, s.ground.previous = geom.Vec3{}, s.ground.previous.Sub(s.ground.origin)
	s.drift.origin, s.drift.previous = geom.Vec3{}, s.drift.previous.Sub(s.drift.origin)
	s.makeAllStale()
	s.still.TouchAll()
	s.staticsPut++
	s.uncommitted = true
	for _, set := range [...]*broadphase.Set{&s.statics, &s.sleepers, &s.movers} {
		set.Clear()
	}
	for slot := range Slot(s.Slots()) {
		switch b := s.Body(slot); {
		case b.Shape == nil:
		case b.Kind == Static:
			b.box = s.groundBox(b)
			b.putIn(&s.statics, slot)
		case b.Asleep:
			b.box = s.groundBox(b)
			b.putIn(&s.sleepers, slot)
		default:
			s.fitBox(b, lookAhead)
			s.putBox(slot)
		}
	}
}

// Commit brings the trees up to date, after which any number of goroutines may search them.
func (s *Scene) Commit() {
	if s.uncommitted {
		s.uncommitted = false
		s.statics.Commit()
		s.statics.Trim()
		s.sleepers.Commit()
		s.movers.Commit()
	}
}

// Bounds returns boxes that have held, all through the last substep, all the bodies and those that are not static.
// One that has nothing to hold is inside out.
func (s *Scene) Bounds() (all, loose broadphase.Box) {
	passed := func(set *broadphase.Set, f *frame) broadphase.Box {
		return set.Bounds().Moved(f.origin).Swept(f.previous.Sub(f.origin))
	}
	all, loose = passed(&s.statics, &s.ground), passed(&s.sleepers, &s.ground)
	loose.Join(new(passed(&s.movers, &s.drift)))
	all.Join(&loose)
	return all, loose
}

// Overlapping appends the bodies that may overlap a box.
func (s *Scene) Overlapping(found []Slot, box broadphase.Box) []Slot {
	onGround, drifting := box.Moved(s.ground.origin.Neg()), box.Moved(s.drift.origin.Neg())
	return s.movers.Overlapping(s.sleepers.Overlapping(s.statics.Overlapping(found, &onGround), &onGround), &drifting)
}

// Along visits the bodies that a box may meet on its way by delta. It goes that way
// between two fractions of the last substep, while the bodies went theirs; from 1
// to 1 is now, in an instant. visit returns the fraction of the way still of interest.
func (s *Scene) Along(box *broadphase.Box, delta geom.Vec3, from, to float64, visit func(Slot) float64) {
	cast := broadphase.Cast{Limit: 1}
	s.ground.aim(&cast, box, delta, from, to)
	s.statics.Along(&cast, visit)
	s.alongLoose(&cast, box, delta, from, to, visit)
}

// AlongLoose is Along without the statics.
func (s *Scene) AlongLoose(box *broadphase.Box, delta geom.Vec3, from, to float64, visit func(Slot) float64) {
	cast := broadphase.Cast{Limit: 1}
	if s.sleepers.Len() > 0 {
		s.ground.aim(&cast, box, delta, from, to)
	}
	s.alongLoose(&cast, box, delta, from, to, visit)
}

func (s *Scene) alongLoose(cast *broadphase.Cast, box *broadphase.Box, delta geom.Vec3, from, to float64, visit func(Slot) float64) {
	if s.sleepers.Len() > 0 {
		s.sleepers.Along(cast, visit)
	}
	if s.movers.Len() > 0 {
		s.drift.aim(cast, box, delta, from, to)
		s.movers.Along(cast, visit)
	}
}

func (f *frame) aim(cast *broadphase.Cast, box *broadphase.Box, delta geom.Vec3, from, to float64) {
	origin := f.origin
	if from != 1 || to != 1 {
		moved := f.origin.Sub(f.previous)
		origin, delta = origin.AddScaled(moved, from-1), delta.AddScaled(moved, from-to)
	}
	cast.Aim(box, origin, delta)
}

// Near visits the bodies that may be within a distance of p. visit returns the distance still of interest.
func (s *Scene) Near(p geom.Vec3, within float64, visit func(Slot) float64) {
	within = s.statics.Near(p.Sub(s.ground.origin), within, visit)
	within = s.sleepers.Near(p.Sub(s.ground.origin), within, visit)
	s.movers.Near(p.Sub(s.drift.origin), within, visit)
}
