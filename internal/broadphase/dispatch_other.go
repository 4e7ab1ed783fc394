//go:build !amd64 || purego

package broadphase

func (t *tree) overlapping(at, most int, found []int32, box *AABB, filter Filter) []int32 {
	return t.overlappingGo(at, most, found, box, filter)
}
