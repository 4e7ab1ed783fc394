package geom_test

import (
	"fmt"
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

func ExamplePose() {
	ship := geom.Pose{Position: geom.Vec3{X: 10}, Rotation: geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2)}
	nose := ship.Apply(geom.Vec3{X: 2}) // from the ship's own axes
	fmt.Printf("(%.0f, %.0f), and back %.0f\n", nose.X, nose.Y, ship.Local(nose).X)
	// Output: (10, 2), and back 2
}
