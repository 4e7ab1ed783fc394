package narrow

import (
	"cmp"
	"slices"

	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/sim/body"
)

// A body that lands fast on one tile of a floor is swept along a path that goes on below the floor, and is left a little way in it. Either
// way it meets the side of the next tile. Only its other contacts can tell that seam from a step, so they are asked once they have all been made.

// A step is a pair whose second body has met the first a little below the top of that.
type step struct {
	top  collide.Tread
	pair int32
}

// reviewSteps collides again the pairs whose steps are seams.
func (s *Stage) reviewSteps() {
	pairs, w := s.Contacts.Pairs.All, &s.benches[0]
	slices.SortStableFunc(s.steps, func(x, y step) int {
		p, q := &pairs[x.pair], &pairs[y.pair]
		return cmp.Compare(turnOf(p.A, p.B), turnOf(q.A, q.B))
	})
	for _, each := range s.steps {
		p := &pairs[each.pair]
		floor, isSeam := s.floorOver(p.B, each.top)
		if !isSeam || p.First == 0 {
			continue
		}
		j := job{ends: ends{Pair: p}}
		j.a, j.b = s.Contacts.Ends(p)
		s.plan(&j)
		j.approach.Floor, w.manifolds = floor, w.manifolds[:0]
		s.findManifolds(&j, w, &s.loop.Serial().Collide)
		s.replaceContacts(each.pair, w.manifolds)
		s.Contacts.MakeDue(p)
	}
}

// floorOver returns a contact of a body with the scenery that keeps it above the top of a step.
func (s *Stage) floorOver(slot body.Slot, top collide.Tread) (floor collide.Tread, found bool) {
	slop := body.Slop(s.Bodies.At(slot).Margin)
	for pair, other := range s.Contacts.ByBody.At(slot) {
		if s.Bodies.Motions[other].IsDynamic {
			continue
		}
		for id := range s.Contacts.Of(pair) {
			touch := s.Contacts.TouchOf(id)
			if floor = (collide.Tread{Normal: touch.Normal, Gap: touch.Gap}); floor.Covers(top, slop) {
				return floor, true
			}
		}
	}
	return floor, false
}
