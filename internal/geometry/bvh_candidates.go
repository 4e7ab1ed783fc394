package geometry

import "github.com/fulcrum/fulcrum/geom"

// Candidates is [Surface.Overlap] for a caller that has a better test of its own. It may add some near misses.
func (s Surface) Candidates(lo, hi geom.Vec3, found []int32) []int32 {
	if s.mesh == nil {
		return s.Overlap(lo, hi, found)
	}
	return s.mesh.tree.Overlap(lo, hi, found)
}
