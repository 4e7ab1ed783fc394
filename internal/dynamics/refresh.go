package dynamics

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// change is a pair whose manifolds no longer fit the lanes that it has.
type change struct {
	a, b      Slot
	pair      int32
	lo, hi    int32 // its manifolds, in those of its task
	manifolds []collide.Manifold
}

// refreshPairs looks again at each pair that has spent its budget.
func (s *Stepper) refreshPairs() {
	outputs := s.each(len(s.active[0]), pairGrain, (*Stepper).refreshSome)
	s.changes = s.changes[:0]
	for i := range outputs {
		out := &outputs[i]
		for _, c := range out.changes {
			c.manifolds = out.manifolds[c.lo:c.hi]
			s.changes = append(s.changes, c)
		}
		for _, p := range out.items {
			s.removePair(p)
		}
	}
	// Colours depend on the order of these. Sorted, an island's do not depend on what else is in the scene.
	slices.SortFunc(s.changes, func(x, y change) int { return cmp.Compare(int64(x.a)<<32|int64(x.b), int64(y.a)<<32|int64(y.b)) })
	awake := len(s.awake)
	for i := range s.changes {
		s.restructure(s.changes[i].pair, s.changes[i].manifolds)
	}
	s.catchUp(awake)
	// A scene's first pass makes all its contacts at once, in far more room than any later pass will need.
	if len(s.changes) > 8*pairGrain && 2*len(s.changes) > len(s.active[0]) {
		s.changes, s.outputs = nil, nil
	}
}

// refreshSome sifts the pairs three times, each time more closely, and asks for the memory of those that are left before it needs it.
func (s *Stepper) refreshSome(w *scratch, out *output, lo, hi int) {
	watches, travel, motions, pairs := s.active[0][lo:hi], s.travel, s.motions, s.pairs.All
	suspects, onward := w.due[:0], s.active[0][lo:]
	for first := 0; first < len(watches); first += 64 {
		kernels.PrefetchAll(onward[min(first+64, len(onward)):min(first+128, len(onward))])
		for set := suspectsAmong(watches[first:min(first+64, len(watches))], travel); set != 0; set &= set - 1 {
			suspects = append(suspects, int32(first+bits.TrailingZeros64(set)))
		}
	}
	const lead = 8
	n := 0
	for k := -lead; k < len(suspects); k++ {
		if k+lead < len(suspects) {
			watch := &watches[suspects[k+lead]]
			kernels.PrefetchThree(&pairs[watch.pair], &motions[watch.a], &motions[watch.b])
		}
		if k < 0 {
			continue
		}
		watch := &watches[suspects[k]]
		if left, ok := s.leeway(&pairs[watch.pair], &motions[watch.a], &motions[watch.b]); ok {
			watch.until = travel[watch.a].Done + travel[watch.b].Done + left
			continue
		}
		kernels.PrefetchThree(&pairs[watch.pair], &s.details[watch.a], &s.details[watch.b])
		suspects[n] = suspects[k]
		n++
	}
	for k, i := range suspects[:n] {
		if k+1 < n {
			if id := pairs[watches[suspects[k+1]].pair].first; id != 0 {
				batch, _ := s.graph.Lane(id)
				kernels.PrefetchAll(batch)
			}
		}
		s.refresh(w, out, &watches[i])
	}
}

// suspectsAmong returns a bit for each pair that may be due. A branch here could not be predicted,
// and a store to a place that depends on the answer would hold up the loads that follow it.
func suspectsAmong(watches []watch, travel []layout.Travel) (set uint64) {
	for i := range watches {
		watch := &watches[i]
		set = set>>1 | math.Float64bits(travel[watch.a].Ahead+travel[watch.b].Ahead-watch.until)&(1<<63)
	}
	return ^set >> (64 - len(watches))
}

