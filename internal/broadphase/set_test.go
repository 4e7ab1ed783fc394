package broadphase

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
)

func TestSetAgreesWithAListOfBoxes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	point := func(size float64) geom.Vec3 {
		return geom.Vec3{X: r.Float64() - 0.5, Y: r.Float64() - 0.5, Z: r.Float64() - 0.5}.Scale(size)
	}
	box := func() Box { p := point(30); return Box{p, p.Add(point(8).Abs())} }
	var set Set
	model := map[int32]Box{}
	where := func(keep func(Box) bool) (items []int32) {
		for item, b := range model {
			if keep(b) {
				items = append(items, item)
			}
		}
		slices.Sort(items)
		return items
	}
	for round := range 1500 {
		for range r.IntN(1 + round%50*round%7*5) {
			if item := r.Int32N(400); r.IntN(3) == 0 {
				set.Remove(item)
				delete(model, item)
			} else {
				model[item] = box()
				set.Put(item, model[item])
			}
		}
		if round%500 == 499 {
			set.Clear()
			clear(model)
		}
		set.Commit()
		require.Len(t, model, set.Len())

		probe, delta := box(), point(40)
		require.Equal(t, where(func(b Box) bool { return b.Overlaps(&probe) }), slices.Sorted(slices.Values(set.Overlapping(nil, &probe))))

		var near, met []int32
		set.Near(probe.Lo, 6, func(item int32) float64 { near = append(near, item); return 6 })
		require.ElementsMatch(t, where(func(b Box) bool { return probe.Lo.Max(b.Lo).Min(b.Hi).Sub(probe.Lo).Len() <= 6 }), near)

		cast := Cast{Limit: 1}
		cast.Aim(&probe, geom.Vec3{}, delta)
		set.Along(&cast, func(item int32) float64 { met = append(met, item); return 1 })
		sampled := func(pad float64) []int32 {
			return where(func(b Box) bool {
				for i := range 51 {
					if at := probe.Moved(delta.Scale(float64(i) / 50)).Padded(pad); at.Overlaps(&b) {
						return true
					}
				}
				return false
			})
		}
		if round%10 == 0 {
			require.Subset(t, met, sampled(0))
			require.Subset(t, sampled(0.21), met)
		}
	}
}

func TestBoxesOnOnePointBuildAShallowTree(t *testing.T) {
	var set Set
	for item := range int32(100_000) {
		set.Put(item, Box{})
	}
	set.Commit()
	require.Len(t, set.Overlapping(nil, &Box{}), 100_000)
	depth := 0
	for at := set.places[99_999].index; at >= 0; at = set.trees[0].nodes[at].parent {
		depth++
	}
	require.Less(t, depth, 20)
}
