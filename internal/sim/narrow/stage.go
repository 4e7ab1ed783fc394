// Package narrow is the narrow phase: it finds the manifolds of each pair, makes a contact of each, and tests sensors (triggers).
//
// A pair keeps its manifolds until its bodies have moved by the speculative margin, so most pairs, in most passes, cost
// one comparison. Package collide has the geometry.
package narrow

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/aabb"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/sim/sleep"
)

// pairGrain is how many pairs make a task of a few microseconds.
const pairGrain = 1 << 9

// The Stage updates contacts and sensors.
type Stage struct {
	Bodies   *body.Store
	Trees    *aabb.Trees
	Islands  *island.Set
	Contacts *contact.Store
	Sleep    *sleep.State

	pass    *pass.Pass
	loop    pass.Loop[Stage]
	results []result // by task
	changes []change
}

// result is what a task leaves, besides the pairs that have parted, which it lists First.
type result struct {
	changes   []change
	manifolds []collide.Manifold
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
	s.pass = p
	s.loop.Init(w, s)
}

// UpdateContacts runs the narrow phase on each pair whose bodies have moved far enough, since its last run,
// that the cached manifolds may be out of date. A new contact wakes its bodies.
func (s *Stage) UpdateContacts() {
	active := len(s.Contacts.Solid)
	for len(s.results) < pass.TasksFor(active, pairGrain) {
		s.results = append(s.results, result{})
	}
	tasks := s.loop.Run(active, pairGrain, (*Stage).updateSome)
	s.changes = s.changes[:0]
	for i := range tasks {
		for _, c := range s.results[i].changes {
			c.manifolds = s.results[i].manifolds[c.lo:c.hi]
			s.changes = append(s.changes, c)
		}
		for _, p := range tasks[i].First {
			s.Contacts.RemovePair(p)
		}
	}
	if len(s.changes) == 0 {
		return
	}
	// The solver's colours depend on the order of these. Sorted, an island's do not depend on what else is in the scene.
	slices.SortFunc(s.changes, func(x, y change) int { return cmp.Compare(int64(x.a)<<32|int64(x.b), int64(y.a)<<32|int64(y.b)) })
	for i := range s.changes {
		s.replaceContacts(s.changes[i].pair, s.changes[i].manifolds)
	}
	// A scene's first pass makes all its contacts at once, in far more room than any later pass will need.
	if len(s.changes) > 8*pairGrain && 2*len(s.changes) > len(s.Contacts.Solid) {
		s.changes, s.results = nil, nil
		s.loop.Trim()
	}
}

// updateSome filters some pairs three times, each time more closely, and prefetches the memory of those that are left before it needs it.
func (s *Stage) updateSome(t *pass.Task) {
	out := &s.results[t.Index]
	out.changes, out.manifolds = out.changes[:0], out.manifolds[:0]
	onward, pairs := s.Contacts.Solid[t.Lo:], s.Contacts.Pairs.All
	active, travel, motions, details := onward[:t.Hi-t.Lo], s.Bodies.Odometers, s.Bodies.Motions, s.Bodies.Details

	suspects := slices.Grow(t.Found[:0], len(active))
	t.Found = suspects
	for first := 0; first < len(active); first += 64 {
		kernels.PrefetchAll(onward[min(first+64, len(onward)):min(first+128, len(onward))])
		for set := mayBeDue(active[first:min(first+64, len(active))], travel); set != 0; set &= set - 1 {
			suspects = append(suspects, int32(first+bits.TrailingZeros64(set)))
		}
	}
	const lead = 8
	n := 0
	for k := -lead; k < len(suspects); k++ {
		if k+lead < len(suspects) {
			next := &active[suspects[k+lead]]
			kernels.PrefetchThree(&pairs[next.Pair], &motions[next.A], &motions[next.B])
		}
		if k < 0 {
			continue
		}
		entry := &active[suspects[k]]
		if left, ok := leeway(&pairs[entry.Pair], &motions[entry.A], &motions[entry.B], s.pass.H); ok {
			entry.Until = travel[entry.A].Done + travel[entry.B].Done + left
			continue
		}
		kernels.PrefetchThree(&pairs[entry.Pair], &details[entry.A], &details[entry.B])
		suspects[n] = suspects[k]
		n++
	}
	for k, i := range suspects[:n] {
		if k+1 < n {
			if id := pairs[active[suspects[k+1]].Pair].First; id != 0 {
				batch, _ := s.Islands.Graph.Lane(id)
				kernels.PrefetchAll(batch)
			}
		}
		s.update(&active[i], t, out)
	}
}

// mayBeDue returns a bit for each pair whose bodies have travelled far enough that it may be due. A branch here could
// not be predicted, and a store to a place that depends on the answer would hold up the loads that follow it.
func mayBeDue(active []contact.Active, travel []layout.Odometer) (set uint64) {
	for i := range active {
		entry := &active[i]
		set = set>>1 | math.Float64bits(travel[entry.A].Ahead+travel[entry.B].Ahead-entry.Until)&(1<<63)
	}
	return ^set >> (64 - len(active))
}

