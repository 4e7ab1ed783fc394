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
	tilt    float64 // through which the two may turn against each other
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
		p.addCovered(window, p.buffers[0])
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

// addBeside adds the vertices of a hull that are beside its feature, and lie over the polygon window with less than a given gap.
func (p *patch) addBeside(window, own *feature, of *piece, within, flush float64) {
	up := window.Normal.Scale(1 / window.Facing)
	p.buffers[0] = own.appendBeside(p.buffers[0][:0], of, up, within+window.Points[0].Dot(up), flush)
	p.addCovered(window, p.buffers[0])
}

// addCovered adds those of some points that lie over the polygon window. It may reorder them.
func (p *patch) addCovered(window *feature, points []vec) {
	p.addOver(window, slices.DeleteFunc(points, func(q vec) bool { return !window.covers(q, p.outOf(window)) }))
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
