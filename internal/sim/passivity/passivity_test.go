package passivity

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
)

func TestFactorLeavesNoMoreEnergyThanThereWas(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vec := func() geom.Vec3 {
		return geom.Vec3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}
	}
	scaled := 0
	for range 200 {
		var b Balance
		var masses [3]float64
		var velocities, changes [3]geom.Vec3
		for i := range masses {
			masses[i], velocities[i] = math.Ldexp(1, random.IntN(20)), vec()
			changes[i] = vec().AddScaled(velocities[i], -3*random.Float64())
			b.AddMotion(masses[i], velocities[i], changes[i])
		}
		energy := func(k float64) (sum float64) {
			for i, mass := range masses {
				sum += mass * velocities[i].AddScaled(changes[i], k).LenSq()
			}
			return sum
		}
		k := b.Factor()
		require.LessOrEqual(t, energy(k), energy(0)*(1+tolerance))
		if k < 1 {
			require.Greater(t, energy(k+1e-3), energy(0), "no more is taken than need be")
			scaled++
		}
	}
	assert.Greater(t, scaled, 20)
}
