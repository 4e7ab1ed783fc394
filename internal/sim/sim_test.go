package sim_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

// Each edit touches several stores, and Step checks that they all still agree.
func TestStoresAgreeThroughRandomEdits(t *testing.T) {
	stagetest.Seeds(t, 10, func(t *testing.T, d *stagetest.Dice) {
		s := stagetest.New(t, stagetest.G)
		s.Options.Sleep = true
		s.Floor()
		var slots []body.Slot
		for range 200 {
			at, def := d.Vec(2), stagetest.Dynamic(stagetest.Ball(d.Scale(0.1, 3)), d.Scale(0.1, 8))
			def.Kind, def.Sensor = [...]body.Kind{body.Static, body.Kinematic, body.Dynamic, body.Dynamic}[d.IntN(4)], d.IntN(8) == 0
			if len(slots) < 2+d.IntN(20) {
				slots = append(slots, s.Add(def, at.X, at.Y+2, at.Z))
				continue
			}
			i := d.IntN(len(slots))
			switch slot := slots[i]; d.IntN(5) {
			case 0:
				s.Remove(slot)
				slots = slices.Delete(slots, i, i+1)
			case 1:
				s.Place(slot, geom.Pose{Position: at.Add(geom.Vec3{Y: 2}), Rotation: geom.Quat{W: 1}})
			case 2:
				s.Pin(slot, slots[(i+1)%len(slots)], s.Body(slot).Pose.Position)
			case 3:
				s.Configure(slot, &def.Traits, &def.Extras, collide.Ball(def.Shape.(shape.Sphere).Radius))
			default:
				s.Rebase(d.Vec(0.1), d.Vec(0.1), stagetest.H)
			}
			s.Step(1 + d.IntN(3))
		}
		assert.Empty(t, s.Bodies.Diverged)
	})
}

func TestRebaseChangesNothingButTheOrigin(t *testing.T) {
	stagetest.Seeds(t, 4, func(t *testing.T, d *stagetest.Dice) {
		var heights [2]float64
		for rebases := range 2 {
			s := stagetest.New(t, stagetest.G)
			floor := s.Floor()
			box := s.Add(stagetest.Dynamic(stagetest.Box(0.5, 0.5, 0.5), 1), 0, 1, 0)
			for range 6 {
				s.Run(0.1)
				if rebases > 0 {
					s.Rebase(d.Vec(d.Scale(1, 20)), d.Vec(d.Scale(1, 12)), stagetest.H)
				}
			}
			heights[rebases] = s.Body(box).Pose.Position.Sub(s.Body(floor).Pose.Position).Len()
		}
		assert.InDelta(t, 1.5, heights[0], 1e-3)
		assert.InDelta(t, heights[0], heights[1], 1e-6)
	})
}
