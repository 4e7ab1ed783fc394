package world_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

// The first release wrote this file, with each height field as a mesh. It dropped the six triangles round the bottomless sample.
func TestHeightFieldsOfTheFirstReleaseOpenWhole(t *testing.T) {
	w := sim.New(t, world.Config{})
	require.NoError(t, w.Load(pinnedSave(t, "heightfields.save", "a5593cabd457b9e0c556c997679e02bce073b344390548c5bff8d9c06b0aebea")))
	shapes := map[float64]shape.Shape{}
	var crate ecs.Entity
	ecs.NewQuery1[components.Collider](w).Each(func(e ecs.Entity, c *components.Collider) {
		if ecs.Has[components.Body](w, e) {
			crate = e
		} else {
			shapes[sim.Position(w, e).X] = c.Shape
		}
	})
	for at, want := range map[float64]struct {
		columns, rows, dropped int
		spacing                float64
		height                 func(x, z float64) float64
	}{
		0:   {9, 6, 0, 0.7, func(x, z float64) float64 { return (max(x-5, 3-x, 0) + max(z-3, 2-z, 0)) / 7 }},
		100: {4, 7, 0, 0.1, func(x, z float64) float64 { return 6.4e6 + (x*x+3*z)/1000 }},
		200: {5, 5, 6, 3, func(x, z float64) float64 { return (x - z) / 3 }},
	} {
		triangles := slices.Collect(shapes[at].(*shape.HeightField).Triangles())
		assert.Len(t, triangles, 2*(want.columns-1)*(want.rows-1)-want.dropped)
		for _, corners := range triangles {
			for _, p := range corners {
				x, z := p.X/want.spacing+float64(want.columns-1)/2, p.Z/want.spacing+float64(want.rows-1)/2
				assert.InDeltaSlice(t, []float64{math.Round(x), math.Round(z), want.height(math.Round(x), math.Round(z))}, []float64{x, z, p.Y}, 1e-11)
			}
		}
	}
	assert.Same(t, shapes[0], slices.Collect(shapes[300].(*shape.Compound).Parts())[0].Shape)
	sim.Run(t, w, 1)
	assert.InDelta(t, 0.2, sim.Position(w, crate).Y, 0.005)
}

func TestHolesLetBodiesAndRaysThroughAndAreSaved(t *testing.T) {
	whole, err := shape.NewHeightField(slices.Repeat([][]float64{make([]float64, 9)}, 7), 1)
	require.NoError(t, err)
	dug, err := whole.WithHoles(func(x, z int) bool { return x == 5 && z == 1 }) // from (1, −2) to (2, −1)
	require.NoError(t, err)
	inCompound, err := shape.NewCompound(shape.Part{Shape: dug})
	require.NoError(t, err)

	var hashes []uint64
	for _, ground := range []shape.Shape{whole, dug, inCompound} {
		first, w := sim.New(t, sim.Earth()), sim.New(t, sim.Earth())
		first.Spawn(components.Collider{Shape: ground})
		over := first.Spawn(components.Body{Mass: 1}, sim.Box(0.3, 0.3, 0.3), sim.At(1.5, 0.3, -1.5))
		fast := first.Spawn(components.Body{Mass: 1}, sim.Ball(0.1), sim.At(-1.5, 5, 1.5), components.Velocity{Y: -900})
		require.NoError(t, w.Load(bytes.NewReader(saved(t, first))))
		require.Equal(t, first.Hash(), w.Hash())
		require.NotContains(t, hashes, w.Hash())
		hashes = append(hashes, w.Hash())

		_, hit := physics.Raycast(w, physics.Ray{Origin: geom.Vec3{X: 1.1, Y: 9, Z: -1.1}, Direction: geom.Vec3{Y: -1}, Length: 20})
		assert.Equal(t, ground == whole, hit)
		sim.Run(t, w, 1)
		want := 0.3 - sim.G/2
		if ground == whole {
			want = 0.3
		}
		assert.InDelta(t, want, sim.Position(w, over).Y, 0.03)
		assert.Greater(t, sim.Position(w, fast).Y, 0.09)
	}
}
