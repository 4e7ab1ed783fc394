//go:build !purego

package geometry

import "github.com/fulcrum/fulcrum/geom"

func (w *walk) nextFastest(nodes []node, limit float64) link {
	leaf, top := nextNEON(&w.slabs[0].front, &nodes[0].bounds[0][0][0], &w.stack[0], w.top, limit)
	w.top = top
	return link(leaf)
}

func (m *Mesh) castFastest(r *ray, limit float64) (float64, int32) {
	return castNEON(&r.slabs[0].front, &m.tree.nodes[0].bounds[0][0][0], &m.tree.items[0], &m.inLeaves[0][0], &m.vertices[0][0], &m.normals[0].X, limit)
}

func (t *BVH) overlapFastest(box *[2][3]float32, found []int32) []int32 {
	var leaves leafList
	count := leavesNEON(&box[0][0], &t.nodes[0].bounds[0][0][0], &leaves[0], mostLeaves)
	return t.gather(box, &leaves, count, found)
}

func farthestFastest(quads []quad, d geom.Vec3) float64 {
	return farthestNEON(&quads[0].x[0], len(quads), d.X, d.Y, d.Z)
}

func belowFastest(quads []quad, c *cone) uint64 {
	return belowNEON(&quads[len(quads)-1].x[0], len(quads), &c.apex.X)
}
