// Package walks gives the layout of package geometry's types, for the commands that write its BVH traversals and its scans of hulls in assembly.
package walks

// Dir is package geometry's folder, from the root of this module, where go generate runs the commands.
const Dir = "../../geometry"

// Sizes and offsets in bytes.
const (
	// A node has the lower and then the upper sides of four children on each axis, and their links.
	NodeSize   = 112
	AxisSize   = 32
	SideSize   = 16
	ChildrenAt = 96

	SlabSize  = 32
	FrontAt   = 0
	BackAt    = 8
	InverseAt = 16
	SideAt    = 24

	// A ray begins with its slabs.
	AxesAt   = 3 * SlabSize
	OriginAt = AxesAt + 24
	ShearAt  = OriginAt + 24
	AlongAt  = ShearAt + 16

	QuadSize     = 96
	QuadAxisSize = 32

	// A cone begins with its apex.
	UpAt     = 24
	SineSqAt = 48
)

// These follow geometry's constants of the same names.
const (
	StackSize   = 100 // in entries
	LeafBits    = 2
	MostScanned = 128
)

// The signatures of the functions.
const (
	Next     = "(slabs *float64, nodes *float32, stack *uint64, top int, limit float64) (leaf int32, newTop int)"
	Cast     = "(ray *float64, nodes *float32, items, corners *int32, vertices, normals *float64, limit float64) (s float64, triangle int32)"
	Leaves   = "(box, nodes *float32, leaves *int32, room int) (count int)"
	Farthest = "(quads *float64, count int, x, y, z float64) (tagged float64)"
	Below    = "(last *float64, count int, cone *float64) (set uint64)"
)