// leeway returns how much more a pair's bodies may travel before it is due, or
// false if it will have spent its budget by the end of this pass, whose length is h.
func leeway(p *contact.Pair, a, b *body.Motion, h float64) (float64, bool) {
	left, leftAfter, untilStale := float64(p.Budget), float64(p.Budget), math.MaxFloat64
	spend := func(m *body.Motion, turnedThen float64, lever float32) {
		if lever == 0 {
			return
		}
		turn, coming := m.Turned-turnedThen, float64(m.Spin.Len()*h)
		left, leftAfter = left-float64(turn*float64(lever)), leftAfter-float64((turn+coming)*float64(lever))
		if p.First != 0 && turn+coming > float64(p.MostTurn) {
			leftAfter = contact.Due
		} else if until := (float64(p.MostTurn) - turn) * float64(m.Reach); p.First != 0 && until < untilStale {
			untilStale = until
		}
	}
	spend(a, p.TurnedA, p.LeverA)
	spend(b, p.TurnedB, p.LeverB)
	moved := b.Pose.Position.Sub(a.Pose.Position).Sub(p.Offset)
	now, limit := moved.LenSq(), leftAfter*leftAfter
	if leftAfter <= 0 || now > limit || moved.AddScaled(b.Velocity.Sub(a.Velocity), h).LenSq() > limit {
		return 0, false
	}
	left -= math.Sqrt(now)
	if left < untilStale {
		return left, true
	}
	return untilStale, true
}

// update runs the narrow phase on a pair that is due. It rewrites the pair's contacts if they fit, and otherwise leaves a change.
func (s *Stage) update(entry *contact.Active, t *pass.Task, out *result) {
	pair, a, b := &s.Contacts.Pairs.All[entry.Pair], s.Bodies.At(entry.A), s.Bodies.At(entry.B)
	if pair.First == 0 && !pair.Unsettled && s.Trees.AreApart(a, b, s.pass.Horizon()) {
		t.First = append(t.First, entry.Pair)
		return
	}
	manifolds := findManifolds(&t.Collide, pair, a, b, s.pass.H)
	entry.Until = contact.Due
	if !s.rewriteContacts(pair, manifolds) {
		from := int32(len(out.manifolds))
		out.manifolds = append(out.manifolds, manifolds...)
		out.changes = append(out.changes, change{a: pair.A, b: pair.B, pair: entry.Pair, lo: from, hi: int32(len(out.manifolds))})
	} else if pair.LeverA+pair.LeverB == 0 {
		entry.Until = s.Bodies.Odometers[entry.A].Done + s.Bodies.Odometers[entry.B].Done + float64(pair.Budget)
	}
}

// findManifolds collides two bodies along the way that they are about to go in a pass of length h, and gives their pair a new budget.
func findManifolds(w *collide.Scratch, p *contact.Pair, a, b body.Body, h float64) []collide.Manifold {
	margin := min(a.Margin, b.Margin)
	approach := collide.Approach{
		Shift:  b.VelocityAt(geom.Vec3{}).Sub(a.VelocityAt(geom.Vec3{})).Scale(h),
		TurnA:  a.Spin.Scale(h),
		TurnB:  b.Spin.Scale(h),
		FixedA: a.Kind != body.Dynamic,
		FixedB: b.Kind != body.Dynamic,
		Margin: margin,
		Slop:   body.Slop(margin),
	}
	approach.Horizon = float64(4 * (margin + approach.Shift.Len()))
	if !a.IsRound || !b.IsRound {
		approach.Horizon += float64(horizonShare * min(a.Outer, b.Outer))
	}
	placedA, placedB := a.Placed(), b.Placed()
	manifolds, clearance := w.Contacts(&placedA, &placedB, &approach)

	p.Offset, p.TurnedA, p.TurnedB = b.Pose.Position.Sub(a.Pose.Position), a.Turned, b.Turned
	p.LeverA, p.LeverB = leverOf(a, b, p.Offset), leverOf(b, a, p.Offset)
	p.MostTurn = staleTurn
	if a.Kind != body.Static && b.Kind != body.Static && (!a.IsDynamic || !b.IsDynamic || turnTogether(a, b)) {
		p.MostTurn = staleCarry
	}
	if anisotropy := max(a.Tumbling.Anisotropy, b.Tumbling.Anisotropy); anisotropy*float64(p.MostTurn) > staleError {
		p.MostTurn = float32(staleError / anisotropy)
	}
	p.Budget = float32(clearance - margin)
	if len(manifolds) > 0 || p.Budget < 0 {
		p.Budget = float32(min(margin, clearance+approach.Slop))
	}
	if body.AreJammed(a, b) && len(manifolds) > 0 {
		p.Budget, p.MostTurn = max(p.Budget, float32(jamShare*min(a.Inner, b.Inner))), jamTurn
	}
	return manifolds
}

// leverOf returns how far a radian of a body's turning can move the part of its surface that is near another.
func leverOf(b, other body.Body, offset geom.Vec3) float32 {
	if b.IsRound || b.Kind == body.Static {
		return 0
	}
	return float32(min(b.Outer, offset.Len()+other.Outer) + b.Arm.Len())
}

// turnTogether reports whether two bodies turn, and neither rolls on the other.
func turnTogether(a, b body.Body) bool {
	return b.Spin.Sub(a.Spin).LenSq() < rolling*rolling && a.Spin.Add(b.Spin).LenSq() > 0.01*rolling*rolling
}
