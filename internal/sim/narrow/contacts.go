package narrow

import (
	"cmp"
	"slices"

	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// This file makes and ends contacts. A manifold takes over the contact whose normal is nearest to its own, and its warm start with it.

// matches holds the contact of each manifold, or 0.
type matches [contact.MostManifolds]solver.ID

// match finds the contacts that a pair's manifolds take over. It reports whether that uses every manifold and every contact.
func (s *Stage) match(p *ends, manifolds []collide.Manifold, matched *matches) bool {
	found, contacts, graph := 0, 0, &s.Islands.Graph
	for id := p.First; id != 0; id = s.Contacts.All[id].Next {
		contacts++
		batch, lane := graph.Lane(id)
		normal, best, bestDot := kernels.Get(&batch.Contact().Normal, lane), -1, alike
		for i := range manifolds {
			dot := manifolds[i].Normal.Dot(normal)
			if len(manifolds) > 1 && dot > alike && manifolds[i].Sites == s.Contacts.All[id].Sites {
				dot += sameSite
			}
			if dot > bestDot && matched[i] == 0 {
				best, bestDot = i, dot
			}
		}
		if best < 0 {
			continue
		}
		// A lane with points to spare is kept, and its impulses with it.
		if has, needs := graph.Kind(id), s.kindFor(p, &manifolds[best]); has == needs || has == kernels.Patch && needs == kernels.Line {
			matched[best] = id
			found++
		}
	}
	return found == contacts && found == len(manifolds)
}

// kindFor returns the least kind of lane that holds a manifold of a pair.
func (s *Stage) kindFor(p *ends, m *collide.Manifold) kernels.Kind {
	switch a, b := p.a, p.b; {
	case s.rollingOf(p.Pair, a, b, m.Sites) > 0:
		return kernels.Rolling
	case a.Solid.IsBall() || b.Solid.IsBall():
		return kernels.Point
	case m.Count <= 2 && (a.Solid.IsCapsule() || b.Solid.IsCapsule()):
		return kernels.Line
	}
	return kernels.Patch
}

// rewriteContacts puts new manifolds into a pair's contacts, if it has just the right ones. It may run in parallel.
func (s *Stage) rewriteContacts(p *ends, manifolds []collide.Manifold) bool {
	if p.First == 0 {
		p.Vetoed = p.Vetoed && len(manifolds) > 0
		return len(manifolds) == 0
	}
	var matched matches
	if !p.Anchored || !s.match(p, manifolds, &matched) {
		return false
	}
	if p.a.HasPalette || p.b.HasPalette {
		for i := range manifolds {
			if normal := manifolds[i].Normal; s.surfaceOf(p.Pair, manifolds[i].Sites, normal) != s.surfaceOf(p.Pair, s.Contacts.All[matched[i]].Sites, normal) {
				return false // the store's counts would change
			}
		}
	}
	for i := range manifolds {
		s.writeContact(matched[i], p, &manifolds[i])
	}
	return true
}

// replaceContacts gives a pair a contact for each manifold, and ends the others that it has.
func (s *Stage) replaceContacts(i int32, manifolds []collide.Manifold) {
	store := s.Contacts
	p := &ends{Pair: &store.Pairs.All[i]}
	if p.First == 0 && s.isVetoed(p.Pair, manifolds) {
		return
	}
	if len(manifolds) > 0 {
		s.Sleep.WakeIsland(p.A)
		s.Sleep.WakeIsland(p.B)
	}
	var matched matches
	p.a, p.b = store.Ends(p.Pair)
	s.match(p, manifolds, &matched)
	for id := range store.Of(i) {
		if !slices.Contains(matched[:len(manifolds)], id) {
			store.Remove(id)
		}
	}
	p.First = 0
	for k := len(manifolds) - 1; k >= 0; k-- {
		id := matched[k]
		if id == 0 {
			id = store.Add(s.kindFor(p, &manifolds[k]), p.Pair)
		}
		store.All[id].Pair, store.All[id].Next, p.First = i, p.First, id
		wasSticky := store.All[id].Static > store.All[id].Sliding
		store.SetSurface(id, new(s.surfaceOf(p.Pair, manifolds[k].Sites, manifolds[k].Normal)))
		s.writeContact(id, p, &manifolds[k])
		if !wasSticky {
			s.decideSticking(id)
		}
	}
	p.Anchored = true
}

// isVetoed asks the game about a contact that is about to be made. A veto holds for as long as
// the two overlap, so that a body half way through a one-way platform is not thrown out of it.
func (s *Stage) isVetoed(p *contact.Pair, manifolds []collide.Manifold) bool {
	a, b := s.Contacts.Ends(p)
	isAsked := s.pass.Veto != nil && (a.Screened || b.Screened)
	p.Vetoed = p.Vetoed && (isAsked || a.Steered || b.Steered) // a controller may veto too
	if !isAsked && !p.Vetoed {
		return false
	}
	m := &manifolds[0]
	deepest := slices.MinFunc(m.Points[:m.Count], func(x, y collide.Point) int { return cmp.Compare(x.Gap, y.Gap) })
	if isAsked && (!p.Vetoed || deepest.Gap > 0) {
		c := pass.Candidate{Point: a.Pose.Position.Add(deepest.OnA), Normal: m.Normal, Gap: deepest.Gap}
		c.A, c.B = s.Contacts.Entities(p)
		p.Vetoed = s.pass.Veto(c.At(m.Sites))
	}
	if p.Vetoed {
		s.Contacts.MakeDue(p)
	}
	return p.Vetoed
}
