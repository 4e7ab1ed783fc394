package shape_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

func TestCapsuleBetweenHasItsCapsOnThePoints(t *testing.T) {
	a := geom.Vec3{X: 1, Y: 2, Z: 3}
	for _, along := range []geom.Vec3{{}, {Y: 2}, {Y: -2}, {X: 1e-9, Y: -2}, {X: -3, Y: 1, Z: 7}} {
		part := shape.CapsuleBetween(a, a.Add(along), 0.25)
		capsule := part.Shape.(shape.Capsule)
		require.NoError(t, shape.Validate(capsule))
		require.Equal(t, 0.25, capsule.Radius)
		require.InDelta(t, 0, part.Pose.Apply(geom.Vec3{Y: -capsule.HalfHeight}).Sub(a).Len(), 1e-14)
		require.InDelta(t, 0, part.Pose.Apply(geom.Vec3{Y: capsule.HalfHeight}).Sub(a.Add(along)).Len(), 1e-14)
	}
}
