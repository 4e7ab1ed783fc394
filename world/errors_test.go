package world_test

import (
	"errors"
	"fmt"
	"math"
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

// crowd returns a hundred bodies. Spheres fall in heaps of three, but for the last, which is on its own.
func crowd(t *testing.T, spheres bool) (*world.World, []ecs.Entity) {
	w := sim.New(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}})
	sim.Floor(w)
	var bodies []ecs.Entity
	for i := range 100 {
		heap, place := float64((i+2)/3), float64((i+2)%3)
		parts := []any{components.Body{Mass: 1 + place}, sim.At(0.9*heap, 0.3+0.5*place, 0.1*place)}
		if i == 0 {
			parts[1] = sim.At(0, 0.3, 50)
		}
		if spheres {
			parts = append(parts, sim.Ball(0.25))
		}
		bodies = append(bodies, w.Spawn(parts...))
	}
	return w, bodies
}

func TestNaNForceIsNamedAndHarmsNoOther(t *testing.T) {
	for _, spheres := range []bool{false, true} {
		for _, phase := range sim.Hooks() {
			t.Run(fmt.Sprint(phase, " spheres ", spheres), func(t *testing.T) {
				clean, cleanBodies := crowd(t, spheres)
				w, bodies := crowd(t, spheres)
				sim.Hook(w, phase, func(t *schedule.Tick) {
					if t.Frame == 5 {
						ecs.Get[components.Force](t, bodies[0]).Y = math.NaN()
					}
				})
				for frame := range 45 {
					require.NoError(t, clean.Step(1.0/30))
					err := w.Step(1.0 / 30)
					if frame != 5 {
						require.NoError(t, err)
					} else {
						bad, ok := errors.AsType[*schedule.EntityError](err)
						require.True(t, ok)
						assert.Equal(t, bodies[0], bad.Entity)
						assert.ErrorContains(t, err, fmt.Sprintf("entity %v: Force.Y is NaN after system %q", bodies[0], phase))
					}
				}
				assert.True(t, sim.Position(w, bodies[0]).IsFinite())
				for i := 1; i < len(bodies); i++ {
					require.Equal(t, sim.Position(clean, cleanBodies[i]), sim.Position(w, bodies[i]))
					require.Equal(t, sim.Velocity(clean, cleanBodies[i]), sim.Velocity(w, bodies[i]))
				}
			})
		}
	}
}

// A mistake is a bad value of a component, and a good one that mends it.
type mistake struct {
	words       string
	spoil, mend func(ecs.Host, ecs.Entity)
}

func bad[T any](words string, wrong, right T) mistake {
	return mistake{words, func(h ecs.Host, e ecs.Entity) { ecs.Set(h, e, wrong) }, func(h ecs.Host, e ecs.Entity) { ecs.Set(h, e, right) }}
}

