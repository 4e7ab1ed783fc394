package collide

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/internal/geometry"
)

// patchPoint is a point of a, and the distance from it to b along the normal.
type patchPoint struct {
	onA vec
	gap float64
}

// patch is the region in which two pieces face each other, as seen along a normal.
type patch struct {
	points  []patchPoint
	normal  vec
	deepest float64 // the least gap of a point
	reach   float64 // points with this gap or more are left out
	ofHull  bool    // since this was last cleared, some patch has had the vertices of a hull for its points

	isWhole bool // its points are the whole tip of b, so no other part of that can reach their plane

	outline int // how many of the points, from the first, go in order round a convex polygon

	hasFeatures bool // ofA and ofB are what it was made of
	ofA, ofB    feature
	buffers     [2][]vec
}

func (p *patch) reset(normal vec, reach float64) {
	p.points, p.normal, p.deepest, p.reach, p.outline = p.points[:0], normal, math.Inf(1), reach, 0
	p.isWhole, p.hasFeatures = false, false
}

func (p *patch) add(onA vec, gap float64) {
	if gap < p.reach {
		p.points = append(p.points, patchPoint{onA, gap})
		if gap < p.deepest {
			p.deepest = gap
		}
	}
}

// along sets p to the overlap of the features of a and b that face each other along normal.
// It is empty if either is a ball.
func (p *patch) along(a, b *piece, normal vec, reach, flush float64) {
	p.reset(normal, reach)
	if a.kind == ball || b.kind == ball {
		return
	}
	p.ofA.find(a, normal, flush)
	p.ofB.find(b, normal.Neg(), flush)
	p.overlap(a, b, flush)
}

// widen is [patch.along] for another triangle under the same mover, whose feature it need not find again.
func (p *patch) widen(a, b *piece, normal vec, reach, flush float64) {
	if p.ofB.along != normal.Neg() {
		p.along(a, b, normal, reach, flush)
		return
	}
	p.reset(normal, reach)
	p.ofA.find(a, normal, flush)
	p.overlap(a, b, flush)
}

// overlap adds the points at which p's two features face each other.
func (p *patch) overlap(a, b *piece, flush float64) {
	fa, fb, normal := &p.ofA, &p.ofB, p.normal
	p.hasFeatures = true
	alongEdge(fa, fb, normal)
	alongEdge(fb, fa, normal.Neg())
	if fa.IsSegment() && fb.IsSegment() {
		p.segments(flush)
		return
	}
	window, subject, clipped := fa, fb, b
	if fb.Facing > fa.Facing+exactness {
		window, subject, clipped = fb, fa, a
	}
	cut := p.clip(window, subject, precision(a, b))
	p.outline = len(p.points)
	if clipped.kind == hull && !subject.isWhole && len(p.points) > 0 {
		p.ofHull = true
		p.addBeside(window, subject, clipped, min(p.reach, max(p.deepest, 0)+float64(besideFlush*flush)), flush)
	}
	if solid, ok := clipped.convex.(*geometry.StretchedSolid); ok && clipped.kind == declared && subject.IsSegment() {
		p.buffers[0] = solid.Flanks(p.buffers[0][:0], clipped.placement(), p.outOf(subject))
		p.addOver(window, slices.DeleteFunc(p.buffers[0], func(q vec) bool { return !window.covers(q, p.outOf(window)) }))
	}
	switch {
	case !cut:
	case fa.Radius > 0 && fa.Radius >= fb.Radius:
		p.clipToCap(fa, fb)
	case fb.Radius > 0:
		p.clipToCap(fb, fa)
	}
}

// alongEdge narrows a tilted polygon to its edge, if the segment other lies along that edge.
func alongEdge(f, other *feature, d vec) {
	if other.IsSegment() && !f.IsSegment() && f.Radius == 0 && f.Facing < agreeCos {
		if from, to := f.leadingEdge(d); nearlyParallel(to.Sub(from), other.Points[1].Sub(other.Points[0])) {
			f.narrow(from, to)
		}
	}
}

// segments adds the ends of the stretch over which two segments run side by side.
func (p *patch) segments(flush float64) {
	a0, b0 := p.ofA.Points[0], p.ofB.Points[0]
	u, v := p.ofA.Points[1].Sub(a0), p.ofB.Points[1].Sub(b0)
	across := u.Reject(p.normal)
	if !nearlyParallel(u, v) || across.LenSq() < 0.5*u.LenSq() {
		return
	}
	// Both are measured along a, as seen down the normal.
	across = across.Scale(1 / across.LenSq())
	start, length := b0.Sub(a0).Dot(across), v.Dot(across)
	lo, hi := max(min(start, start+length), 0), min(max(start, start+length), 1)
	if lo > hi {
		return
	}
	for _, t := range [2]float64{lo, hi} {
		onA, alongB := a0.AddScaled(u, t), (t-start)/length
		d := b0.AddScaled(v, alongB).Sub(onA)
		bendA := p.ofA.bendAt(t)
		bend := bendA + p.ofB.bendAt(alongB)
		gap, aside := d.Dot(p.normal), d.Reject(p.normal)
		switch sq := aside.LenSq(); {
		case sq < parallelSinSq*bend*bend:
			// Round surfaces whose crests are apart meet between them, and that much lower.
			p.add(onA.AddScaled(aside, bendA/bend), gap+(bend-math.Sqrt(float64(bend*bend)-sq)))
		case sq <= flush*flush:
			p.add(onA, gap)
		}
	}
}

