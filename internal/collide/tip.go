package collide

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/internal/geometry"
)

// A contact point keeps two convex pieces apart however they slide. More points are needed only against turning, and
// only where both surfaces fall away from the contact at less than the angle through which they may turn. The corners
// that do so are a piece's tip. Between tumbling bodies one tip is mostly a lone corner, or both are edges, and nothing is clipped.

// A play is how far two pieces may yet move, for telling which of their corners could come to touch.
type play struct {
	sine  float64 // of the angle through which they may turn against each other
	depth float64 // by which they may close
}

// playAlong returns the play of a contact with a given normal and gap. Corners that overlap are about to be lifted out, and others tipped in.
func (s *Scratch) playAlong(now *instant, normal vec, gap float64) play {
	return play{s.tilt, s.flush + max(s.motion.closing(now, normal), 0) + max(-gap-s.slop, 0)}
}

// manyCorners stands for any number of corners from there up, and for a curved surface.
const manyCorners = 9

// A tip is the corners of a piece that could come to touch. Those of a box are only counted.
type tip struct {
	count   int
	corners [manyCorners - 1]int32
}

// find sets t to the tip of p, whose point at is farthest along d.
func (t *tip) find(p *piece, at, d vec, room play) {
	switch p.kind {
	case ball:
		t.count = 1
	case hull:
		t.count = min(p.hull.Shallow(p.local(at.AddScaled(d, -room.depth)), unapply(&p.axes, d), room.sine, t.corners[:]), manyCorners)
	case box:
		spare := unapply(&p.axes, d).Abs().Sub(splat(room.sine)).Mul(p.half).Scale(2).Sub(splat(room.depth))
		t.count = 1 << (signBit(spare.X) + signBit(spare.Y) + signBit(spare.Z))
	case triangle:
		t.count = 0
		apex := at.AddScaled(d, -room.depth)
		for i, corner := range &p.tri.v {
			arm := corner.Sub(apex)
			height := arm.Dot(d)
			t.corners[t.count] = int32(i)
			t.count += int(1 - signBit(float64(height*math.Abs(height))+float64(room.sine*room.sine*arm.LenSq())))
		}
	default:
		t.count = manyCorners
		if along := math.Abs(p.axes.Y.Dot(d)); p.isTube && 2*(along-room.sine)*p.half.Y > room.depth && (p.kind == capsule || along < rimCos-room.sine) {
			t.count = 1
		}
	}
}

// edge returns the direction of a tip of p that has two corners.
func (t *tip) edge(p *piece, normal vec) vec {
	switch p.kind {
	case hull:
		return apply(&p.axes, p.hull.Vertex(t.corners[1]).Sub(p.hull.Vertex(t.corners[0])))
	case triangle:
		return p.tri.v[t.corners[1]].Sub(p.tri.v[t.corners[0]])
	}
	switch fall := unapply(&p.axes, normal).Abs().Mul(p.half); {
	case fall.X <= fall.Y && fall.X <= fall.Z:
		return p.axes.X
	case fall.Y <= fall.Z:
		return p.axes.Y
	}
	return p.axes.Z
}

// fromTip is [feature.find] for a piece whose tip f has already. That of a hull is the feature itself, if it is an edge or a triangle.
func (f *feature) fromTip(p *piece, d vec, flush float64) {
	count := f.tip.count
	if p.kind == hull && (count == 2 || count == 3) {
		f.Reset()
		for _, v := range f.tip.corners[:count] {
			f.Points = append(f.Points, p.place(p.hull.Vertex(v)))
		}
		if f.isWhole, f.along = true, d; count == 2 || f.turnToFace(d) {
			return
		}
	}
	f.find(p, d, flush)
	f.tip.count = count
}

// nearCorners returns the vertices of f's hull that could come to touch, in the hull's own axes.
func (f *feature) nearCorners(h *geometry.Hull) []vec {
	if f.tip.count == manyCorners || f.tip.count == 0 {
		return h.Corners(&f.spare)
	}
	for i, v := range f.tip.corners[:f.tip.count] {
		f.corners[i] = h.Vertex(v)
	}
	return f.corners[:f.tip.count]
}

// appendBeside appends the vertices of a hull that are not in its feature f, but are flush with it or less far along up than level.
// A hull often rests on several faces that are nearly in one plane. Held by one at a time, it would tip until
// the next had sunk in, be lifted out again, and so rock for ever.
func (f *feature) appendBeside(points []vec, of *piece, up vec, level, flush float64) []vec {
	local, normal := unapply(&of.axes, up), unapply(&of.axes, f.Normal)
	low, face := level-of.pos.Dot(up), of.local(f.Points[0]).Dot(normal)-flush
	for _, v := range f.nearCorners(of.hull) {
		if v.Dot(local) >= low && v.Dot(normal) < face {
			continue
		}
		if q := of.place(v); !slices.Contains(f.Points, q) {
			points = append(points, q)
		}
	}
	return points
}

// turnToFace sets the normal and the winding of a triangle. It reports false if that cannot face d squarely enough to measure gaps from.
func (f *feature) turnToFace(d vec) bool {
	normal := f.Points[1].Sub(f.Points[0]).Cross(f.Points[2].Sub(f.Points[0]))
	if normal.Dot(d) < 0 {
		f.Points[1], f.Points[2], normal = f.Points[2], f.Points[1], normal.Neg()
	}
	f.Normal = normal.Scale(1 / normal.Len())
	f.Facing = f.Normal.Dot(d)
	return f.Facing > cornerCos
}

// fromSeparation sets p to the patch of a separation, and sees to it that its deepest point is there.
func (p *patch) fromSeparation(a, b *piece, found *separation, room play, reach, flush float64) {
	normal, ofA, ofB := found.normal, &p.ofA.tip, &p.ofB.tip
	p.reset(normal, reach)
	ofB.find(b, found.onB, normal.Neg(), room)
	ofA.count, p.ofB.along, p.isWhole = 1, vec{}, ofB.count == 1
	if !p.isWhole {
		ofA.find(a, found.onA, normal, room)
	}
	if ofA.count > 2 || ofA.count == 2 && (ofB.count != 2 || nearlyParallel(ofA.edge(a, normal), ofB.edge(b, normal))) {
		p.ofA.fromTip(a, normal, flush)
		p.ofB.fromTip(b, normal.Neg(), flush)
		p.overlap(a, b, flush)
	}
	if p.deepest > found.gap+flush {
		p.add(found.onA, found.gap)
	}
}
