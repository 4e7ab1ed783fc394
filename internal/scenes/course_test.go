package scenes

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/systems/stage"
)

func TestPlayerCanFallOffTheCourseAndStartAgain(t *testing.T) {
	in := build(t, named(t, "course"), Options{})
	ecs.Emit(in, Input{X: 1})
	sim.Run(t, in.World, 3)
	assert.Equal(t, 1, peek[stage.Marble](in, in.Camera.Follow).Falls)
	ecs.Emit(in, Input{Buttons: Primary})
	sim.Run(t, in.World, 1)
	assert.Zero(t, peek[stage.Marble](in, in.Camera.Follow).Falls)
	assert.Less(t, positionOf(in, in.Camera.Follow).Sub(geom.Vec3{Y: marbleRadius}).Len(), 0.001)
}

func requireCourseIsWon(t *testing.T, level *shape.Mesh, leastSeconds float64) {
	in := build(t, named(t, "course"), Options{Stage: level})
	for !peek[stage.Marble](in, in.Camera.Follow).Finished {
		require.Less(t, in.Time(), 300.0, "stuck at %v", positionOf(in, in.Camera.Follow))
		sim.Run(t, in.World, 1)
	}
	assert.Greater(t, in.Time(), leastSeconds)
}

func TestCourseOnAnyStageCanBeWon(t *testing.T) {
	t.Run("grid", func(t *testing.T) { requireCourseIsWon(t, sim.Grid(t, 10, 10, 4, 4), 4) })
	for _, name := range []string{"dungeon.obj", "nav_test.obj"} {
		t.Run(name, func(t *testing.T) {
			f, err := os.Open("../../../shared/reference/meshes/" + name)
			if err != nil {
				t.Skip("the level is not here")
			}
			defer f.Close()
			level, err := shape.ReadOBJ(f)
			require.NoError(t, err)
			requireCourseIsWon(t, level, 15)
		})
	}
}

func TestCourseRefusesAStageWithNoFloor(t *testing.T) {
	wall, err := shape.NewMesh([]geom.Vec3{{}, {X: 9}, {X: 4, Y: 9}}, [][3]int{{0, 1, 2}})
	require.NoError(t, err)
	_, err = named(t, "course").Build(Options{Stage: wall})
	assert.ErrorContains(t, err, "no level ground")
}
