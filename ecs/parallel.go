package ecs

import "github.com/fulcrum/fulcrum/internal/hosting"

// UseRunner implements [hosting.Store].
func (s controls) UseRunner(r hosting.Runner) {
	s.forbidInParallel("UseRunner", "call it before the loop")
	s.runner = r
}

// BeforeParallel implements [hosting.Store].
func (s controls) BeforeParallel(f func()) {
	s.forbidInParallel("BeforeParallel", "call it before the loop")
	s.beforeParallel = append(s.beforeParallel, f)
}

// InParallel reports whether a parallel loop is under way, even one that runs inline.
func (s *Store) InParallel() bool { return s.parallel }

// forbidInParallel panics however few rows or workers the loop has, so that a mistake shows on any machine.
func (s *Store) forbidInParallel(what, instead string) {
	if s.parallel {
		panic("ecs: " + what + " inside a parallel loop; " + instead)
	}
}

const (
	minParallelRows = 2048 // below this, waking the workers costs more than a light loop does
	minTaskRows     = 512
	tasksPerWorker  = 4 // several, so that a worker that is held up does not hold up the loop
)

// span is some rows of one of a query's tables.
type span struct{ table, lo, hi int }

// job is a query's parallel loop. It is kept from one run to the next so that a run allocates nothing.
type job struct {
	spans []span
	ends  []int // task i is spans[ends[i]:ends[i+1]]
	visit func(span)
	task  func(worker, task int)

	costly bool // see Costly
}

// cut divides the tables into tasks of about size rows: large ones are split, at whole chunks, and small ones joined.
func (j *job) cut(tables []*Table, size int) {
	size = (size + chunkRows - 1) &^ (chunkRows - 1)
	j.spans, j.ends = j.spans[:0], append(j.ends[:0], 0)
	held := 0
	for i, t := range tables {
		for lo := 0; lo < t.Len(); lo += size {
			hi := min(lo+size, t.Len())
			j.spans = append(j.spans, span{i, lo, hi})
			held += hi - lo
			if held >= size {
				j.ends, held = append(j.ends, len(j.spans)), 0
			}
		}
	}
	if held > 0 {
		j.ends = append(j.ends, len(j.spans))
	}
}

func (j *job) run(_, task int) {
	for _, sp := range j.spans[j.ends[task]:j.ends[task+1]] {
		j.visit(sp)
	}
}

// prepareParallel calls the BeforeParallel callbacks. They may run any query, the one about to start included.
func (s *Store) prepareParallel() {
	for _, f := range s.beforeParallel {
		f()
	}
}

// runParallel calls job.visit for all of the query's rows.
func (q *query) runParallel() {
	s, j := q.store, &q.job
	tables := q.begin()
	s.parallel = true
	least, leastATask := minParallelRows, minTaskRows
	if j.costly {
		least, leastATask = 2*chunkRows, chunkRows
	}
	if count := q.Count(); count < least || s.runner == nil || s.runner.Size() < 2 {
		for i, t := range tables {
			if t.Len() > 0 {
				j.visit(span{i, 0, t.Len()})
			}
		}
	} else {
		if j.task == nil {
			j.task = j.run
		}
		j.cut(tables, max(leastATask, count/(tasksPerWorker*s.runner.Size())))
		s.runner.Run(len(j.ends)-1, j.task)
	}
	s.parallel = false
	q.end()
}
