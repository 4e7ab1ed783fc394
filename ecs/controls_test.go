package ecs_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/ecs"
)

func TestAWriteThroughALoanIsStampedUntilTheStoreSettles(t *testing.T) {
	s := ecs.NewStore()
	watched, other := s.SpawnBatch(200, health(0), frozen{}), s.Spawn(health(0))
	tracker := ecs.Track[health](s)
	host(s).WatchLoans(reflect.TypeFor[health](), reflect.TypeFor[frozen]())
	stamped := func() (rows [][2]int) {
		host(s).ReviewLoans()
		tracker.Drain(func(_ *ecs.Table, lo, hi int) { rows = append(rows, [2]int{lo, hi}) })
		return rows
	}
	first, last, unwatched := ecs.Get[health](s, watched[0]), ecs.Get[health](s, watched[199]), ecs.Get[health](s, other)
	stamped()
	*unwatched = 1
	assert.Empty(t, stamped())
	*last = 1
	assert.Equal(t, [][2]int{{192, 200}}, stamped())
	*first = 1
	s.Settle()
	*last = 2
	assert.Equal(t, [][2]int{{0, 64}}, stamped())
}