func mistakes(t *testing.T) []mistake {
	nan, inf := math.NaN(), math.Inf(1)
	return []mistake{
		bad("Position.Z is NaN", components.Position{Z: nan}, components.Position{}),
		bad("Position.X is 1e+200 but must be within ±1e100", components.Position{X: 1e200}, components.Position{}),
		bad("Velocity.X is +Inf", components.Velocity{X: inf}, components.Velocity{}),
		bad("Rotation.W is NaN", components.Rotation{W: nan}, components.Rotation{}),
		bad("Spin.Y is NaN", components.Spin{Y: nan}, components.Spin{}),
		bad("Force.X is -Inf", components.Force{X: -inf}, components.Force{}),
		bad("Torque.X is NaN", components.Torque{X: nan}, components.Torque{}),
		bad("FrictionForce.X is NaN", components.FrictionForce{X: nan}, components.FrictionForce{}),
		bad("Body.Mass is -1", components.Body{Mass: -1}, components.Body{Mass: 1}),
		bad("Body.Mass is NaN", components.Body{Mass: nan}, components.Body{Mass: 1}),
		bad("GravityScale is NaN", components.GravityScale(nan), 1),
		bad("Target.Position.X is NaN", components.Target{Position: geom.Vec3{X: nan}}, components.Target{}),
		bad("Spring.Stiffness is -5", components.Spring{Stiffness: -5}, components.Spring{}),
		bad("Spring.Anchor.Y is NaN", components.Spring{Anchor: geom.Vec3{Y: nan}}, components.Spring{}),
		bad("Friction.Viscous is -1", components.Friction{Viscous: -1}, components.Friction{}),
		bad("Material.Restitution is 2", components.Material{Restitution: 2}, components.Material{}),
		bad("Collider.Shape is not valid", components.Collider{}, sim.Ball(1)),
		bad("Collider.Shape is not valid", sim.Ball(-1), sim.Ball(1)),
		bad("Collider.Shape is a mesh", components.Collider{Shape: sim.Grid(t, 1, 1, 1, 1)}, sim.Ball(1)),
		bad("Emitter.Interval is 0", components.Emitter{Firing: true}, components.Emitter{Interval: 1}),
		bad("Emitter.Shot.Ballistic is 0", components.Emitter{Interval: 1, Shot: components.Projectile{Drag: components.G1}}, components.Emitter{Interval: 1}),
		{"Seesaw.Axis is zero", func(h ecs.Host, e ecs.Entity) { ecs.Set(h, e, components.Seesaw{}) }, ecs.Remove[components.Seesaw]},
		{"Projectile.Drag is 9", func(h ecs.Host, e ecs.Entity) { ecs.Set(h, e, components.Projectile{Drag: 9}) }, ecs.Remove[components.Projectile]},
	}
}

func TestBadDataIsNamedSetAsideAndMended(t *testing.T) {
	for _, m := range mistakes(t) {
		for _, form := range []sim.Form{sim.PointMass, sim.Free} {
			for _, age := range []int{0, 3} {
				t.Run(fmt.Sprint(m.words, " ", form, " ", age), func(t *testing.T) {
					w := sim.New(t, sim.Earth())
					e, other := form.Spawn(w, 1), form.Spawn(w, 1, sim.At(10, 0, 0))
					require.NoError(t, w.Advance(age))
					m.spoil(w, e)
					err := w.Step(0.1)
					failure, ok := errors.AsType[*schedule.EntityError](err)
					require.True(t, ok)
					assert.Equal(t, e, failure.Entity)
					require.ErrorContains(t, err, m.words)
					assert.Contains(t, ecs.Get[components.Fault](w, e).Reason, m.words)

					height := sim.Position(w, e).Y
					require.NoError(t, w.Step(0.1), "it is reported once")
					assert.Equal(t, height, sim.Position(w, e).Y)
					assert.NotPanics(t, func() { physics.Pose(w, e) })
					_, hit := physics.Raycast(w, physics.Ray{Origin: geom.Vec3{Y: 5}, Direction: geom.Vec3{Y: -1}, Length: 10})
					assert.False(t, hit)

					m.mend(w, e)
					require.NoError(t, w.Step(0.1))
					assert.False(t, ecs.Has[components.Fault](w, e))
					assert.Less(t, sim.Position(w, e).Y, -0.04)
					assert.InDelta(t, -0.5*sim.G*w.Time()*w.Time(), sim.Position(w, other).Y, 1e-12)
				})
			}
		}
	}
}

func TestMendingOneMistakeBringsTheNextToLight(t *testing.T) {
	w := sim.New(t, world.Config{})
	e := w.Spawn(components.Projectile{Mass: -1, Radius: -1}, components.Velocity{X: 1})
	require.ErrorContains(t, w.Step(0.1), "Projectile.Mass")
	ecs.Get[components.Projectile](w, e).Mass = 0
	require.ErrorContains(t, w.Step(0.1), "Projectile.Radius")
	require.NoError(t, w.Step(0.1))
	ecs.Get[components.Projectile](w, e).Radius = 0
	require.NoError(t, w.Step(0.1))
	assert.InDelta(t, 0.1, sim.Position(w, e).X, 1e-12)
}

func TestUnstableHookEndsInAnErrorAndNeverInNaN(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		w := form.World(t, nil)
		e := form.Spawn(w, 1, sim.At(1, 0, 0))
		sim.Hook(w, schedule.Substep, func(t *schedule.Tick) { ecs.Get[components.Force](t, e).X -= 1e7 * sim.Position(t, e).X })
		failure, ok := errors.AsType[*schedule.EntityError](w.Advance(240))
		require.True(t, ok)
		assert.Equal(t, e, failure.Entity)
		assert.True(t, sim.Position(w, e).IsFinite())
	})
}

