//go:build (amd64 || arm64) && !purego

package geometry

import "slices"

// mostLeaves is how many a walk in assembly lists before it gives up. It writes four at a time, so a leafList has that many to spare.
const mostLeaves = 28

type leafList [mostLeaves + 4]int32

// gather appends the triangles of the leaves that a walk has listed, or searches in Go if it has given up.
func (t *BVH) gather(box *[2][3]float32, leaves *leafList, count int, found []int32) []int32 {
	if count > mostLeaves {
		return t.overlapGo(box, found)
	}
	// Copying a full leaf's worth each time takes no branch and no call.
	end := len(found)
	found = slices.Grow(found, maxLeaf*count)[:end+maxLeaf*count]
	for _, l := range leaves[:count] {
		items := t.leaf(link(l))
		to, from := found[end:end+maxLeaf], items[:maxLeaf]
		to[0], to[1], to[2], to[3] = from[0], from[1], from[2], from[3]
		end += len(items)
	}
	return found[:end]
}
