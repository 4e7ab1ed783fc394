package space_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

func tumbling() space.Offset {
	return space.Offset{
		Base:     space.SpinUp{Position: geom.Vec3{X: 5}, Axis: geom.Vec3{X: 1, Y: 2}, Spin: 0.7, SpinRate: 0.1},
		Motion:   space.Drift{Position: space.At(geom.Vec3{Z: 3}), Velocity: geom.Vec3{X: 2, Y: -1}, Acceleration: geom.Vec3{Z: 0.4}},
		Rotation: geom.AxisAngle(geom.Vec3{Z: 1}, 1),
	}
}

func TestOffsetRatesAreTheDerivativesOfItsMotion(t *testing.T) {
	const h = 1e-4
	p := tumbling()
	before, now, after := p.At(2-h), p.At(2), p.At(2+h)
	assert.Less(t, after.Position.Sub(before.Position).Scale(0.5/h).Sub(now.Velocity).Len(), 1e-6)
	assert.Less(t, after.Velocity.Sub(before.Velocity).Scale(0.5/h).Sub(now.Acceleration).Len(), 1e-6)
	assert.Less(t, after.Rotation.Mul(before.Rotation.Inverse()).RotationVector().Scale(0.5/h).Sub(now.Spin).Len(), 1e-6)
	assert.Less(t, after.Spin.Sub(before.Spin).Scale(0.5/h).Sub(now.SpinRate).Len(), 1e-6)
	p.Motion.Velocity.X = math.NaN()
	assert.ErrorContains(t, space.Validate(&p), "Drift.Velocity")
}

func TestLocalUndoesCarry(t *testing.T) {
	axes, want := tumbling().At(2), tumbling().At(5)
	want.Spin.Z = 1
	got := axes.Local(axes.Carry(want))
	for _, off := range []geom.Vec3{
		got.Position.Sub(want.Position), got.Velocity.Sub(want.Velocity), got.Acceleration.Sub(want.Acceleration),
		got.Rotation.Mul(want.Rotation.Inverse()).RotationVector(), got.Spin.Sub(want.Spin), got.SpinRate.Sub(want.SpinRate),
	} {
		assert.Less(t, off.Len(), 1e-12)
	}
}

func TestUnturnedAxesKeepEveryDigitAcrossTheGalaxy(t *testing.T) {
	axes := space.State{Position: space.At(geom.Vec3{X: -3e20}).Add(geom.Vec3{X: 0.25})}
	far := space.State{Position: space.At(geom.Vec3{X: 4e20}).Add(geom.Vec3{X: 0.5})}
	assert.Equal(t, far.Position, axes.Carry(axes.Local(far)).Position)
	assert.False(t, axes.Carry(space.State{Position: space.At(geom.Vec3{X: 2 * space.Range})}).Position.Valid())
}
