package frames_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge/bridgetest"
)

// turntable is a frame at x = 100 that has made a quarter turn about Z, and turns at 2 rad/s.
type turntable struct{}

func (turntable) At(float64) space.State {
	return space.State{Position: space.At(geom.Vec3{X: 100}), Rotation: geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2), Spin: geom.Vec3{Z: 2}}
}

func TestAbsoluteStateAddsTheFramesOwnMotion(t *testing.T) {
	r := bridgetest.New(t)
	bubble := r.Store.Spawn(components.Bubble{Path: turntable{}})
	s := r.Frames.Absolute(r.Ball(3, components.In{Bubble: bubble}, components.Velocity{X: 1}))
	assert.InDelta(t, 0, s.Position.Sub(space.At(geom.Vec3{X: 100, Y: 3})).Len(), 1e-12)
	assert.InDelta(t, 0, s.Velocity.Sub(geom.Vec3{X: -2 * 3, Y: 1}).Len(), 1e-12)
	assert.Equal(t, geom.Vec3{Z: 2}, s.Spin)
}

func TestOnlyWhatIsInNoBubbleIsOnAPath(t *testing.T) {
	r := bridgetest.New(t)
	s, ok := r.Frames.OnPath(r.Store.Spawn(components.Rails{Path: space.Drift{Velocity: geom.Vec3{X: 2}}}), 5)
	assert.True(t, ok)
	assert.Equal(t, geom.Vec3{X: 10}, s.Position.Sub(space.Coord{}))
	_, ok = r.Frames.OnPath(r.Ball(0), 5)
	assert.False(t, ok)
}
