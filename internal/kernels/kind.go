package kernels

import (
	"unsafe"

	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// Lanes is one number of each constraint in a batch.
type Lanes = [layout.Width]float32

// Kind is a sort of constraint, with its own kernels and its own size of batch.
type Kind uint8

// The kinds, in the order in which a colour solves them.
const (
	Pin     Kind = iota // a plain ball joint
	Ball                // three locked rows and five bounded ones
	Axle                // six locked rows and three bounded ones
	Tether              // three bounded rows
	Point               // a contact of one point
	Patch               // a contact of up to four points
	Rolling             // a Patch with rolling resistance
	Kinds
)

// Stage is one sweep over the constraints.
type Stage uint8

// The stages of a pass.
const (
	Warm   Stage = iota // apply the impulses of the last pass again
	Solve               // correct velocities, and positions softly
	Relax               // take back the speed that correcting positions added
	Factor              // joints only: digest rows that have been rewritten
	stages
)

type anatomy struct{ locked, bounded, points int }

var anatomies = [Kinds]anatomy{
	Ball: {locked: 3, bounded: 5}, Axle: {locked: 6, bounded: 3}, Tether: {bounded: 3},
	Point: {points: 1}, Patch: {points: 4}, Rolling: {points: 4},
}

// IsJoint tells joints from contacts.
func (k Kind) IsJoint() bool { return k < Point }

// Rows returns how many locked and bounded rows a joint has.
func (k Kind) Rows() (locked, bounded int) { return anatomies[k].locked, anatomies[k].bounded }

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
	rollingSize = int(unsafe.Sizeof(layout.Rolling[Lanes]{}) / vector)
	jointSize   = int(unsafe.Sizeof(layout.Joint[Lanes]{}) / vector)
	rowSize     = int(unsafe.Sizeof(layout.Row[Lanes]{}) / vector)
	boundSize   = int(unsafe.Sizeof(layout.Bound[Lanes]{}) / vector)
	pointsAt    = headSize + contactSize
	patchAt     = pointsAt + 4*pointSize
	rollingAt   = patchAt + patchSize
	rowsAt      = headSize + jointSize
)

// Size returns how many [Lanes] make a batch.
func (k Kind) Size() int { return sizes[k] }

var sizes = func() (all [Kinds]int) {
	for k := range Kinds {
		all[k] = k.measure()
	}
	return all
}()

func (k Kind) measure() int {
	switch k {
	case Pin:
		return headSize + int(unsafe.Sizeof(layout.Pin[Lanes]{})/vector)
	case Point:
		return pointsAt + pointSize
	case Patch:
		return rollingAt
	case Rolling:
		return rollingAt + rollingSize
	}
	locked, bounded := k.Rows()
	return rowsAt + (locked+bounded)*rowSize + bounded*boundSize + layout.Triangle(locked+bounded)
}

// Batch is the memory of eight constraints of one kind. Its methods name the parts.
type Batch []Lanes

func part[T any](b Batch, at int) *T { return (*T)(unsafe.Pointer(&b[at])) }

// Head returns the bodies and their masses.
func (b Batch) Head() *Head { return part[Head](b, 0) }

// Contact returns the normal and friction of a batch of contacts.
func (b Batch) Contact() *layout.Contact[Lanes] { return part[layout.Contact[Lanes]](b, headSize) }

// Points returns the points of a batch of contacts of kind k.
func (b Batch) Points(k Kind) []layout.Point[Lanes] {
	return unsafe.Slice(part[layout.Point[Lanes]](b, pointsAt), anatomies[k].points)
}

// Patch returns the twist friction of a batch of kind [Patch] or [Rolling].
func (b Batch) Patch() *layout.Patch[Lanes] { return part[layout.Patch[Lanes]](b, patchAt) }

// Rolling returns the rolling resistance of a batch of kind [Rolling].
func (b Batch) Rolling() *layout.Rolling[Lanes] { return part[layout.Rolling[Lanes]](b, rollingAt) }

// Pin returns a batch of kind [Pin].
func (b Batch) Pin() *layout.Pin[Lanes] { return part[layout.Pin[Lanes]](b, headSize) }

// Joint returns what the rows of a batch of joints have in common.
func (b Batch) Joint() *layout.Joint[Lanes] { return part[layout.Joint[Lanes]](b, headSize) }

// Rows returns the rows of a batch of joints of kind k, and the bounds of those that are not locked.
func (b Batch) Rows(k Kind) ([]layout.Row[Lanes], []layout.Bound[Lanes]) {
	locked, bounded := k.Rows()
	rows := unsafe.Slice(part[layout.Row[Lanes]](b, rowsAt), locked+bounded)
	return rows, unsafe.Slice(part[layout.Bound[Lanes]](b, rowsAt+len(rows)*rowSize), bounded)
}

// Records are what constraints act on. Frames may be empty if there is no [Pin].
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
	if k == Pin && s == Factor {
		records = &r.Frames[:len(r.Bodies)][0].Axis[0]
	}
	b.batch[k][s](&batches[0][0], lanes, records, &pass.H)
}
