package broadphase

import "math"

// Tags are bits that an item has, by which a search can pass over whole branches.
type Tags uint32

// AllTags are those of an item that passes every filter.
const AllTags Tags = math.MaxUint32

// A Filter passes the items that have some tag of each of its two sets.
type Filter struct{ OneOf, AndOneOf Tags }

// Overlapping appends the items whose boxes overlap box.
func (s *BVH) Overlapping(found []int32, box *AABB) []int32 {
	return s.UpTo(math.MaxInt, found, box, Filter{AllTags, AllTags})
}

// UpTo is Overlapping for the items that pass a filter, and stops once found has most items.
func (s *BVH) UpTo(most int, found []int32, box *AABB, filter Filter) []int32 {
	for t := range s.trees {
		found = s.trees[t].overlapping(0, most, found, box, filter)
	}
	return found
}

// After is UpTo for only the items that follow one in the trees, of which the first are near it.
func (s *BVH) After(item int32, most int, found []int32, box *AABB, filter Filter) []int32 {
	if p := s.places[item]; p.tree > 0 {
		found = s.trees[p.tree-1].overlapping(int(p.index)+1, most, found, box, filter)
		for t := int(p.tree); t < len(s.trees); t++ {
			found = s.trees[t].overlapping(0, most, found, box, filter)
		}
	}
	return found
}

//go:generate go run -C ../kernels/gen ./backend/avx2/search

// overlappingGo appends the items that are found from a node on. It has a twin in AVX2 that finds them in the same order.
func (t *tree) overlappingGo(at, most int, found []int32, box *AABB, filter Filter) []int32 {
	lo, hi := box.Lo, box.Hi
	for nodes := t.nodes; at < len(nodes); {
		// One branch on all six comparisons is mispredicted far less often than six.
		n := &nodes[at]
		overlaps := bit(n.box.Lo.X <= hi.X) & bit(lo.X <= n.box.Hi.X) & bit(n.box.Lo.Y <= hi.Y) & bit(lo.Y <= n.box.Hi.Y) & bit(n.box.Lo.Z <= hi.Z) & bit(lo.Z <= n.box.Hi.Z)
		if n.item >= 0 && len(found) < min(most, cap(found)) && filter.OneOf&^n.lacks != 0 && filter.AndOneOf&^n.lacks != 0 {
			found, at = append(found, n.item)[:len(found)+overlaps], at+1 // and a leaf needs none
			continue
		}
		if overlaps == 0 || filter.OneOf&^n.lacks == 0 || filter.AndOneOf&^n.lacks == 0 {
			at = int(n.skip)
			continue
		}
		at++
		if n.item >= 0 {
			if len(found) >= most {
				break
			}
			found = append(found, n.item)
		}
	}
	return found
}

func bit(is bool) int {
	if is {
		return 1
	}
	return 0
}
