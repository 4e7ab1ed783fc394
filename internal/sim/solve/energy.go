package solve

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/sim/passivity"
)

// An audit checks that contacts have added no energy to the islands in which the solver has jolted
// a body. Package passivity says why they might, and what is done about it. It holds only scratch space.
type audit struct {
	accounts []account   // by island; all zero between passes
	opened   []int32     // the islands that are being checked
	gainers  []body.Slot // the bodies of those that have gained
}

type account struct {
	passivity.Balance
	isOpen bool
	isFed  bool // something other than its contacts may be doing work on it
	factor float32
}

// An entry is one body's part of an account.
type entry struct {
	passivity.Balance
	slot   body.Slot
	island int32
	isFed  bool
}

// open has a body's island checked at the end of this pass.
func (a *audit) open(bodies *body.Store, islands *island.Set, slot body.Slot) {
	link := &bodies.Links[slot]
	if link.IsJointed || link.Integrator.IsDirect() || islands.Of(slot).HasMechanism {
		return
	}
	a.accounts = room.Reach(a.accounts, len(islands.All)-1)
	if !a.accounts[link.Island].isOpen {
		a.accounts[link.Island].isOpen, a.opened = true, append(a.opened, link.Island)
	}
}

// enter appends an entry for each of some bodies whose island is being checked. It follows relaxing, while
// the spins of the tumblers among them are still those of their poses before the move. It may run in parallel.
func (a *audit) enter(entries []entry, s *Stage, slots []body.Slot, turned tumblers) []entry {
	bodies, v := s.Bodies, s.velocities
	for _, slot := range slots {
		m, link := &bodies.Motions[slot], &bodies.Links[slot]
		rotation := &m.Pose.Rotation
		if len(turned) > 0 && turned[0].slot == slot {
			rotation, turned = &turned[0].before, turned[1:]
		}
		if !a.accounts[link.Island].isOpen {
			continue
		}
		e, is, frame := entry{slot: slot, island: link.Island}, s.Islands.Of(slot), body.Twist{}
		if is.Carrier != 0 && !is.Grounded && !is.IsHeap() { // a heap is not told at once that its carrier has gone
			frame = e.carry(s, is.Carrier)
		}
		e.count(bodies, rotation, &v.Records[slot].Velocity, &v.Entries[slot], &frame)
		if link.InvMass != 0 && is.Grounded && is.Bodies > 1 {
			mean := body.Widen(&v.Records[slot].Moved.Linear).Scale(1 / s.pass.H)
			e.AddMove(1/link.InvMass, body.Widen(&v.Entries[slot].Linear), s.pass.GainOf(bodies, m), mean)
		}
		entries = append(entries, e)
	}
	return entries
}

// settle sums the entries, and takes back what any island has gained.
func (a *audit) settle(s *Stage) {
	shares := s.shares
	for i := range shares {
		for k := range shares[i].entries {
			e := &shares[i].entries[k]
			account := &a.accounts[e.island]
			account.Add(&e.Balance)
			account.isFed = account.isFed || e.isFed
		}
	}
	gained := false
	for _, i := range a.opened {
		account := &a.accounts[i]
		account.factor = float32(account.Factor())
		account.isOpen = account.factor < 1 && !account.isFed
		gained = gained || account.isOpen
	}
	if gained {
		a.scaleDown(s)
	}
	for _, i := range a.opened {
		a.accounts[i] = account{}
	}
	a.opened = a.opened[:0]
}

// carry returns the motion that a body would have had in the pass if it were fixed to the one kinematic body of its island. That does no
// work in its own frame. But if it turns, contacts that are a few passes old take its surface to go a little askew, which is allowed for.
func (e *entry) carry(s *Stage, carrier body.Slot) body.Twist {
	const askew = 0.05 // radians
	b, by := s.Bodies.At(e.slot), s.Bodies.At(carrier)
	frame := s.velocities.Initial(carrier)
	if b.IsDynamic {
		midway := b.Centre().Sub(by.Centre()).AddScaled(b.Velocity.Sub(by.Velocity), -s.pass.H/2)
		e.Allow(1/b.InvMass, frame.Angular.Cross(midway).Scale(askew))
		frame.Linear = frame.At(midway)
	}
	return frame
}

// count counts in a body's kinetic energy in some frame before the solver ran, and the change that the solver has made.
func (e *entry) count(bodies *body.Store, rotation *geom.Quat, now *layout.Twist, was *layout.Entry, frame *body.Twist) {
	slot, m := e.slot, &bodies.Motions[e.slot]
	mass, velocity, spin := bodies.PropertiesOf(m), body.Widen(&was.Linear).Sub(frame.Linear), body.Widen(&was.Angular).Sub(frame.Angular)
	if !m.IsDynamic {
		e.isFed = mass.Kind == body.Seesaw || velocity != (geom.Vec3{}) || spin != (geom.Vec3{})
		return
	}
	// Half of a spring's kick comes after the move.
	e.isFed = m.IsJointed || bodies.Links[slot].Integrator.IsDirect() || !m.IsSimple && bodies.ExtrasOf(bodies.At(slot)).HasSpring
	e.AddMotion(1/mass.InvMass, velocity, body.Change(&now.Linear, &was.Linear))
	if change := body.Change(&now.Angular, &was.Angular); mass.IsIsotropic {
		e.AddMotion(mass.LocalInertia.X.X, spin, change)
	} else {
		e.AddSpin(&mass.LocalInertia, rotation.Unrotate(spin), rotation.Unrotate(change))
	}
}

// scaleDown scales the changes of velocity in the islands whose accounts are still open, unless they touch a conveyor.
func (a *audit) scaleDown(s *Stage) {
	a.gainers = a.gainers[:0]
	for i := range s.shares {
		for k := range s.shares[i].entries {
			e := &s.shares[i].entries[k]
			if account := &a.accounts[e.island]; account.isOpen {
				account.isOpen, a.gainers = !s.isConveyed(e.slot), append(a.gainers, e.slot)
			}
		}
	}
	for _, slot := range a.gainers {
		if account := &a.accounts[s.Bodies.Links[slot].Island]; account.isOpen {
			passivity.ScaleChange(&s.velocities.Records[slot].Velocity, (*layout.Twist)(&s.velocities.Entries[slot]), account.factor)
		}
	}
}

// isConveyed reports whether a body has a contact whose surface moves.
func (s *Stage) isConveyed(slot body.Slot) bool {
	for pair := range s.Contacts.ByBody.At(slot) {
		for id := range s.Contacts.Of(pair) {
			if batch, lane := s.Islands.Graph.Lane(id); kernels.Get(&batch.Contact().Surface, lane) != (geom.Vec3{}) {
				return true
			}
		}
	}
	return false
}
