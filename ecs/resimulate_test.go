package ecs_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/hosting"
)

type bang struct {
	Who  string
	Loud float64
}

func emitAll(s *ecs.Store, bangs ...bang) func() {
	return func() {
		for _, b := range bangs {
			ecs.Emit(s, b)
		}
	}
}

func resimulate(s *ecs.Store, from hosting.Bookmark, run func()) {
	host(s).BeginResimulation(from)
	defer host(s).EndResimulation()
	run()
}

func TestAWatcherHearsOnlyWhatAResimulationAdds(t *testing.T) {
	s := ecs.NewStore()
	prompt, slow, logic := ecs.Watch[bang](s), ecs.Watch[bang](s), ecs.NewReader[bang](s, "logic")
	host(s).Bookmark(10)
	ecs.Emit(s, bang{"before", 1})
	from := host(s).Bookmark(10)
	emitAll(s, bang{"a", 1}, bang{"b", 1})()
	first := slices.Collect(prompt.Read())
	require.Equal(t, first, slices.Collect(logic.Read()))

	again := []bang{{"a", 9}, {"a", 1}, {"b", 1.01}, {"before", 1}}
	resimulate(s, from, func() {
		emitAll(s, again...)()
		require.Empty(t, slices.Collect(prompt.Read()))
	})
	news := []bang{{"a", 9}, {"before", 1}}
	require.Equal(t, news, slices.Collect(prompt.Read()))
	require.Equal(t, again, slices.Collect(logic.Read()), "game logic sees all")

	resimulate(s, from, emitAll(s, again...))
	ecs.Emit(s, bang{"a", 1})
	require.Equal(t, []bang{{"a", 1}}, slices.Collect(prompt.Read()))
	require.Equal(t, slices.Concat(first, news, []bang{{"a", 1}}), slices.Collect(slow.Read()))
}

func TestAnEventThatARollbackPutsOffIsNotHeardAgainWhileItIsRemembered(t *testing.T) {
	for wait, want := range map[uint64]int{10: 1, 11: 2} {
		s := ecs.NewStore()
		watcher, from := ecs.Watch[bang](s), host(s).Bookmark(10)
		host(s).BeginSubstep(0)
		ecs.Emit(s, bang{"a", 1})
		resimulate(s, from, func() {})
		host(s).BeginSubstep(wait)
		ecs.Emit(s, bang{"a", 2})
		require.Len(t, slices.Collect(watcher.Read()), want)
	}
}

func TestAResimulationThatPanicsEnds(t *testing.T) {
	s := ecs.NewStore()
	from := host(s).Bookmark(1)
	require.Panics(t, func() { resimulate(s, from, func() { resimulate(s, from, nil) }) })
	require.False(t, host(s).Resimulating())
}
