package aabb_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/broadphase"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

func TestAABBsHoldTheirBodiesAtAnySpeed(t *testing.T) {
	stagetest.Seeds(t, 10, func(t *testing.T, d *stagetest.Dice) {
		s, common := stagetest.New(t, stagetest.G), d.Vec(d.Scale(1, 14))
		halves := map[body.Slot]geom.Vec3{}
		for range 20 {
			half, at := geom.Vec3{X: d.Scale(0.01, 8), Y: d.Scale(0.01, 8), Z: d.Scale(0.01, 8)}, d.Vec(20)
			def := stagetest.Dynamic(shape.Box{Half: half}, 1)
			def.Layers.Mask = 0
			slot := s.Add(def, at.X, at.Y, at.Z)
			s.SetMotion(slot, common.Add(d.Vec(3)), d.Vec(d.Scale(0.1, 8)))
			halves[slot] = half
		}
		for range 12 {
			s.Step(5)
			for slot, half := range halves {
				corner := s.Body(slot).Pose.Apply(half)
				require.Contains(t, s.Trees.Overlapping(nil, broadphase.AABB{Lo: corner, Hi: corner}), slot)
			}
		}
	})
}

func TestCastVisitsOnlyWhatIsNearItsWay(t *testing.T) {
	s := stagetest.New(t, 0)
	wall, ball := s.Add(stagetest.Static(stagetest.Box(1, 1, 1)), 5, 0, 0), s.Add(stagetest.Dynamic(stagetest.Ball(1), 1), 9, 0, 0)
	s.Add(stagetest.Static(stagetest.Box(1, 1, 1)), 5, 9, 0)
	s.Step(1)
	var met []body.Slot
	s.Trees.Along(&broadphase.AABB{}, geom.Vec3{X: 20}, 1, 1, func(slot body.Slot) float64 {
		met = append(met, slot)
		return 1
	})
	assert.ElementsMatch(t, []body.Slot{wall, ball}, met)
}
