package layout

import "github.com/fulcrum/fulcrum/geom"

// SlowestBounce is the closing speed, in m/s, below which a contact only stops. Without it a ball would bounce for ever, ever more often.
const SlowestBounce = 0.1

// Contact follows [Pair] in a batch of contact manifolds. A [Patch] comes next unless they
// have one point, then each [Point], then a [Rolling] if the batch has rolling resistance.
type Contact[F any] struct {
	Normal Vec[F] // from A to B
	// Frequency is the stiffness of the soft contact, in rad/s. With zero the kernels leave the normal impulses as they are.
	Frequency F
	// Release is the gap beyond which a touching contact ends, and zero in one that does not touch. The
	// relax stage sets Changed above zero if the contact has begun or ceased to touch, and
	// the search for impacts does if it may have one. Each is read at once.
	Release, Changed F

	// Friction is applied at one point, in the middle of the manifold.
	Friction        F
	ArmA, ArmB      Vec[F] // from each centre of mass
	TangentMass     F      // the effective mass along the surface
	Surface         Vec[F] // velocity of B's surface over A's, besides that of the bodies
	Slip            Vec[F] // how far B's friction anchor has moved from A's
	FrictionImpulse Vec[F] // the friction impulse on B
}

// Point is one point of a manifold.
type Point[F any] struct {
	LeverA, LeverB Vec[F] // arm × normal: the angular parts of the Jacobian
	Gap            F      // the separation, negative in overlap
	Reach          F      // distance from the middle of the manifold
	Impulse        F
}

// Patch is the friction of a manifold against twisting about its normal.
type Patch[F any] struct{ Slip, Impulse F }

// Rolling resists any relative spin.
type Rolling[F any] struct {
	Arm     F // the greatest angular impulse for a unit of normal impulse
	Mass    F // the effective moment of inertia
	Impulse Vec[F]
}

// A Manifold is one rigid contact by itself, in float64, with its own copy of its bodies.
type Manifold struct {
	A, B    Side
	Contact Contact[float64]
	Points  [4]Point[float64]
	// By point: the least impulse, and the greatest speed at which overlap is undone.
	Least, MostPush [4]float64
	// A point may close its gap in 1/InvH seconds, and opens BiasRate × its overlap each second.
	InvH, BiasRate float64
	Count          int // of the points; the others are absent
}

// A Side is one body of a [Manifold].
type Side struct {
	Linear, Angular geom.Vec3 // velocity
	Inverse         Mass[float64]
}
