package geom

const (
	// singular is the determinant, over the product of the columns' lengths, that rounding alone can leave: some 50 ulp.
	singular = 1e-14
	// oppositeSq is the squared sine below which the axis between two opposite unit vectors is only rounding.
	oppositeSq = 1e-30
	// safeSquare and its inverse bound the squared lengths that are well clear of overflow and of subnormal numbers.
	safeSquare = 0x1p900
)
