// Package layout declares the data that the kernels work on.
//
// A type that is generic in its number F is used twice. The generator fills
// it with symbolic values and reads and assigns its fields as ordinary Go; the
// engine fills it with real lanes. One declaration therefore fixes the offsets
// for the assembly, the plain Go and the code that feeds them. The
// generator finds the fields of the others by name.
package layout

// Width is the number of constraints in a batch. It is the same on every processor, since hashes and saves depend on it.
const Width = 8

// Vec is a vector.
type Vec[F any] struct{ X, Y, Z F }

// Sym is a symmetric 3×3 matrix.
type Sym[F any] struct{ XX, XY, XZ, YY, YZ, ZZ F }

// Twist is a linear and an angular motion, each padded to sixteen bytes.
type Twist struct{ Linear, Angular [4]float32 }

// Body is the solver's view of a body. It fills one cache line.
type Body struct {
	// Velocity is relative to that of the body's island, so that float32 is enough however fast the island goes.
	Velocity Twist
	// Moved is how far the centre of mass went, and the body turned, in this pass.
	// Until then, the search for impacts keeps here what falling has added to the velocity.
	Moved Twist
}

// Tension is the sum, over the body's joints, of force times the length of the anchor, from which geometric
// stiffness is estimated. The warm start writes it, and it is valid until positions are integrated.
func (b *Body) Tension() *float32 { return &b.Velocity.Linear[3] }

// Ends begins every batch. It holds byte offsets into the array of [Body].
// A write offset of zero means that the constraint cannot move that body,
// which many lanes may then share.
type Ends struct{ ReadA, ReadB, WriteA, WriteB [Width]uint32 }

// Mass is a body's inverse mass and inverse inertia, in the bubble's axes.
type Mass[F any] struct {
	Linear  Vec[F] // inverse mass along each axis
	Angular Sym[F] // inverse inertia
}

// Pair follows [Ends] in every batch.
type Pair[F any] struct {
	A, B Mass[F]
	// Iterations is how many iterations of a stage the lane takes part in. It is zero in an empty lane.
	Iterations F
}

// Unsolved is the Iterations of a contact that is solved elsewhere. The relax stage still updates its
// gaps and its slip, and flags whether it touches.
const Unsolved = -1

// Pass holds what is common to all lanes in one sweep over the constraints.
type Pass[F any] struct {
	H, InvH   F // the length of the pass and its inverse
	WarmScale F // what scales warm-start impulses: H over the previous pass's
	Iteration F // counted from zero
	Damping   F // twice the damping ratio of contacts
	MaxPush   F // the greatest speed of depenetration
}
