package rigid_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
)

func blockAt(half, centre geom.Vec3) shape.Part {
	return shape.Part{Shape: shape.Box{Half: half}, Pose: geom.Pose{Position: centre}}
}

func TestAPlateThatGrazesAWallAsItFallsLandsOnTheFloor(t *testing.T) {
	eachCase(t, func(t *testing.T, _ int, draw func(usual, lo, hi float64) float64) {
		room, err := shape.NewMesh([]geom.Vec3{{X: -50, Z: -50}, {Z: -50}, {Z: 50}, {X: -50, Z: 50}, {Y: 6, Z: -50}, {Y: 6, Z: 50}}, [][3]int{{0, 1, 2}, {0, 2, 3}, {1, 4, 5}, {1, 5, 2}})
		assert.NoError(t, err)
		w := sim.New(t, sim.Earth())
		w.Spawn(components.Collider{Shape: room})
		size := draw(0.3, 0.1, 0.6)
		half, yaw := geom.Vec3{X: size, Y: size * draw(0.0667, 0.015, 0.15), Z: size / 3}, draw(0.4, 0.1, 1.3)
		e := w.Spawn(components.Body{}, components.Collider{Shape: shape.Box{Half: half}}, components.Rotation(geom.AxisAngle(geom.Vec3{Y: 1}, yaw)),
			sim.At(-half.X*math.Cos(yaw)-half.Z*math.Sin(yaw)-0.001, draw(2, 1, 4), 2), components.Velocity{X: draw(0.2, 0.02, 0.3), Y: -draw(30, 3, 40)})
		sim.Run(t, w, 1.2)
		assert.Positive(t, sim.Position(w, e).Y)
	})
}

func TestAThinBodyDoesNotSlideUnderAWallThatStandsOnTheFloor(t *testing.T) {
	eachCase(t, func(t *testing.T, i int, draw func(usual, lo, hi float64) float64) {
		size := draw(0.2, 0.05, 1)
		thickness, speed, yaw := size*draw(0.02, 0.01, 0.1), draw(5, 1, 15), draw(0.5, 0.01, 1.5)
		wall := blockAt(geom.Vec3{X: 0.05, Y: 2, Z: 50}, geom.Vec3{X: 0.05, Y: 2})
		if i/3%2 == 1 {
			wall.Shape = boxOrHull(t, geom.Vec3{X: 0.05, Y: 2, Z: 50}, true)
		}
		w := sim.New(t, sim.Earth())
		buildLevel(t, w, i, blockAt(geom.Vec3{X: 50, Y: 0.5, Z: 50}, geom.Vec3{Y: -0.5}), wall)
		blade := extruded(t, size, geom.Vec3{X: -size}, geom.Vec3{X: size}, geom.Vec3{X: 0.8 * size, Y: thickness}, geom.Vec3{X: -0.8 * size, Y: thickness})
		e := w.Spawn(components.Body{}, components.Collider{Shape: blade}, icy, sim.At(-size*draw(2, 1.5, 2.5), 0, 0),
			components.Rotation(geom.AxisAngle(geom.Vec3{Y: 1}, yaw)), components.Velocity{X: speed})
		sim.Run(t, w, 0.5+3*size/speed)
		pose := geom.Pose{Position: sim.Position(w, e), Rotation: sim.Rotation(w, e)}
		for triangle := range blade.Triangles() {
			assert.Less(t, pose.Apply(triangle[0]).X, 0.003)
		}
	})
}

func TestAPlateThatLandsOnTilesKeepsItsSpeed(t *testing.T) {
	eachCase(t, func(t *testing.T, i int, draw func(usual, lo, hi float64) float64) {
		size, speed, height := draw(0.3, 0.1, 1), draw(5, 2, 15), draw(2, 0.2, 4)
		fall := math.Sqrt(2 * height / 9.81)
		// A seam is just ahead of where it lands.
		seam, width := speed*(fall+draw(0.003, 0.001, 0.008))+size, 3*size
		var tiles []shape.Part
		for x := seam - width; x < seam+speed; x += width {
			tiles = append(tiles, blockAt(geom.Vec3{X: width / 2, Y: 0.1, Z: 5}, geom.Vec3{X: x + width/2, Y: -0.1}))
		}
		w := sim.New(t, sim.Earth())
		buildLevel(t, w, i+1, tiles...)
		half := geom.Vec3{X: size, Y: size * draw(0.067, 0.04, 0.5), Z: size}
		e := w.Spawn(components.Body{}, components.Collider{Shape: boxOrHull(t, half, i/3%2 == 1)}, icy, sim.At(0, height+half.Y, 0), components.Velocity{X: speed})
		sim.Run(t, w, fall+0.5)
		assert.InEpsilon(t, speed, sim.Velocity(w, e).X, 0.01)
	})
}
