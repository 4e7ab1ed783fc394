package shape

import (
	"errors"
	"fmt"
	"iter"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/geometry"
)

// HeightField is terrain: heights on a square grid, two triangles to a cell. It collides as a [Mesh] of those
// triangles does, and takes just over 6 bytes a sample. Make one with [NewHeightField].
type HeightField geometry.HeightField

// NewHeightField returns the terrain whose height at column x of row z is heights[z][x], with samples
// spacing metres apart. It is centred on its origin in X and Z. Each cell is cut along the diagonal
// from (x+1, z) to (x, z+1).
//
// There must be at least two rows, all of the same length of at least two, and every height must be finite.
// A height is rounded by at most 1e-11 of itself, and by at most 2e-11 of the difference between the highest and the lowest.
// Heights that all came from float32s are kept exactly.
func NewHeightField(heights [][]float64, spacing float64) (*HeightField, error) {
	f, err := fieldOf(heights, spacing)
	if err != nil {
		return nil, fmt.Errorf("shape.NewHeightField: %w", err)
	}
	return (*HeightField)(f), nil
}

func fieldOf(heights [][]float64, spacing float64) (*geometry.HeightField, error) {
	grid := geometry.Grid{Rows: len(heights), Spacing: spacing}
	if len(heights) > 0 {
		grid.Columns = len(heights[0])
	}
	for z, row := range heights {
		if len(row) != grid.Columns {
			return nil, fmt.Errorf("row %d has %d samples and row 0 has %d; all rows must be as long", z, len(row), grid.Columns)
		}
	}
	return geometry.NewHeightField(grid, func(x, z int) float64 { return heights[z][x] })
}

// WithHoles returns the terrain without the cells for which isHole is true. Cell (x, z) lies between
// heights[z][x] and heights[z+1][x+1]. Bodies and queries pass through a hole, and its rim is an edge as that of a mesh is.
//
// h is unchanged, and the result shares its heights and keeps its holes. It is an error to leave no cell.
func (h *HeightField) WithHoles(isHole func(x, z int) bool) (*HeightField, error) {
	f, err := h.withHoles(isHole)
	if err != nil {
		return nil, fmt.Errorf("shape.HeightField.WithHoles: %w", err)
	}
	return (*HeightField)(f), nil
}

func (h *HeightField) withHoles(isHole func(x, z int) bool) (*geometry.HeightField, error) {
	if err := Validate(h); err != nil {
		return nil, err
	}
	if isHole == nil {
		return nil, errors.New("isHole is nil; give a function that picks the cells to leave out")
	}
	// Both halves of a cell get one answer, even from a function that draws random numbers.
	lastX, lastZ, answer := -1, -1, false
	return h.data().WithHoles(func(x, z, _ int) bool {
		if x != lastX || z != lastZ {
			lastX, lastZ, answer = x, z, isHole(x, z)
		}
		return answer
	})
}

func (h *HeightField) data() *geometry.HeightField { return (*geometry.HeightField)(h) }

// Bounds implements [Shape].
func (h *HeightField) Bounds() (lo, hi geom.Vec3) { return h.data().Bounds() }

// Triangles yields the surface row by row, less its holes, each triangle counter-clockwise as seen from above.
func (h *HeightField) Triangles() iter.Seq[[3]geom.Vec3] { return trianglesOf(h.data().Surface()) }
