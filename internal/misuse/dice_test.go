package misuse

import (
	"math"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/schedule"
)

// dice draws values. Most are ordinary, a share are odd but valid, and a share are bad.
type dice struct {
	ecs.Random
	odd, bad float64
}

// mix digests some numbers into one, so that a draw can depend on a moment and on nothing that went before.
func mix(numbers ...uint64) (digest uint64) {
	for _, n := range numbers {
		r := ecs.Random{State: digest ^ n}
		digest = r.Uint64()
	}
	return digest
}

func (d *dice) chance(p float64) bool { return d.Float64() < p }

func oneOf[T any](d *dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// decades is even in the logarithm.
func (d *dice) decades(lo, hi float64) float64 {
	return geom.Exp(d.Between(geom.Log(lo), geom.Log(hi)))
}

// amount is near the usual value or, if odd, up to spread times more or less.
func (d *dice) amount(usual, spread float64) float64 {
	switch {
	case d.chance(d.bad):
		return oneOf(d, math.NaN(), math.Inf(1), math.Inf(-1), 0, -1, 1e300)
	case d.chance(d.odd):
		return usual * d.decades(1/spread, spread)
	}
	return usual * d.Between(0.5, 1.5)
}

// perhaps is an amount, or as likely zero.
func (d *dice) perhaps(usual, spread float64) float64 { return oneOf(d, 0, d.amount(usual, spread)) }

// direction often lies along an axis, where ties and divisions by zero are.
func (d *dice) direction() geom.Vec3 {
	if d.chance(0.3) {
		return oneOf(d, geom.Vec3{X: 1}, geom.Vec3{Y: 1}, geom.Vec3{Z: 1}, geom.Vec3{Y: -1})
	}
	return geom.Vec3{X: d.Between(-1, 1), Y: d.Between(-1, 1), Z: d.Between(-1, 1)}.Unit()
}

func (d *dice) vector(usual, spread float64) geom.Vec3 {
	return d.direction().Scale(d.amount(usual, spread))
}

// place is mostly in a small arena, and often on a grid, so that things coincide.
func (d *dice) place() geom.Vec3 {
	switch {
	case d.chance(d.odd / 3):
		return d.vector(100, 1e6)
	case d.chance(0.3):
		return geom.Vec3{X: float64(d.IntN(3) - 1), Y: 0.5 * float64(d.IntN(4)), Z: float64(d.IntN(3) - 1)}
	}
	return geom.Vec3{X: d.Between(-3, 3), Y: d.amount(1.5, 3), Z: d.Between(-3, 3)}
}

func (d *dice) rotation() geom.Quat {
	q := geom.AxisAngle(d.direction(), oneOf(d, 0, math.Pi/2, math.Pi, d.Between(-4, 4), d.Between(-4, 4)))
	if d.chance(d.odd) {
		k := d.perhaps(1, 1e9)
		return geom.Quat{X: k * q.X, Y: k * q.Y, Z: k * q.Z, W: k * q.W}
	}
	return q
}

func (d *dice) size() float64 { return oneOf(d, 0.5, d.amount(0.4, 300), d.amount(0.4, 300)) }

func (d *dice) convex() shape.Shape {
	switch d.IntN(7) {
	case 0, 1:
		return shape.Sphere{Radius: d.size()}
	case 2:
		return shape.Capsule{Radius: d.size(), HalfHeight: oneOf(d, 0, d.size(), d.size())}
	case 3:
		return shape.Cylinder{Radius: d.size(), HalfHeight: d.size()}
	case 4:
		points, size := make([]geom.Vec3, 4+d.IntN(12)), d.size()
		for i := range points {
			points[i] = d.direction().Scale(size)
		}
		if hull, err := shape.NewHull(points); err == nil {
			return hull
		}
	}
	return shape.Box{Half: geom.Vec3{X: d.size(), Y: d.size(), Z: d.size()}}
}

func (d *dice) solid() shape.Shape {
	if d.chance(0.15) {
		parts := make([]shape.Part, 1+d.IntN(4))
		for i := range parts {
			parts[i] = shape.Part{Shape: d.convex(), Pose: geom.Pose{Position: d.vector(0.4, 10), Rotation: d.rotation()}}
		}
		if compound, err := shape.NewCompound(parts...); err == nil {
			return compound
		}
	}
	return d.convex()
}

// scenery may be a surface, which no dynamic body can be.
func (d *dice) scenery() shape.Shape {
	if d.chance(0.3) {
		heights, rough := make([][]float64, 5), d.perhaps(0.3, 10)
		for z := range heights {
			for range 5 {
				heights[z] = append(heights[z], rough*d.Float64())
			}
		}
		if field, err := shape.NewHeightField(heights, d.amount(1.5, 30)); err == nil {
			return field
		}
	}
	return d.solid()
}

func (d *dice) body() c.Body { return c.Body{Mass: d.perhaps(2, 1e6)} }

func (d *dice) shot() c.Projectile {
	return c.Projectile{
		Mass: d.perhaps(0.01, 1e3), Radius: d.perhaps(0.02, 100), Lifetime: d.Between(0.01, 0.5),
		Drag: c.DragModel(d.IntN(3)), Ballistic: d.amount(200, 1e3),
	}
}

// The planet that the player's orbits are about.
const planetGM, planetRadius = 4e14, 6.4e6

func (d *dice) path() space.Path {
	switch d.IntN(7) {
	case 0:
		return nil
	case 1:
		return space.Surface{Position: d.vector(3, 1e6), Spin: d.vector(0.3, 30), Rotation: d.rotation()}
	case 2:
		return space.Orbit{GM: planetGM, Position: d.vector(2*planetRadius, 10), Velocity: d.vector(5e3, 10)}
	case 3:
		return space.Oscillation{Amplitude: d.vector(1, 100), Period: d.amount(3, 10)}
	case 4:
		return space.Drift{Position: space.At(d.vector(5, 1e12)), Acceleration: d.vector(2, 100)}
	}
	return space.Drift{Position: space.At(d.vector(5, 1e6)), Velocity: d.direction().Scale(d.perhaps(2, 1e3))}
}

func (d *dice) clock() schedule.Clock {
	dt := d.decades(1.0/500, 1.0/30)
	switch d.IntN(8) {
	case 0:
		return schedule.Fixed{Dt: dt}
	case 1:
		return schedule.SemiFixed{MaxDt: dt, MaxSubsteps: 1 + d.IntN(6), Stretch: d.chance(0.5), MaxFrame: 0.2}
	case 2:
		return schedule.Variable{MaxDt: 3 * dt}
	case 3:
		return schedule.Locked{Dt: dt, Count: d.IntN(4)}
	}
	return nil
}

func (d *dice) frameTime() float64 {
	if d.chance(0.1) {
		return oneOf(d, 0, 1.0/240, d.decades(1e-12, 1e-3), d.decades(1e-3, 0.1), d.decades(1e-6, 1e3))
	}
	return d.Between(0.002, 0.02)
}
