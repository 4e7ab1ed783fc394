package misuse

import (
	"flag"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

var hours = flag.Float64("hours", 0.02, "simulated hours of spawning and despawning")

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

type chatter struct{ Words [8]uint64 }

// churn spawns, twenty times a second, one of each thing that the engine keeps something for, and despawns those of before.
func churn(w *world.World) func(*schedule.Tick) {
	var living []ecs.Entity
	return func(t *schedule.Tick) {
		if t.Step%12 != 0 {
			return
		}
		for _, e := range living {
			t.Despawn(e)
		}
		n := t.Random().Float64()
		hull, _ := shape.NewHull([]geom.Vec3{{}, {X: 1 + n}, {Y: 1}, {Z: 1}})
		ball := t.Spawn(c.Body{}, sim.Ball(0.5), sim.At(n, 0.5, 0))
		traveller := t.Spawn(c.Body{}, c.Velocity{X: 10}, c.Force{X: 1})
		bubble := t.Spawn(c.Bubble{Path: space.Drift{Position: space.At(geom.Vec3{X: 50 + n})}, Focus: traveller, MaxDistance: 10, Reach: 100})
		_ = physics.Transfer(t, traveller, bubble)
		living = append(living[:0], t.Spawn(c.Joint{A: ball, AnchorB: up, BreakForce: 1}), ball, traveller, bubble,
			t.Spawn(c.Chunk{Shape: hull}), t.Spawn(c.Body{}, c.Rails{Path: orbit}), t.Spawn(c.Body{Mass: -1}))
		ecs.Emit(w, chatter{})
		ecs.EmitAt(w, t.Step+100, chatter{})
	}
}

func TestMemoryStaysFlatThroughChurnWithEventsThatNobodyReads(t *testing.T) {
	w := sim.New(t, world.Config{Gravity: earth, Workers: 1})
	sim.Floor(w)
	w.Spawn(sim.At(5, 1, 0), c.Emitter{Interval: 0.05, Firing: true, Launch: geom.Vec3{Y: -100}})
	sim.Hook(w, schedule.Substep, churn(w))
	run := func(seconds float64) int64 {
		for end := w.Time() + seconds; w.Time() < end; {
			_ = w.Step(1.0 / 50) // there is bad data among the rest
		}
		return liveHeap()
	}
	settled := run(10)
	for range 4 {
		heap := run(*hours * 3600 / 4)
		t.Logf("%.2f hours: %d entities, %+d bytes", w.Time()/3600, w.Len(), heap-settled)
		// By default that is less than 12 bytes for each round of spawning.
		require.Less(t, heap-settled, int64(16<<10))
	}
}

func TestReaderThatFallsFarBehindIsReportedByName(t *testing.T) {
	const limit = 1 << 18
	w := sim.New(t, world.Config{})
	diligent, idle, watcher := ecs.NewReader[int](w, "diligent"), ecs.NewReader[int](w, "scoreboard"), ecs.Watch[int](w)
	snapshot, sent := new(world.Snapshot), 0
	frame := func(events int) error {
		for range diligent.Read() { // it keeps up
		}
		for range events {
			ecs.Emit(w, sent)
			sent++
		}
		require.NoError(t, w.Restore(w.Snapshot(snapshot)), "as under rollback")
		return w.Advance(1)
	}
	require.NoError(t, frame(limit), "a burst has a frame in which to be read")
	err := frame(0)
	assert.ErrorContains(t, err, `the reader "scoreboard" has 262144 events of type int unread`)
	assert.ErrorContains(t, err, "the watcher made at day_test.go:")
	assert.NotContains(t, err.Error(), "diligent")

	watcher.Close()
	require.NoError(t, frame(limit-1), "it is reported again only when it has doubled")
	require.NoError(t, frame(1))
	assert.ErrorContains(t, frame(0), `"scoreboard" has 524288 events`)

	next := 0
	for event := range idle.Read() {
		if event == next {
			next++
		}
	}
	assert.Equal(t, sent, next, "nothing is dropped")
	require.NoError(t, frame(limit))
	assert.ErrorContains(t, frame(0), `"scoreboard" has 262144 events`)
}
