package lookout

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// scatter returns posts in three clumps, of which one is at the rim of the galaxy. spread scales each clump along the axes.
func scatter(r *rand.Rand, count int, spread geom.Vec3) []Post {
	clumps := [...]space.Coord{{}, space.At(geom.Vec3{Y: -6e12}), space.At(geom.Vec3{X: 9e21, Z: -9e21})}
	posts := make([]Post, count)
	for i := range posts {
		offset := geom.Vec3{X: r.Float64(), Y: r.Float64(), Z: r.Float64()}.Mul(spread)
		posts[i] = Post{Place: clumps[r.IntN(len(clumps))].Add(offset), Reach: 10 * r.Float64()}
	}
	return posts
}

func TestTreeAgreesWithALoop(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var tree Tree
	for _, spread := range []geom.Vec3{{}, {Z: 3000}, {X: 300, Y: 300}, {X: 90, Y: 90, Z: 90}} {
		posts := scatter(r, 1+r.IntN(600), spread)
		posts[0].Place.Offset.X = math.NaN()
		tree.Fill(posts)
		taken := make([]bool, len(posts))
		for _, probe := range scatter(r, 200, spread) {
			var want, got []int
			for i, post := range posts {
				if !taken[i] && post.Gap(probe.Place, 1.5) <= probe.Reach {
					want = append(want, i)
				}
			}
			tree.Search(probe.Place, 1.5, probe.Reach, func(i int) (float64, bool) {
				if posts[i].Gap(probe.Place, 1.5) <= probe.Reach {
					got, taken[i] = append(got, i), r.IntN(4) == 0
				}
				return probe.Reach, taken[i]
			})
			require.Len(t, got, len(want))
			found := make([]bool, len(posts))
			for _, i := range got {
				found[i] = true
			}
			for _, i := range want {
				require.True(t, found[i])
			}
		}
	}
}

func TestManySearchesVisitFewSpheresEachHoweverFarOut(t *testing.T) {
	const count = 3000
	for _, spread := range []geom.Vec3{{X: 1e6}, {Z: 1e6}, {X: 1e4, Y: 1e4, Z: 1e4}} {
		posts := scatter(rand.New(rand.NewPCG(2, 2)), count, spread)
		var tree Tree
		tree.Fill(posts)
		visits := 0
		for _, post := range posts {
			tree.Search(post.Place, 1, 0, func(int) (float64, bool) { visits++; return 0, false })
		}
		require.Less(t, visits, 5*count)
		require.Greater(t, len(tree.nodes), count/leafSize, "or each search has been a loop over them all")
	}
}
