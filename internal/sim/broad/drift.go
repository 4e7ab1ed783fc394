package broad

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/island"
)

// UpdateAABBFrame ends an epoch. It makes the frame of the awake bodies' AABBs follow those bodies if they mostly
// move together, so that they seldom escape from their AABBs, and otherwise has it stand on the ground.
func (s *Stage) UpdateAABBFrame(islands *island.Set) {
	s.Trees.Drift.Velocity = s.Bodies.Ground.Velocity
	if velocity, together := s.commonVelocity(islands); together {
		s.Trees.Drift.Velocity, s.Trees.Overrun = velocity, true
	}
}

// commonVelocity returns the velocity that the awake bodies will have in the middle of the next epoch, if they share one.
func (s *Stage) commonVelocity(islands *island.Set) (geom.Vec3, bool) {
	// Below a walking pace the AABBs' slack serves as well.
	const samples, walking = 64, 2
	awake, motions := s.Bodies.Awake, s.Bodies.Motions
	stride := len(awake)/samples + 1
	var sum, falls geom.Vec3
	var n, fromGround, fromMean float64
	for i := 0; i < len(awake); i += stride {
		v := motions[awake[i]].Velocity
		sum, fromGround, n = sum.Add(v), fromGround+v.Sub(s.Bodies.Ground.Velocity).Len(), n+1
	}
	if fromGround <= float64(walking*n) {
		return sum, false
	}
	mean := sum.Scale(1 / n)
	for i := 0; i < len(awake); i += stride {
		m := &motions[awake[i]]
		fromMean += m.Velocity.Sub(mean).Len()
		if m.GravityOnly && (!m.IsConstrained || islands.Of(awake[i]).Falling) {
			falls = falls.Add(s.pass.Gain)
		}
	}
	return mean.AddScaled(falls, 0.5*s.pass.SinceEpoch/s.pass.H/n), fromGround > float64(4*fromMean)+float64(walking*n)
}
