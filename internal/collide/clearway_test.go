package collide

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

func TestNoWayIsClearFromInsideASolid(t *testing.T) {
	for _, s := range []shape.Shape{
		shape.Sphere{Radius: 1}, shape.Box{Half: v3(1, 1, 1)}, shape.Capsule{Radius: 1, HalfHeight: 2}, shape.Cylinder{Radius: 1, HalfHeight: 1},
		shape.Cone{Radius: 2, HalfHeight: 2}, shape.TaperedCapsule{BottomRadius: 1, TopRadius: 0.5, HalfHeight: 1},
	} {
		solid, err := Prepare(s)
		require.NoError(t, err)
		placed := Placed{Solid: &solid, Pose: geom.Pose{Rotation: geom.Quat{W: 1}}}
		for _, way := range []vec{v3(5, 0, 0), v3(-5, 0, 0), v3(0, 5, 0), v3(1, -4, 2)} {
			assert.Zero(t, placed.Clearway(v3(0.3, 0.1, 0), way, 0.01, 1), "%#v along %v", s, way)
		}
	}
}
