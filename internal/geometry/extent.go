package geometry

import (
	"fmt"
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// CheckPoint returns an error, to follow the point's name, if p cannot be part of a shape.
func CheckPoint(p geom.Vec3) error {
	if !p.IsFinite() {
		return fmt.Errorf("is (%g, %g, %g); it must be finite", p.X, p.Y, p.Z)
	}
	if largest(p) > MaxSize {
		return fmt.Errorf("is (%g, %g, %g); it must be within %g m of the origin", p.X, p.Y, p.Z, MaxSize)
	}
	return nil
}

// extent is the room that a shape takes up, in its own axes.
type extent struct {
	lo, hi geom.Vec3
	reach  float64
}

// extentOf measures count points, of which there is at least one.
func extentOf(count int, point func(i int) geom.Vec3) extent {
	lo, hi, reachSq := point(0), point(0), 0.0
	for i := range count {
		p := point(i)
		lo, hi, reachSq = lo.Min(p), hi.Max(p), max(reachSq, p.LenSq())
	}
	return extent{lo, hi, math.Sqrt(reachSq)}
}
