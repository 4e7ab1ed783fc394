package dynamics

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/tumble"
)

// tumblers are the bodies whose move leaves the inertia in their contacts' lanes out of date. Package tumble says
// what is done about it. The direct solver's bodies are not among them, nor jointed ones, since joints relax with the inertia that the move leaves.
type tumblers []tumbler

type tumbler struct {
	slot     Slot
	detoured bool
	before   geom.Quat
	solved   [4]float32 // its spin
}

// find lists them, just before the move.
func (t *tumblers) find(s *Scene, records []layout.Body, h float64) {
	*t = (*t)[:0]
	for _, slot := range s.bound {
		if bond := &s.bonds[slot]; bond.Gait&^layout.Lone == layout.EvenGait || bond.Gait.IsDirect() || bond.IsJointed || bond.InvMass == 0 {
			continue
		}
		m, spin := &s.motions[slot], &records[slot].Velocity.Angular
		turn := widenVec(spin).Scale(h)
		if m.Bounced {
			turn = geom.Vec3{X: size(turn) + size(s.influenceOn(m).detour.angular)}
		}
		anisotropy := s.forms.All[m.FormAt].value.tumbling.Anisotropy
		if turn.LenSq()*anisotropy*anisotropy > slightError*slightError && s.locks(s.Body(slot)).Angular == (components.Axes{}) {
			*t = append(*t, tumbler{slot, m.Bounced, m.Pose.Rotation, *spin})
		}
	}
}

// rewind gives the solver back the spins from before the move.
func (t tumblers) rewind(records []layout.Body) {
	for i := range t {
		records[t[i].slot].Velocity.Angular = t[i].solved
	}
}

// carry turns the spins that relaxing has left into those of the bodies as they now stand.
func (t tumblers) carry(s *Scene, records []layout.Body) {
	for i := range t {
		was, b, spin := &t[i], s.Body(t[i].slot), &records[t[i].slot].Velocity.Angular
		turn := tumble.Turn{Inertia: &b.inertia, Axis: b.tumbling.Axis, Before: was.before, After: b.Pose.Rotation}
		switch {
		case was.detoured:
			narrowVec(spin, turn.CarryWhole(widenVec(spin)))
		case *spin == was.solved:
			narrowVec(spin, b.Spin)
		default:
			narrowVec(spin, turn.Carry(widenVec(&was.solved), b.Spin, widenVec(spin)))
		}
	}
}

func widenVec(v *[4]float32) geom.Vec3 {
	return geom.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}
