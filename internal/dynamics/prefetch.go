package dynamics

import (
	"unsafe"

	"github.com/fulcrum/fulcrum/internal/kernels"
)

// A small scene is a dozen short arrays, and stepping a thousand of them is mostly waiting for
// memory. So the stepper asks for each while it works on those before, in the order in which one finds the next.

// StepAll takes small scenes through a substep, one after another.
func (s *Stepper) StepAll(scenes []*Scene, dt float64, options Options) {
	const lead = 3
	for i := -lead; i < len(scenes); i++ {
		if at := i + lead; at < len(scenes) {
			kernels.Prefetch((*[unsafe.Offsetof(Scene{}.pairs)]byte)(unsafe.Pointer(scenes[at])))
		}
		if at := i + 2; at >= 0 && at < len(scenes) {
			scenes[at].graph.PrefetchIndex()
		}
		if at := i + 1; at > 0 && at < len(scenes) {
			scenes[at].prefetch()
		}
		if i >= 0 {
			s.Step(scenes[i], dt, options)
		}
	}
}

func (s *Scene) prefetch() {
	// More than this would push the scene in hand out of the nearest cache.
	const mostSlots = 48
	if s.Slots() > mostSlots {
		return
	}
	kernels.PrefetchAll(s.awake)
	kernels.PrefetchAll(s.motions[1:])
	kernels.PrefetchAll(s.travel)
	kernels.PrefetchAll(s.active[0])
	kernels.PrefetchAll(s.islands)
	kernels.PrefetchAll(s.bound)
	s.graph.PrefetchLanes()
}
