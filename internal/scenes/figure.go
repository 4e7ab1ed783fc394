package scenes

import "math"

// A Figure is one measurement of how a scene went.
type Figure struct {
	Name, Unit string  // Unit is empty for a count or a ratio
	Value      float64 // NaN: not measured yet

	// If Known, mechanics gives the Right value. On the scene's own clock and after
	// its Duration, Value is within Tolerance of it.
	Known            bool
	Right, Tolerance float64
}

// Wrong reports whether the right value is known and Value is not within Tolerance of it.
func (f Figure) Wrong() bool { return f.Known && !(math.Abs(f.Value-f.Right) <= f.Tolerance) }

// figure returns a measurement for which mechanics gives no right value.
func figure(name, unit string, value float64) Figure {
	return Figure{Name: name, Unit: unit, Value: value}
}

// once returns a value if it has been measured, and NaN until then.
func once(measured bool, value float64) float64 {
	if !measured {
		return math.NaN()
	}
	return value
}

// want returns f with its right value.
func (f Figure) want(right, tolerance float64) Figure {
	f.Known, f.Right, f.Tolerance = true, right, tolerance
	return f
}
