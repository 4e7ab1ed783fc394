// Package narrow is the narrow phase: it finds the manifolds of each pair, makes a contact of each, and tests sensors (triggers).
//
// A pair keeps its manifolds until its bodies have spent a budget of motion (budget.go), so most pairs, in most passes, cost
// one comparison. Package collide has the geometry.
package narrow

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/aabb"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/sim/sleep"
)

// pairGrain is how many pairs make a task of a few microseconds.
const pairGrain = kernels.MostPairs

// The Stage updates contacts and sensors.
type Stage struct {
	Bodies   *body.Store
	Trees    *aabb.Trees
	Islands  *island.Set
	Contacts *contact.Store
	Sleep    *sleep.State

	pass    *pass.Pass
	loop    pass.Loop[Stage]
	benches []bench  // by worker
	results []result // by task
	changes []change
	steps   []step
}

// result is what a task leaves, besides the pairs that have parted, which it lists First.
type result struct {
	changes   []change
	manifolds []collide.Manifold
	sinkings  []contact.Sinking
	steps     []step
	_         [64]byte
}

// A change is a pair whose manifolds no longer fit the contacts that it has.
type change struct {
	a, b      body.Slot
	pair      int32
	lo, hi    int32 // its manifolds, in those of its task
	manifolds []collide.Manifold
}

// Init makes the stage ready.
func (s *Stage) Init(p *pass.Pass, w *pass.Workers) {
	s.pass, s.benches = p, make([]bench, w.Pool().Size())
	s.loop.Init(w, s)
}

// UpdateContacts runs the narrow phase on each pair whose bodies have moved far enough, since its last run,
// that the cached manifolds may be out of date. A new contact wakes its bodies.
func (s *Stage) UpdateContacts() {
	active := len(s.Contacts.Solid)
	s.results = room.Reach(s.results, s.loop.TaperedTasks(active, pairGrain)-1)
	tasks := s.loop.RunTapered(active, pairGrain, (*Stage).updateSome)
	s.changes, s.steps = s.changes[:0], s.steps[:0]
	for i := range tasks {
		for _, c := range s.results[i].changes {
			c.manifolds = s.results[i].manifolds[c.lo:c.hi]
			s.changes = append(s.changes, c)
		}
		for _, p := range tasks[i].First {
			s.Contacts.RemovePair(p)
		}
		s.steps = append(s.steps, s.results[i].steps...)
		for _, x := range s.results[i].sinkings {
			s.Contacts.NoteSinking(x.Body, x.Out)
		}
	}
	s.Contacts.AgeSinkings(s.pass.H)
	s.applyChanges()
	s.reviewSteps()
}

// turnOf orders the making of contacts by their bodies. The solver's colours depend on that order, and an island's must not depend on what else is in the scene.
func turnOf(a, b body.Slot) int64 { return int64(a)<<32 | int64(b) }

// applyChanges makes and ends contacts.
func (s *Stage) applyChanges() {
	slices.SortFunc(s.changes, func(x, y change) int { return cmp.Compare(turnOf(x.a, x.b), turnOf(y.a, y.b)) })
	for i := range s.changes {
		s.replaceContacts(s.changes[i].pair, s.changes[i].manifolds)
	}
	// A scene's first pass makes all its contacts at once, in far more room than any later pass will need.
	if len(s.changes) > 16*pairGrain && 2*len(s.changes) > len(s.Contacts.Solid) {
		s.changes, s.results = nil, nil
		s.loop.Trim()
	}
}

// updateSome updates those of some pairs that are due.
func (s *Stage) updateSome(t *pass.Task) {
	out, w := &s.results[t.Index], &s.benches[t.Worker]
	out.changes, out.manifolds, out.sinkings, out.steps = out.changes[:0], out.manifolds[:0], out.sinkings[:0], out.steps[:0]
	if s.pass.Ticks(reviewHertz, s.pass.H) {
		s.review(s.Contacts.Solid[t.Lo:t.Hi])
	}
	due := make([]int32, 0, mostJobs) // among the active pairs
	for first := t.Lo; first < t.Hi; first += kernels.MostPairs {
		for _, i := range s.findDue(&w.leeway, first, min(first+kernels.MostPairs, t.Hi)) {
			if due = append(due, int32(first)+i); len(due) == mostJobs {
				s.update(due, t, out)
				due = due[:0]
			}
		}
	}
	if len(due) > 0 {
		s.update(due, t, out)
	}
}

// findDue returns which of the active pairs from lo up to hi are due, by their odometers and then by their budgets. They count from lo.
func (s *Stage) findDue(leeway *kernels.Leeway, lo, hi int) []int32 {
	onward := s.Contacts.Solid[lo:]
	active, suspects := onward[:hi-lo], leeway.Suspects()
	for first := 0; first < len(active); first += 64 {
		kernels.PrefetchAll(onward[min(first+64, len(onward)):min(first+128, len(onward))])
		for set := mayBeDue(active[first:min(first+64, len(active))], s.Bodies.Odometers); set != 0; set &= set - 1 {
			suspects = append(suspects, int32(first+bits.TrailingZeros64(set)))
		}
	}
	if len(suspects) == 0 {
		return nil
	}
	pairs, motions, travel := s.Contacts.Pairs.All, kernels.Whole(s.Bodies.Motions), kernels.Whole(s.Bodies.Odometers)
	leeway.H, leeway.ActivePair = s.pass.H, kernels.Whole(active)
	leeway.Coherence, leeway.Parting = kernels.TableOf(pairs, &pairs[0].Coherence), kernels.TableOf(pairs, &pairs[0].Witness.Normal)
	leeway.MotionA, leeway.MotionB, leeway.OdometerA, leeway.OdometerB = motions, motions, travel, travel
	return leeway.Due(len(suspects))
}

// noteSinking lists a body that is deep in the scenery a, or is being driven into it. The depth of one that is driven is taken again in the next pass.
func noteSinking(list []contact.Sinking, p *contact.Pair, a, b body.Body, m *collide.Manifold, h float64) []contact.Sinking {
	slop, depth := body.Slop(b.Margin), -m.Points[0].Gap
	isDriven := depth > -slop && a.Velocity.Sub(b.Velocity).Dot(m.Normal)*h > slop && b.Spin.LenSq() < rolling*rolling
	if isDriven {
		p.Budget, p.Onward, p.Credit, p.Grace, p.FreeSwing = min(p.Budget, float32(slop)), 0, 0, 0, 0
	}
	if isDriven || depth > sunkSlop*slop && (!b.Solid.IsAngular() || b.Spin.Sub(a.Spin).Cross(m.Normal).LenSq() < toppling*toppling) {
		list = append(list, contact.Sinking{Body: p.B, Out: m.Normal.Scale(max(depth, float64(sunkSlop*slop)))})
	}
	return list
}
