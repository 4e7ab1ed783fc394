package collide

// Lengths for queries against a surface, as shares of the probe's inner radius.
const (
	// gapFlush is how far a triangle may rise above a plane and still be hidden by it.
	gapFlush = 1e-4

	// gapCrack is the width of a crack between unwelded triangles that is taken to be closed.
	gapCrack = 1e-2
)

// Shares of a coordinate.
const (
	// modelRounding is what float32 does to the vertices of a level. It adds to gapFlush, up to gapCrack.
	modelRounding = 0x1p-22

	// cullRounding keeps a test that rules triangles out on the safe side of its own rounding.
	cullRounding = 8 * rounding

	// sheetShare is how far apart two triangles must be along a ray to be two hits, and not one on the edge between them.
	sheetShare = 1e-12
)

// Angles.
const (
	// mostTilt, in radians, is the most by which rounding is taken to have turned a triangle.
	mostTilt = 1e-3

	// parallelEdgesSinSq is for two edges whose cross product is only rounding.
	parallelEdgesSinSq = 1e-18

	// squareSin is for a way out that crosses an edge squarely, to within 6°.
	squareSin = 0.1

	// secondsCos is for two ways out of a surface that lead much the same way: 45°.
	secondsCos = 0.7
)

// fellowDepth is how many times as deep as the deepest plane the face of another triangle may be, and be believed.
const fellowDepth = 1.25

// buriedCracks is how many cracks a triangle may stand out of another, and still lie under it.
const buriedCracks = 4

// landings is how often a probe is lowered on to a surface, each time along the normal that it last landed on.
const landings = 3
