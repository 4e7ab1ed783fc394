package integrate_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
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

// In a bubble whose axes turn, even by nothing, every body takes the general path.
func TestKernelsMoveBodiesAsTheGeneralPathDoes(t *testing.T) {
	stagetest.Seeds(t, 6, func(t *testing.T, d *stagetest.Dice) {
		var points []geom.Vec3
		for range 10 {
			points = append(points, d.Vec(0.4).Add(geom.Vec3{X: 0.1}))
		}
		hull, err := shape.NewHull(points)
		require.NoError(t, err)
		velocity, spin := d.Vec(1), d.Vec(4)
		for _, form := range []shape.Shape{stagetest.Box(0.2, 0.2, 0.2), stagetest.Box(0.1, 0.2, 0.3), hull} {
			for _, locks := range []components.Locks{
				{}, {Angular: components.Axes{Y: true}}, {Linear: components.Axes{Y: true}},
				{Linear: components.Axes{Z: true}, Angular: components.Axes{X: true, Y: true}},
			} {
				def := stagetest.Dynamic(form, 2)
				def.Locks, def.HasBalance, def.Balance = locks, d.IntN(2) == 0, d.Vec(0.05)
				var twins [2]body.Body
				for i := range twins {
					s := stagetest.New(t, stagetest.G)
					s.Field.Turning = i == 1
					slot := s.Add(def, 0, 0, 0)
					s.SetMotion(slot, velocity, spin)
					s.Step(60)
					twins[i] = s.Body(slot)
				}
				fast, slow, impulse := twins[0], twins[1], body.Twist{Linear: velocity, Angular: spin}
				const format = "a %T with %+v"
				assert.Less(t, fast.Pose.Position.Sub(slow.Pose.Position).Len()+fast.Arm.Sub(slow.Arm).Len(), 1e-9, format, form, locks)
				assert.Less(t, fast.Pose.Rotation.Mul(slow.Pose.Rotation.Inverse()).RotationVector().Len(), 1e-8, format, form, locks)
				assert.True(t, fast.Twist().AddScaled(slow.Twist(), -1).IsUnder(1e-7), format, form, locks)
				want := slow.Response(impulse)
				assert.True(t, fast.Response(impulse).AddScaled(want, -1).IsUnder(1e-5*math.Sqrt(want.Dot(want))), format, form, locks)
			}
		}
	})
}
