package narrow

import (
	"slices"
	"unsafe"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/geometry"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
)

// The pairs that are due go through each step together. All the steps for one pair are more code than the processor's
// instruction cache holds, and they follow a chain of pointers, each link of which an earlier step can prefetch.

// mostJobs is how many pairs go together. Their data is to stay in the first level of the cache.
const mostJobs = 32

// ends are a pair and its two bodies.
type ends struct {
	*contact.Pair
	a, b body.Body
}

// A job is a pair whose manifolds are being found.
type job struct {
	ends
	entry    *contact.Active
	approach collide.Approach

	travel, turning float64 // as motionOf gives them
	mostTurn        float64
	isLax, mayPass  bool

	clearance, runway float64
	step              collide.Tread
	lo, hi            int32 // its manifolds, in those of its bench
}

// A bench is the work space of one worker.
type bench struct {
	leeway    kernels.Leeway
	jobs      []job
	manifolds []collide.Manifold
	_         [64]byte
}

// update runs the narrow phase on some pairs that are due. It rewrites their contacts where they fit, and otherwise leaves a change.
func (s *Stage) update(due []int32, t *pass.Task, out *result) {
	w := &s.benches[t.Worker]
	w.jobs, w.manifolds = slices.Grow(w.jobs[:0], len(due))[:len(due)], w.manifolds[:0]
	s.fetch(w.jobs, due)
	var room [mostJobs]*job
	planned := room[:0]
	for i := range w.jobs {
		if j := &w.jobs[i]; !s.dismiss(j, t, out) {
			s.plan(j)
			planned = append(planned, j)
		}
	}
	for _, j := range planned {
		s.findManifolds(j, w, &t.Collide)
	}
	for _, j := range planned {
		s.settle(j, w.manifolds[j.lo:j.hi], out)
	}
}

// fetch gives some jobs their pairs, and prefetches what the next steps read.
func (s *Stage) fetch(jobs []job, due []int32) {
	type sizes = [unsafe.Offsetof(body.Properties{}.Density)]byte
	for i := range jobs {
		j := &jobs[i]
		j.entry = &s.Contacts.Solid[due[i]]
		j.Pair = &s.Contacts.Pairs.All[j.entry.Pair]
		j.a, j.b = s.Contacts.Ends(j.Pair)
		kernels.PrefetchThree(j.a.Detail, j.b.Detail, &j.Witness)
		kernels.Prefetch((*sizes)(unsafe.Pointer(j.a.Properties)))
		kernels.Prefetch((*sizes)(unsafe.Pointer(j.b.Properties)))
	}
	hulls := false
	for i := range jobs {
		j := &jobs[i]
		for _, hull := range [...]*geometry.Hull{j.a.Solid.Hull(), j.b.Solid.Hull()} {
			if hull != nil {
				kernels.Prefetch((*[3 * 64]byte)(unsafe.Pointer(hull)))
				hulls = true
			}
		}
		if j.First != 0 {
			kernels.Prefetch(&s.Contacts.All[j.First])
		}
	}
	for i := 0; i < len(jobs) && hulls; i++ {
		for _, hull := range [...]*geometry.Hull{jobs[i].a.Solid.Hull(), jobs[i].b.Solid.Hull()} {
			if hull != nil {
				kernels.PrefetchAll(hull.Scanned())
			}
		}
	}
}

// dismiss deals with a pair that needs no manifolds found, and reports whether it is one.
func (s *Stage) dismiss(j *job, t *pass.Task, out *result) bool {
	switch a, b := j.a, j.b; {
	case j.First == 0 && !j.Unsettled && s.Trees.AreApart(a, b, s.pass.Horizon()):
		t.First = append(t.First, j.entry.Pair)
	case b.Steered && a.Kind == body.Static && !s.Contacts.IsEngaged(j.B):
		s.idle(j, out)
	case j.Passing < 1 && renewApart(j.Pair, a, b, s.pass.H):
		s.skipBudget(j)
	default:
		return false
	}
	return true
}

// skipBudget has a pair left alone until its bodies may have travelled as far as its budget.
func (s *Stage) skipBudget(j *job) {
	j.entry.Until = s.Bodies.Odometers[j.A].Done + s.Bodies.Odometers[j.B].Done + float64(j.Budget)
}

// idle ends the contacts of a steered body with a static, and looks at the pair again only to see whether it has parted.
func (s *Stage) idle(j *job, out *result) {
	restart(j.Pair, j.a, j.b)
	j.Budget, j.Passing, j.Onward, j.LeverA, j.LeverB = float32(j.b.Outer), 1, 0, 0, 0
	s.skipBudget(j)
	if j.First != 0 {
		out.changes = append(out.changes, change{a: j.A, b: j.B, pair: j.entry.Pair})
	}
}

// findManifolds collides two bodies along the way that they are about to go in the pass.
func (s *Stage) findManifolds(j *job, w *bench, scratch *collide.Scratch) {
	a, b := j.a, j.b
	if j.First != 0 {
		batch, _ := s.Islands.Graph.Lane(j.First)
		kernels.PrefetchAll(batch)
	}
	placedA, placedB := a.Placed(), b.Placed()
	manifolds, clearance := scratch.Contacts(&placedA, &placedB, &j.approach)
	if a.IsFixture || b.IsFixture { // their points are to count from the origins of their bodies
		offsetA, offsetB := a.Offset(), b.Offset()
		for i := range manifolds {
			m := &manifolds[i]
			for k := range m.Points[:m.Count] {
				m.Points[k].OnA, m.Points[k].OnB = m.Points[k].OnA.Add(offsetA), m.Points[k].OnB.Add(offsetB)
			}
		}
	}
	j.clearance, j.runway, j.lo = clearance, scratch.Runway(), int32(len(w.manifolds))
	j.step = scratch.Step()
	w.manifolds = append(w.manifolds, manifolds...)
	j.hi = int32(len(w.manifolds))
}

// settle gives a pair its new budget and its manifolds.
func (s *Stage) settle(j *job, manifolds []collide.Manifold, out *result) {
	s.grantBudget(j, manifolds)
	if !j.a.IsDynamic && len(manifolds) > 0 {
		out.sinkings = noteSinking(out.sinkings, j.Pair, j.a, j.b, &manifolds[0], s.pass.H)
	}
	if len(manifolds) > 0 && !j.a.IsDynamic && j.step.Normal != (geom.Vec3{}) {
		out.steps = append(out.steps, step{j.step, j.entry.Pair})
	}
	j.entry.Until = contact.Due
	if !s.rewriteContacts(&j.ends, manifolds) {
		from := int32(len(out.manifolds))
		out.manifolds = append(out.manifolds, manifolds...)
		out.changes = append(out.changes, change{a: j.A, b: j.B, pair: j.entry.Pair, lo: from, hi: int32(len(out.manifolds))})
	} else if j.First == 0 || j.LeverA+j.LeverB == 0 {
		s.skipBudget(j)
	}
}
