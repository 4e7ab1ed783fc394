package shape

import (
	"errors"
	"fmt"
	"iter"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/geometry"
)

// HeightField is terrain: heights on a square grid, two triangles to a cell.
// It collides as a [Mesh] does. Make one with [NewHeightField].
type HeightField geometry.Mesh

// NewHeightField returns the terrain whose height at column x of row z is heights[z][x], with samples
// spacing metres apart. It is centred on its origin in X and Z. Each cell is cut along the diagonal
// from (x+1, z) to (x, z+1).
//
// There must be at least two rows, all of the same length of at least two, and every height must be finite.
func NewHeightField(heights [][]float64, spacing float64) (*HeightField, error) {
	m, err := gridMesh(heights, spacing)
	if err != nil {
		return nil, fmt.Errorf("shape.NewHeightField: %w", err)
	}
	return (*HeightField)(m), nil
}

func gridMesh(heights [][]float64, spacing float64) (*geometry.Mesh, error) {
	if err := checkGrid(heights, spacing); err != nil {
		return nil, err
	}
	rows, columns := len(heights), len(heights[0])
	vertices := make([]geom.Vec3, 0, rows*columns)
	triangles := make([][3]int, 0, 2*(rows-1)*(columns-1))
	for z, row := range heights {
		for x, y := range row {
			p := geom.Vec3{X: float64(2*x-columns+1) * spacing / 2, Y: y, Z: float64(2*z-rows+1) * spacing / 2}
			if err := geometry.CheckPoint(p); err != nil {
				return nil, fmt.Errorf("the point at heights[%d][%d] %w", z, x, err)
			}
			v := len(vertices)
			if x+1 < columns && z+1 < rows {
				triangles = append(triangles, [3]int{v, v + columns, v + 1}, [3]int{v + 1, v + columns, v + columns + 1})
			}
			vertices = append(vertices, p)
		}
	}
	return geometry.NewMesh(vertices, triangles)
}

func checkGrid(heights [][]float64, spacing float64) error {
	if len(heights) < 2 || len(heights[0]) < 2 {
		return errors.New("heights must have at least 2 rows of at least 2 samples")
	}
	columns := len(heights[0])
	for z, row := range heights {
		if len(row) != columns {
			return fmt.Errorf("row %d has %d samples and row 0 has %d; all rows must be as long", z, len(row), columns)
		}
	}
	if len(heights)-1 > geometry.MaxItems/2/(columns-1) {
		return fmt.Errorf("there are %d × %d samples; split them into fields of at most %d cells", len(heights), columns, geometry.MaxItems/2)
	}
	return checkSize("spacing", spacing)
}

func (h *HeightField) data() *geometry.Mesh { return (*geometry.Mesh)(h) }

// Bounds implements [Shape].
func (h *HeightField) Bounds() (lo, hi geom.Vec3) { return h.data().Bounds() }

// Triangles yields the surface row by row, each triangle counter-clockwise as seen from above.
func (h *HeightField) Triangles() iter.Seq[[3]geom.Vec3] { return trianglesOf(h.data()) }
