package rigid_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func drowsy(t *testing.T) *world.World {
	return sim.New(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}})
}

func asleep(w *world.World, e ecs.Entity) bool { return ecs.Has[components.Asleep](w, e) }

func TestSleepersWakeInTheNextSubstep(t *testing.T) {
	type scene struct {
		*world.World
		support, lower ecs.Entity
	}
	cases := map[string]struct {
		disturb func(scene)
		falls   bool
	}{
		"support despawned":    {func(s scene) { s.Despawn(s.support) }, true},
		"support shrunk":       {func(s scene) { ecs.Set(s, s.support, sim.Box(1, 0.1, 1)) }, true},
		"support teleported":   {func(s scene) { ecs.Get[components.Position](s, s.support).X = 50 }, true},
		"collider removed":     {func(s scene) { ecs.Remove[components.Collider](s, s.support) }, true},
		"layers changed":       {func(s scene) { ecs.Set(s, s.support, components.Layers{}) }, true},
		"made a sensor":        {func(s scene) { ecs.Get[components.Collider](s, s.support).Sensor = true }, true},
		"support made dynamic": {func(s scene) { ecs.Set(s, s.support, components.Body{}) }, true},
		"support slowly moved": {func(s scene) {
			ecs.Set(s, s.support, components.Body{Kinematic: true})
			ecs.Get[components.Velocity](s, s.support).X = 1e-4
		}, false},
		"gravity changed":  {func(s scene) { physics.SetGravity(s, geom.Vec3{Y: -9.8}) }, false},
		"force added":      {func(s scene) { ecs.Get[components.Force](s, s.lower).X = 0.01 }, false},
		"velocity written": {func(s scene) { ecs.Get[components.Velocity](s, s.lower).X = 0.01 }, false},
		"mass written":     {func(s scene) { ecs.Get[components.Body](s, s.lower).Mass = 2 }, false},
		"mark removed":     {func(s scene) { ecs.Remove[components.Asleep](s, s.lower) }, false},
		"joint added":      {func(s scene) { s.Spawn(components.Joint{A: s.lower, AnchorB: geom.Vec3{Y: 0.5}}) }, false},
	}
	for name, c := range cases {
		for _, more := range [][]any{nil, {components.Body{Kinematic: true}}} {
			t.Run(name, func(t *testing.T) {
				w := drowsy(t)
				support := w.Spawn(append(more, sim.Box(2, 0.5, 2), sim.At(0, -0.5, 0))...)
				lower, upper := cube(w, 1, sim.At(0, 0.5, 0)), cube(w, 1, sim.At(0, 1.5, 0))
				sim.Run(t, w, 1)
				require.True(t, asleep(w, lower) && asleep(w, upper))
				c.disturb(scene{w, support, lower})
				require.NoError(t, w.Advance(1))
				assert.False(t, asleep(w, lower) || asleep(w, upper))
				if c.falls {
					assert.Negative(t, sim.Velocity(w, lower).Y)
					sim.Run(t, w, 0.2)
					assert.Less(t, sim.Position(w, upper).Y, 1.35)
				}
			})
		}
	}
}

func TestReadingThroughWritablePointersWakesNothing(t *testing.T) {
	w := drowsy(t)
	sim.Floor(w)
	box := cube(w, 1, sim.At(0, 0.5, 0))
	all := ecs.NewQuery6[components.Body, components.Collider, components.Position, components.Rotation, components.Velocity, components.Force](w)
	w.Add(schedule.System{Name: "look", Substep: func(*schedule.Tick) {
		for range all.Tables() { // handing out the columns is the point
		}
	}})
	sim.Run(t, w, 1)
	sim.EachSubstep(w, func(*schedule.Tick) { require.True(t, asleep(w, box)) })
	sim.Run(t, w, 1)
}

func TestSlowDrifterNeverSleeps(t *testing.T) {
	w := sim.New(t, world.Config{})
	alone := cube(w, 1, sim.At(0, 0, 0), components.Velocity{X: 0.001})
	first := cube(w, 1, sim.At(0, 10, 0), components.Velocity{X: 0.001})
	cube(w, 1, sim.At(0, 11, 0), components.Velocity{X: 0.001})
	w.Spawn(sim.Box(5, 0.5, 5), sim.At(0, 18.995, 0))
	skimmer := cube(w, 1, sim.At(0, 20, 0), components.Velocity{X: 0.001}) // 5 mm above a floor
	sim.Run(t, w, 20)
	for _, e := range []ecs.Entity{alone, first, skimmer} {
		assert.InDelta(t, 0.02, sim.Position(w, e).X, 1e-6)
	}
}

func TestOnlyTheIslandThatIsHitWakes(t *testing.T) {
	w := drowsy(t)
	sim.Floor(w)
	hit, above, apart := cube(w, 1, sim.At(0, 0.5, 0)), cube(w, 1, sim.At(0, 1.5, 0)), cube(w, 1, sim.At(0, 0.5, 3))
	events := ecs.Watch[components.Contact](w)
	sim.Run(t, w, 1)
	require.Len(t, slices.Collect(events.Read()), 3)
	w.Spawn(components.Body{Mass: 1}, sim.Ball(0.3), sim.At(-2, 0.5, 0), components.Velocity{X: 20})
	sim.Run(t, w, 0.1)
	assert.Greater(t, sim.Position(w, hit).X, 0.1)
	assert.False(t, asleep(w, above))
	assert.True(t, asleep(w, apart))
	assert.Equal(t, geom.Vec3{}, sim.Velocity(w, apart))
}

func TestMarkedBodyKeepsItsIslandAwake(t *testing.T) {
	w := drowsy(t)
	sim.Floor(w)
	lower := cube(w, 1, sim.At(0, 0.5, 0))
	upper := cube(w, 1, sim.At(0, 1.5, 0), components.NoSleep{})
	sim.Run(t, w, 2)
	assert.False(t, asleep(w, lower))
	ecs.Remove[components.NoSleep](w, upper)
	sim.Run(t, w, 1)
	assert.True(t, asleep(w, lower))
}

func TestSlowBeltKeepsItsLoadAwakeUntilAWallStopsIt(t *testing.T) {
	for _, speed := range []float64{0.0005, 0.007, 0.1} {
		w := drowsy(t)
		sim.Floor(w, components.SurfaceVelocity{X: speed})
		w.Spawn(sim.Box(1, 1, 1), sim.At(1.2+4*speed, 1.01, 0))
		crate := w.Spawn(components.Body{}, sim.Box(0.2, 0.2, 0.2), sim.At(0, 0.2, 0))
		sim.Run(t, w, 3)
		assert.InEpsilon(t, 3*speed, sim.Position(w, crate).X, 0.05, "%v m/s", speed)
		sim.Run(t, w, 4)
		assert.True(t, asleep(w, crate), "%v m/s", speed)
	}
}
