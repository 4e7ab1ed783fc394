package space

import (
	"math"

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

func (a wide) sub(b wide) wide { return a.add(wide{-b.hi, -b.lo}) }

// div and sqrt each correct the float64 answer by what it leaves over.
func (a wide) div(b wide) wide {
	q := a.hi / b.hi
	return sum(q, a.sub(b.scale(q)).hi/b.hi)
}

func (a wide) sqrt() wide {
	root := math.Sqrt(a.hi)
	if root == 0 {
		return wide{}
	}
	return sum(root, a.sub(square(root)).hi/(root+root))
}

func square(x float64) wide {
	hi, lo := exact.Product(x, x)
	return wide{hi, lo}
}

func lenSq(v geom.Vec3) wide { return square(v.X).add(square(v.Y)).add(square(v.Z)) }

// fullTurn returns 2π.
func fullTurn() wide {
	const hi = 0x1.921fb54442d18p2
	return wide{hi, 2*math.Pi - hi}
}

// wrap returns a less the nearest whole number of periods. So the millionth
// revolution is as exact as the first.
func (a wide) wrap(period wide) float64 {
	if math.Abs(a.hi+a.hi) <= period.hi {
		return a.hi
	}
	rest := a.sub(period.scale(math.RoundToEven(a.hi / period.hi))).hi
	if math.Abs(rest) > period.hi { // there are more periods than a float64 can count
		return math.Remainder(rest, period.hi)
	}
	return rest
}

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
