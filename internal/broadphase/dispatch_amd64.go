//go:build !purego

package broadphase

import (
	"math"

	"github.com/fulcrum/fulcrum/internal/simd"
)

// A search bounds the first four numbers of a node's box from above, and the last four from below. The assembly knows this layout, and that of a node.
type search struct {
	most, least [4]float64
	filter      Filter
}

func (t *tree) overlapping(at, most int, found []int32, box *AABB, filter Filter) []int32 {
	if !simd.AVX2 {
		return t.overlappingGo(at, most, found, box, filter)
	}
	var s search
	s.most[0], s.most[1], s.most[2], s.most[3] = box.Hi.X, box.Hi.Y, box.Hi.Z, math.Inf(1)
	s.least[0], s.least[1], s.least[2], s.least[3] = math.Inf(-1), box.Lo.X, box.Lo.Y, box.Lo.Z
	s.filter = filter
	for at < len(t.nodes) && len(found) < most {
		if len(found) == cap(found) { // the Go grows the list, and only if there is more to add
			return t.overlappingGo(at, most, found, box, filter)
		}
		room := found[len(found):min(cap(found), most)]
		var count int
		count, at = searchAVX2(&t.nodes[0].box.Lo.X, at, len(t.nodes), &s.most[0], &room[0], len(room))
		found = found[:len(found)+count]
	}
	return found
}
