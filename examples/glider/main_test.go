package main

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
)

func TestLandsInTheSamePlaceAtAnyFrameRate(t *testing.T) {
	first, err := glide(10)
	require.NoError(t, err)
	assert.Greater(t, first.Point.X, 500.0)
	for _, fps := range []float64{30, 60, 144} {
		landing, err := glide(fps)
		require.NoError(t, err)
		assert.Equal(t, first, landing)
	}
}

func TestGlidesAtLiftOverDragThroughAnyAir(t *testing.T) {
	// The tail trims the wings to this angle of attack, and bears nothing itself.
	sin, cos := math.Sincos(math.Atan(0.1))
	const tilt = 1 / 1.01 // the squared cosine of the wings' dihedral
	lift, drag := 0.6*5*sin*cos*tilt, 0.6*(0.02+1.2*sin*sin*tilt)+0.15*0.01
	speed := math.Sqrt(2 * 2 * sim.G / (1.225 * math.Hypot(lift, drag)))

	for name, wind := range map[string]geom.Vec3{"still": {}, "windy, over ground that a rebase has set moving": {X: -4, Y: 1}} {
		t.Run(name, func(t *testing.T) {
			cfg := sim.Earth()
			cfg.Air.Wind = wind
			w := sim.New(t, cfg)
			w.Add(wings(w))
			glider := launch(w)
			if wind != (geom.Vec3{}) {
				ecs.Set(w, physics.Root(w), components.Bubble{Focus: glider, MaxDistance: 20, MaxSpeed: 1})
			}
			sim.Run(t, w, 120)
			v := physics.Absolute(w, glider).Velocity.Sub(wind)
			assert.InEpsilon(t, lift/drag, -v.X/v.Y, 0.01)
			assert.InEpsilon(t, speed, v.Len(), 0.01)
		})
	}
}
