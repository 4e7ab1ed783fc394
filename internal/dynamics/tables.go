package dynamics

import (
	"github.com/fulcrum/fulcrum/internal/kernels"
)

// aimKernels shows the kernels of rigid bodies where the scene's arrays are, and how it stands.
func (s *Stepper) aimKernels() {
	v := &s.view
	v.Motion, v.Travel, v.Bond, v.Frame = kernels.Whole(s.motions), kernels.Whole(s.travel), kernels.Whole(s.bonds), kernels.Whole(s.frames)
	v.Body, v.Entry = kernels.Whole(s.sweeper.Bodies), kernels.Whole(s.entry)
	v.Answer, v.Heft = kernels.TableOf(s.details, &s.details[0].answer), kernels.TableOf(s.forms.All, &s.forms.All[0].value.Heft)
	if len(s.islands) > 0 {
		v.Drift = kernels.TableOf(s.islands, &s.islands[0].Drift)
	}
	v.H, v.PerTension, v.Spread, v.Lag = s.h, tensionMargin*s.h*s.h, kernels.Vec(s.spread), kernels.Vec(s.lag)
	v.GroundOrigin, v.GroundVelocity = kernels.Vec(s.ground.origin), kernels.Vec(s.ground.velocity)
	v.DriftOrigin, v.DriftVelocity = kernels.Vec(s.drift.origin), kernels.Vec(s.drift.velocity)
}
