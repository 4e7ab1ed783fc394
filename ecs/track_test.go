package ecs_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
)

func drained(tracker *ecs.Tracker) (ranges [][2]int) {
	tracker.Drain(func(_ *ecs.Table, lo, hi int) { ranges = append(ranges, [2]int{lo, hi}) })
	return ranges
}

func TestATrackerReportsOnlyTheChunksThatWereStamped(t *testing.T) {
	s := ecs.NewStore()
	entities := s.SpawnBatch(10_000, health(0), position{})
	a, b := ecs.Track[health](s), ecs.Track[health](s)
	require.Equal(t, [][2]int{{0, 10_000}}, drained(a))
	require.Equal(t, [][2]int{{0, 10_000}}, drained(b))

	version := s.Version()
	healths, table := ecs.Access[health](s), ecs.Select(s).Tables()[0]
	ecs.Peek[health](s, entities[0])
	*healths.Peek(entities[1]) = 1
	healths.PeekColumn(table)[2] = 1
	ecs.NewQuery2[health, position](s, ecs.Reads[health]()).Each(func(ecs.Entity, *health, *position) {})
	s.Settle()
	require.False(t, a.Pending())
	require.Equal(t, version, s.Version())

	for _, row := range []int{70, 4095, 4096, 9999} {
		healths.Get(entities[row])
	}
	require.NotEqual(t, version, s.Version())
	require.Equal(t, [][2]int{{64, 128}, {4032, 4160}, {9984, 10_000}}, drained(a))
	require.Empty(t, drained(a))

	s.Despawn(entities[200]) // the last row moves here, with the stamp that only b has yet to see
	require.Empty(t, drained(a))
	require.Equal(t, [][2]int{{64, 128}, {192, 256}, {4032, 4160}, {9984, 9999}}, drained(b))
}

func TestALoopStampsAgainWhenItEnds(t *testing.T) {
	s := ecs.NewStore()
	s.Spawn(health(0))
	tracker := ecs.Track[health](s)
	drained(tracker)
	ecs.NewQuery1[health](s).Each(func(ecs.Entity, *health) { require.NotEmpty(t, drained(tracker)) })
	require.NotEmpty(t, drained(tracker))
}

func TestAPanicInADrainLosesNoStamp(t *testing.T) {
	s := ecs.NewStore()
	entities := s.SpawnBatch(1000, health(0))
	tracker := ecs.Track[health](s)
	drained(tracker)
	ecs.Get[health](s, entities[0])
	ecs.Get[health](s, entities[999])
	requirePanic(t, "boom", func() { tracker.Drain(func(*ecs.Table, int, int) { panic("boom") }) })
	s.Settle()
	require.Equal(t, [][2]int{{0, 1000}}, drained(tracker))
}

func TestClosingATrackerFreesItsPlace(t *testing.T) {
	s := ecs.NewStore()
	e := s.Spawn(health(0))
	var last *ecs.Tracker
	for range 64 {
		last = ecs.Track[health](s)
	}
	requirePanic(t, "Close one", func() { ecs.Track[health](s) })
	last.Close()
	next := ecs.Track[health](s)
	last.Close()
	ecs.Get[health](s, e)
	require.False(t, last.Pending())
	require.NotEmpty(t, drained(next))
}

// Each mirror is a copy of the healths that is refreshed only where its tracker says.
func TestTrackersNeverMissAWrite(t *testing.T) {
	type mirror struct {
		filter  ecs.Filter
		tracker *ecs.Tracker
		seen    map[ecs.Entity]health
	}
	for seed := range 12 {
		rng, s := seeded(seed), related()
		healths, leader, other := ecs.Access[health](s), s.Spawn(), s.Spawn()
		q := ecs.NewQuery1[health](s, ecs.With[frozen]())
		entities := s.SpawnBatch([]int{3, 200, 4200}[seed%3], health(1))
		mirrors := []mirror{{}, {}, {filter: ecs.Without[frozen]()}, {filter: ecs.Related[follows](leader)}}
		for i := range mirrors {
			mirrors[i].tracker, mirrors[i].seen = ecs.Track[health](s, mirrors[i].filter), map[ecs.Entity]health{}
		}
		pick := func() ecs.Entity { return entities[max(0, len(entities)-1-rng.IntN(1<<rng.IntN(13)))] }
		for n := range health(600) {
			version, pending := s.Version(), mirrors[0].tracker.Pending()
			e := pick()
			switch rng.IntN(12) {
			case 0:
				entities = append(entities, s.Spawn(n))
			case 1, 2:
				s.Despawn(e)
			case 3, 4, 5:
				healths.Set(e, n)
			case 6:
				ecs.Set(s, e, frozen{})
			case 7:
				ecs.Remove[frozen](s, e)
			case 8:
				q.Each(func(_ ecs.Entity, h *health) { *h = n })
			case 9:
				ecs.Set(s, e, follows{Leader: []ecs.Entity{leader, other}[rng.IntN(2)]})
			case 10:
				s.Despawn(other)
				other = s.Spawn()
			case 11:
				ecs.RemoveAll[frozen](s)
			}
			require.True(t, pending || !mirrors[0].tracker.Pending() || s.Version() != version)
			if rng.IntN(5) > 0 {
				continue
			}

			m, meddle := mirrors[rng.IntN(len(mirrors))], rng.IntN(3)
			for m.tracker.Pending() {
				m.tracker.Drain(func(table *ecs.Table, lo, hi int) {
					for row := lo; row < hi; row++ {
						m.seen[table.Entities()[row]] = healths.PeekColumn(table)[row]
					}
					if meddle > 0 {
						meddle--
						healths.Set(pick(), -n-health(meddle))
					}
				})
			}
			for _, e := range selected(s, m.filter, ecs.With[health]()) {
				if got, ok := m.seen[e]; !ok || got != *healths.Peek(e) {
					t.Fatalf("seed %d, action %d: the write of %d to %v was missed", seed, n, *healths.Peek(e), e)
				}
			}
		}
	}
}
