package ecs_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
)

func TestAWriteThroughAReadsPointerIsCaught(t *testing.T) {
	if flag.Lookup("test.bench").Value.String() != "" {
		t.Skip("benchmarks run without the check")
	}
	type query = *ecs.Query1[position]
	type visitor = func(ecs.Entity, *position)
	byRow := func(rows ecs.Table1[position], f visitor) {
		for i, e := range rows.Entities {
			f(e, &rows.A[i])
		}
	}
	for name, loop := range map[string]func(query, visitor){
		"Each":           query.Each,
		"Parallel":       query.Parallel,
		"ParallelTables": func(q query, f visitor) { q.ParallelTables(func(rows ecs.Table1[position]) { byRow(rows, f) }) },
		"Tables": func(q query, f visitor) {
			for rows := range q.Tables() {
				byRow(rows, f)
			}
		},
	} {
		for _, n := range []int{2, 64, 65, 300} {
			s := ecs.NewStore()
			all := append(s.SpawnBatch(n, position{}), s.SpawnBatch(n, position{}, frozen{})...)
			q, victim := ecs.NewQuery1[position](s, ecs.Reads[position]()), all[len(all)-1]
			requirePanic(t, fmt.Sprintf("position of entity %v was written in a loop that only Reads it", victim), func() {
				loop(q, func(e ecs.Entity, p *position) {
					if e == victim {
						p.X++
						ecs.Get[position](s, all[len(all)-2]).X++ // a neighbour's fair write does not hide it
					}
				})
			})
			require.False(t, s.Iterating(), name)

			early := ecs.Get[position](s, all[0])
			loop(q, func(e ecs.Entity, _ *position) {
				early.X++
				ecs.Get[position](s, all[1]).X++
				ecs.Set(s, e, position{X: 7})
			})
			s.Settle()
			writer := ecs.NewQuery1[position](s)
			loop(q, func(e ecs.Entity, _ *position) {
				if e == victim {
					writer.Each(func(_ ecs.Entity, p *position) { p.X++ })
				}
			})
		}
	}
}
