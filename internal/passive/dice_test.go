package passive_test

import (
	"math"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

var unitX, unitY, unitZ = geom.Vec3{X: 1}, geom.Vec3{Y: 1}, geom.Vec3{Z: 1}

// dice draws the values of one scene.
type dice struct{ ecs.Random }

func (d *dice) chance(p float64) bool { return d.Float64() < p }

func oneOf[T any](d *dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// decades is even in the logarithm.
func (d *dice) decades(lo, hi float64) float64 {
	return geom.Exp(d.Between(geom.Log(lo), geom.Log(hi)))
}

// direction is even over the sphere.
func (d *dice) direction() geom.Vec3 {
	y := d.Between(-1, 1)
	return around(d.Between(0, 2*math.Pi)).Scale(math.Sqrt(1-y*y)).AddScaled(unitY, y)
}

func (d *dice) rotation() geom.Quat { return geom.AxisAngle(d.direction(), d.Between(0, math.Pi)) }

// around returns the level unit vector at an angle from X, toward Z.
func around(angle float64) geom.Vec3 {
	sin, cos := geom.Sincos(angle)
	return geom.Vec3{X: cos, Z: sin}
}

// Each shape below fits in a ball about its origin whose diameter is just under size.

// rod returns a slender shape along Y.
func (d *dice) rod(size float64) shape.Shape {
	radius := size * d.decades(0.006, 0.1)
	return oneOf[shape.Shape](d,
		shape.Box{Half: geom.Vec3{X: radius, Y: 0.45 * size, Z: radius * d.Between(0.5, 1)}},
		shape.Capsule{Radius: radius, HalfHeight: 0.45*size - radius},
		shape.Cylinder{Radius: radius, HalfHeight: 0.45 * size})
}

// plate returns a shape that is thin along Y.
func (d *dice) plate(size float64) shape.Shape {
	half := size * d.decades(0.004, 0.05)
	return oneOf[shape.Shape](d,
		shape.Box{Half: geom.Vec3{X: 0.33 * size, Y: half, Z: size * d.Between(0.15, 0.33)}},
		shape.Cylinder{Radius: 0.45 * size, HalfHeight: half})
}

// lump returns a shape that is about as wide as it is long.
func (d *dice) lump(size float64) shape.Shape {
	side := func() float64 { return size * d.Between(0.12, 0.27) }
	switch d.IntN(5) {
	case 0:
		return shape.Sphere{Radius: 1.7 * side()}
	case 1:
		return shape.Capsule{Radius: 0.8 * side(), HalfHeight: 0.9 * side()}
	case 2:
		return shape.Cylinder{Radius: side(), HalfHeight: side()}
	case 3:
		points := make([]geom.Vec3, 6+d.IntN(20))
		for i := range points {
			points[i] = d.direction().Scale(0.45 * size)
		}
		if hull, err := shape.NewHull(points); err == nil {
			return hull
		}
	}
	return shape.Box{Half: geom.Vec3{X: side(), Y: side(), Z: side()}}
}
