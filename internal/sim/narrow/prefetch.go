package narrow

import (
	"unsafe"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// prefetchSteps is how many pairs ahead the first step of a chain of pointers is asked for. Each further step is asked for a pair later.
const prefetchSteps = 3

// prefetch asks for the memory of the pairs that are due after the kth.
func (s *Stage) prefetch(active []contact.Active, due []int32, k int) {
	at := func(ahead int) (first solver.ID, a, b *body.Properties, ok bool) {
		if uint(k+ahead) >= uint(len(due)) {
			return 0, nil, nil, false
		}
		e, bodies := &active[due[k+ahead]], s.Bodies
		return s.Contacts.Pairs.All[e.Pair].First, bodies.PropertiesOf(&bodies.Motions[e.A]), bodies.PropertiesOf(&bodies.Motions[e.B]), true
	}
	if _, a, b, ok := at(3); ok {
		type part = [unsafe.Offsetof(a.Density)]byte
		e := &active[due[k+3]]
		kernels.PrefetchThree(&s.Bodies.Details[e.A], &s.Bodies.Details[e.B], &s.Contacts.Pairs.All[e.Pair].Witness)
		kernels.Prefetch((*part)(unsafe.Pointer(a)))
		kernels.Prefetch((*part)(unsafe.Pointer(b)))
	}
	if first, a, b, ok := at(2); ok {
		for _, p := range [...]*body.Properties{a, b} {
			if hull := p.Solid.Hull(); hull != nil {
				kernels.Prefetch((*[3 * 64]byte)(unsafe.Pointer(hull)))
			}
		}
		if first != 0 {
			kernels.Prefetch(&s.Contacts.All[first])
		}
	}
	if first, a, b, ok := at(1); ok {
		for _, p := range [...]*body.Properties{a, b} {
			if hull := p.Solid.Hull(); hull != nil {
				kernels.PrefetchAll(hull.Scanned())
				if first != 0 && (topo == 1 && a.Solid.IsSurface() || topo == 2 && !a.Solid.IsSurface()) { // it is likely to be lying on a face
					faces, facesAt, loops := hull.Topology()
					kernels.PrefetchAll(facesAt)
					kernels.PrefetchAll(faces)
					kernels.PrefetchAll(loops)
				}
			}
		}
		if first != 0 {
			batch, _ := s.Islands.Graph.Lane(first)
			kernels.PrefetchAll(batch)
		}
	}
}
