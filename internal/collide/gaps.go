package collide

import (
	"cmp"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
)

// A Gap is where a convex piece of a target is nearest to one of a probe.
type Gap struct {
	Point, Normal geom.Vec3 // on the target, and out of it
	Distance      float64   // negative in overlap

	corners [3]vec // of a triangle, from the probe's origin
	flat    bool   // the piece is a triangle
	turn    int32  // orders pieces that are as near
}

// gapFlush is how far a triangle may rise above a plane and still be hidden by it, as a share of
// the probe's inner radius. It is above what float32 does to the vertices of a level.
const gapFlush = 1e-4

// Gaps appends the pieces of target that are within margin of probe, which is not a surface, the
// nearest first. A triangle that lies behind the plane of a nearer piece is left out, and with it
// the seams of a mesh. So a probe that stays in front of every plane touches nothing.
func (s *Scratch) Gaps(gaps []Gap, target, probe *Placed, margin float64) []Gap {
	start := len(gaps)
	gaps = s.gaps(gaps, target.Solid, geom.Pose{Position: target.Pose.Position.Sub(probe.Pose.Position), Rotation: target.Pose.Rotation},
		probe.Solid, geom.Pose{Rotation: probe.Pose.Rotation}, margin)
	if len(gaps) > start+1 {
		for i := start; i < len(gaps); i++ {
			gaps[i].turn = int32(i)
		}
		slices.SortFunc(gaps[start:], func(a, b Gap) int { return cmp.Or(cmp.Compare(a.Distance, b.Distance), int(a.turn-b.turn)) })
		kept, flush := start, float64(gapFlush*probe.Solid.inner)
		for i := start; i < len(gaps); i++ {
			// Of very many planes, the nearest hide most, and the latest are those that it may continue.
			middle := min(start+mostPlanes, kept)
			if !gaps[i].isBehind(gaps[start:middle], flush) && !gaps[i].isBehind(gaps[max(middle, kept-mostPlanes):kept], flush) {
				gaps[kept], kept = gaps[i], kept+1
			}
		}
		gaps = gaps[:kept]
	}
	for i := start; i < len(gaps); i++ {
		gaps[i].Point = gaps[i].Point.Add(probe.Pose.Position)
	}
	return gaps
}

func (g *Gap) isBehind(nearer []Gap, flush float64) bool {
	for i := 0; i < len(nearer) && g.flat; i++ {
		n := nearer[i].Normal
		if max(g.corners[0].Dot(n), g.corners[1].Dot(n), g.corners[2].Dot(n)) <= nearer[i].Point.Dot(n)+flush {
			return true
		}
	}
	return false
}

// gaps appends every piece that is near enough, in the coordinates of the two poses.
func (s *Scratch) gaps(gaps []Gap, target *Solid, at geom.Pose, probe *Solid, from geom.Pose, margin float64) []Gap {
	var part Solid
	if probe.kind == compound {
		for _, p := range probe.compound().Parts() {
			part = solidOf(p.Shape)
			gaps = s.gaps(gaps, target, at, &part, from.Mul(p.Pose), margin)
		}
		return gaps
	}
	var a, b piece
	if target.kind < mesh {
		a.set(target, at.Position, at.Rotation)
		b.set(probe, from.Position, from.Rotation)
		if found := s.separate(&a, &b, margin); found.gap <= margin {
			gaps = append(gaps, Gap{Point: found.onA, Normal: found.normal, Distance: found.gap})
		}
		return gaps
	}

	local, start := at.Relative(from), len(s.found)
	centre, half := probe.aabbAt(local)
	lo, hi := centre.Sub(half).Sub(splat(margin)), centre.Add(half).Add(splat(margin))
	if target.kind == compound {
		s.found = target.compound().BVH().Overlap(lo, hi, s.found)
		for i, end := start, len(s.found); i < end; i++ {
			p := &target.compound().Parts()[s.found[i]]
			part = solidOf(p.Shape)
			gaps = s.gaps(gaps, &part, at.Mul(p.Pose), probe, from, margin)
		}
		s.found = s.found[:start]
		return gaps
	}

	s.found = target.mesh().Overlap(lo, hi, s.found)
	b.set(probe, vec{}, local.Rotation)
	axes := geom.Pose{Position: from.Position, Rotation: at.Rotation}
	for _, i := range s.found[start:] {
		s.loadTriangle(&a, target, i, local.Position)
		a.tri.face(b.centre())
		if b.lowest(a.tri.normal).Sub(a.tri.v[0]).Dot(a.tri.normal) > margin {
			continue
		}
		if found := s.separate(&a, &b, margin); found.gap <= margin {
			v := &a.tri.v
			gaps = append(gaps, Gap{
				Point: axes.Apply(found.onA), Normal: at.Rotation.Rotate(found.normal), Distance: found.gap,
				corners: [3]vec{axes.Apply(v[0]), axes.Apply(v[1]), axes.Apply(v[2])}, flat: true,
			})
		}
	}
	s.found = s.found[:start]
	return gaps
}
