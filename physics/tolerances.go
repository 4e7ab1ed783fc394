package physics

const (
	// longestRay, in metres, stands in for an infinite length. No shape's coordinates go beyond it.
	longestRay = 1e12
	// touching, in metres, is added to a margin so that rounding does not hide shapes that just touch.
	touching = 1e-9
)

// ordinarySquare bounds the squared length of a direction that can be scaled without fear of overflow.
const ordinarySquare = 1e100
