package ecs_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/ecs"
)

func TestRandomGivesThePublishedSplitMix64(t *testing.T) {
	r := ecs.Random{State: 1234567}
	for _, want := range []uint64{6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431, 16408922859458223821} {
		assert.Equal(t, want, r.Uint64())
	}
}

func TestRandomIsUniform(t *testing.T) {
	const draws = 30_000
	r := ecs.NewStore().Random()
	// A plain remainder would favour the lowest two thirds of this range, and a plain product two values in three.
	const large = math.MaxInt/4*3 + 3
	for name, third := range map[string]func() int{
		"IntN":          func() int { return r.IntN(3) },
		"large, place":  func() int { return r.IntN(large) / (large / 3) },
		"large, remain": func() int { return r.IntN(large) % 3 },
		"Between":       func() int { return int(r.Between(5, 8)) - 5 },
		"Split":         func() int { other := r.Split(); return int(3 * other.Float64()) },
	} {
		var counts [3]float64
		for range draws {
			counts[third()]++
		}
		assert.InDeltaSlice(t, []float64{draws / 3, draws / 3, draws / 3}, counts[:], 5*math.Sqrt(draws*2.0/9), name)
	}
	assert.Panics(t, func() { r.IntN(0) })
}
