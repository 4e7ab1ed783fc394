//go:build !amd64 || purego

package geometry

func (w *walk) nextFastest(nodes []node, limit float64) link { return w.nextGo(nodes, limit) }

func (m *Mesh) castFastest(r *ray, limit float64) (float64, int32) { return m.castGo(r, limit) }

func (t *BVH) overlapFastest(box *[2][3]float32, found []int32) []int32 {
	return t.overlapGo(box, found)
}
