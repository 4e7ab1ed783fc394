package passive_test

import (
	"flag"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/internal/passive"
)

var (
	mostRebound = flag.Float64("rebound", math.Inf(1), "also fail a scene whose energy rises by this share of its scale from its lowest so far")
	widestGap   = flag.Float64("gap", math.Inf(1), "also fail a scene in which a joint opens by this share of a link's size")
)

var (
	passiveKinds   = []string{"chain", "bridge", "net", "tree", "loop", "thrown", "heap"}
	passiveLayouts = []func(*scene){chain, bridge, net, tree, loop, thrown, heap}
)

func passiveScene(seed uint64) *scene {
	s := newScene(inTurn(passiveKinds, seed), seed, 100)
	inTurn(passiveLayouts, seed)(s)
	return s
}

func TestNoSceneGainsEnergy(t *testing.T) {
	eachSeed(t, passiveKinds, 9, func(seed uint64) verdict {
		s := passiveScene(seed)
		r, err := simulate(t, s, 8+math.Sqrt(s.size), nil) // large things fall slowly for their size
		gap := r.WidestGap()
		gap.Value /= s.size
		return verdict{
			scene:   s,
			figures: fmt.Sprintf("rise %s, rebound %s, gap %s%s", percent(r.Rise()), percent(r.Rebound()), percent(gap), trouble(err)),
			passed:  err == nil && r.Rise().Value <= passive.Tolerance && r.Rebound().Value <= *mostRebound && gap.Value <= *widestGap,
		}
	})
}

// These lie on a floor with tens of contacts, and their links differ thousands of times in mass.
func TestLightLinksHoldBetweenHeavyOnesOnAFloor(t *testing.T) {
	for seed, seconds := range map[uint64]float64{10147: 0.6, 10206: 0.5, 20293: 1.5} {
		s := passiveScene(seed)
		r, err := simulate(t, s, seconds, nil)
		require.NoError(t, err)
		assert.Less(t, r.Rebound().Value, passive.Tolerance, "%v", s)
		assert.Less(t, r.WidestGap().Value, 0.02*s.size, "%v", s)
	}
}
