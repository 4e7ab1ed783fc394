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
	Site          Site      // on the target

	corners [3]vec // of a triangle, from the probe's origin
	flat    bool   // the piece is a triangle
	hides   bool   // and stands for others
	turn    int32  // orders pieces that are as near
}

// Gaps appends the pieces of target that are within margin of probe, which is not a surface, the
// nearest first. A triangle that lies behind the plane of a nearer piece is left out, and no way out of
// a mesh leads over one of its seams. A probe that stays in front of every plane touches nothing.
func (s *Queries) Gaps(gaps []Gap, target, probe *Placed, margin float64) []Gap {
	start := len(gaps)
	gaps = s.gaps(gaps, target.Solid, geom.Pose{Position: target.Pose.Position.Sub(probe.Pose.Position), Rotation: target.Pose.Rotation},
		probe.Solid, geom.Pose{Rotation: probe.Pose.Rotation}, margin)
	if len(gaps) > start+1 && (target.Solid.kind == compound || probe.Solid.kind == compound) {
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
		if g.hides && n.Dot(g.Normal) < agreeCos {
			continue
		}
		if max(g.corners[0].Dot(n), g.corners[1].Dot(n), g.corners[2].Dot(n)) <= nearer[i].Point.Dot(n)+flush {
			return true
		}
	}
	return false
}

// gaps appends every piece that is near enough, in the coordinates of the two poses.
func (s *Queries) gaps(gaps []Gap, target *Solid, at geom.Pose, probe *Solid, from geom.Pose, margin float64) []Gap {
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

	local := at.Relative(from)
	if target.kind == compound {
		centre, half := probe.aabbAt(local)
		start := len(s.found)
		s.found = target.compound().BVH().Overlap(centre.Sub(half).Sub(splat(margin)), centre.Add(half).Add(splat(margin)), s.found)
		for i, end := start, len(s.found); i < end; i++ {
			p := &target.compound().Parts()[s.found[i]]
			part = solidOf(p.Shape)
			first := len(gaps)
			gaps = s.gaps(gaps, &part, at.Mul(p.Pose), probe, from, margin)
			numberGaps(gaps[first:], p.Number)
		}
		s.found = s.found[:start]
		return gaps
	}

	search, axes := &s.planes, geom.Pose{Position: from.Position, Rotation: at.Rotation}
	search.find(s.probeWith(probe, target, &local), margin)
	for _, place := range search.planes {
		n, g := &search.near[place], extend(&gaps)
		g.Point, g.Normal, g.Distance, g.flat, g.hides = axes.Apply(n.exit.point), at.Rotation.Rotate(n.exit.normal), n.exit.gap, true, n.hides
		g.Site = Site{Triangle: target.mesh().Number(n.index)}
		for k, v := range &n.corners.v {
			g.corners[k] = axes.Apply(v)
		}
	}
	return gaps
}
