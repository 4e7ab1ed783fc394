package dynamics

import (
	"unsafe"

	"github.com/fulcrum/fulcrum/internal/kernels"
)

// FetchAhead asks for the memory of the scenes that follow the first. A small scene is a dozen
// short arrays, and stepping a thousand of them would be mostly waiting. What finds an array is asked for a scene before it.
func FetchAhead(scenes []*Scene) {
	if len(scenes) > 3 {
		kernels.Prefetch((*[unsafe.Offsetof(Scene{}.pairs)]byte)(unsafe.Pointer(scenes[3])))
	}
	if len(scenes) > 2 {
		scenes[2].graph.PrefetchIndex()
	}
	if len(scenes) > 1 && scenes[1].IsTiny() {
		s := scenes[1]
		kernels.PrefetchAll(s.awake)
		kernels.PrefetchAll(s.motions[1:])
		kernels.Prefetch(&s.forms.All[len(s.forms.All)-1].value.Heft)
		kernels.PrefetchAll(s.travel)
		kernels.PrefetchAll(s.active[0])
		kernels.PrefetchAll(s.bonds)
		kernels.PrefetchAll(s.islands)
		kernels.PrefetchAll(s.bound)
		s.graph.PrefetchLanes()
	}
}

// IsTiny reports whether the nearest cache has room for all of a scene, beside another.
func (s *Scene) IsTiny() bool { return s.Slots() <= 48 }

// FetchRows asks for columns that are too short for the processor to fetch ahead by itself.
func FetchRows(all []Rows) {
	for i := range all {
		r := &all[i]
		kernels.PrefetchAll(r.Proxies)
		kernels.PrefetchAll(r.Positions)
		kernels.PrefetchAll(r.Velocities)
		kernels.PrefetchAll(r.Rotations)
		kernels.PrefetchAll(r.Spins)
	}
}
