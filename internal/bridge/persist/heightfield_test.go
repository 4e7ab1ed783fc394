package persist

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

// savedAsMesh returns a seeded height field, and the form that the first release gave it.
func savedAsMesh(t *testing.T, r *rand.Rand) (*shape.HeightField, meshForm) {
	heights, columns, spacing := make([][]float64, 2+r.IntN(9)), 2+r.IntN(9), math.Pow(10, 10*r.Float64()-5)
	for z := range heights {
		for range columns {
			heights[z] = append(heights[z], float64(float32(spacing*r.NormFloat64())))
		}
	}
	field, err := shape.NewHeightField(heights, spacing)
	require.NoError(t, err)
	var vertices []geom.Vec3
	var triangles [][3]int
	for p := range field.Triangles() {
		triangles, vertices = append(triangles, [3]int{len(vertices), len(vertices) + 1, len(vertices) + 2}), append(vertices, p[:]...)
	}
	mesh, err := shape.NewMesh(vertices, triangles)
	require.NoError(t, err)
	return field, formOfMesh(mesh)
}

func TestHeightFieldSavedAsAMeshGetsItsGridBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		want, mesh := savedAsMesh(t, r)
		got, err := buildHeightField(heightFieldForm{Mesh: &mesh})
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestDamagedMeshOfAHeightFieldIsRefusedOrGivesASmallOne(t *testing.T) {
	r, refused := rand.New(rand.NewPCG(3, 4)), 0
	for range 2000 {
		_, mesh := savedAsMesh(t, r)
		v, corner := &mesh.Vertices[r.IntN(len(mesh.Vertices))], &mesh.Triangles[r.IntN(len(mesh.Triangles))][r.IntN(3)]
		switch factor := [...]float64{0, -1, 3, 1001, 1e-9, 1e300, math.NaN(), math.Inf(1)}[r.IntN(8)]; r.IntN(4) {
		case 0:
			*corner = r.IntN(len(mesh.Vertices)+4) - 2
		case 1:
			mesh.Triangles = mesh.Triangles[:r.IntN(2)]
		default:
			*[...]*float64{&v.X, &v.Y, &v.Z}[r.IntN(3)] *= factor
		}
		field, err := buildHeightField(heightFieldForm{Mesh: &mesh})
		if err != nil {
			refused++
			continue
		}
		form := formOfHeightField(field)
		require.LessOrEqual(t, (form.Columns-1)*(form.Rows-1), mostCellsPerTriangle*len(mesh.Triangles))
		require.LessOrEqual(t, len(slices.Collect(field.Triangles())), len(mesh.Triangles))
	}
	assert.Greater(t, refused, 1000)
}
