package misuse

import (
	"fmt"
	"io"
	"math"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// The limits here are those of docs/errors.md.

func TestTooManyEntitiesAreRefusedBeforeAnyIsMade(t *testing.T) {
	w := sim.New(t, world.Config{})
	for _, n := range []int{1 << 27, math.MaxInt} {
		assert.ErrorContains(t, attempt(func() { w.SpawnBatch(n, c.Body{}) }), "would pass the limit of 134217728")
	}
	assert.Equal(t, 1, w.Len())
	assert.NoError(t, w.Advance(1))
}

func TestComponentTypesHaveNoLimit(t *testing.T) {
	w := sim.New(t, sim.Earth())
	crowded := []any{c.Body{}}
	for i := range 2000 {
		own := reflect.Zero(reflect.StructOf([]reflect.StructField{{Name: fmt.Sprint("Field", i), Type: reflect.TypeFor[int]()}})).Interface()
		w.Spawn(own)
		if i < 300 {
			crowded = append(crowded, own)
		}
	}
	e := w.Spawn(crowded...)
	require.NoError(t, w.Restore(w.Snapshot(nil)))
	require.NoError(t, w.Advance(240))
	assert.InDelta(t, -sim.G/2, sim.Position(w, e).Y, 1e-9)
	assert.Greater(t, len(w.Components(e)), 300)
}

func TestFrameOfTooManyOrTooLongSubstepsIsRefused(t *testing.T) {
	for want, clock := range map[string]schedule.Clock{
		"at most 1048576 substeps": schedule.Fixed{Dt: 1e-9},
		"at most 1e+12 s":          schedule.Variable{MaxDt: math.Inf(1)},
	} {
		w := sim.New(t, world.Config{Clock: clock})
		assert.ErrorContains(t, w.Step(1e13), want)
		assert.Zero(t, w.Time())
	}
}

func TestFrameTooShortToStepIsCarriedOver(t *testing.T) {
	w := sim.New(t, world.Config{Clock: schedule.Variable{MaxDt: 1}})
	require.NoError(t, w.Step(0.6e-12))
	assert.Zero(t, w.Time())
	require.NoError(t, w.Step(0.6e-12))
	assert.Equal(t, 1.2e-12, w.Time())
}

func TestEmitterHoldsItsFireInATimeWarp(t *testing.T) {
	w := sim.New(t, world.Config{Clock: schedule.Variable{MaxDt: 1e6}})
	w.Spawn(c.Emitter{Interval: 0.1, Firing: true, Launch: up})
	assert.ErrorContains(t, w.Step(1e6), "more than 100,000 shots")
	require.NoError(t, w.Step(0.95))
	assert.Equal(t, 10, ecs.Select(w, ecs.With[c.Projectile]()).Count())
}

func TestPartOfAJointOnABodyIsReported(t *testing.T) {
	for _, part := range []any{c.Hinge{Axis: up}, c.Weld{}, c.Rope{Length: 1}, c.Motor{}, c.Drive{}} {
		w := sim.New(t, world.Config{})
		w.Spawn(c.Body{}, crate, part)
		assert.ErrorContains(t, w.Advance(1), reflect.TypeOf(part).Name()+" has no Joint beside it in substep 0; spawn the two on an entity of their own")
	}
	w := sim.New(t, world.Config{})
	hinge := w.Spawn(c.Hinge{Axis: up})
	require.Error(t, w.Advance(1))
	ecs.Set(w, hinge, c.Joint{A: w.Spawn(c.Body{}, crate), AnchorA: geom.Vec3{X: 1}})
	require.NoError(t, w.Advance(1))
	assert.False(t, ecs.Has[c.Fault](w, hinge))
	ecs.Remove[c.Joint](w, hinge)
	assert.NoError(t, w.Advance(1), "a joint that has let go may keep its parts")
}

func TestSaveNamesEveryUnregisteredType(t *testing.T) {
	w := sim.New(t, world.Config{})
	w.Spawn(toy{})
	w.Spawn(chatter{})
	err := w.Save(io.Discard)
	assert.ErrorContains(t, err, "misuse.toy is not registered")
	assert.ErrorContains(t, err, "misuse.chatter is not registered")
}
