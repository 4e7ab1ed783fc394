package seesaw_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

func addPlank(s *stagetest.Scene, settings components.Seesaw) body.Slot {
	def := stagetest.Static(stagetest.Box(3, 0.1, 1))
	def.Kind, settings.Axis = body.Seesaw, geom.Vec3{Z: 1}
	slot := s.Add(def, 0, -0.1, 0)
	s.SetSeesaw(slot, body.Ground, settings, false, false)
	return slot
}

func TestEmptySeesawSwingsWithThePeriodOfItsSpring(t *testing.T) {
	stagetest.Seeds(t, 6, func(t *testing.T, d *stagetest.Dice) {
		s, omega := stagetest.New(t, stagetest.G), d.Scale(0.5, 4)
		plank := addPlank(s, components.Seesaw{Sensitivity: 1, Spring: omega * omega, Angle: 0.1})
		s.Run(1)
		assert.InDelta(t, 0.1*math.Cos(omega), s.Seesaws.Of(plank).Angle, 1e-4)
	})
}

func TestSeesawSettlesWhereItsSpringBalancesAnyLoad(t *testing.T) {
	stagetest.Seeds(t, 6, func(t *testing.T, d *stagetest.Dice) {
		s, mass, arm := stagetest.New(t, stagetest.G), d.Scale(0.01, 24), d.Between(1, 2)
		// The plank has a fifth of the load's inertia, and the spring is to hold it at 0.02 rad.
		sensitivity := 5 / (mass * arm * arm)
		plank := addPlank(s, components.Seesaw{Sensitivity: sensitivity, Spring: sensitivity * mass * stagetest.G * arm / 0.02, Friction: 100})
		s.Add(stagetest.Dynamic(stagetest.Box(0.2, 0.05, 0.2), mass), arm, 0.05, 0)
		s.Run(2)
		assert.InEpsilon(t, -0.02, s.Seesaws.Of(plank).Angle, 0.02)
	})
}
