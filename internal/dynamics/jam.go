package dynamics

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/broadphase"
	"github.com/fulcrum/fulcrum/internal/collide"
)

// Bodies that are spawned on one point would make a contact of every two. They are jammed instead: each
// meets only a few of the other jammed bodies at a time, and trades those that it has pushed clear for new ones.
// It still meets all else. A body leaves the jam once it is deep in none of its few.

// areJammed reports whether two bodies are pushing each other out of a jam.
func areJammed(a, b Body) bool { return a.jammed && b.jammed && a.IsDynamic && b.IsDynamic }

// A crowding is what a search has found round a body that has very many near it.
type crowding struct {
	slot    Slot
	found   int  // up to mostSeen
	crowded bool // more than a crowd of them are no smaller than it
	buried  bool // it is deep in some of about its own size, of which there are more than a crowd
}

// crowdingOf looks at what a body has found, in w.found.
func crowdingOf(s *Scene, w *scratch, slot Slot) crowding {
	c := crowding{slot: slot, found: len(w.found)}
	if c.found <= crowd {
		return c
	}
	b, larger, peers := s.Body(slot), 0, 0
	var near nearest
	for _, o := range w.found {
		if larger > crowd && peers > crowd && !near.takes(s, slot, o) {
			continue
		}
		other := s.Body(o)
		if other.outer < peerShare*b.outer || o == slot || !s.mayPair(slot, o) {
			continue
		}
		if other.outer >= b.outer {
			larger++
		}
		if !b.Sensor && !other.Sensor && !b.Screened && !other.Screened { // these may overlap at will
			peers++
			near.offer(s, slot, o)
		}
	}
	deep := 0
	for i := 0; i < near.count && peers > crowd && deep < buriedIn; i++ {
		if overlapsDeeply(w, b, s.Body(near.slots[i])) {
			deep++
		}
	}
	c.crowded, c.buried = larger > crowd, deep == buriedIn
	return c
}

// nearest keeps the few bodies, of those that it is offered, whose origins are nearest to that of one.
type nearest struct {
	slots     [jamPairs]Slot
	distances [jamPairs]float64 // squared, rising
	count     int
}

func originsApartSq(s *Scene, a, b Slot) float64 {
	return s.motions[b].Pose.Position.Sub(s.motions[a].Pose.Position).LenSq()
}

// takes reports whether an offer would be kept.
func (n *nearest) takes(s *Scene, to, other Slot) bool {
	return n.count < jamPairs || originsApartSq(s, to, other) < n.distances[jamPairs-1]
}

func (n *nearest) offer(s *Scene, to, other Slot) {
	if !n.takes(s, to, other) {
		return
	}
	distance, at := originsApartSq(s, to, other), min(n.count, jamPairs-1)
	for ; at > 0 && n.distances[at-1] > distance; at-- {
		n.slots[at], n.distances[at] = n.slots[at-1], n.distances[at-1]
	}
	n.slots[at], n.distances[at], n.count = other, distance, min(n.count+1, jamPairs)
}

// isDeep reports whether a gap between two bodies is more overlap than any load gives them.
func isDeep(gap float64, a, b Body) bool { return gap < -deepShare*min(a.inner, b.inner) }

func overlapsDeeply(w *scratch, a, b Body) bool {
	margin, placedA, placedB := min(a.margin, b.margin), a.Placed(), b.Placed()
	manifolds, _ := w.collide.Contacts(&placedA, &placedB, &collide.Approach{Margin: margin, Slop: slop(margin), Horizon: margin})
	return len(manifolds) > 0 && isDeep(manifolds[0].Points[0].Gap, a, b)
}

// searchCrowds decides which of the bodies that searchSome has left are jammed, and makes the pairs of them all.
func (s *Stepper) searchCrowds(outputs []output) {
	s.crowded = s.crowded[:0]
	for i := range outputs {
		s.crowded = append(s.crowded, outputs[i].crowded...)
	}
	if len(s.crowded) == 0 {
		return
	}
	ends, buried := 0, len(s.jam)
	for _, c := range s.crowded {
		if c.found == mostSeen {
			c.found = s.Slots()
		}
		if c.buried {
			buried++
		} else if c.crowded {
			ends += max(c.found-int(s.pairsOf.degree(c.slot)), 0)
		}
	}
	isFull := s.pairs.Len()+ends/2 > sparePairs+pairsABody*len(s.awake)
	for _, c := range s.crowded {
		if c.crowded && isFull || c.buried && (buried > mostBuried || c.found > 2*crowd) {
			s.recall(c.slot)
			enterJam(s.Scene, c)
		}
	}
	s.Commit()
	s.adopt(s.each(len(s.crowded), searchGrain, (*Stepper).searchCrowd))
}

