package passive_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/internal/passive"
	"github.com/fulcrum/fulcrum/physics"
)

// A scene that began with a joint open, a spring stretched or two bodies overlapping would hold energy that a gain could come from.
func TestScenesStartUnstrained(t *testing.T) {
	for seed := range uint64(max(140, *seedCount)) {
		steady, _ := steadyScene(seed)
		for _, s := range []*scene{passiveScene(seed), steady} {
			w, bodies := s.build()
			r := passive.NewRecord(w, s.height())
			assert.Positive(t, r.Scale(), "seed %d: %v", seed, s)
			assert.Less(t, r.Gap(), 1e-9*s.size, "seed %d: %v", seed, s)
			assert.Less(t, r.Start.Spring, 1e-9*r.Scale(), "seed %d: %v", seed, s)
			for i, p := range s.parts {
				if p.shape != nil {
					region := physics.Region{Shape: p.shape, Pose: p.Pose, Filter: physics.Filter{Ignore: bodies[i]}}
					require.Empty(t, physics.Overlaps(w, region, nil), "seed %d: %v: part %d", seed, s, i)
				}
			}
			w.Close()
		}
	}
}
