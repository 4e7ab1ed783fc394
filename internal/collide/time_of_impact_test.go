package collide

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

// bindings returns the fractions of the pass at which the solver's linear model meets each constraint.
func bindings(found []Manifold, m *Approach) (times []float64) {
	for _, f := range found {
		for _, p := range f.Points[:f.Count] {
			if rate := -f.Normal.Dot(m.Shift.Add(m.TurnB.Cross(p.OnB)).Sub(m.TurnA.Cross(p.OnA))); rate > 0 {
				times = append(times, p.Gap/rate)
			}
		}
	}
	return times
}

func binds(found []Manifold, m *Approach) float64 {
	return slices.Min(append(bindings(found, m), math.Inf(1)))
}

func (b *body) after(t float64, shift, turn vec) *body {
	c := b.moved(shift.Scale(t))
	c.Pose.Rotation = geom.FromRotationVector(turn.Scale(t)).Mul(c.Pose.Rotation)
	return c
}

func TestFastShapesAreStoppedWhereTheyMeetAndNowhereElse(t *testing.T) {
	eachPair(t, compound, func(t *testing.T, d dice, floor, mover kind) {
		var s Scratch
		for i := range 16 * *depth {
			a, b := d.body(floor, 0.5), d.body(mover, 0)
			b = b.moved(d.direction().Scale(4.5))
			m := approach(b, d.point(2.5).Sub(b.Pose.Position))
			m.TurnA, m.TurnB = d.point(0.2*float64(i&1)), d.point(0.5*float64(i>>1&1))
			gapAt := func(t float64) float64 {
				return gapBetween(&s.separator, a.after(t, vec{}, m.TurnA), b.after(t, m.Shift, m.TurnB))
			}
			// until returns the first time that the gap is down to the given one, by steps that cannot pass it.
			until := func(gap float64) float64 {
				t := 0.0
				for excess := gapAt(0) - gap; excess > 1e-4 && t <= 1; excess = gapAt(t) - gap {
					t += excess / (m.Shift.Len() + 1.5)
				}
				return t
			}
			found, _ := contacts(t, &s, a, b, m)
			near, deep := until(m.Slop), until(-m.Slop-m.Margin)
			if near > 1 {
				require.Empty(t, found, "case %d", i)
			} else if deep <= 1 {
				// Other points are of later hits, whose planes can cross the path anywhere.
				times := bindings(found, m)
				inTime := func(when float64) bool { return when >= near-1e-3 && when <= deep+1e-3 }
				require.True(t, slices.ContainsFunc(times, inTime), "case %d: none of %v is from %g to %g", i, times, near, deep)
			}
		}
	})
}

func TestBallPassingACornerIsNotDeflected(t *testing.T) {
	var s Scratch
	for _, ledge := range []*body{
		place(cube(1), v3(-1, -1, 0), upright),
		place(quads(strip(-1, 0, 0, 0), strip(0, 0, 0, -1)), vec{}, upright),
		place(shape.Sphere{Radius: 1}, v3(-1, 0, 0), upright),
	} {
		for _, speed := range []float64{0.1, 1, 5, 50} {
			for y := 0.1; y > -0.1; y -= 0.0007 {
				b := place(shape.Sphere{Radius: 0.0135}, v3(0.0155, y, 0), upright)
				found, _ := contacts(t, &s, ledge, b, approach(b, vec{Y: -speed / 240}))
				require.Empty(t, found)
			}
		}
	}
}

