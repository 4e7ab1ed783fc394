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

// Pin follows [Pair] in a batch of plain ball joints.
type Pin[F any] struct {
	ArmA, ArmB Vec[F]
	Impulse    Vec[F]
	Factors    Sym[F] // of the effective mass: 1/D on the diagonal, and L off it
	Bias       Vec[F]
	Firm       F

	// Only these and Firm are the engine's to write.
	Rate             F      // at which the gap between the anchors is closed, in 1/s
	AnchorA, AnchorB Vec[F] // in each body's own axes, from its centre of mass
	Fixed            Vec[F] // the large part of a static end's place: B's, or minus A's
}

// Frame is how a jointed body stands. It is twice the size of a [Body], and its first is the ground's.
type Frame struct {
	Axis, W   [4]float32 // the rotation
	High, Low [4]float32 // their sum is the centre of mass, in the ground's frame
	Spin      [4]float32
	// The body's [Mass]: XX, XY and XZ, then YY, YZ and ZZ.
	Linear, AngularX, AngularYZ [4]float32
}
