package collide

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
)

func TestNothingIsMetAlongTheRunway(t *testing.T) {
	eachPair(t, compound, func(t *testing.T, d dice, floor, mover kind) {
		var s Scratch
		for i := range 12 {
			a := d.body(floor, 0.3)
			b := approachTo(&s.separator, a, d.body(mover, 1), d.in(0.03, 0.3))
			m := approach(b, d.point(0.01))
			m.Heading, m.Horizon = d.direction(), 1
			found, _ := contacts(t, &s, a, b, m)
			runway := s.Runway()
			if len(found) > 0 {
				continue
			}
			require.LessOrEqual(t, runway, m.Horizon)
			for k := range 8 {
				require.Greater(t, gapBetween(&s.separator, a, b.moved(m.Heading.Scale(runway*float64(k+1)/8))), -m.Slop, "case %d", i)
			}
		}
	})
}

func TestRunwayEndsAtTheWallThatASliderIsHeadingFor(t *testing.T) {
	var s Scratch
	d := roll(5)
	for i := range 200 {
		size := math.Pow(10, d.in(-1.5, 1))
		side, ahead, turn := size*d.in(0.1, 0.3), size*d.in(0.5, 2), d.rotation()
		x, z, far := size+ahead, size+side, 10*size
		room := quads(level(-far, far, 0, -far, far),
			[4]vec{v3(x, 0, -far), v3(x, 0, far), v3(x, far, far), v3(x, far, -far)},
			[4]vec{v3(-far, 0, z), v3(far, 0, z), v3(far, far, z), v3(-far, far, z)})
		a, b := place(room, vec{}, turn), place(cube(size), turn.Rotate(up.Scale(size)), turn)
		m := approach(b, turn.Rotate(geom.Vec3{X: 0.001 * size}))
		m.Heading, m.Keep, m.Horizon = m.Shift.Unit(), 3*size, 3*size
		found, clearance := contacts(t, &s, a, b, m)
		require.Len(t, found, 1, "case %d", i)
		require.InDelta(t, side, clearance, 0.01*size, "case %d", i)
		require.InDelta(t, ahead, s.Runway(), 1e-5*size, "case %d", i)
	}
}
