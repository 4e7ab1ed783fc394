package collide

import (
	"cmp"
	"math"
	"slices"
)

// A planeSearch finds the few planes that stand for all of a surface near a probe.
//
// Triangles are taken from the deepest to the farthest. One that lies behind a plane already found adds nothing, and
// is dropped before its separation has been worked out. One whose way out leads over a seam is given a true one.
type planeSearch struct {
	near   []nearTriangle
	queue  []pending // a binary heap
	planes []int32   // the result, as places in near, the deepest first
	sheet  sheet
}

// A nearTriangle is one whose plane comes within the margin of the probe.
type nearTriangle struct {
	corners corners // facing the probe
	index   int32
	faceGap float64 // along its normal, which is a lower bound on the separation
	exit    exit

	isKnown   bool // its exit has been worked out
	isChecked bool // and leads over no seam
	hides     bool // its plane stands for other triangles too
}

type pending struct {
	gap   float64
	place int32
}

func (a pending) before(b pending) bool { return a.gap < b.gap || a.gap == b.gap && a.place < b.place }

// find sets f.planes for the triangles within margin of the probe.
func (f *planeSearch) find(q *trianglePair, margin float64) {
	f.gather(q, margin)
	// An exit that is put right gets deeper, and may then hide planes that were found before it.
	for range 2 {
		if f.sift(q, margin) {
			return
		}
	}
	slices.SortStableFunc(f.planes, func(a, b int32) int { return cmp.Compare(f.near[a].exit.gap, f.near[b].exit.gap) })
}

func (f *planeSearch) gather(q *trianglePair, margin float64) {
	p, s := &q.probe, q.narrow
	start := len(s.found)
	lo, hi := p.aabb(margin)
	s.found, f.near = p.surface.Overlap(lo, hi, s.found), f.near[:0]
	for _, i := range s.found[start:] {
		n := extend(&f.near)
		p.load(&n.corners, i)
		if p.misses(&n.corners, margin) || !n.begin(p, i, margin) {
			f.near = f.near[:len(f.near)-1]
		}
	}
	s.found = s.found[:start]
}

// begin reports whether n's plane is within margin. If the probe is well within its edges, that is all there is to know.
func (n *nearTriangle) begin(p *probe, index int32, margin float64) bool {
	t := &n.corners
	lowest, gap := p.over(t)
	if gap > margin {
		return false
	}
	n.index, n.faceGap, n.hides = index, gap, false
	n.exit.normal, n.exit.gap, n.exit.point, n.exit.hasPoint = t.normal, gap, lowest.AddScaled(t.normal, -gap), true
	n.isKnown = t.holds(lowest, 0)
	if n.isKnown && gap < 0 && p.solid.kind != ball {
		point, secant, ok := p.crossing(t, lowest, gap)
		n.isKnown = ok && t.holds(point, float64(-gap*secant))
	}
	n.isChecked = n.isKnown
	return true
}

// sift finds the planes, and reports whether they came in order.
func (f *planeSearch) sift(q *trianglePair, margin float64) (inOrder bool) {
	p := &q.probe
	f.queue, f.planes, inOrder = f.queue[:0], f.planes[:0], true
	for i := range f.near {
		f.push(int32(i), margin, p.touch)
	}
	for len(f.queue) > 0 {
		place := f.pop()
		n := &f.near[place]
		if f.isHidden(&n.corners, p.flush) {
			continue
		}
		if !n.isKnown {
			n.exit, n.isKnown = q.exitFrom(&n.corners, n.faceGap, margin), true
			n.isChecked = n.exit.normal == n.corners.normal || n.exit.gap > max(n.faceGap, 0)+p.flush
			f.push(place, margin, p.touch)
			continue
		}
		q.locate(&n.corners, &n.exit)
		if !n.isChecked && q.isSeam(&n.corners, n.exit.point, n.exit.normal, p.centre, p.crack) {
			n.exit = f.corrected(q, n)
		}
		n.isChecked = true
		inOrder = inOrder && (len(f.planes) == 0 || f.near[f.planes[len(f.planes)-1]].exit.gap <= n.exit.gap)
		f.planes = append(f.planes, place)
	}
	return inOrder
}

// isHidden reports whether t lies behind a plane that has been found.
func (f *planeSearch) isHidden(t *corners, flush float64) bool {
	for i := 0; i < len(f.planes); i++ {
		if i == mostPlanes {
			// Of very many planes, the deepest hide most, and the latest are those that t may continue.
			i = max(i, len(f.planes)-mostPlanes)
		}
		by := &f.near[f.planes[i]]
		if t.top(by.exit.normal) <= by.exit.point.Dot(by.exit.normal)+flush {
			by.hides = true
			return true
		}
	}
	return false
}

