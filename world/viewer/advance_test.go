package viewer_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/hosting"
	"github.com/fulcrum/fulcrum/internal/viewer/viewertest"
	"github.com/fulcrum/fulcrum/internal/viewer/wire"
	"github.com/fulcrum/fulcrum/world/viewer"
)

// serve runs a server's loop, of four substeps a tick, on a goroutine of its own. It counts the ticks that have begun.
func (g *game) serve() (b *viewertest.Browser, ticks *atomic.Uint64) {
	ticks = new(atomic.Uint64)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for g.t.Context().Err() == nil {
			ticks.Add(1)
			assert.NoError(g.t, g.Advance(4))
			time.Sleep(time.Millisecond)
		}
	}()
	g.t.Cleanup(func() {
		assert.NoError(g.t, g.viewer.Close())
		<-ended
	})
	return viewertest.Open(g.t, g.url, func() {}), ticks
}

func TestAServerThatCallsAdvanceCanBePausedSteppedAndResumed(t *testing.T) {
	b, ticks := newGame(t, viewer.Config{}).serve()
	b.Send(wire.Command{Op: wire.OpPause, On: true})
	b.Until(func() bool { return b.Status.Paused })
	step := b.Status.Step
	assert.Contains(t, b.Refused(`{"op":"clock","clock":{"kind":"variable","hz":30}}`), "calls Advance")
	time.Sleep(20 * time.Millisecond)
	require.Equal(t, step, 4*ticks.Load(), "the loop stands still, and its count of ticks is true")

	b.Send(wire.Command{Op: wire.OpFrame})
	b.Send(wire.Command{Op: wire.OpFrame})
	b.Send(wire.Command{Op: wire.OpSubstep})
	b.Until(func() bool { return b.Status.Step > step+8 })
	assert.True(t, b.Status.Paused)
	assert.Equal(t, step+9, b.Status.Step)
	assert.Equal(t, step+8, 4*ticks.Load(), "the loop ran both frames itself")

	b.Send(wire.Command{Op: wire.OpPause})
	b.Until(func() bool { return b.Status.Step > step+100 })
}

func TestAPausedServerGoesOnWhenTheBrowserLeaves(t *testing.T) {
	b, ticks := newGame(t, viewer.Config{}).serve()
	b.Send(wire.Command{Op: wire.OpPause, On: true})
	b.Until(func() bool { return b.Status.Paused })
	paused := ticks.Load()
	require.NoError(t, b.Conn.CloseNow())
	require.Eventually(t, func() bool { return ticks.Load() > paused+3 }, time.Minute, time.Millisecond)
}

func TestSlowMotionSpacesOutAServersTicks(t *testing.T) {
	b, ticks := newGame(t, viewer.Config{}).serve()
	b.Send(wire.Command{Op: wire.OpSpeed, Value: 0.25})
	b.Until(func() bool { return b.Status.Speed == 0.25 })
	began, first := time.Now(), ticks.Load()
	b.Until(func() bool { return ticks.Load() > first+5 })
	assert.GreaterOrEqual(t, time.Since(began), 4*time.Second/15, "a tick of 1/60 s takes four times as long")
}

func TestAGameThatPausesItselfAndAdvancesIsNotHeld(t *testing.T) {
	g := newGame(t, viewer.Config{})
	g.SetPaused(true)
	require.NoError(t, g.SetTimeScale(1e-9))
	b := viewertest.Open(t, g.url, func() { require.NoError(t, g.Advance(1)) })
	b.Until(func() bool { return b.Status.Step > 20 })
	assert.True(t, b.Status.Paused)
}

func TestARollbackIsNotShown(t *testing.T) {
	g := newGame(t, viewer.Config{})
	require.NoError(t, g.Advance(4))
	host := ecs.Resource[hosting.Controls](g)
	snapshot, bookmark := g.Snapshot(nil), host.Bookmark(1000)
	b := viewertest.Open(t, g.url, func() {
		require.NoError(t, g.Restore(snapshot))
		host.BeginResimulation(bookmark)
		require.NoError(t, g.Advance(4))
		host.EndResimulation()
		require.NoError(t, g.Advance(8))
	})
	assert.EqualValues(t, 16, b.Status.Step)
}

func TestALargeWorldIsShownAndProfiledToo(t *testing.T) {
	g := newGame(t, viewer.Config{})
	g.SpawnBatch(3000, components.Position{Y: 5})
	ecs.Set(g, g.crate, components.Velocity{Y: 20})
	b := g.open()
	b.Until(func() bool { return len(b.Status.Profile.Substeps) > 12 })
	assert.Len(t, b.Picture.Solids, 3002)
	for frame := range b.Status.Profile.Substeps {
		var nanos int64
		for _, r := range b.Status.Profile.Rows {
			nanos += r.Nanos[frame]
		}
		assert.Positive(t, nanos, "frame %d", frame)
	}
}
