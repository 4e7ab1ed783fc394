package shape_test

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/passive"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

var up = geom.Vec3{Y: 1}

// grounds are the kinds of level ground that [earth] makes.
var grounds = []string{"box", "mesh", "height field"}

// earth returns a world in which bodies sleep, with ground at Y = 0 for a shape of the given size.
func earth(t *testing.T, ground string, size float64) *world.World {
	w := sim.New(t, world.Config{Gravity: up.Scale(-sim.G), Workers: 1})
	switch ground {
	case "box":
		sim.Floor(w)
	case "mesh":
		w.Spawn(components.Collider{Shape: sim.Grid(t, 60*size, 60*size, 7, 7)})
	default:
		w.Spawn(components.Collider{Shape: must(shape.NewHeightField(slices.Repeat([][]float64{make([]float64, 32)}, 32), 2*size))})
	}
	return w
}

func poseOf(w *world.World, e ecs.Entity) geom.Pose {
	return geom.Pose{Position: sim.Position(w, e), Rotation: sim.Rotation(w, e)}
}

// clearance returns the height of the shape's lowest point.
func (l *lathed) clearance(pose geom.Pose) float64 {
	return pose.Position.Y - l.extent(pose.Rotation.Unrotate(up.Neg()))
}

// spawn adds the shape as a body whose lowest point is at the given height.
func (l *lathed) spawn(w *world.World, mass float64, rotation geom.Quat, height float64, more ...any) ecs.Entity {
	if l.section == nil {
		l.sample()
	}
	at := sim.At(0, height-l.clearance(geom.Pose{Rotation: rotation}), 0)
	return w.Spawn(append(more, components.Body{Mass: mass}, components.Collider{Shape: l.shape}, at, components.Rotation(rotation))...)
}

// assertRests checks that the shape, put down on any ground in a given rotation, stays so and falls asleep.
func (l *lathed) assertRests(t *testing.T, size, mass float64, rotation geom.Quat) {
	t.Helper()
	for _, ground := range grounds {
		w := earth(t, ground, size)
		e := l.spawn(w, mass, rotation, 0)
		start := poseOf(w, e)
		sim.Run(t, w, 2)
		assert.True(t, ecs.Has[components.Asleep](w, e), "%+v on a %s sleeps", l.shape, ground)
		for _, end := range []geom.Vec3{{Y: l.bottom}, {Y: l.top}} {
			assert.Less(t, poseOf(w, e).Apply(end).Sub(start.Apply(end)).Len(), 0.01*size, "%+v on a %s stays", l.shape, ground)
		}
	}
}

// assertRollsRound checks that the shape, laid on its side, rolls without slipping about the point of its axis at height apex.
// That point is on the ground if the side makes the given angle with the axis.
func (l *lathed) assertRollsRound(t *testing.T, size, mass, angle, apex float64) {
	t.Helper()
	for _, ground := range grounds {
		w := earth(t, ground, size)
		e := l.spawn(w, mass, onItsSide(angle), 0)
		start, centre := poseOf(w, e), shape.MassOf(l.shape).Center
		pivot := start.Apply(geom.Vec3{Y: apex})
		arm := start.Apply(centre).Sub(pivot)

		// It turns about the line of contact, which lies along X, slowly enough not to tip or to slide outwards.
		rate := 0.2 * math.Sqrt(sim.G*math.Sin(angle)/arm.Len()) // at which it circles
		spin := geom.Vec3{X: rate / math.Tan(angle)}
		ecs.Set(w, e, components.Spin(spin))
		ecs.Set(w, e, components.Velocity(spin.Cross(arm)))
		seconds, strayed := 2/rate, 0.0
		sim.EachSubstep(w, func(*schedule.Tick) { strayed = max(strayed, poseOf(w, e).Apply(geom.Vec3{Y: apex}).Sub(pivot).Len()) })
		sim.Run(t, w, seconds)
		now := poseOf(w, e).Apply(centre).Sub(pivot).Reject(up).Unit()
		assert.Less(t, strayed, 0.02*arm.Len(), "%+v on a %s: the apex stays put", l.shape, ground)
		assert.InEpsilon(t, 2, math.Acos(now.Dot(arm.Reject(up).Unit())), 0.03, "%+v on a %s: radians round the circle", l.shape, ground)
	}
}

