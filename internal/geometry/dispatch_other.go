//go:build !(amd64 || arm64) || purego

package geometry

import "github.com/fulcrum/fulcrum/geom"

func (w *walk) nextFastest(nodes []node, limit float64) link { return w.nextGo(nodes, limit) }

func (m *Mesh) castFastest(r *ray, limit float64) (float64, int32) { return m.castGo(r, limit) }

func (t *BVH) overlapFastest(box *[2][3]float32, found []int32) []int32 {
	return t.overlapGo(box, found)
}

func farthestFastest(quads []quad, d geom.Vec3) float64 { return farthestGo(quads, d) }

func belowFastest(quads []quad, c *cone) uint64 { return belowGo(quads, c) }
