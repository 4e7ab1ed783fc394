// Package bounce applies restitution. It resolves each impact before the solver runs, at its own time within the pass.
//
// The bodies take their new velocities at once, and a correction to their move makes up for the part of the pass that
// they spent with the old ones. The solver then finds the contact opening and leaves it alone, so a ball's flight stays exact.
package bounce

import (
	"cmp"
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/sim/mechanism"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/sim/seesaw"
	"github.com/fulcrum/fulcrum/internal/solver"
)

const (
	slowest = layout.SlowestBounce
	// laneRounding is well above the relative error of the solver's float32.
	laneRounding = 1e-4
	// mostRounds bounds how far a bounce is passed along a row of bodies in one pass.
	mostRounds = 32
	// mostChange is the change of velocity of a body that turns back from the fastest wall. Past it one of the two has
	// diverged. The other is then spared, since a seesaw cannot be halted and reported as that one will be.
	mostChange = 4 * body.Fastest
)

// The Stage resolves bounces.
type Stage struct {
	*mechanism.Loader

	velocities *pass.Velocities
	seesaws    *seesaw.Stage
	suspects   []solver.ID // the contacts to test in the round under way
	pairs      []int32
	supports   supports
	levers     []geom.Vec3 // of the points of several tiles

	// The arguments of the kernel that finds impacts, which would escape to the heap as local variables.
	records kernels.Records
	step    layout.Pass[float32]
}

// Init makes the stage ready.
func (s *Stage) Init(scene *mechanism.Loader, v *pass.Velocities, seesaws *seesaw.Stage) {
	s.Loader, s.velocities, s.seesaws = scene, v, seesaws
}

// Resolve bounces every contact that has restitution and closes within the pass.
func (s *Stage) Resolve() {
	if s.Contacts.Bouncy == 0 {
		return
	}
	s.findSuspects()
	for round := 0; len(s.suspects) > 0 && round < mostRounds; round++ {
		before := len(s.velocities.Bounced)
		for _, id := range s.suspects {
			s.bounce(id)
		}
		s.suspectContactsOf(s.velocities.Bounced[before:])
	}
}

// suspectContactsOf lists the contacts for the next round, in which only a body that has just bounced can have a new impact.
func (s *Stage) suspectContactsOf(bounced []body.Slot) {
	contacts := s.Contacts
	s.suspects, s.pairs = s.suspects[:0], s.pairs[:0]
	for _, slot := range bounced {
		for p := range contacts.ByBody.At(slot) {
			if contacts.Pairs.All[p].First != 0 {
				s.pairs = append(s.pairs, p)
			}
		}
	}
	slices.SortFunc(s.pairs, func(p, q int32) int {
		x, y := &contacts.Pairs.All[p], &contacts.Pairs.All[q]
		return cmp.Compare(int64(x.A)<<32|int64(x.B), int64(y.A)<<32|int64(y.B))
	})
	for _, p := range slices.Compact(s.pairs) {
		for id := range contacts.Of(p) {
			if contacts.All[id].Restitution > 0 && !s.Islands.Graph.IsParked(id) {
				s.suspects = append(s.suspects, id)
			}
		}
	}
}

// bounce resolves a contact's impact, if it has one in this pass.
func (s *Stage) bounce(id solver.ID) {
	p := s.Contacts.PairOf(id)
	batch, lane := s.Islands.Graph.Lane(id)

	// The two close fastest if the lower one is borne.
	isLowerA := kernels.Get(&batch.Contact().Normal, lane).Unit().Dot(s.Pass.Field.Uniform(1)) < 0
	if s.firstImpact(id, isLowerA, !isLowerA).speed == 0 {
		return
	}
	var at impact
	var impulse float64
	if s.gatherSupports(id) {
		at = s.firstImpact(id, s.supports.isBorne(p.A), s.supports.isBorne(p.B))
		if at.speed == 0 {
			return
		}
		impulse = s.strikeSupported(&at)
	}
	if impulse == 0 {
		at = s.firstImpact(id, false, false)
		impulse = s.strikePair(id, &at)
	}
	if impulse != 0 {
		s.Contacts.NoteBounce(id, s.Pass, at.when, at.speed, impulse)
	}
}

// An impact is how the points of a contact meet in a pass.
type impact struct {
	strikes     [4]bool // the points that meet first
	when, speed float64 // into the pass; the speed is zero if there is no impact
}

// firstImpact finds a contact's time of impact, given whether each of its bodies is borne by something and so does not fall.
func (s *Stage) firstImpact(id solver.ID, borneA, borneB bool) (found impact) {
	p, h := s.Contacts.PairOf(id), s.Pass.H
	a, b := s.Bodies.At(p.A), s.Bodies.At(p.B)
	batch, lane := s.Islands.Graph.Lane(id)
	points, normal := batch.Points(s.Islands.Graph.Kind(id)), kernels.Get(&batch.Contact().Normal, lane).Unit()
	motionA, motionB := s.motionAt(a, h, borneA), s.motionAt(b, h, borneB)
	gained := motionA.Linear.Sub(s.motionAt(a, 0, borneA).Linear).Sub(motionB.Linear.Sub(s.motionAt(b, 0, borneB).Linear)).Dot(normal)

	// The gaps are along each body's present course, traced back to the start of the pass.
	var gaps, closings [4]float64
	var left float64
	found.when = math.Inf(1)
	for i := range points {
		r := contact.RowOf(normal, &points[i], lane)
		gaps[i], closings[i] = float64(points[i].Gap[lane])+r.Along(a.Correction, b.Correction), -r.Along(motionA, motionB)
		// The solver knows nothing of corrections, and whatever it would stop must bounce first.
		if closings[i] > slowest && min(gaps[i], float64(points[i].Gap[lane])) < closings[i]*h*(1+laneRounding) {
			if after, v := s.Pass.TimeOfImpact(gaps[i], closings[i], gained); after < found.when && v > slowest {
				found.when, found.speed, left = after, v, gaps[i]-float64(closings[i]*after)
			}
		}
	}
	for i := range points {
		found.strikes[i] = gaps[i]-float64(closings[i]*found.when) < max(left, 0)+s.together(id)
	}
	return found
}

// together returns by how much the gaps of a contact's points may differ for them to strike at once. A body that slides is tilted
// by the uneven sag of its supports, which does not shrink with its size.
func (s *Stage) together(id solver.ID) float64 {
	const sag = 1e-4
	slop := float64(s.Contacts.All[id].Release)
	return max(0.1*slop, min(slop, sag))
}

// motionAt returns a body's velocity and spin at a time within the pass. Its velocity holds the whole
// pass's fall already, which one that is borne does not make.
func (s *Stage) motionAt(b body.Body, when float64, borne bool) body.Twist {
	if borne {
		when = 0
	}
	return body.Twist{Linear: b.Velocity.AddScaled(s.Pass.LagOf(b), -2*(1-when/s.Pass.H)), Angular: b.Spin}
}

// deflect changes a body's motion from a time within the pass on.
func (s *Stage) deflect(slot body.Slot, change body.Twist, when float64) {
	b := s.Bodies.WithForces(slot)
	if b.Kind < body.Seesaw {
		return
	}
	s.Islands.Interrupt(slot)
	b.Correction, b.Bounced = b.Correction.AddScaled(change, -when), true
	s.velocities.Bounced = append(s.velocities.Bounced, slot)
	if b.IsDynamic {
		b.Velocity, b.Spin = b.Velocity.Add(change.Linear), b.Spin.Add(change.Angular)
		b.Lock(s.Bodies.Ground.Velocity)
	} else {
		s.seesaws.AddSpin(slot, change.Angular)
	}
}