func enterJam(s *Scene, c crowding) {
	b := s.Body(c.slot)
	if !c.buried || c.found == mostSeen {
		s.Jammed = append(s.Jammed, c.slot)
	}
	s.jam = append(s.jam, c.slot)
	setJammed(s, c.slot, true)
	if c.buried && b.IsDynamic && !b.IsJointed {
		// Bodies in just the same place would all part along one line, which takes far longer.
		random := ecs.Random{State: uint64(c.slot)}
		nudge := geom.Vec3{X: random.Float64() - 0.5, Y: random.Float64() - 0.5, Z: random.Float64() - 0.5}
		b.Pose.Position = b.Pose.Position.AddScaled(nudge.Mul(free(s.locks(b).Linear)), slop(b.margin))
	}
}

func setJammed(s *Scene, slot Slot, jammed bool) {
	b := s.Body(slot)
	b.jammed = jammed
	s.still.Touch(slot)
	if s.movers.Has(slot) {
		b.putIn(&s.movers, slot)
		s.uncommitted = true
	}
}

func (s *Stepper) searchCrowd(w *scratch, out *output, lo, hi int) {
	for _, c := range s.crowded[lo:hi] {
		if s.details[c.slot].jammed {
			s.searchJam(c.slot, w)
		} else {
			s.searchAround(c.slot, w, math.MaxInt)
		}
		s.sift(c.slot, w, out)
	}
}

// searchJam is searchAround for a jammed body. It finds up to a crowd of each sort that is not jammed, so that no sort hides
// the floor or a platform. Of the jammed it takes the nearest that follow it in the trees, so that no few have to meet them all.
func (s *Stepper) searchJam(slot Slot, w *scratch) {
	b := s.Body(slot)
	w.found = w.found[:0]
	if b.Shape == nil || b.KeepsToGround() {
		return // it is left to the others
	}
	only := func(roles broadphase.Tags) broadphase.Filter {
		filter := b.partners()
		filter.OneOf &= roles
		return filter
	}
	var near nearest
	wanted := jamPairs
	for _, other := range s.pairsOf.at(slot) {
		if areJammed(b, s.Body(other)) {
			wanted--
		}
	}
	if wanted > 0 {
		for _, other := range s.movers.After(slot, jamChoice, w.found, &b.box, only(jammedTag)) {
			if s.mayPair(slot, other) && !s.arePaired(slot, other) {
				near.offer(s.Scene, slot, other)
			}
		}
		w.found = append(w.found, near.slots[:min(near.count, (wanted+1)/2)]...)
	}
	onGround := s.overGround(b.box)
	for _, role := range [...]broadphase.Tags{firmTag, sensorTag, dynamicTag} {
		most := len(w.found) + crowd
		w.found = s.statics.UpTo(most, w.found, &onGround, only(role))
		w.found = s.sleepers.UpTo(most+crowd, s.movers.UpTo(most+crowd, w.found, &b.box, only(role)), &onGround, only(role))
	}
}

// reviewJam ends the pairs that the jammed bodies have pushed clear, frees those that are left with none, and has all search again.
func (s *Scene) reviewJam() {
	for _, slot := range s.jam {
		kept := 0
		for p, other := range s.pairsOf.at(slot) {
			if !areJammed(s.Body(slot), s.Body(other)) || s.details[slot].Asleep {
				continue
			}
			if kept < 2*jamPairs && isDeep(leastGap(s, p), s.Body(slot), s.Body(other)) {
				kept++
			} else {
				s.removePair(p)
			}
		}
		if kept == 0 {
			setJammed(s, slot, false)
		}
		s.queueSearch(slot)
	}
	s.jam = slices.DeleteFunc(s.jam, func(slot Slot) bool { return !s.details[slot].jammed })
}

// leastGap returns the gap at the deepest point of a pair's contacts.
func leastGap(s *Scene, p int32) float64 {
	gap := math.Inf(1)
	for id := s.pairs.All[p].first; id != 0; id = s.contacts[id].next {
		gap = min(gap, s.touchOf(id).Gap)
	}
	return gap
}
