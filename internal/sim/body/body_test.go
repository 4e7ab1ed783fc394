package body_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

func TestImpulseMovesATurnedBoxAsItsInertiaSays(t *testing.T) {
	stagetest.Seeds(t, 20, func(t *testing.T, d *stagetest.Dice) {
		s, mass := stagetest.New(t, 0), d.Scale(0.001, 30)
		x, y, z := d.Scale(0.01, 10), d.Scale(0.01, 10), d.Scale(0.01, 10)
		slot, turn := s.Add(stagetest.Dynamic(stagetest.Box(x, y, z), mass), 0, 0, 0), geom.FromRotationVector(d.Vec(2))
		s.Place(slot, geom.Pose{Rotation: turn})
		impulse := body.Twist{Linear: d.Vec(1), Angular: d.Vec(1)}

		own := turn.Unrotate(impulse.Angular).Scale(3 / mass)
		want := turn.Rotate(geom.Vec3{X: own.X / (y*y + z*z), Y: own.Y / (x*x + z*z), Z: own.Z / (x*x + y*y)})
		got := s.Body(slot).Response(impulse)
		assert.Less(t, got.Angular.Sub(want).Len(), 1e-4*want.Len())
		assert.Less(t, got.Linear.Scale(mass).Sub(impulse.Linear).Len(), 1e-6)
	})
}

func TestLockedAxesGiveNoResponse(t *testing.T) {
	s, def := stagetest.New(t, 0), stagetest.Dynamic(stagetest.Box(1, 2, 3), 3)
	def.Locks = components.Locks{Linear: components.Axes{Z: true}, Angular: components.Axes{X: true, Y: true}}
	all := geom.Vec3{X: 15, Y: 15, Z: 15}
	got := s.Body(s.Add(def, 0, 0, 0)).Response(body.Twist{Linear: all, Angular: all})
	assert.Less(t, got.Linear.Sub(geom.Vec3{X: 5, Y: 5}).Len(), 1e-6)
	assert.Less(t, got.Angular.Sub(geom.Vec3{Z: 3}).Len(), 1e-6)
}

func TestPrecessionKeepsEnergyAndAngularMomentum(t *testing.T) {
	stagetest.Seeds(t, 10, func(t *testing.T, d *stagetest.Dice) {
		s := stagetest.New(t, 0)
		b := s.Body(s.Add(stagetest.Dynamic(stagetest.Box(d.Scale(0.01, 8), d.Scale(0.01, 8), d.Scale(0.01, 8)), 1), 0, 0, 0))
		b.Spin = d.Vec(d.Scale(0.5, 7))
		momentum := func() geom.Vec3 { return b.LocalInertia.Rotated(b.Pose.Rotation).Apply(b.Spin) }
		start, energy := momentum(), momentum().Dot(b.Spin)
		for range 500 {
			b.Precess(stagetest.H)
		}
		assert.Less(t, momentum().Sub(start).Len(), 1e-9*start.Len())
		assert.InEpsilon(t, energy, momentum().Dot(b.Spin), 1e-5)
	})
}