func (s *Stepper) refresh(w *scratch, out *output, watch *watch) {
	p := watch.pair
	pair, a, b := &s.pairs.All[p], s.Body(watch.a), s.Body(watch.b)
	if pair.first == 0 && !pair.unsettled && s.areApart(a, b) {
		out.items = append(out.items, p)
		return
	}
	if manifolds := s.look(w, pair, a, b); !s.rewrite(p, manifolds) {
		from := int32(len(out.manifolds))
		out.manifolds = append(out.manifolds, manifolds...)
		out.changes = append(out.changes, change{a: pair.a, b: pair.b, pair: p, lo: from, hi: int32(len(out.manifolds))})
		watch.until = due
	} else if watch.until = due; pair.leverA+pair.leverB == 0 {
		watch.until = s.travel[watch.a].Done + s.travel[watch.b].Done + float64(pair.budget)
	}
}

// leeway returns how much more a pair's bodies may travel before it is due, or
// false if it will have spent its budget by the end of this pass.
func (s *Stepper) leeway(p *pair, a, b *motion) (float64, bool) {
	left, leftAfter, untilStale := float64(p.budget), float64(p.budget), math.MaxFloat64
	spend := func(m *motion, turnedThen float64, lever float32) {
		if lever == 0 {
			return
		}
		turn, coming := m.Turned-turnedThen, float64(m.Spin.Len()*s.h)
		left, leftAfter = left-float64(turn*float64(lever)), leftAfter-float64((turn+coming)*float64(lever))
		if p.first != 0 && turn+coming > float64(p.mostTurn) {
			leftAfter = due
		} else if until := (float64(p.mostTurn) - turn) * float64(m.Reach); p.first != 0 && until < untilStale {
			untilStale = until
		}
	}
	spend(a, p.turnedA, p.leverA)
	spend(b, p.turnedB, p.leverB)
	moved := b.Pose.Position.Sub(a.Pose.Position).Sub(p.offset)
	now, limit := moved.LenSq(), leftAfter*leftAfter
	if leftAfter <= 0 || now > limit || moved.AddScaled(b.Velocity.Sub(a.Velocity), s.h).LenSq() > limit {
		return 0, false
	}
	if left -= math.Sqrt(now); left < untilStale {
		return left, true
	}
	return untilStale, true
}

// look runs the narrow phase on a pair, and gives it a new budget.
func (s *Stepper) look(w *scratch, p *pair, a, b Body) []collide.Manifold {
	margin := min(a.margin, b.margin)
	approach := collide.Approach{
		Shift:  b.VelocityAt(geom.Vec3{}).Sub(a.VelocityAt(geom.Vec3{})).Scale(s.h),
		TurnA:  a.Spin.Scale(s.h),
		TurnB:  b.Spin.Scale(s.h),
		FixedA: a.Kind != Dynamic,
		FixedB: b.Kind != Dynamic,
		Margin: margin,
		Slop:   slop(margin),
	}
	approach.Horizon = float64(4 * (margin + approach.Shift.Len()))
	if !a.IsRound || !b.IsRound {
		approach.Horizon += float64(horizonShare * min(a.outer, b.outer))
	}
	placedA, placedB := a.Placed(), b.Placed()
	manifolds, clearance := w.collide.Contacts(&placedA, &placedB, &approach)

	p.offset, p.turnedA, p.turnedB = b.Pose.Position.Sub(a.Pose.Position), a.Turned, b.Turned
	p.leverA, p.leverB = a.lever(b, p.offset), b.lever(a, p.offset)
	if p.mostTurn = staleTurn; a.Kind != Static && b.Kind != Static && (!a.IsDynamic || !b.IsDynamic || turnTogether(a, b)) {
		p.mostTurn = staleCarry
	}
	if anisotropy := max(a.tumbling.Anisotropy, b.tumbling.Anisotropy); anisotropy*float64(p.mostTurn) > staleError {
		p.mostTurn = float32(staleError / anisotropy)
	}
	if p.budget = float32(clearance - margin); len(manifolds) > 0 || p.budget < 0 {
		p.budget = float32(min(margin, clearance+approach.Slop))
	}
	if areJammed(a, b) && len(manifolds) > 0 {
		p.budget, p.mostTurn = max(p.budget, float32(jamShare*min(a.inner, b.inner))), jamTurn
	}
	return manifolds
}

