package room

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLargeCapacitiesGrowByAboutAQuarterAndPassEveryPowerOfTen(t *testing.T) {
	seen := map[int]bool{}
	for capacity := 0; capacity < 1e8; {
		next := After(capacity, capacity+1)
		require.Greater(t, next, capacity)
		if capacity >= 1000+extra {
			require.InDelta(t, 1.26, float64(next)/float64(capacity), 0.025)
		}
		capacity, seen[next-extra] = next, true
	}
	require.True(t, seen[1e3] && seen[1e4] && seen[1e5] && seen[1e6] && seen[1e7])
	require.Equal(t, 5001, After(10, 5001))
}

func TestReachAddsZerosEvenOverOldValues(t *testing.T) {
	s := Append(Append([]int(nil), 7), 8)
	require.Equal(t, []int{7, 8}, Reach(s, 1))
	require.Equal(t, []int{7, 0, 0}, Reach(s[:1], 2))
	require.Equal(t, []int{7, 0, 0, 0, 0, 0}, Reach(s, 5))
}