func TestNothingPassesThroughAThinWall(t *testing.T) {
	dumbbell := must(shape.NewCompound(
		shape.Part{Shape: shape.Sphere{Radius: 0.05}, Pose: geom.Pose{Position: vec{X: 0.1}}},
		shape.Part{Shape: cube(0.05), Pose: geom.Pose{Position: vec{X: -0.1}}}))
	var s Scratch
	d := roll(*seed)
	for _, wall := range []*body{place(shape.Box{Half: v3(2, 0.01, 2)}, v3(0, -0.01, 0), upright), place(terrain(40, 0.1, flat), vec{}, upright)} {
		for _, c := range append(sitters(0.05), sitter{name: "dumbbell", shape: dumbbell}) {
			for i := range 20 {
				b := place(c.shape, v3(0.1*float64(d.IntN(3)), 0.2+0.09*float64(i), 0.1*float64(d.IntN(3))), d.rotation())
				m := approach(b, v3(0.3*float64(i%2), -500.0/240, 0))
				height := math.Inf(1)
				for _, l := range b.lumps() {
					height = min(height, -l.extent(up.Neg()))
				}
				found, _ := contacts(t, &s, wall, b, m)
				require.Len(t, found, 1, "%s, case %d", c.name, i)
				require.InDelta(t, 0, found[0].Normal.Sub(up).Len(), 1e-6, "%s, case %d", c.name, i)
				require.InDelta(t, height, deepest(found), m.Slop/10, "%s, case %d", c.name, i)
			}
		}
	}
}

func TestBallsHeadOnMeetAtTheRightTime(t *testing.T) {
	a, b := place(shape.Sphere{Radius: 0.025}, vec{}, upright), place(shape.Sphere{Radius: 0.025}, v3(0.5, 0.03, 0), upright)
	m := approach(b, vec{X: -200.0 / 240})
	found, _ := contacts(t, new(Scratch), a, b, m)
	require.Len(t, found, 1)
	assert.InDelta(t, 0, found[0].Normal.Sub(v3(0.8, 0.6, 0)).Len(), 1e-12)
	assert.InDelta(t, 0.46/(200.0/240), binds(found, m), 1e-12)
}

func TestSpinningRodHitsWhatItWouldHaveSweptPast(t *testing.T) {
	marble := place(shape.Sphere{Radius: 0.02}, v3(-0.9*math.Sin(0.6), 0.9*math.Cos(0.6), 0), upright)
	var s Scratch
	for _, solid := range []shape.Shape{shape.Capsule{Radius: 0.01, HalfHeight: 1}, shape.Box{Half: v3(0.01, 1, 0.01)}} {
		m := approach(marble, vec{})
		m.TurnA = vec{Z: 1.2}
		found, _ := contacts(t, &s, place(solid, vec{}, upright), marble, m)
		assert.InDelta(t, (0.6-math.Asin(0.03/0.9))/1.2, binds(found, m), 1e-4, "%T", solid)
	}
}

// A crude solver throws balls about in a closed, bumpy room. None may ever get out.
func TestGlancingBallStaysInTheRoom(t *testing.T) {
	wall := func(x0, z0, x1, z1 float64) [4]vec {
		return [4]vec{v3(x0, -1, z0), v3(x0, 1, z0), v3(x1, 1, z1), v3(x1, -1, z1)}
	}
	faces := [][4]vec{wall(-1, -1, 1, -1), wall(1, -1, 1, 1), wall(1, 1, -1, 1), wall(-1, 1, -1, -1), level(-1, 1, 1, -1, 1)}
	for i := range 8 {
		x := float64(i)/4 - 1
		faces = append(faces, strip(x, 0.05*float64(i%2), x+0.25, 0.05*float64(1-i%2)))
	}
	room := place(quads(faces...), vec{}, upright)
	lumps := room.lumps()
	var s Scratch
	d := roll(*seed)
	for i := range 100 * *depth {
		b := place(shape.Sphere{Radius: d.in(0.008, 0.1)}, v3(0, 0.5, 0).Add(d.point(0.3)), upright)
		shift := d.point([]float64{0.1, 2}[i%2])
		for pass := range 30 {
			m := approach(b, shift.AddScaled(up, -0.002))
			found, _ := contacts(t, &s, room, b, m)
			shift = m.Shift
			var pushes [maxManifolds]float64
			for range 50 {
				for j, f := range found {
					more := max(-pushes[j], -f.Points[0].Gap-shift.Dot(f.Normal))
					shift, pushes[j] = shift.AddScaled(f.Normal, more), pushes[j]+more
				}
			}
			b = b.moved(shift)
			at := b.Pose.Position
			inside := at.Y > 0 && max(math.Abs(at.X), at.Y, math.Abs(at.Z)) < 1
			require.True(t, inside && distanceTo(lumps, at) > b.Solid.Outer()-m.Margin-m.Slop, "case %d, pass %d: %v", i, pass, at)
		}
	}
}