// onItsSide returns the rotation that lays a side along X, if it leans in towards +Y by the given angle.
func onItsSide(angle float64) geom.Quat { return geom.AxisAngle(geom.Vec3{Z: 1}, -math.Pi/2-angle) }

// checkAsBody puts a kind of shape through all that a game does with a collider.
// draw returns a shape of about the given size, and not too slender.
func checkAsBody(t *testing.T, draw func(d dice, size float64) lathed) {
	each := func(name string, seeds int, test func(t *testing.T, d dice, l *lathed, size float64)) {
		t.Run(name, func(t *testing.T) {
			for seed := range seeds * *depth {
				d := roll(seed)
				size := 0.5 * d.decades(1)
				l := draw(d, size)
				l.sample()
				test(t, d, &l, size)
			}
		})
	}

	each("dropped, it gains no energy and ends on the ground", 3, func(t *testing.T, d dice, l *lathed, size float64) {
		for _, ground := range grounds {
			w := earth(t, ground, size)
			e := l.spawn(w, d.decades(4), d.rotation(), size, components.Material{Friction: 0.6, Rolling: 0.05})
			record := passive.Watch(w, 3*size)
			sim.Run(t, w, 8*math.Sqrt(size))
			assert.Less(t, record.Rise().Value, passive.Tolerance, "%+v on a %s", l.shape, ground)
			assert.InDelta(t, 0, l.clearance(poseOf(w, e)), 0.01*size, "%+v on a %s", l.shape, ground)
		}
	})

	each("it heaps up with other shapes and in compounds", 2, func(t *testing.T, d dice, l *lathed, size float64) {
		w := earth(t, "mesh", size)
		pair := must(shape.NewCompound(shape.Part{Shape: l.shape}, shape.Part{Shape: l.shape, Pose: geom.Pose{Position: vec(size, 0, 0), Rotation: d.rotation()}}))
		others := []shape.Shape{
			l.shape, shape.Sphere{Radius: size}, shape.Box{Half: vec(size, size/2, size)}, shape.Capsule{Radius: size / 2, HalfHeight: size},
			shape.Cylinder{Radius: size, HalfHeight: size / 2}, must(shape.NewHull(boxCorners(vec(size, size, size/2), geom.Pose{}))), pair,
		}
		var mine []ecs.Entity
		for i, other := range others {
			at := vec(7*size*float64(i-3), 3*size, 0)
			w.Spawn(components.Body{}, components.Collider{Shape: other}, components.Position(at), components.Rotation(d.rotation()))
			mine = append(mine, w.Spawn(components.Body{}, components.Collider{Shape: l.shape}, components.Position(at.AddScaled(up, 4*size)), components.Rotation(d.rotation())))
		}
		record, deepest, met := passive.Watch(w, 7*size), 0.0, map[ecs.Entity]bool{}
		sim.EachSubstep(w, func(tick *schedule.Tick) {
			for _, e := range mine {
				for _, hit := range physics.Overlaps(tick, physics.Region{Shape: l.shape, Pose: poseOf(w, e), Margin: 0.01 * size}, nil) {
					if hit.Entity != e {
						deepest, met[e] = min(deepest, hit.Distance), met[e] || ecs.Has[components.Body](w, hit.Entity)
					}
				}
			}
		})
		sim.Run(t, w, 1.8*math.Sqrt(size))
		assert.Less(t, record.Rise().Value, passive.Tolerance, "%+v", l.shape)
		// A body that one impact throws against another may go a substep into it.
		assert.Greater(t, deepest, -0.02*size-math.Sqrt(2*sim.G*7*size)*sim.Dt, "%+v", l.shape)
		for i, e := range mine {
			assert.True(t, met[e], "%+v lands on a %T", l.shape, others[i])
		}
	})

	each("CCD keeps it from passing through, and a bullet from passing through it", 6, func(t *testing.T, d dice, l *lathed, size float64) {
		const speed = 20 / sim.Dt // sizes a second
		w := earth(t, grounds[1+d.IntN(2)], size)
		e := l.spawn(w, d.decades(4), d.rotation(), 7*size, components.Velocity{Y: -speed * size})
		for range 6 {
			sim.Run(t, w, sim.Dt)
			require.Positive(t, poseOf(w, e).Apply(shape.MassOf(l.shape).Center).Y, "%+v", l.shape)
		}

		w = sim.New(t, world.Config{Workers: 1})
		w.Spawn(components.Collider{Shape: l.shape})
		bullet := w.Spawn(components.Body{}, sim.Ball(size/20), sim.At(0, -7*size, 0), components.Velocity{Y: speed * size})
		sim.Run(t, w, 4*sim.Dt)
		assert.InDelta(t, l.bottom-size/20, sim.Position(w, bullet).Y, 0.01*size, "%+v", l.shape)
	})

	each("queries and sensors see its true surface", 8, func(t *testing.T, d dice, l *lathed, size float64) {
		w, rotation := earth(t, grounds[d.IntN(3)], size), d.rotation()
		from := geom.Pose{Position: up.Scale(5 * size), Rotation: rotation}
		hit, ok := physics.ShapeCast(w, l.shape, rotation, physics.Ray{Origin: from.Position, Direction: up.Neg(), Length: 10 * size})
		require.True(t, ok)
		assert.InDelta(t, l.clearance(from), hit.Distance, 1e-4*size)

		sensor := w.Spawn(components.Collider{Shape: l.shape, Sensor: true}, components.Position(from.Position), components.Rotation(rotation))
		events, inside := ecs.NewReader[components.Contact](w, "test"), map[ecs.Entity]bool{}
		for range 20 {
			at := d.direction().Scale(d.in(0, 1.2*size))
			e := w.Spawn(components.Body{Kinematic: true}, sim.Ball(size/10), components.Position(from.Apply(at)))
			inside[e] = l.distance(at) < size/10
		}
		sim.Run(t, w, sim.Dt)
		began := map[ecs.Entity]bool{}
		for event := range events.Read() {
			began[event.B] = event.Began && event.A == sensor
		}
		for e, want := range inside {
			assert.Equal(t, want, began[e], "%+v", l.shape)
		}
	})

	each("it goes on to the bit from a save", 1, func(t *testing.T, d dice, l *lathed, size float64) {
		w, loaded := earth(t, "box", size), sim.New(t, world.Config{Gravity: up.Scale(-sim.G), Workers: 1})
		pointer := reflect.New(reflect.TypeOf(l.shape))
		pointer.Elem().Set(reflect.ValueOf(l.shape))
		byPointer := pointer.Interface().(shape.Shape)
		e := l.spawn(w, 1, d.rotation(), 0)
		for i, s := range []shape.Shape{byPointer, must(shape.NewCompound(shape.Part{Shape: byPointer}))} {
			w.Spawn(components.Body{}, components.Collider{Shape: s}, sim.At(0, 4*size*float64(i+1), 0))
		}
		sim.Run(t, w, 0.2)
		var file bytes.Buffer
		require.NoError(t, w.Save(&file))
		assert.Contains(t, file.String(), "fulcrum.shape."+reflect.TypeOf(l.shape).Name())
		require.NoError(t, loaded.Load(&file))
		assert.Equal(t, l.shape, ecs.Get[components.Collider](loaded, e).Shape)
		sim.Run(t, w, 1)
		sim.Run(t, loaded, 1)
		assert.Equal(t, w.Hash(), loaded.Hash())
		assert.Zero(t, testing.AllocsPerRun(10, func() { _ = w.Advance(1) }))
	})
}
