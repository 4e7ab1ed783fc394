package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// island is a body's entry in a union-find over the awake bodies that constraints
// link. Only root means anything in the entry of a body that is not a root.
type island struct {
	root                  Slot // the lowest slot
	grounded              bool // a constraint ties it to a static
	restless, held, still bool // worked out by doze
	effort                uint8
	bodies, constraints   int32
	// The least and the greatest inverse mass.
	heaviest, lightest float64
	// velocity is what the solver measures from: the ground's, or else the root's.
	velocity geom.Vec3
}

// islandOf returns the island of a bound body.
func (s *Scene) islandOf(slot Slot) *island { return &s.islands[s.islands[slot].root] }

func (s *Scene) find(slot Slot) Slot {
	for s.islands[slot].root != slot {
		up := s.islandOf(slot).root
		s.islands[slot].root, slot = up, up
	}
	return slot
}

// regroup finds the islands again if constraints have come or gone, and gives each its velocity.
func (s *Stepper) regroup() {
	if s.regroupDue {
		s.regroupDue = false
		s.link()
		s.weigh()
		s.assignEfforts()
	}
	for _, root := range s.roots {
		is := &s.islands[root]
		if is.velocity = s.Body(root).Velocity; is.grounded {
			is.velocity = s.ground.velocity
		}
	}
}

// eachConstraint visits the constraints that are being solved.
func (s *Scene) eachConstraint(visit func(id solver.ID, kind kernels.Kind, a, b Slot)) {
	for kind := range kernels.Kinds {
		s.graph.Batches(kind, func(batch kernels.Batch, ids []solver.ID) {
			for lane, id := range ids {
				a, b := solver.Bodies(batch, lane)
				visit(id, kind, a, b)
			}
		})
	}
}

func (s *Scene) link() {
	for _, slot := range s.awake {
		s.islands[slot].root = unbound
	}
	enter := func(slot Slot) Slot {
		if s.islands[slot].root == unbound {
			s.islands[slot] = island{root: slot, heaviest: math.Inf(1)}
		}
		return s.find(slot)
	}
	s.liveJoints, s.livePins = s.liveJoints[:0], 0
	s.eachConstraint(func(id solver.ID, kind kernels.Kind, a, b Slot) {
		if kind == kernels.Pin {
			s.livePins++
		}
		if kind.IsJoint() {
			s.liveJoints = append(s.liveJoints, s.contacts[id].pair)
		}
		if a == Ground || b == Ground {
			is := &s.islands[enter(max(a, b))]
			is.grounded, is.constraints = true, is.constraints+1
			return
		}
		a, b = enter(a), enter(b)
		low, high := &s.islands[min(a, b)], &s.islands[max(a, b)]
		if a != b {
			high.root, low.grounded, low.constraints = low.root, low.grounded || high.grounded, low.constraints+high.constraints
		}
		low.constraints++
	})
}

// unbound is the root of a body that has no constraint.
const unbound = -1

func (s *Scene) weigh() {
	s.bound, s.roots = s.bound[:0], s.roots[:0]
	for _, slot := range s.awake {
		b := s.Body(slot)
		if b.isBound = s.islands[slot].root != unbound; !b.isBound {
			continue
		}
		root := s.find(slot)
		s.islands[slot].root, b.root, s.bound = root, root, append(s.bound, slot)
		if root == slot {
			s.roots = append(s.roots, slot)
		}
		is := &s.islands[root]
		if b.isDynamic {
			is.heaviest, is.lightest, is.bodies = min(is.heaviest, b.InvMass), max(is.lightest, b.InvMass), is.bodies+1
		}
	}
}

// assignEfforts gives each constraint the iterations and the stiffness of its island.
func (s *Stepper) assignEfforts() {
	easy := s.graph.Iterations() <= efforts[0].iterations
	for _, root := range s.roots {
		is := &s.islands[root]
		is.effort = effortFor(is)
		easy = easy && is.effort == 0
	}
	if easy {
		return
	}
	s.eachConstraint(func(id solver.ID, kind kernels.Kind, a, b Slot) {
		c, effort := &s.contacts[id], s.islandOf(max(a, b)).effort
		if c.effort == effort {
			return
		}
		c.effort = effort
		s.graph.SetIterations(id, efforts[effort].iterations)
		if kind.IsJoint() {
			s.staleJoints = true
			s.Joints.All[c.pair].stale = true
		} else {
			batch, lane := s.graph.Lane(id)
			batch.Contact().Frequency[lane] = s.contactFrequency(id)
		}
	})
}
