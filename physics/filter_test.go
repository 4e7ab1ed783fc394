package physics_test

import (
	"math"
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

func TestEveryQueryHeedsItsFilterAndBubble(t *testing.T) {
	w := sim.New(t, world.Config{})
	sensor := w.Spawn(components.Collider{Shape: shape.Sphere{Radius: 0.1}, Sensor: true}, sim.At(1, 0, 0))
	plain := w.Spawn(sim.Ball(0.1), sim.At(2, 0, 0))
	picky := w.Spawn(sim.Ball(0.1), sim.At(3, 0, 0), components.Layers{Member: 2, Mask: 4})
	open := w.Spawn(sim.Ball(0.1), sim.At(4, 0, 0), components.Layers{Member: 6, Mask: 9})
	bubble := w.Spawn(components.Bubble{})
	abroad := w.Spawn(sim.Ball(0.1), sim.At(0.5, 0, 0), components.In{Bubble: bubble})
	nested := func(e ecs.Entity) bool {
		hit, _ := physics.Closest(w, physics.Vicinity{Point: geom.Vec3{X: 3}, Radius: 1})
		return e == hit.Entity
	}

	for range 2 { // before physics has seen them, and after
		for i, c := range []struct {
			filter       physics.Filter
			bubble, want ecs.Entity
		}{
			{want: plain},
			{bubble: physics.Root(w), want: plain},
			{bubble: bubble, want: abroad},
			{bubble: plain},
			{filter: physics.Filter{Sensors: true}, want: sensor},
			{filter: physics.Filter{Ignore: plain}, want: picky},
			{filter: physics.Filter{Mask: 4}, want: open},
			{filter: physics.Filter{Mask: 2, Member: 8}, want: open},
			{filter: physics.Filter{Mask: 8}},
			{filter: physics.Filter{Accept: nested}, want: picky},
			{filter: physics.FilterFor(w, plain), want: open},
			{filter: physics.FilterFor(w, w.Spawn(components.Layers{Member: 1}))},
		} {
			ray, probe := physics.Ray{Direction: geom.Vec3{X: 2}, Length: math.Inf(1), Bubble: c.bubble, Filter: c.filter}, shape.Sphere{Radius: 0.1}
			var got [4]physics.Hit
			got[0], _ = physics.Raycast(w, ray)
			got[1], _ = physics.ShapeCast(w, probe, geom.Quat{}, ray)
			got[2], _ = physics.Closest(w, physics.Vicinity{Radius: 9, Bubble: c.bubble, Filter: c.filter})
			for _, hit := range physics.Overlaps(w, physics.Region{Shape: probe, Margin: math.Inf(1), Bubble: c.bubble, Filter: c.filter}, nil) {
				if got[3].Entity.IsZero() || hit.Distance < got[3].Distance {
					got[3] = hit
				}
			}
			for kind, hit := range got {
				assert.Equal(t, c.want, hit.Entity, "case %d, query %d", i, kind)
			}
		}
		require.NoError(t, w.Advance(1))
	}
}

func TestOverlapsGivesAPlaneForEachSideAndNoneForSeams(t *testing.T) {
	w := sim.New(t, world.Config{})
	grid, upright := sim.Grid(t, 10, 10, 50, 50), geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2)
	room, err := shape.NewCompound(shape.Part{Shape: grid}, shape.Part{Shape: grid, Pose: geom.Pose{Position: geom.Vec3{X: 1}, Rotation: upright}},
		shape.Part{Shape: shape.Box{Half: geom.Vec3{X: 1, Y: 1, Z: 1}}, Pose: geom.Pose{Position: geom.Vec3{X: -0.7, Y: 2.6}}})
	require.NoError(t, err)
	pose := geom.Pose{Position: geom.Vec3{X: 1e4, Y: 5}, Rotation: geom.FromRotationVector(geom.Vec3{X: 1, Y: 2, Z: 3})}
	w.Spawn(components.Collider{Shape: room}, components.Position(pose.Position), components.Rotation(pose.Rotation))

	hits := physics.Overlaps(w, physics.Region{
		Shape: shape.Capsule{Radius: 0.3, HalfHeight: 0.5}, Pose: pose.Mul(geom.Pose{Position: geom.Vec3{X: 0.6, Y: 0.7, Z: 0.07}}), Margin: 0.5,
	}, nil)
	require.Len(t, hits, 3)
	for i, want := range []physics.Hit{
		{Normal: geom.Vec3{Y: 1}, Distance: -0.1}, {Normal: geom.Vec3{X: -1}, Distance: 0.1}, {Normal: geom.Vec3{X: 0.6, Y: -0.8}, Distance: 0.2},
	} {
		assert.InDelta(t, want.Distance, hits[i].Distance, 1e-9)
		assert.InDelta(t, 0, pose.Rotation.Unrotate(hits[i].Normal).Sub(want.Normal).Len(), 1e-6)
	}
	assert.InDelta(t, 0, pose.Local(hits[2].Point).Sub(geom.Vec3{X: 0.3, Y: 1.6, Z: 0.07}).Len(), 1e-6)
}

func TestSenselessQueriesFindNothing(t *testing.T) {
	w := sim.New(t, world.Config{})
	sim.Floor(w)
	nan, down, ball := geom.Vec3{X: math.NaN()}, geom.Vec3{Y: -1}, shape.Capsule{Radius: 0.1, HalfHeight: 0.1}
	above := down.Neg()
	for _, ray := range []physics.Ray{
		{Origin: above, Length: 9}, {Origin: above, Direction: down}, {Origin: above, Direction: down, Length: -9},
		{Origin: nan, Direction: down, Length: 9}, {Origin: above, Direction: nan, Length: 9}, {Origin: above, Direction: down, Length: math.NaN()},
	} {
		_, hit := physics.Raycast(w, ray)
		_, met := physics.ShapeCast(w, ball, geom.Quat{}, ray)
		assert.False(t, hit || met, "%+v", ray)
	}
	sound := physics.Ray{Origin: above, Direction: down, Length: 9}
	_, met := physics.ShapeCast(w, ball, geom.Quat{W: math.NaN()}, sound)
	_, near := physics.Closest(w, physics.Vicinity{Point: nan, Radius: 9})
	assert.False(t, met || near)
	assert.Empty(t, physics.Overlaps(w, physics.Region{Shape: ball, Pose: geom.Pose{Position: nan}}, nil))
	assert.Empty(t, physics.Overlaps(w, physics.Region{Shape: ball, Margin: -1}, nil))

	assert.Panics(t, func() { physics.ShapeCast(w, sim.Grid(t, 1, 1, 1, 1), geom.Quat{}, sound) })
	assert.Panics(t, func() { physics.Overlaps(w, physics.Region{}, nil) })

	w.Spawn(sim.Ball(0.2), components.Position(nan))
	w.Spawn(sim.Ball(-1), sim.At(0, 0.5, 0))
	hit, _ := physics.Raycast(w, sound)
	assert.InDelta(t, 1, hit.Distance, 1e-12, "colliders with bad data are not there")
}
