package collide

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

// floors returns level ground from −3 to 3 at y = 0, made in many ways.
func floors() map[string][]*body {
	d := roll(*seed)
	var ragged, blocks [][4]vec
	var tiles, hulls []*body
	var parts []shape.Part
	slab := shape.Box{Half: v3(0.5, 0.25, 0.5)}
	square := prism(4, math.Sqrt(0.5), 0.25)
	for x := -3.0; x < 3; x++ {
		for z := -3.0; z < 3; z++ {
			centre := v3(x+0.5, -0.25, z+0.5)
			tiles = append(tiles, place(slab, centre, upright))
			hulls = append(hulls, place(square, centre, geom.AxisAngle(up, math.Pi/4)))
			parts = append(parts, shape.Part{Shape: slab, Pose: geom.Pose{Position: centre}})
			blocks = append(blocks, level(x, x+1, 0, z, z+1),
				[4]vec{v3(x, 0, z), v3(x, 0, z+1), v3(x, -1, z+1), v3(x, -1, z)},
				[4]vec{v3(x, 0, z), v3(x+1, 0, z), v3(x+1, -1, z), v3(x, -1, z)})
		}
		for z := -3.0; z < 3; {
			next := z + d.in(0.05, 1)
			q := level(x, x+1, 0, z, next)
			for i := range q {
				q[i] = q[i].Add(d.point(3e-7))
			}
			ragged, z = append(ragged, q), next
		}
	}
	one := func(s shape.Shape) []*body { return []*body{place(s, vec{}, upright)} }
	chunk := terrain(3, 1, flat)
	return map[string][]*body{
		"two triangles":        one(terrain(1, 6, flat)),
		"fine height field":    one(terrain(24, 0.25, flat)),
		"upside-down mesh":     {place(terrain(8, 1, flat), vec{}, geom.AxisAngle(v3(1, 0, 0.3), math.Pi))},
		"unwelded T-junctions": one(quads(ragged...)),
		"inner walls":          one(quads(blocks...)),
		"compound":             one(must(shape.NewCompound(parts...))),
		"boxes":                tiles,
		"hulls":                hulls,
		"separate meshes": {
			place(chunk, v3(-1.5, 0, -1.5), upright), place(chunk, v3(1.5, 0, -1.5), upright),
			place(chunk, v3(-1.5, 0, 1.5), upright), place(chunk, v3(1.5, 0, 1.5), upright),
		},
	}
}

func TestSlidingOverSeamsMeetsOnlyTheFloorsNormal(t *testing.T) {
	for name, floor := range floors() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var s Scratch
			d := roll(*seed)
			for _, c := range append(sitters(0.3), sitters(0.02)...) {
				for i := range 60 * *depth {
					yaw := []float64{0, math.Pi / 2, d.in(0, 7)}[d.IntN(3)]
					b := c.at(0, 0, yaw, []float64{0, 0.5, d.in(0, 0.5)}[d.IntN(3)])
					heading := []float64{0, math.Pi / 2, d.in(0, 7)}[d.IntN(3)]
					along := v3(math.Cos(heading), 0, math.Sin(heading))
					m := approach(b, along.Scale([]float64{0.01, 1, 30}[i%3]/240).AddScaled(up, -9.81/240/240*float64(d.IntN(2))))
					m.FixedA = true
					if c.name == "ball" {
						m.TurnB = up.Cross(m.Shift).Scale(1 / b.Solid.Outer())
					}
					// The seams at x = 0 and z = 0 are put under its middle, at its front or back, or anywhere.
					lo, hi := b.Solid.Bounds(b.Pose.Rotation)
					near := func(lo, hi float64) float64 {
						return []float64{0, -lo, -hi, d.in(-1, 1)}[d.IntN(4)] + []float64{0, 1e-9, m.Slop, 4 * m.Margin}[d.IntN(4)]*d.in(-1, 1)
					}
					b = b.moved(v3(near(lo.X, hi.X), 0, near(lo.Z, hi.Z)))

					var all []Manifold
					for _, tile := range floor {
						found, _ := contacts(t, &s, tile, b, m)
						all = append(all, found...)
					}
					for _, f := range all {
						if f.Normal.Sub(up).Len() > 1e-4 {
							require.Failf(t, "a bump", "%s, case %d: %+v\n%+v\n%+v", c.name, i, f, b.Pose, *m)
						}
					}
					sunk := b.Pose.Position.Y + lo.Y
					if gap := deepest(all); math.Abs(gap-sunk) > m.Slop/2 || len(floor) == 1 && len(all) != 1 {
						require.Failf(t, "bad support", "%s, case %d: sunk %g, %+v\n%+v\n%+v", c.name, i, sunk, all, b.Pose, *m)
					}
					if len(floor) == 1 && (c.name == "ball" || c.name == "cube") {
						require.Equal(t, c.points, all[0].Count, "%s, case %d", c.name, i)
					}
				}
			}
		})
	}
}

