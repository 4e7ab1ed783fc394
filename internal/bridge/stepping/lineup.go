package stepping

import (
	"iter"

	"github.com/fulcrum/fulcrum/internal/sim"
)

// A large scene is spread over the workers, and small ones are stepped side by side. No result depends on which.

const (
	// largeScene is the number of awake bodies from which a scene is always worth several workers.
	largeScene = 512
	// leastSpread is the work from which a smaller scene is worth them, if they would otherwise be waiting for it. Below
	// that a second worker gains a tenth if the two cores share a cache, and loses more if they do not.
	leastSpread = 2000
	// A task of small scenes is worth handing to a worker from leastTask of work. Up to mostScenes in one let it prefetch for longer.
	leastTask, mostScenes = 256, 64
	// Up to fewestPrefetched scenes stay in the cache from one substep to the next.
	fewestPrefetched = 8
)

// A lineup is the small scenes of a substep, and their division into tasks.
type lineup struct {
	scenes   []*sim.Scene
	bubbles  []int // of each
	work     []int // of each, as [sim.Scene.Work] counts it
	total    int
	heaviest int
	starts   []int // of the tasks, and then the end of the last
}

func (l *lineup) reset() {
	l.scenes, l.bubbles, l.work, l.total, l.heaviest = l.scenes[:0], l.bubbles[:0], l.work[:0], 0, 0
}

func (l *lineup) add(scene *sim.Scene, bubble, work int) {
	l.scenes, l.bubbles, l.work = append(l.scenes, scene), append(l.bubbles, bubble), append(l.work, work)
	l.total, l.heaviest = l.total+work, max(l.heaviest, work)
}

// takeOutsized removes the scenes that are well over one worker's share of them all, and yields each with its bubble.
func (l *lineup) takeOutsized(workers int) iter.Seq2[*sim.Scene, int] {
	return func(yield func(*sim.Scene, int) bool) {
		least := max(leastSpread, 3*l.total/(2*workers))
		if l.heaviest < least {
			return
		}
		all := *l
		l.reset()
		for i, work := range all.work {
			if work < least {
				l.add(all.scenes[i], all.bubbles[i], work)
			} else if !yield(all.scenes[i], all.bubbles[i]) {
				return
			}
		}
	}
}

// cut divides the scenes into tasks, about four to a worker, and returns their number.
func (l *lineup) cut(workers int) int {
	l.starts = append(l.starts[:0], 0)
	enough, sum := max(l.total/(4*workers), leastTask), 0
	for i, work := range l.work {
		sum += work
		if end := i + 1; sum >= enough || end-l.starts[len(l.starts)-1] == mostScenes || end == len(l.work) {
			l.starts, sum = append(l.starts, end), 0
		}
	}
	return len(l.starts) - 1
}

// task returns the scenes of a task, and their bubbles.
func (l *lineup) task(i int) ([]*sim.Scene, []int) {
	lo, hi := l.starts[i], l.starts[i+1]
	return l.scenes[lo:hi], l.bubbles[lo:hi]
}
