package ecs_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/ecs"
)

func TestLoansNameTheLastPointersUntilTheStoreSettles(t *testing.T) {
	type mark struct{ N int }
	s := ecs.NewStore()
	all, marks := s.SpawnBatch(40, mark{}), ecs.Access[mark](s)
	loans := host(s).Loans(reflect.TypeFor[mark]())
	assert.Empty(t, loans.Entities())
	for _, e := range all {
		marks.Get(e).N++
		marks.Get(e).N++
	}
	marks.Peek(all[0])
	ecs.NewQuery1[mark](s).Parallel(func(ecs.Entity, *mark) { marks.Get(all[1]) })
	var lent []ecs.Entity
	for _, bits := range loans.Entities() {
		lent = append(lent, ecs.EntityFromBits(bits))
	}
	assert.ElementsMatch(t, all[24:], lent)
	s.Settle()
	assert.Empty(t, loans.Entities())
}
