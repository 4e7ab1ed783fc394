package space

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/internal/exact"
)

// wide is a number of some 32 digits, held as the sum of two float64 (Dekker,
// 1971). A rate times a long time needs it: a century at 30 km/s is 10¹⁴ m,
// which one float64 holds only to the centimetre.
type wide struct{ hi, lo float64 }

func sum(a, b float64) wide {
	hi, lo := exact.Sum(a, b)
	return wide{hi, lo}
}

// since returns the seconds from epoch to time.
func since(epoch, time float64) wide { return sum(time, -epoch) }

func (a wide) add(b wide) wide {
	s := sum(a.hi, b.hi)
	return sum(s.hi, s.lo+(a.lo+b.lo))
}

func (a wide) mul(b wide) wide {
	hi, lo := exact.Product(a.hi, b.hi)
	return sum(hi, lo+(float64(a.hi*b.lo)+float64(a.lo*b.hi)))
}

func (a wide) scale(k float64) wide { return a.mul(wide{hi: k}) }

// travel returns rate·t + ½·acceleration·t².
func travel(rate, acceleration float64, t wide) wide {
	if acceleration == 0 {
		return t.scale(rate)
	}
	return t.scale(float64(0.5 * acceleration)).add(wide{hi: rate}).mul(t)
}

// addWide returns c moved by x, y and z metres.
func (c Coord) addWide(x, y, z wide) Coord {
	return c.Add(geom.Vec3{X: x.hi, Y: y.hi, Z: z.hi}).Add(geom.Vec3{X: x.lo, Y: y.lo, Z: z.lo})
}
