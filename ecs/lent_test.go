package ecs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/ecs"
)

func TestLentNamesTheLastPointersUntilTheStoreSettles(t *testing.T) {
	type mark struct{ N int }
	s := ecs.NewStore()
	all, marks := s.SpawnBatch(40, mark{}), ecs.Access[mark](s)
	assert.Empty(t, marks.Lent())
	for _, e := range all {
		marks.Get(e).N++
		marks.Get(e).N++
	}
	marks.Peek(all[0])
	ecs.NewQuery1[mark](s).Parallel(func(ecs.Entity, *mark) { marks.Get(all[1]) })
	assert.ElementsMatch(t, all[24:], marks.Lent())
	s.Settle()
	assert.Empty(t, marks.Lent())
}
