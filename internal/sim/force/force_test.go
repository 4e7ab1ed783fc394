package force_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

func TestForceAndTorqueActForOneSubstep(t *testing.T) {
	stagetest.Seeds(t, 10, func(t *testing.T, d *stagetest.Dice) {
		s, mass, radius := stagetest.New(t, 0), d.Scale(0.01, 20), d.Scale(0.05, 8)
		slot, push, twist := s.Add(stagetest.Dynamic(stagetest.Ball(radius), mass), 0, 0, 0), d.Vec(mass), d.Vec(mass)
		s.AddLoad(slot, body.ForceLoad, push)
		s.AddLoad(slot, body.TorqueLoad, twist)
		s.Step(3)
		velocity, spin := push.Scale(stagetest.H/mass), twist.Scale(stagetest.H/(0.4*mass*radius*radius))
		assert.Less(t, s.Body(slot).Velocity.Sub(velocity).Len(), 1e-12*velocity.Len())
		assert.Less(t, s.Body(slot).Spin.Sub(spin).Len(), 1e-6*spin.Len())
	})
}

func TestSpringSwingsWithItsPeriodAndDampingDecaysAtItsRate(t *testing.T) {
	stagetest.Seeds(t, 6, func(t *testing.T, d *stagetest.Dice) {
		s, mass, omega, rate := stagetest.New(t, 0), d.Scale(0.01, 20), d.Scale(0.5, 4), d.Scale(0.1, 5)
		sprung, damped := stagetest.Dynamic(nil, mass), stagetest.Dynamic(nil, mass)
		sprung.HasSpring, sprung.Spring, damped.Damping.Linear = true, components.Spring{Stiffness: mass * omega * omega}, rate
		a, b := s.Add(sprung, 1, 0, 0), s.Add(damped, 0, 0, 0)
		s.SetMotion(b, geom.Vec3{X: 1}, geom.Vec3{})
		s.Run(1)
		assert.InDelta(t, math.Cos(omega), s.Body(a).Pose.Position.X, 1e-3)
		assert.InEpsilon(t, math.Exp(-rate), s.Body(b).Velocity.X, 1e-3)
	})
}
