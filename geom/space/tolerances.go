package space

const (
	// noise is what rounding can leave in a quantity of order 1. Below it a node or a periapsis has no
	// direction, and a quaternion that is off unit length by less is as good as it can be.
	noise = 1e-14
	// straight is the sine between position and velocity below which an orbit's plane is only rounding.
	straight = 1e-15
	// converged is the relative step at which Kepler's equation is solved: its square is below rounding.
	converged = 0x1p-32
)
