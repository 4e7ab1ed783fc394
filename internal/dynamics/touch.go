package dynamics

import (
	"iter"
	"unsafe"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/solver"
)

func (s *Scene) setTouching(id solver.ID, on bool) {
	if s.contacts[id].on == on {
		return
	}
	s.contacts[id].on = on
	p := s.contacts[id].pair
	batch, lane := s.graph.Lane(id)
	if batch.Contact().Release[lane] = 0; on {
		batch.Contact().Release[lane] = s.contacts[id].release
		s.pairs.All[p].touches++
	} else {
		s.pairs.All[p].touches--
		s.notePlace(&s.pairs.All[p], id)
	}
	s.unsettle(p)
}

// unsettle has a pair's events decided at the end of the pass.
func (s *Scene) unsettle(p int32) {
	if pair := &s.pairs.All[p]; !pair.unsettled {
		pair.unsettled, s.unsettled = true, append(s.unsettled, p)
	}
}

// changedTouches appends the contacts of a run that have begun or ceased to touch in this pass.
func changedTouches(run *solver.Run, changed []int32) []int32 {
	for first := 0; first < len(run.IDs); first += layout.Width {
		batch, ids := run.Batch(first)
		flags := &batch.Contact().Changed
		if words := (*[layout.Width / 2]uint64)(unsafe.Pointer(flags)); words[0]|words[1]|words[2]|words[3] == 0 {
			continue
		}
		for lane, id := range ids {
			if flags[lane] != 0 {
				changed = append(changed, int32(id))
			}
		}
	}
	return changed
}

// announce sends the events of the pairs that have begun or ceased to touch.
func (s *Stepper) announce() {
	for _, p := range s.unsettled {
		pair := &s.pairs.All[p]
		if !pair.unsettled {
			continue
		}
		pair.unsettled = false
		switch {
		case pair.touches > 0 && !pair.announced:
			if pair.announced = true; s.options.Events {
				s.Events = append(s.Events, s.beginning(pair))
			}
		case pair.touches == 0 && pair.announced:
			s.announceEnd(p, s.Time+s.h)
		}
	}
	s.unsettled = s.unsettled[:0]
}

// lesser returns the smaller body of a pair. Points are placed from it, since its arm goes stale more slowly.
func (s *Scene) lesser(p *pair) Body {
	if a := s.Body(p.a); a.outer < s.Body(p.b).outer {
		return a
	}
	return s.Body(p.b)
}

// place returns a contact's arm from the lesser body, and its normal.
func (s *Scene) place(p *pair, id solver.ID) (arm, normal geom.Vec3) {
	batch, lane := s.graph.Lane(id)
	c := batch.Contact()
	if s.lesser(p) == s.Body(p.a) {
		return kernels.Get(&c.ArmA, lane), kernels.Get(&c.Normal, lane).Unit()
	}
	return kernels.Get(&c.ArmB, lane), kernels.Get(&c.Normal, lane).Unit()
}

// notePlace keeps where a contact is, for the pair's end event.
func (s *Scene) notePlace(p *pair, id solver.ID) {
	arm, normal := s.place(p, id)
	p.parting = parting{pack(arm), pack(normal)}
}

func (s *Scene) event(p *pair, began bool, time float64) components.Contact {
	return components.Contact{Began: began, A: s.Body(p.a).Entity, B: s.Body(p.b).Entity, Bubble: s.Bubble, Time: time, Sensor: p.sensor}
}

// announceEnd sends a pair's end event, at the place where it last touched.
func (s *Scene) announceEnd(p int32, time float64) {
	pair := &s.pairs.All[p]
	pair.announced = false
	e := s.event(pair, false, time)
	e.Point, e.Normal = s.lesser(pair).Centre().Add(pair.parting.arm.vec()), pair.parting.normal.vec().Unit()
	s.Events = append(s.Events, e)
}

// beginning works out when, within the pass just ended, a pair first touched, and how hard.
func (s *Stepper) beginning(p *pair) components.Contact {
	e := s.event(p, true, s.Time+s.h)
	endA, endB := s.end(p.a).Body, s.end(p.b).Body
	first := true
	for id := p.first; id != 0; id = s.contacts[id].next {
		if !s.contacts[id].on {
			continue
		}
		t := s.touchOf(id)
		e.Impulse += float64(t.Force * s.h)
		batch, lane := s.graph.Lane(id)
		points := batch.Points(s.graph.Kind(id))
		for i := range points {
			r := rowOf(t.Normal, &points[i], lane)
			closing := -r.along(s.entered(endA), s.entered(endB))
			gap := float64(points[i].Gap[lane]) - r.along(widen(&s.record(endA).Moved), widen(&s.record(endB).Moved))
			after, speed := s.impact(gap, closing, closingGain(s, p, t.Normal))
			if points[i].Gap[lane] < kernels.Absent/2 && (first || s.Time+after < e.Time) {
				e.Time, e.Speed, e.Point, e.Normal, first = s.Time+after, max(speed, 0), t.Point, t.Normal, false
			}
		}
	}
	return e
}

// A Touch is one manifold of a body that is touching another.
type Touch struct {
	Other         Slot
	Point, Normal geom.Vec3 // Normal points toward Other
	Gap           float64
	Force         float64   // along the normal, in the last pass
	Friction      geom.Vec3 // on Other
}

// touchOf describes a contact as its first body sees it.
func (s *Scene) touchOf(id solver.ID) Touch {
	p := &s.pairs.All[s.contacts[id].pair]
	batch, lane := s.graph.Lane(id)
	arm, normal := s.place(p, id)
	t, h := Touch{Other: p.b, Point: s.lesser(p).Centre().Add(arm), Normal: normal, Gap: kernels.Absent}, s.lastPass
	if s.Body(p.b).Asleep || s.Body(p.a).Asleep {
		h = float64(s.contacts[id].lastPass)
	}
	points := batch.Points(s.graph.Kind(id))
	for i := range points {
		t.Gap, t.Force = min(t.Gap, float64(points[i].Gap[lane])), t.Force+float64(points[i].Impulse[lane])/h
	}
	t.Friction = kernels.Get(&batch.Contact().Grip, lane).Scale(1 / h)
	return t
}

// Touches yields the manifolds in which a body touches others.
func (s *Scene) Touches(slot Slot) iter.Seq[Touch] {
	return func(yield func(Touch) bool) {
		for p := range s.pairsOf.at(slot) {
			pair := &s.pairs.All[p]
			for id := pair.first; id != 0; id = s.contacts[id].next {
				t := s.touchOf(id)
				if pair.b == slot {
					t.Other, t.Normal, t.Friction = pair.a, t.Normal.Neg(), t.Friction.Neg()
				}
				if s.contacts[id].on && !yield(t) {
					return
				}
			}
		}
	}
}
