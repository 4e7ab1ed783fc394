package misuse

import (
	"bytes"
	"math"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/internal/solver/assembly"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/systems/character"
	"github.com/fulcrum/fulcrum/systems/vehicle"
)

// A forgery gives every value of some fields a new one.
type forgery map[string]any

func (f forgery) of(t *testing.T, d *draft) *bytes.Reader {
	defer d.revert(0)
	for name, value := range f {
		require.NotEmpty(t, d.fields[name], name)
		for _, v := range d.fields[name] {
			d.open(v).Set(reflect.ValueOf(value).Convert(v.Type()))
		}
	}
	return bytes.NewReader(d.save())
}

func TestForgeriesThatWouldCorruptPanicOrHang(t *testing.T) {
	w := emptyWorld(1)
	defer w.Close()
	addOptionalSystems(w)
	sim.Floor(w)
	w.Spawn(c.Body{}, sim.Box(0.5, 0.5, 0.5), sim.At(0, 0.5, 0))
	w.Spawn(character.Person(), sim.At(5, 1, 0))
	w.Spawn(c.Emitter{Interval: 0.05, Firing: true, Shot: c.Projectile{Drag: c.G1, Ballistic: 100}}, sim.At(0, 9, 9))
	require.NoError(t, w.Advance(20))
	d, circle := draftOf(w, []byte(saved(w))), &space.Offset{}
	circle.Base = circle

	for _, f := range []struct {
		forgery
		refusal string // empty: it loads
	}{
		{forgery{"solver.pool.data[]": [8]float32{1e9}}, "a lane does not lead to its constraint's bodies"},
		{forgery{"body.Motion.PropertiesAt": 1 << 30}, "does not hold together"},
		{forgery{"layout.IslandLink.Island": 1 << 30}, "a body's island does not exist"},
		{forgery{"layout.KernelKey.IsJointed": true, "layout.BodyFlags.IsJointed": true}, "both jointed and not"},
		{forgery{"pool.link.next": 2}, "wrongly linked"},
		{forgery{"broadphase.node.skip": 0}, "wrongly linked"},
		{forgery{"layout.BodyFlags.AABBStale": true}, "a box that is in no tree"},
		{forgery{"contact.Pair.Unsettled": true}, "does not hold together"},
		{forgery{"integrate.Proxy.Slot": 1 << 30}, "a body belongs to no entity"},
		{forgery{"persist.Air.SpeedOfSound": math.Copysign(0, -1)}, "its air is out of range"},
		{forgery{"components.Bubble.Path": circle}, "round in a circle"},
		{forgery{"components.Bubble.Path": (*space.Drift)(nil)}, "nil pointer"},
		{forgery{"projectile.trigger.Since": math.NaN()}, ""},
		{forgery{"character.outcome.Pushes": true, "character.Character.Height": 1e30}, ""},
		{forgery{"schedule.Timeline.Carry": 4000}, ""},
	} {
		err := w.Load(f.of(t, d))
		if f.refusal != "" {
			assert.ErrorContains(t, err, f.refusal)
			continue
		}
		require.NoError(t, err)
		_ = w.Step(1.0 / 60) // bad data may be reported
		assert.Less(t, w.Time(), 1.0)
		assert.Less(t, ecs.Select(w, ecs.With[c.Projectile]()).Count(), 20)
	}
}

func TestForgeriesOfWhatHasBeenCheckedAlready(t *testing.T) {
	w := emptyWorld(1)
	defer w.Close()
	addOptionalSystems(w)
	sim.Floor(w)
	wheel := vehicle.Wheel{Radius: 0.3, Travel: 0.3, Tyre: shape.Sphere{Radius: 0.3}}
	w.Spawn(c.Body{Mass: 100}, sim.Box(1, 0.2, 1), sim.At(0, 0.6, 0), vehicle.Vehicle{Wheels: []vehicle.Wheel{wheel}})
	w.Spawn(c.Bubble{Auto: true, Reach: 100})
	require.NoError(t, w.Advance(2))
	d := draftOf(w, []byte(saved(w)))

	assert.ErrorContains(t, w.Load(forgery{"hidden.SceneIndex.Index": 0}.of(t, d)), "a bubble has another's scene")
	require.NoError(t, w.Load(forgery{"vehicle.outcome.active": true, "components.Body.Kinematic": true}.of(t, d)))
	assert.ErrorContains(t, w.Step(1.0/60), "dynamic")
	require.NoError(t, w.Load(forgery{"vehicle.Wheel.Tyre": shape.Sphere{Radius: -1}}.of(t, d)))
	assert.ErrorContains(t, w.Step(1.0/60), "Tyre")
}

func TestTangleThatIsForgedToBeSolvedDirectlyIsRefused(t *testing.T) {
	w, random := emptyWorld(1), ecs.Random{State: 1}
	defer w.Close()
	var bodies []ecs.Entity
	for i := range 700 {
		bodies = append(bodies, w.Spawn(c.Body{}))
		for range min(i, 4) {
			w.Spawn(c.Joint{A: bodies[i], B: bodies[random.IntN(i)]})
		}
	}
	require.NoError(t, w.Advance(1))
	d := draftOf(w, []byte(saved(w)))
	for _, class := range d.fields["island.Member.Class"][1:] { // the first is the ground's
		class.Set(reflect.ValueOf(assembly.Mechanism))
	}
	assert.ErrorContains(t, w.Load(forgery{"island.Set.Due": true}.of(t, d)), "a sheet passes for a mechanism")
}

func TestSaveOfABubbleThatHasLeftTheRangeOfSpaceOpens(t *testing.T) {
	w := emptyWorld(1)
	defer w.Close()
	focus := w.Spawn(c.Body{}, c.Position(geom.Vec3{X: 1e40}))
	ecs.Set(w, physics.Root(w), c.Bubble{Focus: focus, MaxDistance: 10})
	require.ErrorContains(t, w.Advance(2), "Bubble.Path")
	hash := w.Hash()
	require.NoError(t, w.Load(bytes.NewReader([]byte(saved(w)))))
	assert.Equal(t, hash, w.Hash())
}
