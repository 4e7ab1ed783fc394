package kernels

import (
	"unsafe"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// Lanes is a SIMD vector: one number of each constraint in a batch.
type Lanes = [layout.Width]float32

// Kind is a sort of constraint, with its own kernels and its own size of batch.
type Kind uint8

// The kinds, in the order in which they are solved within a colour of the constraint graph.
const (
	Pin      Kind = iota // a plain ball joint
	Socket               // a ball joint with a cone, a drive or friction
	Hinge                // with its motor, spring and limit
	Slider               // a prismatic joint, with the same
	Weld                 // six locked rows
	Distance             // a rod or a rope
	Link                 // a spring between two bodies
	Point                // a contact of one point
	Line                 // a contact of up to two points, as a capsule's mostly is
	Patch                // a contact of up to four points
	Rolling              // a Patch with rolling resistance
	Kinds
)

// Stage is one sweep over the constraints.
type Stage uint8

// The stages of a pass.
const (
	WarmStart Stage = iota // warm start: apply the impulses of the last pass again
	Solve                  // correct velocities, with a soft bias for position error
	Relax                  // solve again with no bias, which removes the speed that the bias added
	Factor                 // joints only: build the Jacobian from the bodies' poses, and factor the effective mass
	stages

	// FindImpacts is for contacts only, and has the place of Factor. It flags those that may bounce.
	FindImpacts = Factor
)

// IsJoint tells joints from contacts.
func (k Kind) IsJoint() bool { return k < Point }

// Head begins every batch.
type Head struct {
	layout.Ends
	layout.Pair[Lanes]
}

const (
	vector      = unsafe.Sizeof(Lanes{})
	headSize    = int(unsafe.Sizeof(Head{}) / vector)
	contactSize = int(unsafe.Sizeof(layout.Contact[Lanes]{}) / vector)
	pointSize   = int(unsafe.Sizeof(layout.Point[Lanes]{}) / vector)
	patchSize   = int(unsafe.Sizeof(layout.Patch[Lanes]{}) / vector)
	patchAt     = headSize + contactSize
	pointsAt    = patchAt + patchSize
	rollingAt   = pointsAt + 4*pointSize
	rigAt       = headSize + int(unsafe.Sizeof(layout.Joint[Lanes]{})/vector)
	socketAt    = rigAt + int(unsafe.Sizeof(layout.JointSettings[Lanes]{})/vector)
)

// Size returns how many [Lanes] make a batch.
func (k Kind) Size() int { return sizes[k] }

// Batch is the memory of eight constraints of one kind. Its methods name the parts.
type Batch []Lanes

// part returns the T that begins at a vector. It panics unless all of it is within the batch.
func part[T any](b Batch, at int) (p *T) {
	return (*T)(unsafe.Pointer(&b[at : at+int(unsafe.Sizeof(*p)/vector) : len(b)][0]))
}

// Head returns the bodies and their masses.
func (b Batch) Head() *Head { return part[Head](b, 0) }

// ClearLane zeroes one lane of the batch, except in its [Head].
func (b Batch) ClearLane(lane int) {
	for i := headSize; i < len(b); i++ {
		b[i][lane] = 0
	}
}

// Contact returns the normal and friction of a batch of contacts.
func (b Batch) Contact() *layout.Contact[Lanes] { return part[layout.Contact[Lanes]](b, headSize) }

// Points returns the points of a batch of contacts of kind k.
func (b Batch) Points(k Kind) []layout.Point[Lanes] {
	switch k {
	case Point:
		return part[[1]layout.Point[Lanes]](b, patchAt)[:]
	case Line:
		return part[[2]layout.Point[Lanes]](b, pointsAt)[:]
	default:
		return part[[4]layout.Point[Lanes]](b, pointsAt)[:]
	}
}

// Patch returns the twist friction of a batch of contacts that are not of kind [Point].
func (b Batch) Patch() *layout.Patch[Lanes] { return part[layout.Patch[Lanes]](b, patchAt) }

// Rolling returns the rolling resistance of a batch of kind [Rolling].
func (b Batch) Rolling() *layout.Rolling[Lanes] { return part[layout.Rolling[Lanes]](b, rollingAt) }

// Joint returns what every batch of joints has.
func (b Batch) Joint() *layout.Joint[Lanes] { return part[layout.Joint[Lanes]](b, headSize) }

// JointSettings returns the axes, limits, motors and springs of a batch of joints that are not of kind [Pin].
func (b Batch) JointSettings() *layout.JointSettings[Lanes] {
	return part[layout.JointSettings[Lanes]](b, rigAt)
}

// Socket returns the cone and the drive of a batch of kind [Socket].
func (b Batch) Socket() *layout.Socket[Lanes] { return part[layout.Socket[Lanes]](b, socketAt) }

// Impulses returns the accumulated impulses of a batch of joints of kind k, one for each row of the Jacobian.
func (b Batch) Impulses(k Kind) []Lanes {
	at := socketAt
	switch k {
	case Pin:
		at = rigAt
	case Socket:
		at += int(unsafe.Sizeof(layout.Socket[Lanes]{}) / vector)
	default:
	}
	return b[at:][:jointRows[k]]
}

// TurnImpulses rotates the impulses of a joint's rows that lie along the world's axes, for when those
// axes change. The other rows turn with its bodies.
func (b Batch) TurnImpulses(k Kind, lane int, turn geom.Quat) {
	for _, first := range [Kinds][]int{Pin: {0}, Socket: {0}, Hinge: {0}, Slider: {2}, Weld: {0, 3}}[k] {
		impulse := part[layout.Vec[Lanes]](b.Impulses(k), first)
		Put(impulse, lane, turn.Rotate(Get(impulse, lane)))
	}
}

// Records are what constraints act on. Frames may be empty if there is no joint.
type Records struct {
	Bodies []layout.Body // the first is the ground, and stays zero
	Frames []layout.Frame
}

// Sweep runs one stage over the first lanes constraints in batches. No two of
// them may move the same body. The rest of the last batch must be zero.
func Sweep(k Kind, s Stage, batches []Lanes, lanes int, r *Records, pass *layout.Pass[float32]) {
	fastest().sweep(k, s, batches, lanes, r, pass)
}

func (b *backend) sweep(k Kind, s Stage, batches []Lanes, lanes int, r *Records, pass *layout.Pass[float32]) {
	if lanes <= 0 {
		return
	}
	_ = batches[(lanes+layout.Width-1)/layout.Width*k.Size()-1]
	records := &r.Bodies[0].Velocity.Linear[0]
	if s == Factor && k.IsJoint() {
		records = &r.Frames[0].Rotation[0]
	}
	b.batch[k][s](&batches[0][0], lanes, records, &pass.H)
}
