package dynamics

import (
	"slices"

	"github.com/fulcrum/fulcrum/internal/kernels"
)

// aimKernels shows the kernels of rigid bodies where the scene's arrays are, and how it stands.
func (s *Stepper) aimKernels() {
	v := &s.view
	v.Motion, v.Travel, v.Bond, v.Frame = kernels.Whole(s.motions), kernels.Whole(s.travel), kernels.Whole(s.bonds), kernels.Whole(s.frames)
	v.Body, v.Entry = kernels.Whole(s.sweeper.Bodies), kernels.Whole(s.entry)
	v.Answer, v.Heft = kernels.TableOf(s.details, &s.details[0].answer), kernels.TableOf(s.forms.All, &s.forms.All[0].value.Heft)
	v.Fall = kernels.TableOf(s.influences.All, &s.influences.All[0].Fall)
	v.Last = float64(flag(s.passDone == s.passes-1))
	if len(s.islands) > 0 {
		v.Drift = kernels.TableOf(s.islands, &s.islands[0].Drift)
	}
	v.H, v.PerTension, v.Spread, v.Lag = s.h, tensionMargin*s.h*s.h, kernels.Vec(s.spread), kernels.Vec(s.lag)
	v.GroundOrigin, v.GroundVelocity = kernels.Vec(s.ground.origin), kernels.Vec(s.ground.velocity)
	v.DriftOrigin, v.DriftVelocity = kernels.Vec(s.drift.origin), kernels.Vec(s.drift.velocity)
}

// setApart divides some slots into those whose bodies may be plain, and the rest.
func (s *Stepper) setApart(w *scratch, slots []Slot) (plain, lone []Slot) {
	bonds := s.bonds
	if !slices.ContainsFunc(slots, func(slot Slot) bool { return bonds[slot].Gait.IsLone() }) {
		return slots, nil
	}
	plain, lone = w.alike[:0], w.lone[:0]
	for _, slot := range slots {
		if bonds[slot].Gait.IsLone() {
			lone = append(lone, slot)
		} else {
			plain = append(plain, slot)
		}
	}
	return plain, lone
}
