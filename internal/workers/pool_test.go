package workers

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
)

// requireEachTaskOnce uses plain counters, so the race detector also checks
// that Run orders the tasks before its return and never overlaps one worker.
func requireEachTaskOnce(t *testing.T, p *Pool, tasks int) {
	t.Helper()
	runs, perWorker := make([]int, tasks), make([]int, p.Size())
	p.Run(tasks, func(worker, task int) {
		runs[task]++
		perWorker[worker]++
	})
	for task, n := range runs {
		if n != 1 {
			t.Fatalf("task %d of %d ran %d times", task, tasks, n)
		}
	}
}

// together runs f on every worker at once, by holding each in its first task.
func together(p *Pool, tasks int, f func(worker, task int)) {
	var arrived sync.WaitGroup
	arrived.Add(p.Size())
	begun := make([]bool, p.Size())
	p.Run(tasks, func(worker, task int) {
		if !begun[worker] {
			begun[worker] = true
			arrived.Done()
			arrived.Wait()
			f(worker, task)
		}
	})
}

func TestEveryTaskRunsOnce(t *testing.T) {
	for _, threads := range []int{1, 4} {
		for _, size := range []int{1, 2, 3, 16} {
			t.Run(fmt.Sprintf("%d workers on %d threads", size, threads), func(t *testing.T) {
				defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
				p := New(size)
				defer p.Close()
				for round := range 2000 {
					requireEachTaskOnce(t, p, round%67)
					if round%7 == 0 {
						p.Rest()
					}
				}
			})
		}
	}
}

func TestSizeDefaultsToTheThreadCount(t *testing.T) {
	require.Equal(t, runtime.GOMAXPROCS(0), New(0).Size())
}

func TestEachWorkerStartsOnItsOwnShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(4)
		defer p.Close()
		p.Run(4, func(int, int) {})
		synctest.Wait()
		first := make([]int, 4)
		together(p, 10, func(worker, task int) { first[worker] = task })
		require.Equal(t, []int{0, 3, 6, 8}, first)
	})
}

func TestRunDoesNotWaitForAbsentWorkers(t *testing.T) {
	p := New(8)
	p.started = true // but no goroutine ever arrives
	requireEachTaskOnce(t, p, 100)
}

// synctest.Wait returns only when every other goroutine is blocked, and the
// test fails if any outlives it.
func TestWorkersParkAndCloseEndsThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(3)
		for _, rest := range []bool{false, true, false} {
			together(p, 3, func(int, int) {})
			if rest {
				p.Rest()
			}
			synctest.Wait()
			require.True(t, p.workers[1].parked.Load() && p.workers[2].parked.Load())
		}
		p.Close()
		p.Close()
	})
}

func TestCallerParksBehindALongTask(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := New(2)
		defer p.Close()
		parked := false
		together(p, 2, func(worker, _ int) {
			if worker == 1 {
				synctest.Wait()
				parked = p.workers[0].parked.Load()
			}
		})
		require.True(t, parked)
	})
}

func TestInlineRunsAreOrderedOnWorkerZero(t *testing.T) {
	calls := func(p *Pool, tasks int) (got [][2]int) {
		p.Run(tasks, func(worker, task int) { got = append(got, [2]int{worker, task}) })
		return got
	}
	want := [][2]int{{0, 0}, {0, 1}, {0, 2}}
	require.Equal(t, want, calls(New(1), 3))

	p := New(3)
	require.Empty(t, calls(p, -1))
	require.Equal(t, want[:1], calls(p, 1))
	require.False(t, p.started)

	var nested [3][][2]int
	together(p, 3, func(worker, _ int) { nested[worker] = calls(p, 3) })
	require.Equal(t, [3][][2]int{want, want, want}, nested)

	p.Close()
	require.Equal(t, want, calls(p, 3))
}

func TestSingleTaskLeavesThePoolFree(t *testing.T) {
	p := New(3)
	defer p.Close()
	var workers atomic.Int32
	p.Run(1, func(int, int) { together(p, 3, func(int, int) { workers.Add(1) }) })
	require.EqualValues(t, 3, workers.Load())
}

func caught(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

func TestWorkerFailureReachesTheCaller(t *testing.T) {
	p := New(3)
	defer p.Close()
	boom := errors.New("boom")
	failOnWorkerTwo := func(fail func()) *Panic {
		return caught(func() {
			together(p, 100, func(worker, _ int) {
				if worker == 2 {
					fail()
				}
			})
		}).(*Panic)
	}
	for range 20 {
		failure := failOnWorkerTwo(func() { panic(boom) })
		require.ErrorIs(t, failure, boom)
		require.ErrorContains(t, failure, "on worker 2")
		require.ErrorContains(t, failure, "TestWorkerFailureReachesTheCaller")
		require.ErrorContains(t, failOnWorkerTwo(runtime.Goexit), "Goexit")
		requireEachTaskOnce(t, p, 50)
	}
}

func TestCallerFailureWaitsForTheOtherTasks(t *testing.T) {
	for name, fail := range map[string]func(){"panic": func() { panic("boom") }, "Goexit": runtime.Goexit} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := New(2)
				defer p.Close()
				finished, seen := false, make(chan bool)
				go func() {
					defer func() { seen <- finished }()
					caught(func() {
						together(p, 100, func(worker, _ int) {
							if worker == 0 {
								fail()
							}
							synctest.Wait()
							finished = true
						})
					})
				}()
				require.True(t, <-seen)
				requireEachTaskOnce(t, p, 50)
			})
		})
	}
}

func TestCloseInsideATaskPanics(t *testing.T) {
	p := New(2)
	defer p.Close()
	value := caught(func() { p.Run(2, func(int, int) { p.Close() }) })
	require.Contains(t, fmt.Sprint(value), "Close during a parallel loop")
}

func TestRunAllocatesNothing(t *testing.T) {
	p := New(4)
	defer p.Close()
	f := func(int, int) {}
	require.Zero(t, testing.AllocsPerRun(1000, func() {
		p.Run(16, f)
		p.Rest()
	}))
}

func BenchmarkHotRun(b *testing.B) {
	p := New(0)
	defer p.Close()
	f := func(int, int) {}
	for b.Loop() {
		p.Run(2*p.Size(), f)
	}
}
