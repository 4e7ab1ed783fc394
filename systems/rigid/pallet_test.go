package rigid_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
)

// Nothing drives them, so they must stay where they are put, but for the sag of the contacts.
func TestCratesRestOnALightPallet(t *testing.T) {
	eachCase(t, func(t *testing.T, i int, draw func(usual, lo, hi float64) float64) {
		w, half, side, layers := drowsy(t), draw(0.1, 0.02, 0.5), int(draw(4, 2, 7)), 1+i%3/2
		thick, wide, mass := half*draw(0.3, 0.1, 1), 1.5*half*float64(side), draw(5, 0.01, 100)
		each := mass * draw(32, 10, 150) / float64(side*side*layers)
		sim.Floor(w)
		w.Spawn(components.Body{Mass: mass}, sim.Box(wide, thick, wide), sim.At(0, thick, 0))
		places := map[ecs.Entity]geom.Vec3{}
		for k := range side * side * layers {
			at := geom.Vec3{X: half*(3*float64(k%side)+1.5) - wide, Y: 2*thick + half*float64(2*(k/(side*side))+1), Z: half*(3*float64(k/side%side)+1.5) - wide}
			places[w.Spawn(components.Body{Mass: each}, sim.Box(half, half, half), components.Position(at))] = at
		}
		sim.Run(t, w, 3)
		for e, at := range places {
			if !assert.True(t, asleep(w, e)) || !assert.Less(t, sim.Position(w, e).Sub(at).Len(), 0.005) {
				break
			}
		}
	})
}