func TestExtremeButValidDataStaysFinite(t *testing.T) {
	far, fast := components.Position{X: 9e99}, components.Velocity{X: -9e99}
	for i, parts := range [][]any{
		{components.Body{Mass: 1e-15}, far, components.Spring{Stiffness: 1e24, Damping: 1e24, RestLength: 1e24}},
		{components.Body{Mass: 1e-15}, fast, components.Force{X: 9e99}, components.Friction{Dry: 1e100, Viscous: 1e100, Quadratic: 1e100}},
		{components.Body{Mass: 1e-15}, sim.Ball(1), sim.At(0, 1, 0), components.Spring{Stiffness: 1e24}},
		{components.Body{}, sim.Ball(1), far},
		{components.Projectile{Drag: components.G1, Ballistic: 1e-15}, far, fast},
		{components.Projectile{Radius: 1e24}, fast},
		{sim.Box(1, 1, 1), components.Seesaw{Axis: geom.Vec3{X: 1e-200}, Spring: 1e24, Sensitivity: 1e24, Angle: 1e24}},
		{sim.Box(1, 1, 1), components.Seesaw{Axis: geom.Vec3{X: 1}, Speed: 1e24}},
	} {
		w := sim.New(t, sim.Earth())
		sim.Floor(w)
		e := w.Spawn(parts...)
		if err := w.Step(0.1); err != nil {
			assert.ErrorContains(t, err, "has passed 1e9", i)
		}
		assert.True(t, !w.Alive(e) || sim.Position(w, e).IsFinite() && sim.Rotation(w, e).RotationVector().IsFinite(), i)
	}
}

func TestBadConfigIsRefused(t *testing.T) {
	for words, cfg := range map[string]world.Config{
		"Workers": {Workers: -1}, "Gravity is {NaN": {Gravity: geom.Vec3{X: math.NaN()}}, "Gravity is {1e+300": {Gravity: geom.Vec3{X: 1e300}},
		"Dt": {Clock: schedule.Fixed{}}, "Air.Density": {Air: physics.Air{Density: -1}},
	} {
		_, err := world.New(cfg)
		assert.ErrorContains(t, err, words)
	}
	w := sim.New(t, sim.Earth())
	physics.SetGravity(w, geom.Vec3{X: math.NaN()})
	assert.ErrorContains(t, w.Step(0.1), "SetGravity")
	assert.Equal(t, sim.Earth().Gravity, physics.Gravity(w))
}

func TestClosedWorldCanBeReadButNotStepped(t *testing.T) {
	w := sim.New(t, world.Config{Workers: 3})
	bodies := w.SpawnBatch(5000, components.Body{}, components.Velocity{X: 1})
	sim.Hook(w, schedule.Substep, func(*schedule.Tick) { w.Close() })
	require.NoError(t, w.Step(0.1), "the frame in which it closes is finished")
	assert.ErrorContains(t, w.Step(0.1), "closed")
	assert.ErrorContains(t, w.Advance(1), "closed")
	assert.InDelta(t, 0.1, physics.Absolute(w, bodies[0]).Position.Offset.X, 1e-12)
}

func TestWorldGoesOnAfterAHookPanics(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		for _, phase := range append(sim.Hooks(), schedule.Physics) {
			w := form.World(t, nil)
			e := form.Spawn(w, 1, components.Velocity{X: 1})
			bodies := ecs.NewQuery1[components.Velocity](w)
			sim.Hook(w, phase, func(t *schedule.Tick) {
				bodies.Each(func(ecs.Entity, *components.Velocity) {
					if t.Frame == 1 {
						panic("oops")
					}
				})
			})
			require.NoError(t, w.Step(0.1))
			require.Panics(t, func() { _ = w.Step(0.1) })
			before := sim.Position(w, e).X
			require.NoError(t, w.Step(0.1))
			assert.InDelta(t, before+0.1, sim.Position(w, e).X, 1e-9, phase)
		}
	})
}
