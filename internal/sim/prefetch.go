package sim

import (
	"unsafe"

	"github.com/fulcrum/fulcrum/internal/kernels"
)

// IsTiny reports whether the nearest cache has room for all of a scene, beside another.
func (s *Scene) IsTiny() bool { return s.Bodies.Slots() <= 48 }

// Prefetch asks for the memory of the scenes that follow the first. A small scene is a dozen short arrays, and
// stepping a thousand of them would be mostly waiting. What finds an array is asked for a scene before it.
func Prefetch(scenes []*Scene) {
	if len(scenes) > 3 {
		kernels.Prefetch((*[unsafe.Offsetof(Scene{}.Trees) + unsafe.Offsetof(Scene{}.Trees.Statics)]byte)(unsafe.Pointer(scenes[3])))
	}
	if len(scenes) > 2 {
		scenes[2].Islands.Graph.PrefetchIndex()
	}
	if len(scenes) > 1 && scenes[1].IsTiny() {
		s := scenes[1]
		s.Bodies.Prefetch()
		kernels.PrefetchAll(s.Contacts.Solid)
		kernels.PrefetchAll(s.Islands.All)
		kernels.PrefetchAll(s.Islands.Constrained)
		s.Islands.Graph.PrefetchLanes()
	}
}
