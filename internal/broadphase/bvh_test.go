package broadphase

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
)

func TestBVHAgreesWithAListOfBoxes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	point := func(size float64) geom.Vec3 {
		return geom.Vec3{X: r.Float64() - 0.5, Y: r.Float64() - 0.5, Z: r.Float64() - 0.5}.Scale(size)
	}
	box := func() AABB { p := point(30); return AABB{p, p.Add(point(8).Abs())} }
	var set BVH
	model := map[int32]AABB{}
	where := func(keep func(AABB) bool) (items []int32) {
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
			item := r.Int32N(400)
			if r.IntN(3) == 0 {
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
		require.Equal(t, where(func(b AABB) bool { return b.Overlaps(&probe) }), slices.Sorted(slices.Values(set.Overlapping(nil, &probe))))

		var near, met []int32
		set.Near(probe.Lo, 6, func(item int32) float64 { near = append(near, item); return 6 })
		require.ElementsMatch(t, where(func(b AABB) bool { return probe.Lo.Max(b.Lo).Min(b.Hi).Sub(probe.Lo).Len() <= 6 }), near)

		cast := Cast{Limit: 1}
		cast.Aim(&probe, geom.Vec3{}, delta)
		set.Along(&cast, func(item int32) float64 { met = append(met, item); return 1 })
		sampled := func(pad float64) []int32 {
			return where(func(b AABB) bool {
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
	var set BVH
	for item := range int32(100_000) {
		set.Put(item, AABB{})
	}
	set.Commit()
	require.Len(t, set.Overlapping(nil, &AABB{}), 100_000)
	depth := 0
	for at := set.places[99_999].index; at >= 0; at = set.trees[0].nodes[at].parent {
		depth++
	}
	require.Less(t, depth, 20)
}

// row puts unit boxes 2 m apart along X, each in the slot that place gives it.
func row(set *BVH, place []int) {
	for item, at := range place {
		set.Put(int32(item), AABB{}.Padded(0.5).Moved(geom.Vec3{X: float64(2 * at)}))
	}
	set.Commit()
}

// A search enters a node about as often as the node is long, so their total length is the cost of searching everywhere.
func TestTreesStayTightWhenBoxesJump(t *testing.T) {
	const count = 4096
	r := rand.New(rand.NewPCG(4, 4))
	for _, moved := range []int{count, count / 10, count / 100} {
		var set BVH
		place := r.Perm(count)
		row(&set, place)
		r.Shuffle(moved, func(i, j int) { place[i], place[j] = place[j], place[i] })
		row(&set, place[:moved])
		length := 0.0
		for _, tree := range set.trees {
			for _, n := range tree.nodes {
				length += max(n.box.Hi.X-n.box.Lo.X, 0)
			}
		}
		require.Less(t, length, 2*13*2.0*count, "two trees of 13 levels, each as long as the row")
	}
}

func TestTheNearestBoxIsFoundWithoutVisitingTheRest(t *testing.T) {
	const count = 1000
	var set BVH
	place := rand.New(rand.NewPCG(5, 5)).Perm(count)
	row(&set, place)
	for _, from := range []float64{-3, 999.1, 2001} {
		for _, way := range []float64{-4000, 4000} {
			visits, start, cast := 0, geom.Vec3{X: from}, Cast{Limit: 1}
			cast.Aim(&AABB{start, start}, geom.Vec3{}, geom.Vec3{X: way})
			set.Along(&cast, func(item int32) float64 { visits++; return min(cast.Limit, (float64(2*place[item])-from)/way) })
			require.LessOrEqual(t, visits, 1)
		}
		visits := 0
		set.Near(geom.Vec3{X: from}, math.Inf(1), func(item int32) float64 { visits++; return math.Abs(float64(2*place[item])-from) - 0.5 })
		require.Equal(t, 1, visits)
	}
}

func TestFiltersPassJustTheItemsWithTheirTags(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	var set BVH
	tags := make([]Tags, 300)
	for range 200 {
		for range r.IntN(60) {
			item := r.Int32N(int32(len(tags)))
			tags[item] = 1<<r.IntN(3) | 8<<r.IntN(29)
			set.PutTagged(item, AABB{}.Padded(r.Float64()), tags[item])
		}
		set.Commit()
		filter := Filter{Tags(r.IntN(8)), Tags(r.Uint32()) &^ 7}
		var want []int32
		for item, has := range tags {
			if has&filter.OneOf != 0 && has&filter.AndOneOf != 0 {
				want = append(want, int32(item))
			}
		}
		require.Equal(t, want, slices.Sorted(slices.Values(set.UpTo(len(tags), nil, &AABB{}, filter))))
	}
}

func TestAssemblyFindsWhatGoDoesInTheSameOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for round := range 60 {
		size := math.Pow(10, float64(round%7-3))
		box := func(most float64) AABB {
			at := geom.Vec3{X: float64(r.IntN(20)), Y: float64(r.IntN(20)), Z: r.Float64()}.Scale(size) // many just touch
			return AABB{at, at.Add(geom.Vec3{X: 1, Y: 1, Z: r.Float64()}.Scale(size * math.Floor(most*r.Float64())))}
		}
		var set BVH
		count := int32(1) << (round % 11)
		for item := range count {
			set.PutTagged(item, box(3), Tags(r.IntN(16)))
		}
		set.Commit()
		set.Remove(r.Int32N(count))
		set.Commit()
		for i := range set.trees {
			for range 50 {
				tree, probe, filter := &set.trees[i], box(15), Filter{Tags(1 + r.IntN(15)), Tags(1 + r.IntN(15))}
				from, most := r.IntN(len(tree.nodes))*r.IntN(2), []int{math.MaxInt, r.IntN(20)}[r.IntN(2)]
				want := tree.overlappingGo(from, most, []int32{-7}, &probe, filter)
				require.Equal(t, want, tree.overlapping(from, most, append(make([]int32, 0, 1+r.IntN(200)), -7), &probe, filter))
			}
		}
	}
}
