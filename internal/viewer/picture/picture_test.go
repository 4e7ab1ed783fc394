package picture

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/scenes"
	"github.com/fulcrum/fulcrum/internal/viewer/viewertest"
	"github.com/fulcrum/fulcrum/internal/viewer/wire"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/systems/vehicle"
	"github.com/fulcrum/fulcrum/world"
)

func newWorld(t *testing.T) *world.World {
	w, err := world.New(world.Config{Workers: 1})
	require.NoError(t, err)
	t.Cleanup(w.Close)
	return w
}

func see(t *testing.T, w *world.World, encoder *Encoder, view wire.View) viewertest.Picture {
	shots := make([]Shot, 1)
	NewLens(w).Take(&shots[0], &view)
	message, err := encoder.Encode(wire.Frame{}, &view, shots)
	require.NoError(t, err)
	return viewertest.Decode(t, message)
}

func TestACrowdIsCutToTheNearestAndSaysSo(t *testing.T) {
	w := newWorld(t)
	floor := w.Spawn(components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 900, Y: 1, Z: 9}}}, components.Position{X: 1000})
	for i := range 1000 {
		w.Spawn(components.Body{}, components.Position{X: float64(i * 7 % 1000)})
	}
	p := see(t, w, NewEncoder(22), wire.View{Target: wire.Vec{500, 0, 0}, Distance: 10})
	require.Len(t, p.Solids, 22)
	for _, s := range p.Solids {
		assert.True(t, s.Entity == floor || math.Abs(s.Position.X) <= 10, s)
	}
	assert.Equal(t, []string{"Showing the nearest 22 of 1001 bodies."}, p.Panes[0].Notes)
}

func TestMillimetresSurviveALightYearOutAndAcrossBubbles(t *testing.T) {
	w := newWorld(t)
	far := space.At(geom.Vec3{X: 9.46e15})
	here := w.Spawn(components.Bubble{Path: space.Drift{Position: far}})
	there := w.Spawn(components.Bubble{Path: space.Drift{Position: far.Add(geom.Vec3{X: 1e5})}})
	followed := w.Spawn(components.Body{}, components.In{Bubble: here}, components.Position{X: 1e5})
	w.Spawn(components.Body{}, components.In{Bubble: there}, components.Position{X: 0.001})
	require.NoError(t, w.Advance(1))
	p := see(t, w, NewEncoder(10), wire.View{Follow: wire.Of(followed)})
	require.Len(t, p.Solids, 2)
	assert.InDelta(t, 0.001, p.Solids[0].Position.Add(p.Solids[1].Position).X, 1e-8)
}

func TestBodiesAreDrawnBetweenSubsteps(t *testing.T) {
	w := newWorld(t)
	w.Spawn(components.Body{}, components.Velocity{X: 240})
	require.NoError(t, w.Step(2.25/240))
	assert.InDelta(t, 1.25, see(t, w, NewEncoder(10), wire.View{}).Solids[0].Position.X, 1e-6)
}

func TestAMeshIsSentOnceAndForgottenWhenItIsGone(t *testing.T) {
	w, encoder := newWorld(t), NewEncoder(10)
	hull, err := shape.NewHull([]geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}})
	require.NoError(t, err)
	both, err := shape.NewCompound(shape.Part{Shape: hull}, shape.Part{Shape: hull, Pose: geom.Pose{Position: geom.Vec3{Y: 3}}})
	require.NoError(t, err)
	e := w.Spawn(components.Collider{Shape: both}, components.Position{X: 2})

	p := see(t, w, encoder, wire.View{})
	assert.Equal(t, []wire.Mesh{{ID: firstSentMesh, Triangles: 4}}, p.Meshes)
	require.Len(t, p.Solids, 2)
	assert.Equal(t, geom.Vec3{X: 2, Y: 3}, p.Solids[1].Position)
	assert.Empty(t, see(t, w, encoder, wire.View{}).Meshes)

	w.Despawn(e)
	var forgotten []int
	for range 2 * staleAfter {
		forgotten = append(forgotten, see(t, w, encoder, wire.View{}).Forget...)
	}
	assert.Equal(t, []int{firstSentMesh}, forgotten)
}

func TestAVastBoxIsCroppedAndKeepsItsNearFace(t *testing.T) {
	w := newWorld(t)
	w.Spawn(components.Collider{Shape: &shape.Box{Half: geom.Vec3{X: 1e9, Y: 1, Z: 5}}}, components.Position{X: 1e9 - 0.25})
	box := see(t, w, NewEncoder(10), wire.View{Distance: 1}).Solids[0]
	assert.InDelta(t, -0.25, box.Position.X-box.Size.X, 1e-4)
}

