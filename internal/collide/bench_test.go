package collide

import (
	"math"
	"testing"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

func hills() *body {
	return place(terrain(70, 0.5, func(x, z float64) float64 { return 0.5 * math.Sin(x) * math.Cos(0.7*z) }), vec{}, upright)
}

// BenchmarkContacts drops a mover onto a floor in 64 places, and leaves it a little sunk or a pass short.
func BenchmarkContacts(b *testing.B) {
	d := roll(1)
	marble, rod := shape.Sphere{Radius: 0.1}, shape.Capsule{Radius: 0.2, HalfHeight: 0.4}
	drum, rock := shape.Cylinder{Radius: 0.4, HalfHeight: 0.4}, d.convex(hull)
	at := func(s shape.Shape) *body { return place(s, vec{}, upright) }
	for _, c := range []struct {
		name           string
		floor          *body
		mover          shape.Shape
		spread, tumble float64
		shift          vec
	}{
		{"ball on ball", at(marble), marble, 0.1, 0, vec{}},
		{"ball on box", at(cube(5)), marble, 4, 0, vec{}},
		{"ball on mesh", hills(), marble, 15, 0, vec{}},
		{"ball rolling fast on mesh", hills(), marble, 15, 0, v3(0.02, -0.0002, 0)},
		{"ball falling on mesh", hills(), marble, 15, 0, vec{Y: -0.05}},
		{"box on box", at(cube(0.5)), cube(0.5), 0.4, 1e-4, vec{}},
		{"tumbled box on box", at(cube(0.5)), cube(0.5), 0.7, 3, vec{}},
		{"box on ground", at(cube(50)), cube(0.5), 4, 1e-4, vec{}},
		{"box on mesh", hills(), cube(0.3), 15, 3, vec{}},
		{"capsule on capsule", at(rod), rod, 0.3, 3, vec{}},
		{"capsule on mesh", hills(), rod, 15, 3, vec{}},
		{"cylinder on cylinder", at(drum), drum, 0.5, 3, vec{}},
		{"hull on hull", at(rock), rock, 0.5, 3, vec{}},
		{"hull on mesh", hills(), rock, 15, 3, vec{}},
	} {
		b.Run(c.name, func(b *testing.B) {
			var s Scratch
			var movers [64]*body
			for i := range movers {
				mover := place(c.mover, d.point(c.spread).Reject(up).Add(vec{Y: 100}), geom.FromRotationVector(d.point(c.tumble)))
				hit, _ := new(Queries).ShapeCast(&mover.Placed, &c.floor.Placed, vec{Y: -200})
				movers[i] = mover.moved(vec{Y: -200*hit.Fraction - 0.0005 - c.shift.Y/2})
			}
			m := approach(movers[0], c.shift)
			b.ResetTimer()
			for i := range b.N {
				s.Contacts(&c.floor.Placed, &movers[i%len(movers)].Placed, m)
			}
		})
	}
}

func BenchmarkQueries(b *testing.B) {
	d, ground := roll(1), hills()
	var s Queries
	for _, c := range []struct {
		name  string
		solid Solid
	}{{"ray", Ball(0)}, {"ball", Ball(0.3)}, {"capsule", must(Prepare(shape.Capsule{Radius: 0.3, HalfHeight: 0.6}))}} {
		b.Run(c.name+" at mesh", func(b *testing.B) {
			var from [64]Placed
			for i := range from {
				from[i] = Placed{&c.solid, geom.Pose{Position: d.point(10).Reject(up).Add(vec{Y: 3}), Rotation: upright}}
			}
			b.ResetTimer()
			for i := range b.N {
				s.ShapeCast(&from[i%len(from)], &ground.Placed, v3(3, -5, 1))
			}
		})
	}
}
