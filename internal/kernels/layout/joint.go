package layout

// Unlimited stands for infinity in a [JointSettings]. It leaves float32 room for the products that it enters.
const Unlimited = 1e24

// Joint follows [Pair] in a batch of joints. A [JointSettings] comes next unless they are plain ball joints, and then
// the impulses and the factored rows. Here B moves relative to A, so A is the B of a components.Joint.
type Joint[F any] struct {
	Force, Torque F    // the load that it carries; the relax stage writes them
	Entity        [2]F // as bits; the kernels leave it alone
	// The joint is a soft constraint. It closes BiasRate × its error each second (the bias rate), and applies
	// MassScale × the impulse that would take (the mass scale).
	MassScale      F
	LeverA, LeverB F // the lengths of the anchors
	BiasRate       F

	AnchorA, AnchorB Vec[F] // in each body's own axes, from its centre of mass
	Fixed            Vec[F] // the high part of a static end's position: B's, or minus A's
}

// Quat is a rotation.
type Quat[F any] struct {
	Axis Vec[F]
	W    F
}

// JointSettings is a joint's settings besides its anchors: its axes, limit, motor and spring.
type JointSettings[F any] struct {
	// The travel is Travel + 2π·Turns. The kernels keep both up to date.
	Travel, Turns F
	// The joint's axes in each body's own. They coincide at zero travel, and a hinge or slider acts along X.
	AxesA, AxesB Quat[F]

	Limited, Min, Max        F // Limited is 1 or 0
	Speed, MaxForce          F // of the motor, or the drive
	Stiffness, Damping, Rest F // of the spring, or the drive
}

// Socket follows [JointSettings] in a batch of ball joints that have a cone, a drive or friction.
type Socket[F any] struct {
	Swing  F // the half angle of the cone; π or more: no limit
	Driven F // 1 or 0
	// The drive's target, in the joint's axes on A.
	Rotation Quat[F]
	Spin     Vec[F]
}

// Frame is the pose and inverse mass of a jointed body, from which the Jacobians of its joints are
// built. It is twice the size of a [Body]. The first in the array is the ground's.
type Frame struct {
	Rotation  [4]float32
	High, Low [4]float32 // their sum is the centre of mass, in the ground's frame

	// The body's [Mass]: XX, XY and XZ, then YY, YZ and ZZ. The last of Linear is how many joints it has.
	Linear, AngularX, AngularYZ [4]float32

	_ Twist
}
