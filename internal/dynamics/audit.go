package dynamics

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/passivity"
)

// An audit checks that contacts have added no energy to the islands in which the solver has jolted
// a body. Package passivity says why they might, and what is done about it. It holds only scratch space.
type audit struct {
	accounts []account // by island; all zero between passes
	open     []int32   // the islands that are being checked
}

type account struct {
	passivity.Balance
	isOpen bool
	isFed  bool // something other than its contacts may be doing work on it
	factor float32
}

// suspect has a body's island checked at the end of this pass.
func (a *audit) suspect(s *Scene, slot Slot) {
	if bond := &s.bonds[slot]; !bond.IsJointed && !bond.Gait.IsDirect() && !s.islands[bond.Island].hasMechanism {
		a.accounts = room.Reach(a.accounts, len(s.islands)-1)
		if !a.accounts[bond.Island].isOpen {
			a.accounts[bond.Island].isOpen, a.open = true, append(a.open, bond.Island)
		}
	}
}

// settle follows relaxing, while the tumblers' spins are still those of their poses before the move.
func (a *audit) settle(s *Scene, records []layout.Body, entries []layout.Entry, turned tumblers, spread geom.Vec3, h float64) {
	if len(a.open) == 0 {
		return
	}
	for _, slot := range s.bound {
		rotation := &s.motions[slot].Pose.Rotation
		if len(turned) > 0 && turned[0].slot == slot {
			rotation, turned = &turned[0].before, turned[1:]
		}
		if account := &a.accounts[s.bonds[slot].Island]; account.isOpen {
			account.enter(s, slot, rotation, &records[slot].Velocity, &entries[slot])
			if bond := &s.bonds[slot]; bond.InvMass != 0 && s.islands[bond.Island].grounded && s.islands[bond.Island].bodies > 1 {
				mean := widenVec(&records[slot].Moved.Linear).Scale(1 / h)
				account.AddMove(1/bond.InvMass, widenVec(&entries[slot].Linear), fallOf(s, &s.motions[slot], spread), mean)
			}
		}
	}
	gained := false
	for _, i := range a.open {
		account := &a.accounts[i]
		account.factor = float32(account.Factor())
		account.isOpen = account.factor < 1 && !account.isFed
		gained = gained || account.isOpen
	}
	if gained {
		a.takeBack(s, records, entries)
	}
	for _, i := range a.open {
		a.accounts[i] = account{}
	}
	a.open = a.open[:0]
}

func (a *account) enter(s *Scene, slot Slot, rotation *geom.Quat, now *layout.Twist, entry *layout.Entry) {
	m := &s.motions[slot]
	form, velocity, spin := &s.forms.All[m.FormAt].value, widenVec(&entry.Linear), widenVec(&entry.Angular)
	if !m.IsDynamic {
		a.isFed = a.isFed || form.Kind == Pivoted || velocity != (geom.Vec3{}) || spin != (geom.Vec3{})
		return
	}
	a.isFed = a.isFed || m.IsJointed || s.bonds[slot].Gait.IsDirect() || !m.IsSimple && s.Extras(slot).HasSpring // half of a spring's kick comes after the move
	a.AddMotion(1/form.InvMass, velocity, gained(&now.Linear, &entry.Linear))
	if change := gained(&now.Angular, &entry.Angular); form.isIsotropic {
		a.AddMotion(form.inertia.X.X, spin, change)
	} else {
		a.AddSpin(&form.inertia, rotation.Unrotate(spin), rotation.Unrotate(change))
	}
}

// takeBack scales the changes of velocity in the islands whose accounts are still open, unless they touch a conveyor.
func (a *audit) takeBack(s *Scene, records []layout.Body, entries []layout.Entry) {
	for ids, ends := range s.graph.Ends() {
		for i, id := range ids {
			if account := &a.accounts[s.bonds[max(ends[i][0], ends[i][1])].Island]; account.isOpen {
				batch, lane := s.graph.Lane(id)
				account.isOpen = kernels.Get(&batch.Contact().Surface, lane) == (geom.Vec3{})
			}
		}
	}
	for _, slot := range s.bound {
		if account := &a.accounts[s.bonds[slot].Island]; account.isOpen {
			passivity.ScaleChange(&records[slot].Velocity, (*layout.Twist)(&entries[slot]), account.factor)
		}
	}
}
