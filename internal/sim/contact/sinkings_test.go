package contact_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
)

func TestABodySinksByTheDeepestOfItsLatestNotesUntilThatRunsOut(t *testing.T) {
	const bodies, passesKept = 70, 8
	r := rand.New(rand.NewPCG(5, 5))
	var s contact.Store
	var depths [bodies]float64
	var noted [bodies]int
	for pass := passesKept; pass < 400; pass++ {
		for range r.IntN(1 + pass%40) {
			slot, depth := 1+r.Int32N(bodies-1), r.Float64()
			s.NoteSinking(slot, geom.Vec3{Y: depth})
			if noted[slot] < pass || depth > depths[slot] {
				depths[slot], noted[slot] = depth, pass
			}
		}
		s.AgeSinkings(0.25 / passesKept)
		for slot := range body.Slot(bodies) {
			if pass+1-noted[slot] >= passesKept {
				depths[slot] = 0
			}
			require.Equal(t, geom.Vec3{Y: depths[slot]}, s.SinkingOf(slot), "pass %d, body %d", pass, slot)
		}
	}
}
