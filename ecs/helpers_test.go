package ecs_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/hosting"
)

type (
	position struct{ X, Y, Z float64 }
	velocity struct{ X, Y, Z float64 }
	health   int
	frozen   struct{}
	label    struct {
		Text  string
		Items []int
	}
	boxed   struct{ Value *int } // an interface stores this shape directly, not behind a pointer
	childOf struct{ Parent ecs.Entity }
	follows struct {
		Gap    float64
		Leader ecs.Entity
	}
)

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

func host(s *ecs.Store) *hosting.Controls { return ecs.Resource[hosting.Controls](s) }

func related() *ecs.Store {
	s := ecs.NewStore()
	ecs.Relate[childOf](s, ecs.DespawnSource)
	ecs.Relate[follows](s, ecs.RemoveRelation)
	return s
}

func selected(s *ecs.Store, filters ...ecs.Filter) []ecs.Entity {
	var all []ecs.Entity
	for _, t := range ecs.Select(s, filters...).Tables() {
		all = append(all, t.Entities()...)
	}
	return all
}

func requirePanic(t *testing.T, want string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		require.Contains(t, fmt.Sprint(recover()), want)
	}()
	f()
}

// goroutines is a Runner that starts that many for each run.
type goroutines int

func (n goroutines) Size() int { return int(n) }

func (n goroutines) Run(tasks int, f func(worker, task int)) {
	var next atomic.Int64
	var wg sync.WaitGroup
	for worker := range int(n) {
		wg.Go(func() {
			for task := int(next.Add(1)) - 1; task < tasks; task = int(next.Add(1)) - 1 {
				f(worker, task)
			}
		})
	}
	wg.Wait()
}

// backwards is a Runner that claims to have workers, and runs the tasks itself, last first.
type backwards struct{}

func (backwards) Size() int { return 4 }

func (backwards) Run(tasks int, f func(worker, task int)) {
	for task := tasks - 1; task >= 0; task-- {
		f(0, task)
	}
}
