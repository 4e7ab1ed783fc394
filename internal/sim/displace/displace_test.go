package displace

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/collide"
)

func anyDirection(r *rand.Rand) geom.Vec3 {
	return geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}.Unit()
}

func solids(t *testing.T, r *rand.Rand, size float64) []shape.Shape {
	side := func() float64 { return size * (0.2 + r.Float64()) }
	var points []geom.Vec3
	for range 15 {
		points = append(points, anyDirection(r).Scale(side()))
	}
	hull, err := shape.NewHull(points)
	require.NoError(t, err)
	egg, err := shape.Scaled(shape.Sphere{Radius: size}, geom.Vec3{X: 0.5, Y: 1.2, Z: 0.8})
	require.NoError(t, err)
	drum, err := shape.Scaled(shape.Cylinder{Radius: side(), HalfHeight: side()}, geom.Vec3{X: 0.6, Y: 1, Z: 1.1})
	require.NoError(t, err)
	lean, err := shape.Scaled(hull, geom.Vec3{X: -0.6, Y: 1, Z: 1.3})
	require.NoError(t, err)
	return []shape.Shape{
		egg, drum, lean, hull, shape.Sphere{Radius: side()}, &shape.Box{Half: geom.Vec3{X: side(), Y: side(), Z: side()}},
		shape.Capsule{Radius: side(), HalfHeight: side()}, shape.Cylinder{Radius: side(), HalfHeight: side()},
		shape.Cone{Radius: side(), HalfHeight: side()}, shape.TaperedCapsule{TopRadius: side() / 2, BottomRadius: side() / 2, HalfHeight: size},
	}
}

func TestManyRoundRegionsThatOverlapShareASolidWithoutCountingItTwice(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, s := range solids(t, r, 1) {
		var c Clipper
		var planes []Plane
		for range 40 {
			planes = append(planes, Plane{anyDirection(r), 0.3})
		}
		regions := []Region{{Planes: planes}, {Planes: planes}, {Planes: planes}, {Planes: planes}, {Planes: []Plane{{geom.Vec3{Y: 1}, 100}}}}
		c.Immerse(s, geom.Pose{}, geom.Vec3{Y: 1}, regions)
		whole := shape.MassOf(s).Volume
		assert.InDelta(t, 0, regions[1].Volume+regions[2].Volume+regions[3].Volume, 1e-9)
		assert.InDelta(t, whole, regions[0].Volume+regions[4].Volume, 0.2*whole, "%T", s)
	}
}

// The reference finds the solid's chord on each line of a grid by two raycasts, and shares it out among the regions.
func TestImmersionIsThatOfAGridOfRays(t *testing.T) {
	const lines, steps = 64, 24
	var c Clipper
	var scratch collide.Queries
	for seed := range uint64(4) {
		r, size := rand.New(rand.NewPCG(seed, 1)), math.Pow(20, float64(seed))/100
		for _, s := range solids(t, r, size) {
			pose, up := geom.Pose{Position: anyDirection(r).Scale(size / 9), Rotation: geom.AxisAngle(anyDirection(r), 2)}, anyDirection(r)
			regions := make([]Region, 1+seed%3)
			for i := range regions {
				for range 1 + seed/2 {
					regions[i].Planes = append(regions[i].Planes, Plane{anyDirection(r), size * (r.Float64() - 0.3) / 2})
				}
			}
			c.Immerse(s, pose, up, regions)

			solid, err := collide.Prepare(s)
			require.NoError(t, err)
			placed, reach, want := collide.Placed{Solid: &solid, Pose: pose}, 1.01*solid.Outer(), make([]Immersion, len(regions))
			u, v := up.Basis()
			for k := range lines * lines {
				from := pose.Position.AddScaled(u, reach*((float64(k%lines)+0.5)*2/lines-1)).AddScaled(v, reach*((float64(k/lines)+0.5)*2/lines-1))
				in, hit := scratch.Raycast(&placed, from.AddScaled(up, -reach), up.Scale(2*reach))
				out, _ := scratch.Raycast(&placed, from.AddScaled(up, reach), up.Scale(-2*reach))
				for step, offset := 0, r.Float64(); hit && step < steps; step++ {
					point, volume := in.Point.Lerp(out.Point, (float64(step)+offset)/steps), in.Point.Sub(out.Point).Len()/steps*4*reach*reach/lines/lines
					if i := firstToHold(regions, point); i >= 0 {
						want[i].Volume, want[i].Moment = want[i].Volume+volume, want[i].Moment.AddScaled(point, volume)
					}
				}
			}
			whole := shape.MassOf(s).Volume
			for i := range regions {
				assert.InDelta(t, want[i].Volume, regions[i].Volume, 0.004*whole, "seed %d, %T", seed, s)
				assert.Less(t, want[i].Moment.Sub(regions[i].Moment).Len(), 0.004*whole*reach, "seed %d, %T", seed, s)
			}
		}
	}
}

func firstToHold(regions []Region, point geom.Vec3) int {
	for i := range regions {
		holds := true
		for _, p := range regions[i].Planes {
			holds = holds && p.Above(point) <= 0
		}
		if holds {
			return i
		}
	}
	return -1
}

func TestWaterplaneIsTheRateAtWhichTheImmersionGrows(t *testing.T) {
	var c Clipper
	r := rand.New(rand.NewPCG(1, 2))
	for _, s := range solids(t, r, 1) {
		pose, up := geom.Pose{Position: anyDirection(r).Scale(0.1), Rotation: geom.AxisAngle(anyDirection(r), 1)}, anyDirection(r)
		under := func(level float64) Immersion {
			regions := []Region{{Planes: []Plane{{up, level}}}}
			c.Immerse(s, pose, up, regions)
			return regions[0].Immersion
		}
		low, high := under(0), under(1e-7)
		assert.InDelta(t, (high.Volume-low.Volume)/1e-7, low.Area, 1e-5, "%T", s)
		assert.Less(t, high.Moment.Sub(low.Moment).Cross(up).Scale(1e7).Sub(low.Lever).Len(), 1e-5, "%T", s)
	}
}
