package rigid_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
)

// A scaling multiplies the count, size, mass and speed of a case, and may give it another shape. What holds for a case has to hold for its whole kind.
type scaling struct {
	count, size, mass, speed float64
	prisms                   bool // octagonal prisms stand in for its boxes
}

var unscaled = scaling{count: 1, size: 1, mass: 1, speed: 1}

// eachScaling runs a case as it is, with another shape, and with ten times and a tenth of each of the named quantities in turn.
func eachScaling(t *testing.T, quantities string, test func(*testing.T, scaling)) {
	t.Helper()
	run := func(name string, k scaling) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, k)
		})
	}
	run("unscaled", unscaled)
	reshaped := unscaled
	reshaped.prisms = true
	run("prisms", reshaped)
	for _, quantity := range strings.Fields(quantities) {
		for _, factor := range []float64{10, 0.1} {
			k := unscaled
			*map[string]*float64{"count": &k.count, "size": &k.size, "mass": &k.mass, "speed": &k.speed}[quantity] = factor
			run(fmt.Sprint(quantity, " x", factor), k)
		}
	}
}

// of scales a count, but not to less than two.
func (k scaling) of(count int) int { return max(2, int(math.Round(k.count*float64(count)))) }

// seconds shortens a long run for all but the unscaled case, to keep the tests quick.
func (k scaling) seconds(full float64) float64 {
	if k == unscaled {
		return full
	}
	return full / 4
}

// allowance scales a bound on the error in the length of a line of bodies. A longer line is allowed the same share of its length.
func (k scaling) allowance(metres float64) float64 { return metres * k.size * max(1, k.count) }

// bound returns one and a half times an error that the manual publishes for the unscaled case, and for the others what their kind is allowed.
func (k scaling) bound(published, allowed float64) float64 {
	if k == unscaled {
		return 1.5 * published
	}
	return allowed
}

func (k scaling) box(x, y, z float64) components.Collider {
	if !k.prisms {
		return sim.Box(k.size*x, k.size*y, k.size*z)
	}
	var corners []geom.Vec3
	for _, c := range []geom.Vec3{{X: x, Z: 0.6 * z}, {X: x, Z: -0.6 * z}, {X: 0.6 * x, Z: z}, {X: -0.6 * x, Z: z}} {
		corners = append(corners, k.point(c.X, y, c.Z), k.point(c.X, -y, c.Z), k.point(-c.X, y, -c.Z), k.point(-c.X, -y, -c.Z))
	}
	prism, err := shape.NewHull(corners)
	if err != nil {
		panic(err)
	}
	return components.Collider{Shape: prism}
}

func (k scaling) point(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z}.Scale(k.size) }

func (k scaling) at(x, y float64) components.Position {
	return components.Position(k.point(x, y, 0))
}