// corrected returns what is to replace an exit that leads over a seam.
//
// On flat ground that is the way out of the whole sheet. On rough ground the plane of a small triangle can cut far
// deeper into a wide probe than the ground does, so the probe is lifted out and lowered again, to find a true normal.
func (f *planeSearch) corrected(q *trianglePair, n *nearTriangle) exit {
	p, t := &q.probe, &n.corners
	if n.faceGap >= n.exit.gap-p.flush || len(f.planes) > 0 && n.faceGap >= fellowDepth*f.near[f.planes[0]].exit.gap {
		on, _ := t.nearest(p.piece.lowest(t.normal))
		return exit{t.normal, n.faceGap, on, true}
	}
	for _, place := range f.planes[:min(len(f.planes), mostPlanes)] {
		if f.near[place].exit.normal.Dot(n.exit.normal) > secondsCos {
			return n.exit // it only seconds a deeper one
		}
	}
	best, isSure := f.sheet.exit(q, f.near, n)
	if f.exitByCover(&best, n, p.crack) {
		isSure = false
	}
	if isSure {
		return best
	}
	for _, direction := range [...]vec{best.normal, n.exit.normal} {
		for range landings {
			if best.gap >= fellowDepth*n.exit.gap {
				return best
			}
			landed, ok := f.land(q, t, direction, float64(-2*best.gap))
			if !ok {
				break
			}
			if direction = landed.normal; landed.gap > best.gap+p.flush && isWayOut(q, t, &landed) {
				best = landed
			}
		}
	}
	return best
}

// exitByCover reports whether n lies under a triangle in another plane, and comes up to that where it is touched, as the tread
// of a stair does under a ramp. The way out of such a cover then replaces best, if it is shorter.
func (f *planeSearch) exitByCover(best *exit, n *nearTriangle, crack float64) (isCovered bool) {
	t := &n.corners
	for i := range f.near {
		cover := &f.near[i].corners
		level, top := cover.v[0].Dot(cover.normal), t.top(cover.normal)
		if math.Abs(n.exit.point.Dot(cover.normal)-level) > crack || top > level+float64(buriedCracks*crack) || t.liesIn(cover, crack) {
			continue
		}
		isCovered = true
		if gap := f.near[i].faceGap + level - top; gap > best.gap {
			*best = exit{cover.normal, gap, n.exit.point.AddScaled(cover.normal, top-n.exit.point.Dot(cover.normal)), true}
		}
	}
	return isCovered
}

// land lifts the probe along a direction, and lowers it on to the near triangles that go on from t.
// It returns a plane that hides t, and that the probe is in front of once it has landed.
func (f *planeSearch) land(q *trianglePair, t *corners, direction vec, lift float64) (exit, bool) {
	p, raised := &q.probe, q.probe.piece
	raised.pos = direction.Scale(lift)
	first, on := Hit{Fraction: 1}, t
	var a piece
	for i := range f.near {
		other := &f.near[i].corners
		if math.Abs(other.normal.Dot(t.normal)) < cornerCos && t.top(other.normal) > other.v[0].Dot(other.normal)+p.crack {
			continue // a wall, which has a plane of its own
		}
		q.held = *other
		a.setTriangle(&q.held)
		if hit, ok := q.narrow.shapeCast(&a, &raised, raised.pos.Neg(), first.Fraction); ok {
			first, on = hit, other
		}
	}
	move := raised.pos.Scale(1 - first.Fraction)
	if first.Fraction == 0 || first.Normal == (vec{}) || q.isSeam(on, first.Point, first.Normal, p.centre.Add(move), p.flush) {
		return exit{}, false
	}
	e := exit{first.Normal, -move.Dot(first.Normal), first.Point, true}
	if t.top(e.normal) > e.point.Dot(e.normal)+p.flush {
		// The ground is hollow here, so t needs a plane of its own: the one that parts it from the probe as that has landed.
		moved := t.minus(move)
		_, faceGap := p.over(&moved)
		e = q.exitFrom(&moved, faceGap, math.Inf(1))
		q.locate(&moved, &e)
		e.gap, e.point = e.gap-move.Dot(e.normal), e.point.Add(move)
	}
	return e, true
}

// push queues a triangle if it is within margin. One that is settled goes before others that are as deep to within touch.
func (f *planeSearch) push(place int32, margin, touch float64) {
	n := &f.near[place]
	if n.exit.gap > margin {
		return
	}
	next := pending{n.exit.gap, place}
	if n.isChecked {
		next.gap -= touch
	}
	i := len(f.queue)
	f.queue = append(f.queue, next)
	for ; i > 0 && next.before(f.queue[(i-1)/2]); i = (i - 1) / 2 {
		f.queue[i] = f.queue[(i-1)/2]
	}
	f.queue[i] = next
}

func (f *planeSearch) pop() int32 {
	h := f.queue[:len(f.queue)-1]
	first, last, i := f.queue[0], f.queue[len(h)], 0
	for child := 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].before(h[child]) {
			child++
		}
		if !h[child].before(last) {
			break
		}
		h[i] = h[child]
	}
	f.queue[i], f.queue = last, h
	return first.place
}
