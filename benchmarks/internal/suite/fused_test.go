package suite

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

func TestFusedLoopAgreesWithTheSwarm(t *testing.T) {
	in, err := Case{Scene: "swarm", Count: 200}.Build(1)
	require.NoError(t, err)
	defer in.Close()
	// Some are braked hard enough to stop, so that the cap on friction is compared too.
	ecs.NewQuery1[components.Friction](in).Each(func(e ecs.Entity, f *components.Friction) {
		if e.Index()%4 == 0 {
			f.Dry = 40
		}
	})
	fused := newFusedSwarm(in)
	require.NoError(t, Run(in, 180))
	require.NoError(t, Run(fused, 180))

	stopped := 0
	for i, got := range newFusedSwarm(in).masses {
		want := fused.masses[i]
		require.InDelta(t, 0, got.position.Sub(want.position).Len(), 1e-9)
		require.InDelta(t, 0, got.velocity.Sub(want.velocity).Len(), 1e-9)
		if got.velocity == (geom.Vec3{}) {
			stopped++
		}
	}
	assert.Equal(t, 50, stopped)
	assert.InDelta(t, in.Outcome()[0].Value, fused.Outcome()[0].Value, 1e-9)
}
