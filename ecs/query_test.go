package ecs_test

import (
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/hosting"
)

func TestTablesComeInTheSameOrderWhateverTheHistory(t *testing.T) {
	for seed := range 10 {
		rng, s := seeded(seed), related()
		cosmetic := s.SpawnBatch(5)
		for _, i := range rng.Perm(len(cosmetic)) { // shuffles the indices that the parents get
			s.Despawn(cosmetic[i])
		}
		elder, younger := s.Spawn(), s.Spawn()
		inOrder := [][]any{
			{childOf{}}, {childOf{elder}}, {childOf{younger}}, {frozen{}}, {}, {position{}}, {velocity{}, position{}}, {velocity{}},
		}
		q := ecs.NewQuery1[health](s)
		for _, i := range rng.Perm(len(inOrder)) {
			s.Spawn(append(inOrder[i], health(i))...)
			q.Count()
		}
		var got []health
		q.Each(func(_ ecs.Entity, h *health) { got = append(got, *h) })
		require.Equal(t, []health{0, 1, 2, 3, 4, 5, 6, 7}, got)
	}
}

func TestAnAbsentOptionalIsNilInEveryKindOfLoop(t *testing.T) {
	s := ecs.NewStore()
	host(s).UseRunner(backwards{})
	s.SpawnBatch(3000, health(0))
	s.SpawnBatch(3000, health(1), position{}, frozen{})
	s.SpawnBatch(10, health(1), velocity{})
	q := ecs.NewQuery3[position, health, frozen](s, ecs.Optional[position](), ecs.Optional[frozen](), ecs.Without[velocity]())
	right := 0
	agree := func(a, b, c bool) bool { return a == b && b == c }
	table := func(t ecs.Table3[position, health, frozen]) {
		if agree(t.B[0] == 0, t.A == nil, t.C == nil) {
			right += len(t.Entities)
		}
	}
	q.Each(func(_ ecs.Entity, p *position, h *health, f *frozen) { // a literal, so that it is inlined
		if agree(*h == 0, p == nil, f == nil) {
			right++
		}
	})
	q.Parallel(func(_ ecs.Entity, p *position, h *health, f *frozen) {
		if agree(*h == 0, p == nil, f == nil) {
			right++
		}
	})
	for t := range q.Tables() {
		table(t)
	}
	q.ParallelTables(table)
	require.Equal(t, 4*6000, right)
}

func TestBreakingOutOfALoopAppliesItsChanges(t *testing.T) {
	s := ecs.NewStore()
	s.Spawn(health(0))
	s.Spawn(health(0), frozen{})
	for table := range ecs.NewQuery1[health](s).Tables() {
		s.Despawn(table.Entities[0])
		require.True(t, s.Iterating())
		require.Equal(t, 2, s.Len())
		break
	}
	require.False(t, s.Iterating())
	require.Equal(t, 1, s.Len())
}

func TestSettleRecoversFromAPanicInALoop(t *testing.T) {
	s := ecs.NewStore()
	e := s.Spawn(health(0))
	q, tracker := ecs.NewQuery1[health](s), ecs.Track[health](s)
	var spawned ecs.Entity
	requirePanic(t, "boom", func() {
		q.Each(func(_ ecs.Entity, h *health) {
			spawned = s.Spawn(frozen{})
			tracker.Drain(func(*ecs.Table, int, int) {})
			*h++
			q.Parallel(func(ecs.Entity, *health) { panic("boom") })
		})
	})
	s.Settle()
	require.False(t, s.Iterating() || s.InParallel())
	require.True(t, ecs.Has[frozen](s, spawned))
	require.True(t, tracker.Pending())
	s.Despawn(e)
	require.False(t, s.Alive(e))
}

func TestParallelLoopsVisitEachEntityOnceAndMayReadAnything(t *testing.T) {
	for _, runner := range []hosting.Runner{nil, goroutines(1), goroutines(3), backwards{}} {
		s := related()
		host(s).UseRunner(runner)
		prepared := 0
		host(s).BeforeParallel(func() { require.False(t, s.InParallel()); prepared++ })
		ecs.SetResource(s, health(1))
		beacon := s.Spawn(velocity{X: 1})
		s.SpawnBatch(3001, health(0), position{})
		for n := range 50 {
			s.SpawnBatch(n, health(0), position{}, childOf{s.Spawn()})
		}
		tracker := ecs.Track[position](s)
		tracker.Drain(func(*ecs.Table, int, int) {})

		q, inner := ecs.NewQuery1[health](s), ecs.NewQuery1[velocity](s)
		q.Parallel(func(e ecs.Entity, h *health) {
			if s.InParallel() && s.Alive(e) && !ecs.Has[label](s, e) {
				*h += *ecs.Resource[health](s)
			}
			inner.Parallel(func(_ ecs.Entity, v *velocity) { ecs.Get[position](s, e).move(v) })
		})
		var rows atomic.Int64
		q.ParallelTables(func(t ecs.Table1[health]) {
			rows.Add(int64(len(t.A)))
			for i, e := range t.Entities {
				t.A[i] += 10
				ecs.Set(s, e, position{X: ecs.Get[position](s, e).X + ecs.Get[velocity](s, beacon).X})
			}
		})

		require.Equal(t, 2, prepared)
		require.EqualValues(t, q.Count(), rows.Load())
		right := 0
		tracker.Drain(func(t *ecs.Table, lo, hi int) {
			for _, e := range t.Entities()[lo:hi] {
				if p, _ := ecs.Peek[position](s, e); p.X == 2 && *ecs.Get[health](s, e) == 11 {
					right++
				}
			}
		})
		require.Equal(t, q.Count(), right)
	}
}

func TestChangesOfStructurePanicInAParallelLoopOfAnySize(t *testing.T) {
	s := related()
	e := s.Spawn(health(0), follows{})
	spawner, sender := ecs.NewSpawner1[health](s), ecs.NewSender[health](s)
	for _, f := range []func(){
		func() { s.Spawn() },
		func() { spawner.Spawn(0) },
		func() { s.Despawn(e) },
		func() { s.DespawnAll() },
		func() { ecs.Set(s, e, childOf{}) },
		func() { ecs.Set(s, e, follows{Leader: e}) },
		func() { ecs.Set(s, e, label{}) },
		func() { ecs.Remove[health](s, e) },
		func() { ecs.Emit(s, 1) },
		func() { sender.Emit(1) },
	} {
		requirePanic(t, "inside a parallel loop; ", func() {
			ecs.NewQuery1[health](s).Parallel(func(ecs.Entity, *health) { f() })
		})
		s.Settle()
		require.Equal(t, []ecs.Entity{e}, selected(s))
		require.Equal(t, []any{follows{}, health(0)}, s.Components(e))
	}
}