func TestSlidingOntoARampMeetsOnlyItsNormalAndTheFloors(t *testing.T) {
	var s Scratch
	d := roll(*seed)
	for _, slope := range []float64{0.02, 0.2, 1} {
		ramp := v3(-slope, 1, 0).Unit()
		floor := place(quads(strip(-5, 0, 0, 0), strip(0, 0, 5, 5*slope)), vec{}, upright)
		rampAlone := place(quads(strip(0, 0, 5, 5*slope)), vec{}, upright)
		for _, c := range sitters(0.3) {
			for i := range 40 * *depth {
				b := c.at(0, d.in(-0.3, 0.3), float64(i%2)*d.in(0, 7), d.in(0, 0.5))
				m := approach(b, v3([]float64{0.1, 30}[d.IntN(2)]/240, -9.81/240/240, 0))
				// It is short of the ramp by less than it moves.
				gap := -b.lumps()[0].extent(ramp.Neg())
				b = b.moved(vec{X: gap/-ramp.X - d.in(0, m.Shift.X)})
				found, clearance := contacts(t, &s, floor, b, m)
				guarded := false
				for _, f := range found {
					onRamp := f.Normal.Dot(ramp) > agreeCos
					guarded = guarded || onRamp
					require.True(t, onRamp || f.Normal.Y > agreeCos, "%s, slope %g, case %d: %+v", c.name, slope, i, f)
				}
				if -m.Shift.Dot(ramp) > 2*m.Slop && deepest(found) < 0 && m.Shift.Dot(ramp)-b.lumps()[0].extent(ramp.Neg()) < -2*m.Slop {
					require.True(t, guarded, "%s, slope %g, case %d", c.name, slope, i)
				} else if !guarded && m.Shift.Len() <= m.Margin {
					require.LessOrEqual(t, clearance, max(gapBetween(&s.separator, rampAlone, b), 0)+1e-9, "%s, slope %g, case %d", c.name, slope, i)
				}
			}
		}
	}
}

func TestBallOffCentreOnARidgeRollsOff(t *testing.T) {
	var s Scratch
	for _, ridge := range []*body{
		place(quads(strip(-1, -0.3, 0, 0), strip(0, 0, 1, -0.3)), vec{}, upright),
		place(quads(strip(0, -1, 0, 0)), vec{}, upright),
		place(cube(1), v3(0, -math.Sqrt2, 0), geom.AxisAngle(vec{Z: 1}, math.Pi/4)),
	} {
		for _, tilt := range []float64{-0.1, -0.001, 0.001, 0.1} {
			normal := v3(math.Sin(tilt), math.Cos(tilt), 0)
			b := place(shape.Sphere{Radius: 0.5}, normal.Scale(0.4995), upright)
			found, _ := contacts(t, &s, ridge, b, approach(b, vec{}))
			require.Len(t, found, 1)
			assert.InDelta(t, 0, found[0].Normal.Sub(normal).Len(), 1e-9)
		}
	}
}

