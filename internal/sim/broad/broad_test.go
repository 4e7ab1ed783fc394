package broad_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

func TestEveryTwoBodiesThatOverlapArePairedIfTheirLayersMeet(t *testing.T) {
	stagetest.Seeds(t, 6, func(t *testing.T, d *stagetest.Dice) {
		s, size, common := stagetest.New(t, 0), d.Scale(0.02, 10), d.Vec(d.Scale(0.1, 12))
		for i := range 60 {
			def, at := stagetest.Dynamic(stagetest.Ball(size*d.Scale(0.2, 3)), 1), d.Vec(5*size)
			def.Kind, def.Sensor = body.Kinematic, i%2 == 0 // so that nothing is pushed clear
			def.Layers = components.Layers{Member: 1 << d.IntN(2), Mask: uint32(1 + d.IntN(3))}
			s.SetMotion(s.Add(def, at.X, at.Y, at.Z), common.Add(d.Vec(20*size)), geom.Vec3{})
		}
		overlaps := 0
		for range 10 {
			s.Step(3)
			for x := body.Slot(1); x <= 60; x++ {
				for y := body.Slot(1); y < x; y++ {
					a, b, paired := s.Body(x), s.Body(y), s.Contacts.Between(x, y) != 0
					if a.Sensor == b.Sensor || a.Layers.Mask&b.Layers.Member == 0 || b.Layers.Mask&a.Layers.Member == 0 {
						require.False(t, paired)
					} else if a.Pose.Position.Sub(b.Pose.Position).Len() < a.Outer+b.Outer {
						require.True(t, paired)
						overlaps++
					}
				}
			}
		}
		assert.Positive(t, overlaps)
	})
}

func TestBodiesOnOnePointMakeFewPairsEach(t *testing.T) {
	s := stagetest.New(t, 0)
	for range 400 {
		s.Add(stagetest.Dynamic(stagetest.Ball(0.5), 1), 0, 0, 0)
	}
	s.Step(2)
	assert.Len(t, s.Jam.Bodies, 400)
	assert.Less(t, s.Contacts.Pairs.Len(), 16*400)
	assert.Greater(t, s.Contacts.Pairs.Len(), 400)
}

// A body that is removed before it has been searched for leaves its slot in the queue, and the next body takes that over.
func TestBodyInAReusedSlotIsQueuedOnceAndPaired(t *testing.T) {
	s := stagetest.New(t, 0)
	floor, crate := s.Floor(), stagetest.Dynamic(stagetest.Box(1, 1, 1), 1)
	s.Step(1)
	first := s.Add(crate, 0, 50, 0)
	s.Remove(first)
	second := s.Add(crate, 0, 1, 0)
	require.Equal(t, first, second)
	assert.Equal(t, []body.Slot{second}, s.Trees.Queue)
	s.Step(1)
	assert.NotZero(t, s.Contacts.Between(floor, second))
}
