package ecs_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
)

func TestObserversSeeEachArrivalAndDepartureOnceWithTheEntityWhole(t *testing.T) {
	s := related()
	ecs.Brings[health](s, position{X: 1})
	holders := map[ecs.Entity]bool{}
	ecs.OnAdd(s, func(e ecs.Entity, h *health) {
		require.False(t, holders[e])
		require.Equal(t, health(5), *h)
		require.Equal(t, 1.0, ecs.Get[position](s, e).X)
		holders[e] = true
	})
	ecs.OnRemove(s, func(e ecs.Entity, h *health) {
		require.True(t, holders[e] && ecs.Has[position](s, e))
		require.Same(t, h, ecs.Get[health](s, e))
		delete(holders, e)
	})
	e := s.Spawn(frozen{})
	for i, step := range []struct {
		do      func()
		holders int
	}{
		{func() { s.Spawn(health(5), childOf{e}) }, 1},
		{func() { s.SpawnBatch(3, health(5)) }, 4},
		{func() { ecs.NewSpawner1[health](s).Spawn(5) }, 5},
		{func() { ecs.Set(s, e, health(5)); ecs.Set(s, e, health(5)) }, 6},
		{func() { ecs.Remove[health](s, e) }, 5},
		{func() { ecs.RemoveAll[health](s) }, 0},
		{func() { ecs.SetAll(s, health(5)) }, 6},
		{func() { s.Despawn(e) }, 4},
		{func() { s.DespawnAll() }, 0},
	} {
		step.do()
		require.Len(t, holders, step.holders, "step %d", i)
	}
}

func TestObserversMayChangeTheStructure(t *testing.T) {
	s := ecs.NewStore()
	ecs.OnAdd(s, func(e ecs.Entity, h *health) {
		ecs.Set(s, e, frozen{})
		if *h > 0 {
			s.Spawn(*h - 1)
		}
		require.False(t, ecs.Has[frozen](s, e))
	})
	ecs.OnRemove(s, func(e ecs.Entity, _ *health) {
		s.Despawn(e)
		s.Spawn(position{})
	})
	s.Spawn(health(99))
	require.Len(t, selected(s, ecs.With[health](), ecs.With[frozen]()), 100)
	s.DespawnAll()
	require.Len(t, selected(s, ecs.With[position]()), 100)
	require.Equal(t, 100, s.Len())
}

func TestACancelledObserverIsNeverCalledAgain(t *testing.T) {
	s := ecs.NewStore()
	var calls []string
	var first, second func()
	first = ecs.OnAdd(s, func(ecs.Entity, *health) { calls = append(calls, "first"); first(); second(); second() })
	second = ecs.OnAdd(s, func(ecs.Entity, *health) { calls = append(calls, "second") })
	ecs.OnAdd(s, func(ecs.Entity, *health) { calls = append(calls, "third") })
	spawner := ecs.NewSpawner1[health](s)
	ecs.OnRemove(s, func(ecs.Entity, *health) { calls = append(calls, "removed") })()
	spawner.Spawn(0)
	s.Despawn(spawner.Spawn(0))
	require.Equal(t, []string{"first", "third", "third"}, calls)
}

func TestChangesBehindAPanickingObserverAreAppliedBySettle(t *testing.T) {
	s := ecs.NewStore()
	s.Spawn(frozen{})
	ecs.OnAdd(s, func(ecs.Entity, *health) { panic("boom") })
	var later ecs.Entity
	requirePanic(t, "boom", func() {
		ecs.NewQuery1[frozen](s).Each(func(ecs.Entity, *frozen) {
			s.Spawn(health(0))
			later = s.Spawn(position{X: 1})
		})
	})
	s.Settle()
	require.Equal(t, []any{position{X: 1}}, s.Components(later))
}

func TestComponentsBringOthersAlong(t *testing.T) {
	s := ecs.NewStore()
	early := s.Spawn(health(1))
	ecs.PairBrings[velocity, frozen](s, label{Text: "pair"})
	ecs.Brings[position](s, velocity{X: 2})
	ecs.Brings[health](s, position{X: 1})
	require.Equal(t, []any{health(1), position{X: 1}, velocity{X: 2}}, s.Components(early))

	e := s.Spawn(velocity{X: 9}, frozen{}, health(1))
	require.Equal(t, []any{frozen{}, health(1), label{Text: "pair"}, position{X: 1}, velocity{X: 9}}, s.Components(e))
	late := s.Spawn(frozen{})
	ecs.Set(s, late, health(1))
	require.Len(t, s.Components(late), 5)

	ecs.OnRemove(s, func(ecs.Entity, *velocity) { t.Error("a reset is no removal") })
	tracker := ecs.Track[velocity](s)
	drained(tracker)
	ecs.Remove[velocity](s, e)
	require.True(t, tracker.Pending())
	require.Equal(t, velocity{X: 2}, *ecs.Get[velocity](s, e))

	ecs.Remove[health](s, e)
	require.True(t, ecs.Has[position](s, e))
	ecs.Remove[position](s, e)
	require.Equal(t, []any{frozen{}, label{Text: "pair"}, velocity{X: 2}}, s.Components(e))
}