// lever returns how far a radian of a body's turning can move the part of its surface that is near another.
func (b Body) lever(other Body, offset geom.Vec3) float32 {
	if b.IsRound || b.Kind == Static {
		return 0
	}
	return float32(min(b.outer, offset.Len()+other.outer) + b.Arm.Len())
}

// mostManifolds bounds the contacts of one pair; the narrow phase gives fewer.
const mostManifolds = 16

// match pairs each manifold with the contact whose normal is nearest to its own,
// or with 0. It returns whether that uses every manifold and every contact.
func (s *Scene) match(p *pair, manifolds []collide.Manifold, matched *[mostManifolds]solver.ID) bool {
	// Normals further apart than this, about 25°, are of different surfaces.
	const alike = 0.9
	found, contacts := 0, 0
	for id := p.first; id != 0; id = s.contacts[id].next {
		contacts++
		batch, lane := s.graph.Lane(id)
		normal, best, bestDot := kernels.Get(&batch.Contact().Normal, lane), -1, alike
		for i := range manifolds {
			if dot := manifolds[i].Normal.Dot(normal); dot > bestDot && matched[i] == 0 {
				best, bestDot = i, dot
			}
		}
		if best >= 0 && s.fits(id, p, &manifolds[best]) {
			matched[best] = id
			found++
		}
	}
	return found == contacts && found == len(manifolds)
}

// rewrite puts new manifolds into a pair's lanes, if it has just the right ones.
func (s *Stepper) rewrite(p int32, manifolds []collide.Manifold) bool {
	pair := &s.pairs.All[p]
	if pair.first == 0 {
		pair.vetoed = pair.vetoed && len(manifolds) > 0
		return len(manifolds) == 0
	}
	var matched [mostManifolds]solver.ID
	if !pair.anchored || !s.match(pair, manifolds, &matched) {
		return false
	}
	for i := range manifolds {
		s.writeContact(matched[i], pair, &manifolds[i])
	}
	return true
}

// restructure gives a pair a lane for each manifold.
func (s *Stepper) restructure(p int32, manifolds []collide.Manifold) {
	pair := &s.pairs.All[p]
	if pair.first == 0 && s.isVetoed(pair, manifolds) {
		return
	}
	if len(manifolds) > 0 {
		s.wakeIsland(pair.a)
		s.wakeIsland(pair.b)
	}
	var matched [mostManifolds]solver.ID
	s.match(pair, manifolds, &matched)
	for id := pair.first; id != 0; id = s.contacts[id].next {
		if !slices.Contains(matched[:len(manifolds)], id) {
			s.removeContact(id)
		}
	}
	pair.first = 0
	for i := len(manifolds) - 1; i >= 0; i-- {
		id := matched[i]
		if id == 0 {
			id = s.addLane(s.contactKind(pair, &manifolds[i]), pair.a, pair.b)
		}
		s.contacts[id].pair, s.contacts[id].next, pair.first = p, pair.first, id
		s.setRestitution(id, restitution(s.Body(pair.a), s.Body(pair.b)))
		s.writeContact(id, pair, &manifolds[i])
	}
	pair.anchored = true
}

// isVetoed asks the game about a contact that is about to be made. A veto holds
// for as long as the two overlap, so that a body half way through a one-way
// platform is not thrown out of it.
func (s *Stepper) isVetoed(p *pair, manifolds []collide.Manifold) bool {
	a, b := s.Body(p.a), s.Body(p.b)
	if s.options.Veto == nil || !a.Screened && !b.Screened {
		return false
	}
	m := &manifolds[0]
	deepest := slices.MinFunc(m.Points[:m.Count], func(x, y collide.Point) int { return cmp.Compare(x.Gap, y.Gap) })
	if !p.vetoed || deepest.Gap > 0 {
		p.vetoed = s.options.Veto(Candidate{a.Entity, b.Entity, a.Pose.Position.Add(deepest.OnA), m.Normal, deepest.Gap})
	}
	if p.vetoed {
		s.makeDue(p)
	}
	return p.vetoed
}
