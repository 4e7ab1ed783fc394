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

	ofA, ofB feature
	buffers  [2][]vec
}

func (p *patch) reset(normal vec, reach float64) {
	p.points, p.normal, p.deepest, p.reach = p.points[:0], normal, math.Inf(1), reach
}

func (p *patch) add(onA vec, gap float64) {
	if gap < p.reach {
		p.points = append(p.points, patchPoint{onA, gap})
		if gap < p.deepest {
			p.deepest = gap
		}
	}
}

// fromSeparation sets p to the patch of a separation, and sees to it that its deepest point is there.
func (p *patch) fromSeparation(a, b *piece, found *separation, reach, flush float64) {
	p.along(a, b, found.normal, reach, flush)
	if p.deepest > found.gap+flush {
		p.add(found.onA, found.gap)
	}
}

// along sets p to the overlap of the features of a and b that face each other along normal.
// It is empty if either is a ball.
func (p *patch) along(a, b *piece, normal vec, reach, flush float64) {
	p.reset(normal, reach)
	if a.kind == ball || b.kind == ball {
		return
	}
	fa, fb := &p.ofA, &p.ofB
	fa.find(a, normal, flush)
	fb.find(b, normal.Neg(), flush)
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
	if clipped.kind == hull && len(p.points) > 0 {
		p.ofHull = true
		p.addBeside(window, subject, clipped, min(reach, max(p.deepest, 0)+float64(besideFlush*flush)))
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
		p.buffers[spare] = keepAbove(p.buffers[spare][:0], points, inward, level)
		points, spare, cut = p.buffers[spare], spare^1, true
		if len(points) == 0 {
			break
		}
	}
	p.addOver(window, points)
	return cut
}

// addBeside adds the vertices of a hull that are not in its feature but lie over the polygon window with less than a given gap.
// A hull often rests on several faces that are nearly in one plane. Held by one at a time, it would tip until
// the next had sunk in, be lifted out again, and so rock for ever.
func (p *patch) addBeside(window, own *feature, of *piece, within float64) {
	up := window.Normal.Scale(1 / window.Facing)
	local, level := unapply(&of.axes, up), within+window.Points[0].Sub(of.pos).Dot(up)
	for _, v := range of.hull.Vertices() {
		if v.Dot(local) >= level {
			continue
		}
		if q := [1]vec{of.place(v)}; !slices.Contains(own.Points, q[0]) && window.covers(q[0], p.outOf(window)) {
			p.addOver(window, q[:])
		}
	}
}

func allAbove(points []vec, normal vec, level float64) bool {
	for _, q := range points {
		if q.Dot(normal) < level {
			return false
		}
	}
	return true
}

// keepAbove appends the part of a polygon or a segment that is above a plane to kept.
func keepAbove(kept, points []vec, normal vec, level float64) []vec {
	from := points[len(points)-1]
	was := from.Dot(normal) - level
	for i, to := range points {
		is := to.Dot(normal) - level
		if (was < 0) != (is < 0) && (i > 0 || len(points) > 2) {
			kept = append(kept, from.Lerp(to, was/(was-is)))
		}
		if is >= 0 {
			kept = append(kept, to)
		}
		from, was = to, is
	}
	return kept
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
