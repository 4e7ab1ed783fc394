package joint_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

func TestJointReadsTheWeightThatHangsOnIt(t *testing.T) {
	stagetest.Seeds(t, 8, func(t *testing.T, d *stagetest.Dice) {
		s, mass, length := stagetest.New(t, stagetest.G), d.Scale(0.01, 20), d.Scale(0.1, 7)
		j := s.Pin(s.Add(stagetest.Dynamic(stagetest.Ball(0.1*length), mass), 0, -length, 0), body.Ground, geom.Vec3{})
		s.Run(0.5)
		assert.InEpsilon(t, mass*stagetest.G, s.Joints.Reading(j).Force, 1e-3)
	})
}

func TestJointKeepsItsBodiesFromCollidingUntilItIsRemoved(t *testing.T) {
	s := stagetest.New(t, 0)
	a, b := s.Add(stagetest.Dynamic(stagetest.Ball(1), 1), 0, 0, 0), s.Add(stagetest.Dynamic(stagetest.Ball(1), 1), 1, 0, 0)
	j := s.Pin(a, b, geom.Vec3{X: 0.5})
	s.Step(2)
	assert.Zero(t, s.Contacts.Between(a, b))
	s.RemoveJoint(j)
	s.Step(2)
	assert.NotZero(t, s.Contacts.Between(a, b))
	assert.False(t, s.Body(a).IsJointed)
}

func TestJointGoesWithItsBody(t *testing.T) {
	s := stagetest.New(t, stagetest.G)
	slot := s.Add(stagetest.Dynamic(stagetest.Ball(1), 1), 0, -2, 0)
	j := s.Pin(slot, body.Ground, geom.Vec3{})
	entity := s.Joints.All[j].Entity
	s.Step(1)
	s.Remove(slot)
	s.Step(1)
	assert.Equal(t, []ecs.Entity{entity}, s.Joints.Orphans)
	assert.Zero(t, s.Joints.Len())
}
