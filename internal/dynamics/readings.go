package dynamics

import (
	"math"
	"slices"
	"unsafe"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/joint"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// Reading returns that of a joint.
func (s *Scene) Reading(i int32) joint.Reading {
	j := &s.Joints.All[i]
	r := j.last
	if j.filled {
		batch, lane := s.graph.Lane(j.id)
		if r.Force, r.Torque = float64(batch.Joint().Force[lane]), float64(batch.Joint().Torque[lane]); travels(s.graph.Kind(j.id)) {
			r.Travel = travelOf(batch.Rig(), lane)
		}
	}
	return r
}

func travels(k kernels.Kind) bool {
	return k == kernels.Hinge || k == kernels.Slider || k == kernels.Distance
}

func travelOf(r *layout.Rig[kernels.Lanes], lane int) float64 {
	travel := float64(r.Travel[lane]) + float64(2*math.Pi*float64(r.Turns[lane]))
	if math.Abs(travel) > layout.Unlimited {
		return math.Copysign(layout.Unlimited, travel) // as a float32 it is a little more, which a component may not hold
	}
	return travel
}

// A joint's lane holds its entity, so that reading it needs no other memory of the scene's.

func entityWords(j *layout.Joint[kernels.Lanes]) *[2][layout.Width]uint32 {
	return (*[2][layout.Width]uint32)(unsafe.Pointer(&j.Entity))
}

func putEntity(j *layout.Joint[kernels.Lanes], lane int, e ecs.Entity) {
	entityWords(j)[0][lane], entityWords(j)[1][lane] = uint32(e.Bits()), uint32(e.Bits()>>32)
}

func entityOf(j *layout.Joint[kernels.Lanes], lane int) ecs.Entity {
	return ecs.EntityFromBits(uint64(entityWords(j)[0][lane]) | uint64(entityWords(j)[1][lane])<<32)
}

// readRun reads what the solver has left in some lanes.
func (s *Stepper) readRun(worker int, run *solver.Run) {
	if w := &s.scratch[worker]; run.Kind.IsJoint() {
		w.broken = s.readJoints(run, w.broken)
	} else {
		w.touched = changedTouches(run, w.touched)
	}
}

// readJoints writes the readings of a run to the components, and appends the joints that have carried more than they can.
func (s *Stepper) readJoints(run *solver.Run, broken []int32) []int32 {
	// The components lie far apart, so each batch's are asked for some batches before they are written.
	const lead = 3
	var queue [lead + 1][layout.Width]*components.Joint
	for k := -lead; k*layout.Width < len(run.IDs); k++ {
		if next := k + lead; next*layout.Width < len(run.IDs) {
			batch, _ := run.Batch(next * layout.Width)
			findJoints(&queue[next%len(queue)], batch.Joint(), s.options.Joints)
		}
		if k < 0 {
			continue
		}
		batch, ids := run.Batch(k * layout.Width)
		from, found := batch.Joint(), &queue[k%len(queue)]
		for lane, to := range found {
			if to == nil {
				continue // a SpringLink, or an empty lane
			}
			to.Force, to.Torque = float64(from.Force[lane]), float64(from.Torque[lane])
			if carries(to, 1) {
				broken = append(broken, s.contacts[ids[lane]].pair)
			}
		}
		for lane := 0; lane < len(found) && travels(run.Kind); lane++ {
			if to := found[lane]; to != nil {
				to.Travel = travelOf(batch.Rig(), lane)
			}
		}
	}
	return broken
}

// carries reports whether a joint carries more than a share of what breaks it.
func carries(j *components.Joint, share float64) bool {
	return j.BreakForce > 0 && j.Force > share*j.BreakForce || j.BreakTorque > 0 && j.Torque > share*j.BreakTorque
}

func findJoints(found *[layout.Width]*components.Joint, lanes *layout.Joint[kernels.Lanes], joints ecs.Accessor[components.Joint]) {
	for lane := range found {
		found[lane] = joints.Peek(entityOf(lanes, lane))
	}
	kernels.PrefetchEight(found, unsafe.Offsetof(components.Joint{}.BreakForce))
}

// takeReadings acts on what the workers have read, in an order that does not depend on which of them did.
func (s *Stepper) takeReadings() {
	for _, id := range s.merge(func(w *scratch) *[]int32 { return &w.touched }) {
		s.setTouching(solver.ID(id), !s.contacts[id].on)
	}
	for _, j := range s.merge(func(w *scratch) *[]int32 { return &w.broken }) {
		s.snap(j)
	}
}

// merge empties a list of each worker's into one, which it sorts.
func (s *Stepper) merge(of func(*scratch) *[]int32) []int32 {
	s.changed = s.changed[:0]
	for i := range s.scratch {
		list := of(&s.scratch[i])
		s.changed, *list = append(s.changed, *list...), (*list)[:0]
	}
	if len(s.changed) == 0 {
		return nil
	}
	for i := range s.scratch {
		list := of(&s.scratch[i])
		*list = slices.Grow(*list, len(s.changed)) // so that it does not take a steady frame to grow it, however the work falls
	}
	slices.Sort(s.changed)
	return s.changed
}
