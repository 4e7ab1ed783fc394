package paths_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge/paths"
	"github.com/fulcrum/fulcrum/internal/hosting"
)

// falling is a game's own path, x = t², that can be made to panic.
type falling struct{ broken bool }

func (f *falling) At(time float64) space.State {
	if f.broken {
		panic("broken")
	}
	return space.Drift{Acceleration: geom.Vec3{X: 2}}.At(time)
}

func TestAPathThatPanicsGoesOnByDeadReckoning(t *testing.T) {
	var panics hosting.Panics
	panics.Hold()
	v, own := paths.New(&panics), &falling{}
	built := space.Offset{Base: own, Motion: space.Drift{Position: space.At(geom.Vec3{Y: 5})}}
	v.BeginRound()
	v.Record(built, 1)
	v.EndRound()

	own.broken = true
	var s space.State
	assert.True(t, v.Answered(func() { s = v.StateAt(built, 3) }))
	assert.Equal(t, geom.Vec3{X: 9, Y: 5}, s.Position.Sub(space.Coord{}))
	assert.Equal(t, "broken", panics.Take().Value)

	v.BeginRound()
	v.EndRound()
	assert.False(t, v.Answered(func() { s = v.StateAt(built, 3) }), "a path that is no longer in use has no fallback")
	assert.False(t, s.Valid())
}

func TestMovingAPathAddsUpAndWrapsItOnce(t *testing.T) {
	own := &falling{}
	moved := paths.Moved(paths.Moved(own, geom.Vec3{Y: 1}, geom.Vec3{Z: 2}, 1), geom.Vec3{Y: 10}, geom.Vec3{}, 2)
	assert.Equal(t, geom.Vec3{X: 16, Y: 11, Z: 6}, moved.At(4).Position.Sub(space.Coord{}))
	assert.Same(t, own, moved.(space.Offset).Base)
}
