package swing_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/swing"
	"github.com/fulcrum/fulcrum/world"
)

type vec = geom.Vec3

const (
	arc, duration = 150 * math.Pi / 180, 0.2
	omega         = arc / duration
)

func newWorld(t *testing.T, clock schedule.Clock) (*world.World, *ecs.Reader[swing.Hit]) {
	w := sim.New(t, world.Config{Clock: clock})
	w.Add(swing.System(w))
	return w, ecs.Watch[swing.Hit](w)
}

func sword() swing.Blade { return swing.Blade{To: vec{X: 1}, Stroke: 1} }

func yaw(angle float64) geom.Quat { return geom.AxisAngle(vec{Y: 1}, angle) }

// post spawns an upright post, 2 cm thick, where the blade points at the given angle.
func post(w *world.World, angle, distance float64, more ...any) ecs.Entity {
	return w.Spawn(append([]any{
		components.Collider{Shape: shape.Cylinder{Radius: 0.01, HalfHeight: 1}}, components.Position(yaw(angle).Rotate(vec{X: distance})),
	}, more...)...)
}

// swingOnce poses a blade once a frame through the whole arc, and some way past its end.
func swingOnce(t *testing.T, w *world.World, blade ecs.Entity, fps float64) {
	for frame := 1.0; frame/fps < 3*duration; frame++ {
		ecs.Get[components.Target](w, blade).Rotation = yaw(omega * min(frame/fps, duration))
		require.NoError(t, w.Step(1/fps))
	}
}

func TestHitsAThinPostOnceAndOnTimeAtAnyFrameRate(t *testing.T) {
	for _, fps := range []float64{5, 10, 120} {
		for angle := 0.05; angle < arc; angle += 0.1237 {
			for _, distance := range []float64{0.3, 0.99} {
				w, hits := newWorld(t, nil)
				blade, target := w.Spawn(sword()), post(w, angle, distance)
				require.NoError(t, w.Step(1/fps))
				began := w.Time()
				swingOnce(t, w, blade, fps)

				all := slices.Collect(hits.Read())
				require.Len(t, all, 1, "%v fps, %v rad, %v m", fps, angle, distance)
				hit, touches := all[0], angle-math.Asin(0.01/distance)
				assert.InDelta(t, began+touches/omega, hit.Time, sim.Dt/20)
				assert.Equal(t, []ecs.Entity{blade, target}, []ecs.Entity{hit.Blade, hit.Target})
				assert.InDelta(t, 0, hit.Point.Sub(yaw(touches).Rotate(vec{X: distance})).Len(), 1e-3)
				assert.InEpsilon(t, omega*distance, -hit.Velocity.Dot(hit.Normal), 0.01)
			}
		}
	}
}

func TestHitsInOrderUnderAnyClock(t *testing.T) {
	for name, clock := range sim.Clocks() {
		t.Run(name, func(t *testing.T) {
			w, hits := newWorld(t, clock)
			blade := w.Spawn(sword(), components.Body{Kinematic: true}, components.Spin{Y: omega})
			third, first, second := post(w, 1.06, 0.9), post(w, 1, 0.8), post(w, 1.03, 0.7)
			post(w, 0.5, 1.012) // just out of reach
			sim.Steady(10).RunUntil(t, w, 1)
			var targets []ecs.Entity
			for hit := range hits.Read() {
				targets = append(targets, hit.Target)
				assert.Equal(t, blade, hit.Blade)
			}
			assert.Equal(t, []ecs.Entity{first, second, third}, targets, "two whole turns are one stroke")
		})
	}
}

func TestEachStrokeHitsAfresh(t *testing.T) {
	w, hits := newWorld(t, nil)
	blade := w.Spawn(sword(), components.Body{Kinematic: true}, components.Spin{Y: 2 * math.Pi})
	post(w, 3, 0.5)
	for _, stroke := range []uint32{1, 1, 0, 1, 7} {
		ecs.Get[swing.Blade](w, blade).Stroke = stroke
		sim.Run(t, w, 1)
	}
	var turns [][2]int
	for hit := range hits.Read() {
		turns = append(turns, [2]int{int(hit.Time), int(hit.Stroke)})
	}
	assert.Equal(t, [][2]int{{0, 1}, {3, 1}, {4, 7}}, turns)
}

func TestSparesItsOwnerOtherLayersAndWhatATeleportSkips(t *testing.T) {
	w, hits := newWorld(t, nil)
	b := sword()
	b.Owner = post(w, 0.5, 0.5)
	post(w, 1, 0.5, components.Layers{Member: 2, Mask: components.AllLayers})
	post(w, -1, 0.5)
	blade := w.Spawn(b, components.Layers{Member: 1, Mask: 1}, components.Rotation(yaw(-2)), sim.Ball(0.1))
	sim.Run(t, w, 0.1)
	ecs.Set(w, blade, components.Rotation{W: 1})
	swingOnce(t, w, blade, 10)
	assert.Empty(t, slices.Collect(hits.Read()))
}

func TestMeetsThingsThatMove(t *testing.T) {
	w, hits := newWorld(t, nil)
	w.Spawn(swing.Blade{From: vec{X: -1}, To: vec{X: 1}, Radius: 0.02, Stroke: 1})
	w.Spawn(components.Body{}, sim.Ball(0.03), sim.At(0.5, 0, -7), components.Velocity{Z: 90})
	w.Spawn(components.Body{Kinematic: true}, sim.Box(0.001, 2, 0.001), sim.At(-0.5, 1.5, 0), components.Spin{X: 10},
		components.Rotation(geom.AxisAngle(vec{X: 1}, -1.5)))
	sim.Run(t, w, 0.2)
	all := slices.Collect(hits.Read())
	require.Len(t, all, 2)
	assert.InDelta(t, 6.95/90, all[0].Time, 1e-5)
	assert.InDelta(t, 0, all[0].Point.Sub(vec{X: 0.5, Z: -0.02}).Len(), 1e-3)
	assert.InDelta(t, -90, all[0].Velocity.Z, 1e-9)
	assert.InDelta(t, (1.5-math.Asin(0.021/1.5))/10, all[1].Time, 1e-4)
}