func TestADrawnOrbitHoldsThePointsThatKeplerPredicts(t *testing.T) {
	const gm = 3.986e14
	r := geom.Vec3{X: 7e6, Y: 1e5}
	for _, speed := range []float64{50, 7546, 9000, 12000} { // from a hop to an escape
		orbit := space.Orbit{GM: gm, Position: r, Velocity: geom.Vec3{X: 30, Y: 0.6 * speed, Z: -0.8 * speed}}
		for _, time := range []float64{-300, 0, 600} {
			want, nearest := orbit.At(time).Position.Sub(space.Coord{}), math.Inf(1)
			conic(r, orbit.Velocity, gm, func(a, b geom.Vec3) {
				along := min(max(want.Sub(a).Dot(b.Sub(a))/b.Sub(a).LenSq(), 0), 1)
				nearest = min(nearest, a.Lerp(b, along).Sub(want).Len())
			})
			assert.Less(t, nearest, 1e-3*want.Len(), "%v m/s at %v s", speed, time)
		}
	}
}

func TestSpringsRunFromTheirAnchorsToTheirBodiesUpToALimit(t *testing.T) {
	w := newWorld(t)
	w.SpawnBatch(mostSmoothed+1, components.Body{}, components.Position{X: 1}, components.Spring{Anchor: geom.Vec3{Y: 2}})
	p := see(t, w, NewEncoder(2000), wire.View{Target: wire.Vec{0, 0, 3}, Layers: wire.Layers{Springs: true}})
	require.Len(t, p.Lines, mostSprings)
	assert.Equal(t, [2]geom.Vec3{{Y: 2, Z: -3}, {X: 1, Z: -3}}, p.Lines[0])
	assert.Equal(t, []string{"Showing 1000 of 1501 springs."}, p.Panes[0].Notes)
}

func TestAVehiclesWheelsAreDrawnUnderItsMounts(t *testing.T) {
	scene, _ := scenes.Find("car")
	in, err := scene.Build(scenes.Options{Workers: 1})
	require.NoError(t, err)
	defer in.Close()
	require.NoError(t, in.Advance(4))
	car := in.Camera.Follow
	var drawn []viewertest.Solid
	for _, s := range see(t, in.World, NewEncoder(1000), wire.View{Follow: wire.Of(car), Distance: 10}).Solids {
		if s.Entity == car && s.Mesh >= firstSentMesh {
			drawn = append(drawn, s)
		}
	}
	wheels := ecs.Get[vehicle.Vehicle](in, car).Wheels
	require.Len(t, drawn, len(wheels))
	for i, w := range wheels {
		assert.InDelta(t, w.Radius, drawn[i].Size.X, 1e-6)
		below := physics.Pose(in, car).Rotation.Rotate(w.Mount).Sub(drawn[i].Position)
		assert.InDelta(t, 0, math.Hypot(below.X, below.Z), 0.05)
		assert.Positive(t, below.Y)
	}
}

func TestShapesThatStretchShareOneOutline(t *testing.T) {
	w, encoder := newWorld(t), NewEncoder(10)
	w.Spawn(components.Collider{Shape: shape.Cylinder{Radius: 2, HalfHeight: 3}})
	w.Spawn(components.Collider{Shape: &shape.Cylinder{Radius: 5, HalfHeight: 1}})
	require.NoError(t, w.Advance(1))
	picture := see(t, w, encoder, wire.View{Distance: 10})
	require.Len(t, picture.Meshes, 1)
	assert.Contains(t, picture.Meshes[0].Outline, [4]float32{1, 1, 1, 0}, "the top of the side of a unit cylinder")
	require.Len(t, picture.Solids, 2)
	assert.ElementsMatch(t, []geom.Vec3{{X: 2, Y: 3, Z: 2}, {X: 5, Y: 1, Z: 5}}, []geom.Vec3{picture.Solids[0].Size, picture.Solids[1].Size})
	assert.Empty(t, see(t, w, encoder, wire.View{Distance: 10}).Meshes, "it is sent once")
}

func TestTakingAShotAllocatesNothing(t *testing.T) {
	w := newWorld(t)
	for _, e := range w.SpawnBatch(20, components.Body{}, components.Collider{Shape: shape.Sphere{Radius: 1}}, components.Spring{Stiffness: 1}) {
		w.Spawn(components.Joint{A: e})
	}
	require.NoError(t, w.Advance(1))
	lens, shot := NewLens(w), new(Shot)
	view := &wire.View{Distance: 5, Layers: wire.Layers{Springs: true, Joints: true, Trails: true}}
	assert.Zero(t, testing.AllocsPerRun(10, func() { lens.Take(shot, view) }))
}