func TestEachWallOfACornerGivesOneManifold(t *testing.T) {
	corner := place(quads(
		level(0, 2, 0, 0, 2),
		[4]vec{v3(0, -1, 0), v3(0, 2, 0), v3(0, 2, 2), v3(0, -1, 2)},
		[4]vec{v3(0, 0, 0), v3(0, 2, 0), v3(2, 2, 0), v3(2, 0, 0)},
	), vec{}, upright)
	var s Scratch
	for _, solid := range []shape.Shape{shape.Sphere{Radius: 0.5}, cube(0.5), shape.Cylinder{Radius: 0.5, HalfHeight: 0.5}} {
		b := place(solid, v3(0.4995, 0.499, 0.505), upright)
		found, _ := contacts(t, &s, corner, b, approach(b, vec{}))
		require.Len(t, found, 3, "%T", solid)
		for i, want := range []vec{{Y: 1}, {X: 1}, {Z: 1}} {
			assert.InDelta(t, 0, found[i].Normal.Sub(want).Len(), 1e-9, "%T", solid)
			assert.InDelta(t, b.Pose.Position.Dot(want)-0.5, deepest(found[i:i+1]), 1e-9, "%T", solid)
		}
	}

	for _, slope := range []float64{0.02, 0.3, 3} {
		groove := place(quads(strip(-1, slope, 0, 0), strip(0, 0, 1, slope)), vec{}, upright)
		b := place(shape.Sphere{Radius: 0.1}, v3(0, 0.0999*math.Hypot(1, slope), 0), upright)
		found, _ := contacts(t, &s, groove, b, approach(b, vec{}))
		require.Len(t, found, 2)
		assert.InDelta(t, 0, found[0].Normal.Add(found[1].Normal).Reject(up).Len(), 1e-9)
	}

	rails := place(quads(strip(-1, 0, -0.05, 0), strip(0.05, 0, 1, 0)), vec{}, upright)
	b := place(shape.Sphere{Radius: 0.1}, v3(0, 0.0865, 0), upright)
	found, _ := contacts(t, &s, rails, b, approach(b, vec{}))
	require.Len(t, found, 2, "a ball in a slot")
}

func TestBallRollsOverATablesEdgeWithoutAJump(t *testing.T) {
	const radius = 0.1
	var s Scratch
	for i, table := range []*body{
		place(quads(strip(-1, 0, 0, 0), strip(0, 0, 0, -1)), vec{}, upright),
		place(quads(strip(-1, 0, 0, 0)), vec{}, upright),
		place(cube(1), v3(-1, -1, 0), upright),
	} {
		for angle := 0.0; angle < math.Pi/2; angle += 0.01 {
			normal := v3(math.Sin(angle), math.Cos(angle), 0)
			b := place(shape.Sphere{Radius: radius}, normal.Scale(radius-1e-4), upright)
			found, _ := contacts(t, &s, table, b, approach(b, vec{}))
			require.Len(t, found, 1)
			require.InDelta(t, -1e-4, deepest(found), 1e-5)
			// Where the floor could go on in another body, the first Slop of the way down is taken as level.
			require.InDelta(t, 0, found[0].Normal.Sub(normal).Len(), []float64{1e-9, 0.21, 0.21}[i])
		}
	}
}

func TestStepAboveSlopIsAWall(t *testing.T) {
	var s Scratch
	b := place(cube(0.5), v3(-0.501, 0.4995, 0), upright)
	for _, step := range []*body{
		place(cube(1), v3(1, -0.995, 0), upright),
		place(quads(strip(-5, 0, 0, 0), strip(0, 0, 0, 0.005), strip(0, 0.005, 5, 0.005)), vec{}, upright),
	} {
		for _, speed := range []float64{0.002, 0.2} {
			for _, back := range []float64{0, speed / 2} {
				found, _ := contacts(t, &s, step, b.moved(vec{X: -back}), approach(b, vec{X: speed}))
				require.NotEmpty(t, found)
				wall := found[len(found)-1:]
				assert.InDelta(t, -1, wall[0].Normal.X, 1e-9)
				assert.InDelta(t, 0.001+back, deepest(wall), 1e-6)
			}
		}
	}
}