func TestThrustMeetsAMeshButASkimDoesNot(t *testing.T) {
	w, hits := newWorld(t, nil)
	w.Spawn(components.Collider{Shape: sim.Grid(t, 4, 4, 9, 9)})
	w.Spawn(sword(), sim.At(0, 0.001, 0), components.Body{Kinematic: true}, components.Spin{Y: omega})
	thrust := w.Spawn(swing.Blade{To: vec{Y: -0.1}, Stroke: 1}, sim.At(0, 5.1, 0), components.Body{Kinematic: true}, components.Velocity{Y: -700})
	sim.Run(t, w, 0.1)
	all := slices.Collect(hits.Read())
	require.Len(t, all, 1)
	assert.Equal(t, thrust, all[0].Blade)
	assert.InDelta(t, 5.0/700, all[0].Time, 1e-5)
}

func TestWorksInATurningBubbleThatIsRebased(t *testing.T) {
	w, hits := newWorld(t, nil)
	home := w.Spawn(components.Bubble{Path: space.Surface{Position: vec{X: 1000}, Spin: vec{Y: 0.3}}, MaxDistance: 1})
	in := components.In{Bubble: home}
	ecs.Get[components.Bubble](w, home).Focus = w.Spawn(components.Body{Kinematic: true}, components.Velocity{Z: 30}, in)
	blade, target := w.Spawn(sword(), in), post(w, 2, 0.8, in)
	post(w, 1, 0.8) // in the root bubble
	swingOnce(t, w, blade, 10)

	all := slices.Collect(hits.Read())
	require.Len(t, all, 1)
	assert.Equal(t, []ecs.Entity{target, home}, []ecs.Entity{all[0].Target, all[0].Bubble})
	assert.InDelta(t, (2-math.Asin(0.01/0.8))/omega, all[0].Time, sim.Dt/20)
	assert.Less(t, sim.Position(w, target).Z, -10.0)
	assert.InDelta(t, 0.01, all[0].Point.Sub(sim.Position(w, target)).Len(), 1e-3, "the unread hit has been shifted too")
}

func TestWorksOverMovingGround(t *testing.T) {
	w, hits := newWorld(t, nil)
	home := w.Spawn(components.Bubble{MaxSpeed: 1})
	in := components.In{Bubble: home}
	ecs.Get[components.Bubble](w, home).Focus = w.Spawn(components.Body{Kinematic: true}, components.Velocity{Z: 3000}, in)
	post(w, 2, 0.8, in)
	w.Spawn(sword(), in, components.Body{Kinematic: true}, components.Spin{Y: omega})
	sim.Run(t, w, 0.2)
	all := slices.Collect(hits.Read())
	require.Len(t, all, 1)
	assert.InDelta(t, (2-math.Asin(0.01/0.8))/omega, all[0].Time, sim.Dt/20)
}

func TestSwingingAllocatesNothing(t *testing.T) {
	w, hits := newWorld(t, nil)
	blade := w.Spawn(sword(), components.Body{Kinematic: true}, components.Spin{Y: 60})
	post(w, 1, 0.5)
	count := 0
	frame := func() {
		ecs.Get[swing.Blade](w, blade).Stroke++
		_ = w.Step(0.125)
		for range hits.Read() {
			count++
		}
	}
	for range 10 {
		frame()
	}
	assert.Zero(t, testing.AllocsPerRun(9, frame))
	assert.Equal(t, 20, count)
}

func TestBadBladeIsNamedOnce(t *testing.T) {
	for want, blade := range map[string]swing.Blade{
		"Blade.Radius is -1":          {To: vec{X: 1}, Radius: -1},
		"Blade.To is NaN":             {To: vec{X: math.NaN()}},
		"Blade.From is +Inf":          {From: vec{X: math.Inf(1)}},
		"Blade.From to Blade.To is 0": {},
	} {
		w, _ := newWorld(t, nil)
		e := w.Spawn(blade)
		var failure *schedule.EntityError
		err := w.Advance(5)
		require.ErrorAs(t, err, &failure)
		assert.Equal(t, e, failure.Entity)
		assert.Contains(t, err.Error(), want)
		assert.Equal(t, failure.Error(), err.Error())
		assert.NoError(t, w.Advance(5))
	}
}

func Example() {
	w, _ := world.New(world.Config{})
	defer w.Close()
	w.Add(swing.System(w))
	hits := ecs.Watch[swing.Hit](w)

	w.Spawn(components.Collider{Shape: shape.Sphere{Radius: 0.01}}, components.Position{Z: -0.9})
	blade := w.Spawn(swing.Blade{To: geom.Vec3{X: 1}, Stroke: 1})
	ecs.Get[components.Target](w, blade).Rotation = geom.AxisAngle(geom.Vec3{Y: 1}, 2.6)
	_ = w.Step(0.2) // the whole swing in one frame
	for hit := range hits.Read() {
		fmt.Printf("hit after %.3f s at %.1f m/s\n", hit.Time, hit.Velocity.Len())
	}
	// Output: hit after 0.120 s at 11.7 m/s
}
