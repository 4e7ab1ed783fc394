package ecs_test

import (
	"runtime"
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

func TestChangesBehindAPanickingObserverAreAppliedFirst(t *testing.T) {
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
	require.False(t, s.Iterating())
	require.Equal(t, []any{position{X: 1}}, s.Components(later))
}

func TestEveryChangeIsFinishedBeforeAnObserversPanic(t *testing.T) {
	for name, change := range map[string]func(*ecs.Store, ecs.Entity){
		"Spawn":      func(s *ecs.Store, _ ecs.Entity) { s.Spawn(health(1), position{}) },
		"SpawnBatch": func(s *ecs.Store, _ ecs.Entity) { s.SpawnBatch(5, health(1), position{}) },
		"a spawner":  func(s *ecs.Store, _ ecs.Entity) { ecs.NewSpawner1[health](s).Spawn(1) },
		"Set":        func(s *ecs.Store, _ ecs.Entity) { ecs.Set(s, s.Spawn(), health(2)) },
		"SetAll":     func(s *ecs.Store, _ ecs.Entity) { ecs.SetAll(s, health(2)) },
		"Remove":     func(s *ecs.Store, e ecs.Entity) { ecs.Remove[health](s, e) },
		"RemoveAll":  func(s *ecs.Store, _ ecs.Entity) { ecs.RemoveAll[health](s) },
		"Despawn":    (*ecs.Store).Despawn,
		"DespawnAll": func(s *ecs.Store, _ ecs.Entity) { s.DespawnAll() },
	} {
		outcome := func(panics bool) (heard int, state [][]any) {
			s := ecs.NewStore()
			s.SpawnBatch(3, position{})
			first, all := s.SpawnBatch(3, health(1), position{})[0], ecs.NewQuery1[position](s)
			for _, observe := range []func(ecs.Host, func(ecs.Entity, *health)) func(){ecs.OnAdd[health], ecs.OnRemove[health]} {
				observe(s, func(ecs.Entity, *health) {
					s.Spawn(frozen{})
					all.Parallel(func(ecs.Entity, *position) {
						if panics {
							panic("boom")
						}
					})
				})
				observe(s, func(ecs.Entity, *health) { heard++ })
			}
			if panics {
				require.PanicsWithValue(t, "boom", func() { change(s, first) }, name)
			} else {
				change(s, first)
			}
			require.False(t, s.Iterating() || s.InParallel(), name)
			for _, table := range ecs.Select(s).Tables() {
				for _, e := range table.Entities() {
					state = append(state, s.Components(e))
				}
			}
			return heard, state
		}
		wantHeard, want := outcome(false)
		heard, got := outcome(true)
		require.Equal(t, wantHeard, heard, name)
		require.Equal(t, want, got, name)
	}
}

func TestARuntimeErrorInAnObserverKeepsItsStack(t *testing.T) {
	s := ecs.NewStore()
	ecs.OnAdd(s, func(e ecs.Entity, _ *health) { ecs.Get[position](s, e).X++ })
	defer func() {
		cause, ok := recover().(runtime.Error)
		require.True(t, ok)
		require.ErrorContains(t, cause, "nil pointer")
		require.ErrorContains(t, cause, t.Name()+".func1")
	}()
	s.Spawn(health(1))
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
