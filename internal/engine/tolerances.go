package engine

// Bounds on what a component may hold. Within them no step can overflow.
const (
	// Hugest bounds a position, a velocity or a force, which an unstable hook can run up.
	Hugest = 1e100
	// largest bounds any other quantity, and smallest one that is divided by. The solver's float32 must hold their products.
	largest, smallest = 1e24, 1e-15
	// shortestInterval, a million shots a second, bounds the work that a typing slip can cause.
	shortestInterval = 1e-6
)

const (
	// Sleepers wake when their bubble's fall or spin has changed by tiltShare of itself, about half a degree
	// of slope. leastTilt, in m/s² or rad/s, keeps rounding from waking those that are weightless.
	tiltShare, leastTilt = 0.01, 1e-6
	// boxPadding, in metres, keeps rounding in the test of a box from losing a hit on the shape within it.
	boxPadding = 1e-3
)
