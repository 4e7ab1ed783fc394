package collide

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func (d dice) anyWitness() Witness {
	w := Witness{Count: uint8(d.IntN(6))}
	w.SetAxis(d.direction().Scale([]float64{1, 0, 1e30, math.NaN()}[d.IntN(4)]))
	for i := range w.Corners {
		w.Corners[i] = [2]uint8{uint8(d.IntN(256)), uint8(d.IntN(12))}
	}
	return w
}

func TestAFollowedContactIsAsDeepAsTheSlowMethodFinds(t *testing.T) {
	eachPair(t, hull, func(t *testing.T, d dice, floor, mover kind) {
		var s Scratch
		for i := range 3 * *depth {
			a, b, w := d.body(floor, 0.5), d.body(mover, 2), d.anyWitness()
			for step := range 12 {
				m := approach(b, vec{})
				b = approachTo(&s.separator, a, b.after(1, d.point(0.03), d.point(0.1)), d.in(-3*m.Slop, 2*m.Margin))
				m.Witness = &w
				found, clearance := contacts(t, &s, a, b, m)
				gap := d.bestGap(&a.lumps()[0], &b.lumps()[0], a.exactNormalTo(&s, b))
				if w.IsApart {
					require.GreaterOrEqual(t, GapAlong(&a.Placed, &b.Placed, w.Axis()), clearance-1e-6, "case %d, step %d", i, step)
				}
				if len(found) == 0 {
					require.LessOrEqual(t, clearance, max(gap, 0)+1e-6, "case %d, step %d", i, step)
					require.True(t, gap >= m.Margin-1e-6 || clearance == 0 && gap >= -m.Slop, "case %d, step %d: gap %g is left out", i, step, gap)
				} else if clearance > 0 { // else it is on a ledge
					require.InDelta(t, gap, deepest(found), followedSlop*m.Slop, "case %d, step %d", i, step)
				}
			}
		}
	})
}

func (b *body) exactNormalTo(s *Scratch, other *body) vec {
	return s.separate(&b.pieces()[0], &other.pieces()[0], math.Inf(1)).normal
}

func TestAManifoldOfOnePointHoldsThroughItsTilt(t *testing.T) {
	eachPair(t, hull, func(t *testing.T, d dice, floor, mover kind) {
		var s Scratch
		for i := range 40 * *depth {
			a, b := d.body(floor, 0.5), d.body(mover, 2)
			b = approachTo(&s.separator, a, b, 0)
			m := approach(b, vec{})
			m.Tilt = 0.05
			m.Keep = m.Tilt * 2 * b.Solid.Outer()
			found, clearance := contacts(t, &s, a, b, m)
			if len(found) != 1 || found[0].Count != 1 || clearance < m.Margin {
				continue
			}
			// It is turned about the point, as the solver would allow. A corner that had been left out would sink by up to
			// the tilt times the diameter. Curves and edges that cross at a slant roll on to other points, which sink by far less.
			turn, point := d.direction().Scale(m.Tilt), found[0].Points[0].OnB
			turned := b.after(1, vec{}, turn)
			turned = turned.moved(point.Sub(turned.Pose.Rotation.Rotate(b.Pose.Rotation.Unrotate(point))))
			require.Greater(t, gapBetween(&s.separator, a, turned), -m.Slop-m.Keep/6, "case %d", i)
		}
	})
}
