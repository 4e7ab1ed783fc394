package pool

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/internal/verify"
)

func TestPoolAndAdjacencyAgreeWithAMap(t *testing.T) {
	const nodes = 12
	random, model := rand.New(rand.NewPCG(1, 1)), map[int32][2]int32{}
	var edges Pool[[2]int32]
	var lists Adjacency
	for range 2000 {
		if known := slices.Sorted(maps.Keys(model)); len(known) > random.IntN(60) {
			e := known[random.IntN(len(known))]
			lists.Remove(e)
			edges.Remove(e)
			delete(model, e)
		} else {
			a := random.Int32N(nodes)
			ends := [2]int32{a, (a + 1 + random.Int32N(nodes-1)) % nodes}
			e := edges.Add(ends)
			require.NotContains(t, model, e)
			require.NotZero(t, e)
			lists.Add(e, ends[0], ends[1])
			model[e] = ends
		}
		node, want := random.Int32N(nodes), map[int32]int32{}
		for e, ends := range model {
			if i := slices.Index(ends[:], node); i >= 0 {
				want[e] = ends[1-i]
			}
		}
		require.Equal(t, want, maps.Collect(lists.At(node)))
		require.Len(t, want, int(lists.Degree(node)))
		require.Len(t, model, edges.Len())
	}
	check := func() { lists.Verify(nodes, edges.Len(), func(e int32) [2]int32 { return edges.All[e] }) }
	require.NoError(t, verify.Run(check))
	lists.links[2*slices.Min(slices.Collect(maps.Keys(model)))].other++
	assert.Error(t, verify.Run(check))
}

func TestEqualValuesShareAnElementUntilTheLastUserLeaves(t *testing.T) {
	var names Interned[string]
	names.Init("default")
	first, second, other := names.Take(new("crate")), names.Take(new("crate")), names.Take(new("ball"))
	assert.Equal(t, first, second)
	assert.NotEqual(t, first, other)
	names.Release(first)
	assert.Equal(t, "crate", *names.At(second))
	names.Release(second)
	assert.Equal(t, first, names.Take(new("plank")), "the element is reused")
	assert.Equal(t, "default", *names.At(0))
}
