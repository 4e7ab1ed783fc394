package dynamics

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// pair is two bodies whose boxes overlap.
type pair struct {
	a, b Slot // a sensor comes first, then the lower kind, then the lower slot

	// How the two stood when they were last looked at, and how far they may move
	// from that before they are looked at again.
	offset           geom.Vec3
	turnedA, turnedB float64
	leverA, leverB   float32 // how far a radian of each one's turning moves the surfaces that face
	budget           float32
	mostTurn         float32 // of either

	parting parting

	first     solver.ID // of its contacts
	listedAt  int32     // index in Scene.active plus one; 0: not there
	touches   int16     // contacts that are touching
	sensor    bool
	announced bool // a begin event has been sent, and no end
	unsettled bool
	vetoed    bool
	anchored  bool // the contacts' friction anchors are still good
}

// parting is the arm of a pair's lesser body, and the normal, where the two last touched.
type parting struct{ arm, normal packed }

type packed [3]float32

func pack(v geom.Vec3) packed { return packed{float32(v.X), float32(v.Y), float32(v.Z)} }

func (p *packed) vec() geom.Vec3 {
	return geom.Vec3{X: float64(p[0]), Y: float64(p[1]), Z: float64(p[2])}
}

// watch is an active pair. It cannot be due before its bodies' travels add up to
// until, which spares most pairs, in most passes, from having their bodies read.
type watch struct {
	pair  int32
	a, b  Slot
	until float64
}

// due is a budget that is always spent.
const due = -1

// makeDue has a pair looked at in the next pass.
func (s *Scene) makeDue(p *pair) {
	if p.budget = due; p.listedAt != 0 && !p.sensor {
		s.active[0][p.listedAt-1].until = due
	}
}

// mayPair reports whether two bodies can touch, or one sense the other.
func (s *Scene) mayPair(x, y Slot) bool {
	a, b := s.Body(x), s.Body(y)
	switch {
	case a.Shape == nil || b.Shape == nil || !Meets(a.Layers, b.Layers) || a.Sensor && b.Sensor:
		return false
	case a.Sensor || b.Sensor:
		if a.Kind == Static && b.Kind == Static {
			return false
		}
	case a.Kind != Dynamic && b.Kind != Dynamic:
		return false
	}
	x, y = s.jointsOf.fewerFirst(x, y)
	for j, other := range s.jointsOf.at(x) {
		if other == y && !s.Joints.All[j].Collide {
			return false
		}
	}
	return true
}

func (s *Scene) arePaired(x, y Slot) bool {
	x, y = s.pairsOf.fewerFirst(x, y)
	for _, other := range s.pairsOf.at(x) {
		if other == y {
			return true
		}
	}
	return false
}

func (s *Scene) addPair(a, b Slot) {
	if x, y := s.Body(a), s.Body(b); y.Sensor || !x.Sensor && (y.Kind < x.Kind || y.Kind == x.Kind && b < a) {
		a, b = b, a
	}
	p := s.pairs.add(pair{a: a, b: b, budget: due, sensor: s.Body(a).Sensor})
	s.pairsOf.add(p, a, b)
	if s.Body(a).KeepsToGround() && s.Body(b).KeepsToGround() {
		// A static has appeared beside a sleeper.
		s.Wake(a)
		s.Wake(b)
	}
	s.listPair(p)
}

// listPair keeps a pair in the active lists for just as long as one of its bodies is awake.
func (s *Scene) listPair(p int32) {
	pair := &s.pairs.All[p]
	s.setListed(p, !s.Body(pair.a).KeepsToGround() || !s.Body(pair.b).KeepsToGround())
}

func (s *Scene) setListed(p int32, listed bool) {
	pair, list := &s.pairs.All[p], &s.active[0]
	if pair.sensor {
		list = &s.active[1]
	}
	if listed == (pair.listedAt == 0) {
		s.disorder.Stray()
	}
	switch {
	case listed && pair.listedAt == 0:
		*list = room.Append(*list, watch{p, pair.a, pair.b, due})
		pair.listedAt = int32(len(*list))
	case !listed && pair.listedAt != 0:
		last := (*list)[len(*list)-1]
		(*list)[pair.listedAt-1], s.pairs.All[last.pair].listedAt = last, pair.listedAt
		*list, pair.listedAt = (*list)[:len(*list)-1], 0
	}
}

// removePair ends a pair, and its contact if it has one.
func (s *Scene) removePair(p int32) {
	s.dropContacts(p)
	if s.pairs.All[p].announced {
		s.announceEnd(p, s.Time)
	}
	s.setListed(p, false)
	s.pairsOf.remove(p)
	s.pairs.remove(p)
}

// areApart reports whether a pair's boxes have ceased to overlap.
func (s *Stepper) areApart(a, b Body) bool {
	if a.KeepsToGround() {
		a, b = b, a
	}
	if b.KeepsToGround() {
		onGround := s.overGround(a.box)
		return !onGround.Overlaps(&b.box)
	}
	return !a.box.Overlaps(&b.box)
}