// clip adds the corners of the part of subject that lies over the polygon window, by the method of
// Sutherland and Hodgman (1974). It reports whether any was cut off.
func (p *patch) clip(window, subject *feature, tiny float64) (cut bool) {
	d := p.outOf(window)
	points, spare := subject.Points, 0
	from := window.Points[len(window.Points)-1]
	for _, to := range window.Points {
		inward := d.Cross(to.Sub(from))
		level := inward.Dot(from) - float64(tiny*(math.Abs(inward.X)+math.Abs(inward.Y)+math.Abs(inward.Z)))
		from = to
		if allAbove(points, inward, level) {
			continue
		}
		p.buffers[spare] = keepAbove(p.buffers[spare], points, inward, level)
		points, spare, cut = p.buffers[spare], spare^1, true
		if len(points) == 0 {
			break
		}
	}
	p.addOver(window, points)
	return cut
}

// addBeside adds the vertices of a hull that are not in its feature but lie over the polygon window with less than a given gap, or flush with the feature.
// A hull often rests on several faces that are nearly in one plane. Held by one at a time, it would tip until
// the next had sunk in, be lifted out again, and so rock for ever.
func (p *patch) addBeside(window, own *feature, of *piece, within, flush float64) {
	up := window.Normal.Scale(1 / window.Facing)
	local, level := unapply(&of.axes, up), within+window.Points[0].Sub(of.pos).Dot(up)
	normal := unapply(&of.axes, own.Normal)
	face := of.local(own.Points[0]).Dot(normal) - flush
	for _, v := range own.nearCorners(of.hull) {
		if v.Dot(local) >= level && v.Dot(normal) < face {
			continue
		}
		if q := [1]vec{of.place(v)}; !slices.Contains(own.Points, q[0]) && window.covers(q[0], p.outOf(window)) {
			p.addOver(window, q[:])
		}
	}
}

func allAbove(points []vec, normal vec, level float64) bool {
	below := int32(0)
	for _, q := range points {
		below |= signBit(q.Dot(normal) - level)
	}
	return below == 0
}

// keepAbove sets kept to the part of a polygon or a segment that is above a plane. It writes every
// point that it might keep, and moves on past those that it does, which takes no branch.
func keepAbove(kept, points []vec, normal vec, level float64) []vec {
	kept = slices.Grow(kept[:0], 2*len(points))[:2*len(points)]
	from, count := points[len(points)-1], int32(0)
	was := from.Dot(normal) - level
	if len(points) == 2 { // a segment has no edge that closes it
		from, was = points[0], points[0].Dot(normal)-level
	}
	for _, to := range points {
		is := to.Dot(normal) - level
		kept[count] = from.Lerp(to, was/(was-is))
		count += signBit(was) ^ signBit(is)
		kept[count] = to
		count += 1 - signBit(is)
		from, was = to, is
	}
	return kept[:count]
}

// clipToCap adds the ends of what is left of each edge of subject over the whole circle of a cap,
// of which clip saw only the octagon.
func (p *patch) clipToCap(disc, subject *feature) {
	d := p.outOf(disc)
	onCap := func(q vec) vec { return q.AddScaled(d, -disc.height(q, d)).Sub(disc.Centre) }
	kept := p.buffers[0][:0]
	from := subject.Points[len(subject.Points)-1]
	for _, to := range subject.Points {
		start := onCap(from)
		if enter, leave, ok := geometry.Chord(start, onCap(to).Sub(start), disc.Radius); ok && enter <= 1 && leave >= 0 {
			kept = append(kept, from.Lerp(to, max(enter, 0)), from.Lerp(to, min(leave, 1)))
		}
		from = to
	}
	p.buffers[0] = kept
	p.addOver(disc, kept)
}

// outOf returns the normal as it leaves one of p's two features.
func (p *patch) outOf(f *feature) vec {
	if f == &p.ofA {
		return p.normal
	}
	return p.normal.Neg()
}

// addOver adds points of the other feature that lie over the polygon f.
func (p *patch) addOver(f *feature, points []vec) {
	base, up := f.Points[0], f.Normal.Scale(1/f.Facing)
	for _, q := range points {
		gap := q.Sub(base).Dot(up)
		if f == &p.ofA {
			q = q.AddScaled(p.normal, -gap)
		}
		p.add(q, gap)
	}
}
