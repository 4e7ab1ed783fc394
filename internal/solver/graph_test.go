package solver

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/internal/kernels"
)

func TestNoColourMovesABodyTwiceAndLanesKeepTheirNumbers(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	var g Graph
	type made struct {
		id     ID
		a, b   End
		mark   float32
		parked bool
	}
	var all []made
	var sorter Sorter
	for round := range 6000 {
		for i := 0; round%500 == 0 && i < len(g.pools); i++ {
			if g.pools[i].colour != crowded {
				g.Tidy(int32(i), &sorter)
				require.True(t, slices.IsSortedFunc(g.pools[i].ends, func(a, b [2]int32) int { return int(a[1] - b[1]) }))
			}
		}
		switch i := r.IntN(len(all) + 1); {
		case i == len(all) || r.IntN(3) == 0:
			// Body 1 is a hub that runs out of colours.
			a, b := End{r.Int32N(20) * r.Int32N(2), true}, End{20 + r.Int32N(20), true}
			if a.Body == 0 {
				a = []End{{}, {1, true}}[r.IntN(2)]
			}
			m := made{id: g.Add(kernels.Kind(r.IntN(int(kernels.Kinds))), a, b), a: a, b: b, mark: float32(round + 1)}
			batch, lane := g.Lane(m.id)
			require.Zero(t, batch[len(batch)-1][lane])
			batch[len(batch)-1][lane], all = m.mark, append(all, m)
		case r.IntN(3) == 0:
			g.Remove(all[i].id)
			all = slices.Delete(all, i, i+1)
		case all[i].parked:
			g.Resume(all[i].id)
			all[i].parked = false
		default:
			g.Park(all[i].id)
			all[i].parked = true
		}
	}

	moved, solved := map[[2]int32]bool{}, 0
	for _, m := range all {
		batch, lane := g.Lane(m.id)
		pool := &g.pools[g.places[m.id].pool]
		a, b := pool.end(g.places[m.id].index)
		require.Equal(t, []any{m.mark, m.a, m.b}, []any{batch[len(batch)-1][lane], a, b})
		require.Equal(t, []uint32{64 * uint32(a.Body), 64 * uint32(b.Body)}, []uint32{batch.Head().ReadA[lane], batch.Head().ReadB[lane]})
		colour := pool.colour
		require.Equal(t, m.parked, colour == parked)
		for _, end := range []End{m.a, m.b} {
			if key := [2]int32{int32(colour), end.Body}; end.Moves && colour < colours {
				require.False(t, moved[key])
				moved[key] = true
			}
		}
		if !m.parked {
			solved++
		}
	}
	g.Batches(func(_ kernels.Kind, _ kernels.Batch, ids []ID) { solved -= len(ids) })
	require.Zero(t, solved)
	require.True(t, slices.ContainsFunc(g.pools, func(p pool) bool { return p.colour == crowded }))
}
