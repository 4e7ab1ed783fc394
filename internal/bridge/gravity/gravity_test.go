package gravity_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge/bridgetest"
)

func at(x float64) space.Drift { return space.Drift{Position: space.At(geom.Vec3{X: x})} }

func TestGravityIsTheInverseSquareAndAFallingFrameFeelsNone(t *testing.T) {
	r := bridgetest.New(t)
	r.Store.Spawn(components.Attractor{GM: 400, Path: at(10)})
	actual, _ := r.Gravity.At(ecs.Entity{}, geom.Vec3{X: 5})
	assert.InDelta(t, 400.0/(5*5), actual.X, 1e-12)

	falling := r.Store.Spawn(components.Bubble{Path: space.Drift{Acceleration: geom.Vec3{X: 400.0 / (10 * 10)}}})
	_, apparent := r.Gravity.At(falling, geom.Vec3{})
	assert.InDelta(t, 0, apparent.Len(), 1e-12)
}

func TestASteadyFieldFollowsAChangeAtOnce(t *testing.T) {
	r := bridgetest.New(t)
	r.Run(nil)
	r.Gravity.SetUniform(geom.Vec3{Y: -3})
	r.Run(nil)
	assert.Equal(t, geom.Vec3{Y: -3}, r.Bubbles.Root().Scene.Field.Uniform(1))

	r.Gravity.SetUniform(geom.Vec3{Y: math.NaN()})
	assert.ErrorContains(t, r.Try(nil), "the call was ignored")
	assert.Equal(t, geom.Vec3{Y: -3}, r.Gravity.Uniform())
}

func TestASphereOfInfluenceHasLaplacesRadiusAndHysteresis(t *testing.T) {
	r := bridgetest.New(t)
	moon, sun := r.Store.Spawn(components.Attractor{GM: 1, Path: at(1000)}), r.Store.Spawn(components.Attractor{GM: 1e5, Path: at(0)})
	planets := r.Gravity.PlanetsAt(nil, 0)
	assert.InDelta(t, 10, planets[1].Influence, 1e-9) // 1000 × (1e-5)^0.4
	edge := at(1010.05).Position
	assert.Equal(t, sun, planets.Dominant(edge, sun).Entity)
	assert.Equal(t, moon, planets.Dominant(edge, moon).Entity)
}
