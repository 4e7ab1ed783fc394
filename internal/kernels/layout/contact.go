package layout

// Contact follows [Pair] in a batch of contact manifolds. A [Patch] comes next unless they
// have one point, then each [Point], then a [Rolling] if the batch has rolling resistance.
type Contact[F any] struct {
	Normal Vec[F] // from A to B
	// Frequency is the stiffness of the contact, in rad/s. Zero leaves the
	// normal impulses to someone else.
	Frequency F
	// Release is the gap past which a touching contact ceases to, and zero in one that
	// does not touch. Relaxing leaves Changed above zero where that no longer holds.
	Release, Changed F

	// Friction acts once, in the middle of the manifold.
	Friction   F
	ArmA, ArmB Vec[F] // from each centre of mass
	SlideMass  F
	Surface    Vec[F] // velocity of B's surface over A's, besides that of the bodies
	Slip       Vec[F] // how far B's anchor has strayed from A's
	Grip       Vec[F] // the friction impulse on B
}

// Point is one point of a manifold.
type Point[F any] struct {
	LeverA, LeverB Vec[F] // arm × normal
	Gap            F      // negative in overlap
	Reach          F      // distance from the middle of the manifold
	Impulse        F
}

// Patch is the friction of a manifold against twisting about its normal.
type Patch[F any] struct{ Slip, Impulse F }

// Rolling resists any relative spin.
type Rolling[F any] struct {
	Arm     F // the greatest angular impulse for a unit of normal impulse
	Mass    F
	Impulse Vec[F]
}
