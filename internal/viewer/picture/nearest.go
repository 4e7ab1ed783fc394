package picture

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/viewer/wire"
)

// nearest picks the solids of a shot that are nearest to the camera's target, in linear time. It ranks
// them by the top 16 bits of their distance as a float32, which tells apart any two that differ by 0.4%.
type nearest struct {
	ranks  []uint16
	counts []int32
	cut    uint16 // all ranks below it are taken,
	spare  int    // and this many of it
	at     int
}

// choose prepares [nearest.next] to accept that many solids. The shot must have more.
func (n *nearest) choose(s *Shot, scratch *solid, most int) {
	if n.counts == nil {
		n.counts = make([]int32, 1<<16)
	}
	clear(n.counts)
	n.ranks, n.at = n.ranks[:0], 0
	s.each(scratch, func(b *solid, _ geom.Vec3) {
		// Measuring to the surface keeps the floor, whose middle may be far away.
		rank := uint16(math.Float32bits(float32(max(b.pose.Position.Len()-reach(b), 0))) >> 15)
		n.ranks = append(n.ranks, rank)
		n.counts[rank]++
	})
	for n.cut, n.spare = 0, most; int(n.counts[n.cut]) < n.spare; n.cut++ {
		n.spare -= int(n.counts[n.cut])
	}
}

// next reports whether the next solid, in the order of [Shot.each], is among the nearest.
func (n *nearest) next() bool {
	rank := n.ranks[n.at]
	n.at++
	if rank != n.cut {
		return rank < n.cut
	}
	n.spare--
	return n.spare >= 0
}

// reach returns how far a solid extends from its origin, at most.
func reach(b *solid) float64 {
	if b.shape == nil || shape.Validate(b.shape) != nil {
		return 0
	}
	lo, hi := b.shape.Bounds()
	return lo.Abs().Max(hi.Abs()).Len()
}

// survey finds a bounding sphere of what moves in a shot or, if nothing does, round everything.
func survey(s *Shot, scratch *solid) {
	for _, scenery := range [...]bool{false, true} {
		inf := geom.Vec3{X: math.Inf(1), Y: math.Inf(1), Z: math.Inf(1)}
		lo, hi := inf, inf.Neg()
		s.each(scratch, func(b *solid, _ geom.Vec3) {
			if at, r := b.pose.Position, reach(b); (scenery || b.role != static) && at.IsFinite() {
				lo, hi = lo.Min(at.Sub(geom.Vec3{X: r, Y: r, Z: r})), hi.Max(at.Add(geom.Vec3{X: r, Y: r, Z: r}))
			}
		})
		if lo.IsFinite() {
			s.pane.Centre, s.pane.Radius = wire.VecOf(lo.Lerp(hi, 0.5)), wire.Number(hi.Sub(lo).Len()/2)
			return
		}
	}
}
