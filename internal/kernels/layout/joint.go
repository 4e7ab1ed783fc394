package layout

// Joint follows [Pair] in a batch of joints. Its [Row] values come next, the
// locked ones first; then a [Bound] for each row that is not locked; then the
// lower triangle of the factored matrix, which only the kernels touch.
type Joint[F any] struct {
	// Firm is the share of a rigid impulse that the locked rows keep while
	// they correct position.
	Firm F
}

// Row is one degree of freedom. Its speed is
// Linear·(vB − vA) + AngularB·ωB − AngularA·ωA.
type Row[F any] struct {
	Linear, AngularA, AngularB Vec[F]
	Bias                       F // added to the speed while positions are corrected
	Impulse                    F
}

// Bound makes a row a limit, a motor or a spring.
type Bound[F any] struct {
	Low, High F // of the impulse
	Give      F // speed yielded for a unit of impulse
	Firm      F // as [Joint.Firm]
	Relaxes   F // 1 if the row takes part in relaxing, 0 if it keeps its impulse
	RestBias  F // Bias while relaxing
}

// Triangle returns the number of entries on and below the diagonal of an n×n matrix.
func Triangle(n int) int { return n * (n + 1) / 2 }
