package space

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/internal/exact"
)

const (
	// CellSize is the side of a cell in metres. It is a power of two, so moving
	// distance between Cell and Offset never rounds.
	CellSize = 4096.0

	// Range is how far a Coord reaches along each axis, in metres: about 998,000 light years.
	Range = edge * CellSize

	// edge is the first cell out of range. It leaves an int64 room for any sum or difference.
	edge = 1 << 61
)

// Coord is a place anywhere in the galaxy: a whole number of cells plus an
// offset in metres. The zero Coord is the absolute origin.
//
// Every Coord that this package returns has its Offset in [−CellSize/2,
// CellSize/2), so equal places are equal values. Any other Offset is accepted.
//
// A coordinate that goes past [Range] stops at that edge and stays there,
// whatever is added later; it never wraps round. NaN stays in Offset. Either
// way [Coord.Valid] reports false.
type Coord struct {
	Cell   [3]int64
	Offset geom.Vec3
}

// At returns the place that is the given metres from the absolute origin.
func At(metres geom.Vec3) Coord { return Coord{}.Add(metres) }

// Add returns c moved by the given metres. It rounds by less than 10⁻¹² m,
// however large c or the move.
func (c Coord) Add(metres geom.Vec3) Coord {
	c.Cell[0], c.Offset.X = move(c.Cell[0], c.Offset.X, metres.X)
	c.Cell[1], c.Offset.Y = move(c.Cell[1], c.Offset.Y, metres.Y)
	c.Cell[2], c.Offset.Z = move(c.Cell[2], c.Offset.Z, metres.Z)
	return c
}

// Sub returns the metres from d to c. Only the result is rounded, so two near
// points are as exact at the rim of the galaxy as at its centre.
func (c Coord) Sub(d Coord) geom.Vec3 {
	return geom.Vec3{
		X: between(c.Cell[0], d.Cell[0], c.Offset.X, d.Offset.X),
		Y: between(c.Cell[1], d.Cell[1], c.Offset.Y, d.Offset.Y),
		Z: between(c.Cell[2], d.Cell[2], c.Offset.Z, d.Offset.Z),
	}
}

// Valid reports whether c is within [Range] and free of NaN.
func (c Coord) Valid() bool {
	c = c.Add(geom.Vec3{})
	return inRange(c.Cell[0]) && inRange(c.Cell[1]) && inRange(c.Cell[2]) && c.Offset.IsFinite()
}

func inRange(cell int64) bool { return -edge < cell && cell < edge }

func clampCell(cell int64) int64 { return min(max(cell, -edge), edge) }

// move is Add along one axis. The whole cells come out of each term before the
// terms meet, so that a large one cannot round away a small one.
func move(cell int64, offset, metres float64) (int64, float64) {
	if !inRange(cell) || !inCell(offset) {
		cell, offset = carry(cell, offset)
	}
	if !inCell(metres) {
		cell, metres = carry(cell, metres)
	}
	offset += metres
	if !inRange(cell) || !inCell(offset) {
		cell, offset = carry(cell, offset)
	}
	return cell, offset + 0 // the sum turns −0 into 0
}

// inCell is also true of NaN, which has no cells to give up.
func inCell(offset float64) bool { return !(offset < -CellSize/2 || offset >= CellSize/2) }

// carry moves the whole cells in offset over to cell.
func carry(cell int64, offset float64) (int64, float64) {
	if inRange(cell) && !inCell(offset) {
		whole := math.RoundToEven(offset / CellSize)
		offset -= float64(whole * CellSize)
		if math.Abs(whole) > 2*edge {
			whole = math.Copysign(2*edge, whole)
		}
		cell += int64(whole)
		if offset == CellSize/2 {
			cell, offset = cell+1, -offset
		}
	}
	if !inRange(cell) {
		return clampCell(cell), 0
	}
	return cell, offset
}

// between is Sub along one axis.
func between(toCell, fromCell int64, to, from float64) float64 {
	hi, lo := exact.Sum(to, -from)
	cells := float64(clampCell(toCell) - clampCell(fromCell))
	return float64(cells*CellSize) + hi + lo
}
