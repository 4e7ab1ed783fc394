package pass

import (
	"slices"

	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/workers"
)

// BodyGrain is how many bodies make a task of a few microseconds.
const BodyGrain = kernels.MostSlots

// Workers are the threads that run the stages' loops, with the scratch space that all stages use.
type Workers struct {
	pool    *workers.Pool
	scratch []Scratch
	tasks   []Task
}

// Scratch belongs to one worker. The padding keeps workers off each other's cache lines.
type Scratch struct {
	Worker  int
	Collide collide.Scratch
	Queries collide.Queries
	Found   []body.Slot // by a search of the broad phase
	_       [64]byte
}

// A Task is part of a loop, and what it leaves for the serial code that follows. [Loop.Run] cuts
// the same way whatever the number of workers, so reading the tasks in order always gives the same result.
type Task struct {
	*Scratch
	Index, Lo, Hi int // it is to do the items from Lo up to Hi
	// Each stage says what it lists in these. They are empty when the task begins.
	First, Second, Third []int32
	_                    [64]byte
}

// NewWorkers returns those of a pool.
func NewWorkers(threads *workers.Pool) *Workers {
	w := &Workers{pool: threads, scratch: make([]Scratch, threads.Size())}
	for i := range w.scratch {
		w.scratch[i].Worker = i
	}
	return w
}

// Pool returns the threads.
func (w *Workers) Pool() *workers.Pool { return w.pool }

// Serial returns scratch space for use outside a loop.
func (w *Workers) Serial() *Scratch { return &w.scratch[0] }

// Trim frees the tasks' lists.
func (w *Workers) Trim() { w.tasks = nil }

// TasksFor returns how many tasks a loop is cut into. They are of nearly one size, which is grain at most,
// and as far as can be their number is one that two workers or four can share evenly.
func TasksFor(count, grain int) int {
	if count <= grain {
		return min(count, 1)
	}
	least := (count + grain - 1) / grain
	if least == 2 {
		return least
	}
	return min((least+3)&^3, count)
}

// cut returns the n tasks of a loop.
func (w *Workers) cut(n int) []Task {
	for len(w.tasks) < n {
		// With room for every body of its task, a large scene's steady frame never has to grow a list.
		w.tasks = append(w.tasks, Task{Index: len(w.tasks), First: make([]int32, 0, min(n-1, 1)*BodyGrain)})
	}
	return w.tasks[:n]
}

// begin makes a task ready for a worker.
func (w *Workers) begin(worker, task, lo, hi int) *Task {
	t := &w.tasks[task]
	t.Scratch, t.Lo, t.Hi = &w.scratch[worker], lo, hi
	t.First, t.Second, t.Third = t.First[:0], t.Second[:0], t.Third[:0]
	return t
}

// A Loop runs the parallel loops of a stage of type S, and allocates nothing to do so.
type Loop[S any] struct {
	*Workers
	stage        *S
	job          func(*S, *Task)
	count, tasks int
	taper        int // how many tasks there are to a worker's share, if they grow smaller
	run          func(worker, task int)
}

// Init ties a loop to its stage.
func (l *Loop[S]) Init(w *Workers, stage *S) {
	l.Workers, l.stage = w, stage
	l.run = func(worker, task int) { l.job(l.stage, l.begin(worker, task, l.start(task), l.start(task+1))) }
}

// start returns the first item of a task.
func (l *Loop[S]) start(task int) int {
	if n := l.taper; n > 0 {
		left := n - task%n
		return int(int64(l.count) * int64((task/n+1)*n*n-left*left) / int64(l.tasks*n))
	}
	return task*(l.count/l.tasks) + min(task, l.count%l.tasks)
}

// Run does a job on count items, no more than grain at a time. The tasks that it returns are valid until any stage's next loop.
func (l *Loop[S]) Run(count, grain int, job func(*S, *Task)) []Task {
	return l.runTasks(count, TasksFor(count, grain), 0, job)
}

// RunTapered is [Loop.Run] for items whose costs vary widely. The tasks of each worker's share grow smaller, from
// twice the grain, so that the workers end together. The cuts depend on their number, so no result may depend on the cuts.
func (l *Loop[S]) RunTapered(count, grain int, job func(*S, *Task)) []Task {
	tasks, taper := l.TaperedTasks(count, grain), 0
	if tasks > 1 {
		taper = tasks / min(l.pool.Size(), tasks)
	}
	return l.runTasks(count, tasks, taper, job)
}

// TaperedTasks returns how many tasks [Loop.RunTapered] makes. Each worker that has a share has as many as the next.
func (w *Workers) TaperedTasks(count, grain int) int {
	tasks := TasksFor(count, grain)
	sharers := min(w.pool.Size(), tasks)
	if sharers <= 1 {
		return sharers
	}
	return (tasks + sharers - 1) / sharers * sharers
}

func (l *Loop[S]) runTasks(count, n, taper int, job func(*S, *Task)) []Task {
	if count <= 0 {
		return nil
	}
	tasks := l.cut(n)
	if n == 1 {
		job(l.stage, l.begin(0, 0, 0, count))
	} else {
		l.job, l.count, l.tasks, l.taper = job, count, n, taper
		l.pool.Run(len(tasks), l.run)
	}
	return tasks
}

// A Bag collects indices from all the workers at once, and gives them up in an order that does not depend on which found what.
type Bag struct {
	lists  []paddedList
	sorted []int32
}

type paddedList struct {
	items []int32
	_     [64]byte
}

// NewBag returns an empty bag.
func (w *Workers) NewBag() Bag { return Bag{lists: make([]paddedList, len(w.scratch))} }

// Add puts an index in the bag.
func (b *Bag) Add(worker int, i int32) { b.lists[worker].items = append(b.lists[worker].items, i) }

// Drain empties the bag, and returns what it held in rising order.
func (b *Bag) Drain() []int32 {
	b.sorted = b.sorted[:0]
	for i := range b.lists {
		b.sorted = append(b.sorted, b.lists[i].items...)
	}
	if len(b.sorted) == 0 {
		return nil
	}
	for i := range b.lists {
		// Any worker may find them all next time, and a steady frame must not allocate.
		b.lists[i].items = slices.Grow(b.lists[i].items[:0], len(b.sorted))
	}
	slices.Sort(b.sorted)
	return b.sorted
}
