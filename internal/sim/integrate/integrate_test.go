package integrate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

// Some of these go through the SIMD kernels, and the others through the general path.
func TestEveryKindOfBodyFollowsItsParabolaAndItsSpin(t *testing.T) {
	stagetest.Seeds(t, 8, func(t *testing.T, d *stagetest.Dice) {
		for kind, change := range []func(*stagetest.Def){
			func(*stagetest.Def) {},
			func(def *stagetest.Def) { def.Shape = stagetest.Box(1, 2, 3) },
			func(def *stagetest.Def) { def.Locks.Angular.X = true },
			func(def *stagetest.Def) { def.HasBalance, def.Balance = true, geom.Vec3{X: 0.3} },
			func(def *stagetest.Def) { def.GravityScale = 0.5 },
			func(def *stagetest.Def) { def.Kind, def.GravityScale = body.Kinematic, 0 },
		} {
			s, def := stagetest.New(t, stagetest.G), stagetest.Dynamic(stagetest.Ball(1), d.Scale(0.01, 20))
			change(&def)
			slot, velocity, spin := s.Add(def, 0, 0, 0), d.Vec(d.Scale(0.1, 14)), geom.Vec3{Z: d.Scale(0.01, 9)}
			s.SetMotion(slot, velocity, spin)
			want := s.Body(slot).Centre().Add(velocity).Add(geom.Vec3{Y: -0.5 * stagetest.G * def.GravityScale})
			s.Run(1)
			b := s.Body(slot)
			assert.Less(t, b.Centre().Sub(want).Len(), 1e-9, "kind %d", kind)
			assert.Less(t, b.Pose.Rotation.Mul(geom.FromRotationVector(spin.Neg())).RotationVector().Len(), 1e-6, "kind %d", kind)
		}
	})
}

func TestBodyThatDivergesIsHaltedAndListed(t *testing.T) {
	s := stagetest.New(t, stagetest.G)
	slot := s.Add(stagetest.Dynamic(stagetest.Ball(1), 1), 0, 0, 0)
	s.SetMotion(slot, geom.Vec3{X: 2 * body.Fastest}, geom.Vec3{})
	s.Step(1)
	assert.Equal(t, []body.Slot{slot}, s.Bodies.Diverged)
	assert.Zero(t, s.Body(slot).Pose.Position)
}
