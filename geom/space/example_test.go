package space_test

import (
	"fmt"
	"log"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

func ExampleCoord() {
	const lightYear = 9.4607e15
	here := space.At(geom.Vec3{X: 26_000 * lightYear})
	fmt.Printf("%.6f m\n", here.Add(geom.Vec3{X: 0.001}).Sub(here).X)
	// Output: 0.001000 m
}

// A geostationary satellite goes round once in a sidereal day.
func ExampleElements_Orbit() {
	orbit, err := space.Elements{Periapsis: 42_164_170}.Orbit(nil, 3.986004418e14, 0)
	if err != nil {
		log.Panic(err)
	}
	fmt.Printf("%.0f s at %.0f m/s\n", orbit.Period(), orbit.At(1000).Velocity.Len())
	// Output: 86164 s at 3075 m/s
}
