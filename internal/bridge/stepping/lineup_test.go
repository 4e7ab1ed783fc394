package stepping

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// divide returns the bubbles that are spread over the workers, and the tasks of the rest. A bubble is an index of work.
func divide(work []int, workers int) (spread []int, tasks [][]int) {
	var l lineup
	for i, each := range work {
		l.add(nil, i, each)
	}
	for _, bubble := range l.takeOutsized(workers) {
		spread = append(spread, bubble)
	}
	for i := range l.cut(workers) {
		_, bubbles := l.task(i)
		tasks = append(tasks, bubbles)
	}
	return spread, tasks
}

func TestBusySceneIsSpreadOnlyIfWorkersWouldWaitForIt(t *testing.T) {
	spread, tasks := divide([]int{10, 2500, 30}, 2)
	assert.Equal(t, []int{1}, spread)
	assert.Equal(t, [][]int{{0, 2}}, tasks)

	spread, tasks = divide([]int{2500, 2400}, 2)
	assert.Empty(t, spread)
	assert.Equal(t, [][]int{{0}, {1}}, tasks)

	spread, _ = divide([]int{2500, 2400}, 8)
	assert.Equal(t, []int{0, 1}, spread)
}

func TestEachSceneIsSteppedOnceAndNoTaskHoldsUpTheRest(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		work, workers, total := make([]int, int(math.Pow(3000, dice.Float64()))), 1+dice.IntN(16), 0
		for i, most := 0, math.Pow(5000, dice.Float64()); i < len(work); i++ {
			work[i] = int(math.Pow(most, dice.Float64()))
			total += work[i]
		}
		stepped, tasks := divide(work, workers)
		for _, task := range tasks {
			sum := 0
			for _, bubble := range task {
				sum += work[bubble]
			}
			require.LessOrEqual(t, sum, 2*max(total/workers, leastSpread), "%d of %d, for %d workers", sum, total, workers)
			stepped = append(stepped, task...)
		}
		slices.Sort(stepped)
		require.Len(t, stepped, len(work))
		require.Len(t, slices.Compact(stepped), len(work))
	}
}
