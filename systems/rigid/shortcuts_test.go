package rigid_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// An offset too slight to matter sends a twin through other kernels.
func TestCentreOfMassThatIsNearlyTheOriginChangesNothing(t *testing.T) {
	shapes := map[string]geom.Vec3{"cube": {X: 0.3, Y: 0.3, Z: 0.3}, "brick": {X: 0.1, Y: 0.2, Z: 0.4}}
	holds := map[string]func(*world.World, ecs.Entity){
		"flying": func(*world.World, ecs.Entity) {},
		"jointed": func(w *world.World, e ecs.Entity) {
			w.Spawn(components.Joint{A: e, AnchorA: geom.Vec3{X: 1}, AnchorB: geom.Vec3{X: 1, Y: 1}})
		},
		"landing": func(w *world.World, _ ecs.Entity) { sim.Floor(w) },
	}
	for name, half := range shapes {
		for hold, add := range holds {
			pose := func(offset, push float64) (geom.Vec3, geom.Vec3) {
				w := sim.New(t, sim.Earth())
				e := w.Spawn(components.Body{Mass: 2}, components.Collider{Shape: shape.Box{Half: half}}, sim.At(0, 1, 0),
					components.Spin{X: 1, Y: 3, Z: -2}, components.CenterOfMass{X: offset})
				sim.Hook(w, schedule.Substep, func(tick *schedule.Tick) { ecs.Get[components.Force](tick, e).Z += push })
				add(w, e)
				sim.Run(t, w, 0.5)
				return sim.Position(w, e), sim.Rotation(w, e).Rotate(geom.Vec3{X: 1, Y: 1})
			}
			for _, push := range []float64{0, 3} {
				position, corner := pose(0, push)
				twinPosition, twinCorner := pose(1e-30, push)
				assert.Less(t, position.Sub(twinPosition).Len()+corner.Sub(twinCorner).Len(), 1e-4, "a %s, %s, pushed by %v N", name, hold, push)
			}
		}
	}
}

// Damping alone takes a short cut past the kernel of point masses.
func TestDampingIsViscousFriction(t *testing.T) {
	const mass, rate = 3, 2.5
	for _, height := range []float64{0.5, 50} {
		for _, push := range []float64{0, 40} {
			way := func(brake any) geom.Vec3 {
				w := sim.New(t, sim.Earth())
				sim.Floor(w)
				e := w.Spawn(components.Body{Mass: mass}, sim.Box(0.5, 0.5, 0.5), sim.At(0, height, 0), components.Velocity{X: 9}, brake)
				sim.Hook(w, schedule.Substep, func(tick *schedule.Tick) { ecs.Get[components.Force](tick, e).Z += push })
				sim.Run(t, w, 1)
				return sim.Position(w, e)
			}
			damped, slowed := way(components.Damping{Linear: rate}), way(components.Friction{Viscous: rate * mass})
			assert.Less(t, damped.Sub(slowed).Len(), 1e-5, "from %v m, pushed by %v N", height, push)
		}
	}
}

func TestJointReadingsOutlastSleepAndEndWithTheLoad(t *testing.T) {
	w := sim.New(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}})
	bob := w.Spawn(components.Body{Mass: 2}, sim.Ball(0.1), sim.At(0, -1, 0))
	rod := w.Spawn(components.Joint{A: bob}, components.Distance{Min: 1, Max: 1})
	sim.Run(t, w, 2)
	require.True(t, ecs.Has[components.Asleep](w, bob))

	ecs.Set(w, rod, components.Joint{A: bob})
	require.NoError(t, w.Advance(1))
	assert.True(t, ecs.Has[components.Asleep](w, bob))
	assert.InEpsilon(t, 2*sim.G, ecs.Get[components.Joint](w, rod).Force, 1e-3)
	assert.InEpsilon(t, 1, ecs.Get[components.Joint](w, rod).Travel, 1e-3)

	require.NoError(t, w.Advance(1))
	ecs.Set(w, bob, components.Body{Kinematic: true})
	require.NoError(t, w.Advance(1))
	assert.Zero(t, ecs.Get[components.Joint](w, rod).Force)
}

// A heap's islands are found only once an epoch, which must not show.
func TestBallThrownFromAHeapFollowsItsParabola(t *testing.T) {
	const side = 20
	w := sim.New(t, sim.Earth())
	sim.Floor(w)
	var ball ecs.Entity
	for i := range side * side {
		ball = w.Spawn(components.Body{Mass: 1}, sim.Ball(0.25), sim.At(0.5*float64(i%side), 0.25, 0.5*float64(i/side)))
	}
	require.NoError(t, w.Advance(41))
	start := sim.Position(w, ball).Y
	ecs.Set(w, ball, components.Velocity{X: 2, Y: 10, Z: 2})
	require.NoError(t, w.Advance(240))
	assert.InDelta(t, start+10-sim.G/2, sim.Position(w, ball).Y, 1e-4)
}

func TestTravelOfAJointIsNeverMoreThanItsComponentMayHold(t *testing.T) {
	w := sim.New(t, world.Config{})
	rope := w.Spawn(components.Joint{A: w.Spawn(components.Body{}, sim.At(1e25, 0, 0))}, components.Rope{Length: 1e24})
	_ = w.Advance(1) // the body may well blow up
	assert.InEpsilon(t, 1e24, ecs.Get[components.Joint](w, rope).Travel, 1e-12)
}
