package island

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/stack"
)

// floorCos is for a contact that holds a body up: 45°.
const floorCos = 0.7

// A surveyor finds how stiff the contacts of new islands must be. It holds only scratch space.
type surveyor struct {
	stacks     []stack.Survey // of the islands that may be stacks
	stackOf    []int32        // by new island: its place in those, plus one
	isOnGround []bool         // by slot; all false between surveys
}

// survey sets the least frequency of the contacts of each island after those kept. It leaves out the bodies that joints may be holding up.
func (v *surveyor) survey(s *Set, kept int, loose []body.Slot, gravity geom.Vec3) {
	fresh := s.All[kept:]
	if gravity == (geom.Vec3{}) || len(fresh) == 0 {
		return
	}
	v.stacks, v.stackOf = v.stacks[:0], room.Reach(v.stackOf[:0], len(fresh)-1)
	for i := range fresh {
		if is := &fresh[i]; is.Bodies >= 2 && (is.Grounded || is.Driven) {
			v.stacks = append(v.stacks, stack.Survey{})
			v.stackOf[i] = int32(len(v.stacks))
		}
	}
	bodies, up := s.bodies, gravity.Unit()
	across, along := up.Basis()
	sideways := layout.LockedAlong(up.X == 0, up.Y == 0, up.Z == 0)
	v.findSupported(s, kept, up.Neg())
	for _, slot := range loose {
		link, isOnGround := &bodies.Links[slot], v.isOnGround[slot]
		v.isOnGround[slot] = false
		if !link.IsConstrained || int(link.Island) < kept {
			continue
		}
		is := &s.All[link.Island]
		if link.IsJointed || link.InvMass == 0 {
			is.HasMechanism = is.HasMechanism || link.IsJointed || bodies.At(slot).Kind == body.Seesaw
			continue
		}
		at := v.stackOf[int(link.Island)-kept]
		if at == 0 {
			continue
		}
		m := &bodies.Motions[slot]
		sizes, offset := bodies.PropertiesOf(m), m.Pose.Position.Sub(bodies.Motions[is.Root].Pose.Position)
		var velocity geom.Vec3
		if is.Bodies >= heap {
			velocity = m.Velocity.Sub(bodies.Motions[is.Root].Velocity)
		}
		v.stacks[at-1].Add(&stack.Body{
			Velocity: velocity,
			Place:    geom.Vec3{X: offset.Dot(across), Y: offset.Dot(up), Z: offset.Dot(along)},
			Girth:    sizes.Girth, Outer: sizes.Outer, InvMass: link.InvMass, IsRound: m.IsRound, IsOnGround: isOnGround,
			IsInPlane: link.Integrator&sideways != 0,
		})
	}
	strength := gravity.Len()
	for i, at := range v.stackOf {
		if at != 0 {
			fresh[i].LeastFrequency = v.stacks[at-1].Frequency(strength)
		}
	}
}

// findSupported marks the bodies of stacks that have a contact with a static floor. In a heap they are too few to matter.
func (v *surveyor) findSupported(s *Set, kept int, up geom.Vec3) {
	v.isOnGround = room.Reach(v.isOnGround, s.bodies.Slots())
	for _, t := range s.rebuilt {
		at := int(s.bodies.Links[t.body].Island)
		if !t.isToGround || at < kept || v.stackOf[at-kept] == 0 || s.All[at].Bodies >= heap || s.Graph.Kind(t.id).IsJoint() {
			continue
		}
		if batch, lane := s.Graph.Lane(t.id); kernels.Get(&batch.Contact().Normal, lane).Dot(up) > floorCos {
			v.isOnGround[t.body] = true
		}
	}
}
