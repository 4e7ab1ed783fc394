package geometry

// The sizes that a shape may have, in metres. Inertia goes as the fifth power of size and its
// determinant as the fifteenth, which within these neither overflows nor underflows.
const (
	MinSize = 1e-9
	MaxSize = 1e12
)

// Two triangles lie on one another if they are within an angle of it that grows with what
// rounding can have done to them: a vertex moved by δ tilts a triangle of height h by δ/h.
const (
	minFlatAngle = 1e-3 // radians
	maxFlatAngle = 0.02 // what a sliver may claim, and so the sharpest wedge that is sure to be seen as one

	// Modelling tools hold coordinates as float32 and write them to six decimals.
	relativeRounding = 0x1p-22
	absoluteRounding = 1e-6
)

// sliverRatio is the height over length below which a triangle has no area.
// At this ratio its normal still has six good digits.
const sliverRatio = 1e-10
