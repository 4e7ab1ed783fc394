package joint

import (
	"math"
	"unsafe"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/solver"
	"github.com/fulcrum/fulcrum/internal/solver/jointdef"
)

// Reading returns the force and the torque that a joint carried in the last pass, and how far it has travelled.
func (s *Store) Reading(i int32) jointdef.Reading {
	j := &s.All[i]
	r := j.Last
	if j.filled {
		batch, lane := s.islands.Graph.Lane(j.ID)
		r.Force, r.Torque = float64(batch.Joint().Force[lane]), float64(batch.Joint().Torque[lane])
		if travels(s.islands.Graph.Kind(j.ID)) {
			r.Travel = travelOf(batch.JointSettings(), lane)
		}
	}
	return r
}

func travels(k kernels.Kind) bool {
	return k == kernels.Hinge || k == kernels.Slider || k == kernels.Distance
}

func travelOf(r *layout.JointSettings[kernels.Lanes], lane int) float64 {
	travel := float64(r.Travel[lane]) + float64(2*math.Pi*float64(r.Turns[lane]))
	if math.Abs(travel) > layout.Unlimited {
		return math.Copysign(layout.Unlimited, travel) // as a float32 it is a little more, which a component may not hold
	}
	return travel
}

// A joint's lane holds its entity, so that writing its reading to the component needs no other memory of the scene's.

func entityWords(j *layout.Joint[kernels.Lanes]) *[2][layout.Width]uint32 {
	return (*[2][layout.Width]uint32)(unsafe.Pointer(&j.Entity))
}

func putEntity(j *layout.Joint[kernels.Lanes], lane int, e ecs.Entity) {
	entityWords(j)[0][lane], entityWords(j)[1][lane] = uint32(e.Bits()), uint32(e.Bits()>>32)
}

func entityOf(j *layout.Joint[kernels.Lanes], lane int) ecs.Entity {
	return ecs.EntityFromBits(uint64(entityWords(j)[0][lane]) | uint64(entityWords(j)[1][lane])<<32)
}

// WriteReadings writes the readings of a run of lanes to the components. It puts in overloaded the joints that have carried more than they can.
func (s *Store) WriteReadings(run *solver.Run, joints ecs.Accessor[components.Joint], overloaded *pass.Bag, worker int) {
	// The components lie far apart, so each batch's are prefetched some batches before they are written.
	const lead = 3
	var queue [lead + 1][layout.Width]*components.Joint
	for k := -lead; k*layout.Width < len(run.IDs); k++ {
		if next := k + lead; next*layout.Width < len(run.IDs) {
			batch, _ := run.Batch(next * layout.Width)
			findComponents(&queue[next%len(queue)], batch.Joint(), joints)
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
			if Carries(to, 1) {
				overloaded.Add(worker, s.owners[ids[lane]])
			}
		}
		for lane := 0; lane < len(found) && travels(run.Kind); lane++ {
			if to := found[lane]; to != nil {
				to.Travel = travelOf(batch.JointSettings(), lane)
			}
		}
	}
}

// Carries reports whether a joint carries more than a share of what breaks it.
func Carries(j *components.Joint, share float64) bool {
	return j.BreakForce > 0 && j.Force > share*j.BreakForce || j.BreakTorque > 0 && j.Torque > share*j.BreakTorque
}

func findComponents(found *[layout.Width]*components.Joint, lanes *layout.Joint[kernels.Lanes], joints ecs.Accessor[components.Joint]) {
	for lane := range found {
		found[lane] = joints.Peek(entityOf(lanes, lane))
	}
	kernels.PrefetchEight(found, unsafe.Offsetof(components.Joint{}.BreakForce))
}
