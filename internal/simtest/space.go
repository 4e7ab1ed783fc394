package simtest

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// The Earth, and two long ways from it.
const (
	EarthGM     = 3.986004418e14
	EarthRadius = 6378137.0
	EarthSpin   = 7.292115e-5

	Pluto     = 5.906e12
	LightYear = 9.4607304725808e15
)

// SpinningEarth returns the Earth, which turns about Y and whose centre follows a path.
func SpinningEarth(centre space.Path) components.Attractor {
	return components.Attractor{GM: EarthGM, Radius: EarthRadius, Path: space.Surface{Center: centre, Spin: geom.Vec3{Y: EarthSpin}}}
}

// Equator returns a point of the Earth's equator, which starts on the X axis. Its own X is east and its Y is up.
func Equator(centre space.Path) space.Surface {
	axes := geom.AxisAngle(geom.Vec3{X: 1}, math.Pi/2).Mul(geom.AxisAngle(geom.Vec3{Z: 1}, -math.Pi/2))
	return space.Surface{Center: centre, Position: geom.Vec3{X: EarthRadius}, Spin: geom.Vec3{Y: EarthSpin}, Rotation: axes}
}

// LowOrbit returns an eastward circle over the equator that starts on the X axis, that many metres up.
func LowOrbit(height float64) space.Orbit {
	r := EarthRadius + height
	return space.Orbit{GM: EarthGM, Position: geom.Vec3{X: r}, Velocity: geom.Vec3{Z: -math.Sqrt(EarthGM / r)}}
}

// Events starts listening for T, and returns a function that gives those sent since it was last called.
func Events[T any](h ecs.Host) func() []T {
	reader := ecs.Watch[T](h)
	return func() []T { return slices.Collect(reader.Read()) }
}
