package hidden_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/bridge/hidden"
)

func TestATiltLeadsBackToNeutralUntilTheRotationIsWritten(t *testing.T) {
	neutral, axis := geom.AxisAngle(geom.Vec3{Y: 1}, 1), geom.Vec3{Z: 1}
	shown := neutral.Mul(geom.AxisAngle(axis, 0.3))
	tilt := hidden.TiltAt(shown, axis, 0.3)
	assert.InDelta(t, 0, shown.Mul(tilt.Back).Mul(neutral.Inverse()).RotationVector().Len(), 1e-12)
	assert.True(t, tilt.HoldsFor(shown))
	assert.False(t, tilt.HoldsFor(neutral))
	assert.False(t, hidden.Tilt{}.HoldsFor(geom.Quat{}))
}
