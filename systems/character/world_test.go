package character_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/character"
	"github.com/fulcrum/fulcrum/world"
)

// playground fills a bubble with things to meet, and with people whose inputs are keyed to substeps.
func playground(w *world.World, people int, more ...any) (all []ecs.Entity) {
	spawn := func(parts ...any) { w.Spawn(append(parts, more...)...) }
	sim.Floor(w, more...)
	spawn(sim.Box(1, 0.3, 3), sim.At(3, 0, 0))
	spawn(sim.Box(3, 2, 0.1), sim.At(0, 0, -3))
	spawn(sim.Box(2, 0.2, 2), sim.At(-4, 0, 0), components.Body{Kinematic: true}, components.Spin{Y: 1})
	spawn(sim.Box(0.4, 0.4, 0.4), sim.At(1, 0.4, 2), components.Body{Mass: 10})
	spawn(sim.Box(2, 0.05, 1), sim.At(0, 0.2, 5), components.Seesaw{Axis: vec{Z: 1}, Spring: 9, Friction: 3, Sensitivity: 0.002, Min: -0.1, Max: 0.1})
	random := rand.New(rand.NewPCG(5, 6))
	for i := range people {
		e := person(w, float64(i%15)*0.8, 0.5, float64(i/15)*0.8, more...)
		for step := uint64(0); step < 1200; step += 20 + random.Uint64N(80) {
			in := character.Controls{Move: vec{X: 8*random.Float64() - 4, Z: 8*random.Float64() - 4}, Jump: random.IntN(4) == 0}
			ecs.EmitAt(w, step, character.Input{Character: e, Controls: in})
		}
		all = append(all, e)
	}
	return all
}

// record runs a world for so many substeps, and returns every pose and velocity of some entities.
func record(t *testing.T, w *world.World, rate sim.Rate, steps uint64, all []ecs.Entity) (seen []any) {
	sim.EachSubstep(w, func(tick *schedule.Tick) {
		for _, e := range all {
			if tick.Step <= steps {
				seen = append(seen, sim.Position(w, e), sim.Velocity(w, e), sim.Rotation(w, e))
			}
		}
	})
	rate.RunUntil(t, w, float64(steps)*sim.Dt)
	return seen
}

func TestSameBitsAtAnyFrameRate(t *testing.T) {
	var first []any
	for _, fps := range []float64{10, 30, 60, 144} {
		w := newWorld(t, world.Config{Gravity: vec{Y: -sim.G}})
		all := playground(w, 6)
		seen := record(t, w, sim.Steady(fps), 1200, all)
		if first == nil {
			first = seen
			assert.Greater(t, sim.Position(w, all[0]).Len(), 1.5)
		}
		assert.True(t, slices.Equal(first, seen), "%v fps", fps)
	}
}

func TestSameBitsWithAnyNumberOfWorkers(t *testing.T) {
	var first []any
	for _, workers := range []int{1, 4} {
		w := newWorld(t, world.Config{Gravity: vec{Y: -sim.G}, Workers: workers})
		seen := record(t, w, sim.Steady(60), 120, playground(w, 200))
		if first == nil {
			first = seen
		}
		assert.True(t, slices.Equal(first, seen))
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	w := newWorld(t, world.Config{Gravity: vec{Y: -sim.G}, Workers: 1})
	playground(w, 6)
	sim.Run(t, w, 3)
	assert.Zero(t, testing.AllocsPerRun(60, func() { _ = w.Step(1.0 / 60) }))
}

func TestMovingBubbleAndRebasesChangeNothing(t *testing.T) {
	trace := func(bubble components.Bubble) (seen []vec, rebases int) {
		w := newWorld(t, sim.Earth())
		home := w.Spawn(bubble)
		in := components.In{Bubble: home}
		e, mark := playground(w, 1, in)[0], w.Spawn(sim.At(0, 0, 0), in)
		ecs.Get[components.Bubble](w, home).Focus = e
		events := ecs.Watch[components.Rebased](w)
		sim.EachSubstep(w, func(*schedule.Tick) { seen = append(seen, sim.Position(w, e).Sub(sim.Position(w, mark))) })
		sim.Run(t, w, 5)
		return seen, len(slices.Collect(events.Read()))
	}
	want, _ := trace(components.Bubble{})
	got, rebases := trace(components.Bubble{Path: space.Drift{Velocity: vec{X: 7000, Y: 300}}, MaxDistance: 1.5, MaxSpeed: 2})
	assert.Greater(t, rebases, 10)
	for i := range want {
		require.Less(t, want[i].Sub(got[i]).Len(), 1e-5, "substep %d", i)
	}
}

func TestWalksInsideASpinningStation(t *testing.T) {
	const radius, spin = 40, 0.5
	w := newWorld(t, world.Config{})
	in := components.In{Bubble: w.Spawn(components.Bubble{Path: space.Surface{Spin: vec{Z: spin}}})}
	w.Spawn(sim.Box(1, 10, 10), sim.At(radius+1, 0, 0), in)
	e := w.Spawn(character.Person(), sim.At(radius-standing, 0, 0), in)
	sim.Run(t, w, 0.5)
	assert.InDelta(t, -1, sim.Rotation(w, e).Rotate(vec{Y: 1}).X, 1e-5, "up is toward the axis")
	assert.Less(t, wander(t, w, e, 1), 1e-3)

	// Seen from outside, a jump is a straight line.
	ecs.Get[character.Controls](w, e).Jump = true
	sim.Run(t, w, 0.1)
	outside := func() vec { return physics.Absolute(w, e).Position.Sub(space.Coord{}) }
	a := outside()
	sim.Run(t, w, 0.3)
	b := outside()
	sim.Run(t, w, 0.3)
	assert.Less(t, outside().Sub(b).Sub(b.Sub(a)).Len(), 1e-6)
	sim.Run(t, w, 0.5)
	assert.True(t, footing(w, e).Grounded())
}

func TestWalksRoundASmallPlanet(t *testing.T) {
	w := newWorld(t, world.Config{})
	w.Spawn(components.Attractor{GM: 400, Path: space.Drift{Position: space.At(vec{Y: -5})}})
	w.Spawn(sim.Ball(5), sim.At(0, -5, 0))
	e := person(w, 0, 0, 0)
	staysGrounded(t, w, e)
	lowest := 0.0
	sim.EachSubstep(w, func(*schedule.Tick) {
		out := sim.Position(w, e).Sub(vec{Y: -5})
		require.InDelta(t, 5+standing, out.Len(), 1e-3)
		require.Less(t, sim.Rotation(w, e).Rotate(vec{Y: 1}).Sub(out.Unit()).Len(), 0.01)
		ecs.Get[character.Controls](w, e).Move, lowest = out.Unit().Cross(vec{Z: 4}), min(lowest, out.Y)
	})
	sim.Run(t, w, 10)
	assert.InDelta(t, -5-standing, lowest, 0.01)
}

func TestAnyUpIsAlike(t *testing.T) {
	trace := func(turn geom.Quat) (seen []vec) {
		w := newWorld(t, world.Config{Gravity: turn.Rotate(vec{Y: -sim.G})})
		for i, half := range []vec{{X: 50, Y: 0.01, Z: 50}, {X: 1, Y: 0.3, Z: 9}, {X: 1, Y: 3, Z: 19}} {
			w.Spawn(sim.Box(half.X, half.Y, half.Z), components.Position(turn.Rotate(vec{X: 3 * float64(i)})), components.Rotation(turn))
		}
		c := character.Person()
		c.Up = turn.Rotate(vec{Y: 2})
		e := w.Spawn(c, components.Position(turn.Rotate(vec{Y: 1.5})), character.Controls{Move: turn.Rotate(vec{X: 3, Z: 1})})
		ecs.EmitAt(w, 600, character.Input{Character: e, Controls: character.Controls{Jump: true}})
		sim.EachSubstep(w, func(*schedule.Tick) { seen = append(seen, turn.Unrotate(sim.Position(w, e))) })
		sim.Run(t, w, 4)
		return seen
	}
	want := trace(geom.Quat{W: 1})
	for _, turn := range []geom.Quat{geom.AxisAngle(vec{X: 1}, math.Pi), geom.AxisAngle(vec{X: 1, Y: 2, Z: 3}, 2)} {
		for i, got := range trace(turn) {
			require.Less(t, want[i].Sub(got).Len(), 1e-5, "substep %d", i)
		}
	}
}

func TestTeleportThrowAndTransfer(t *testing.T) {
	w := flatWorld(t)
	e := person(w, 0, 0, 0)
	sim.Run(t, w, 0.1)
	ecs.Set(w, e, sim.At(100, 10+standing, 0))
	sim.Run(t, w, 1)
	assert.InDelta(t, 0, sim.Position(w, e).Sub(vec{X: 100, Y: 10 + standing - sim.G/2}).Len(), 1e-9)
	sim.Run(t, w, 1)

	ecs.Set(w, e, components.Velocity{X: 2, Y: 10})
	sim.Run(t, w, 0.5)
	other := w.Spawn(components.Bubble{Path: space.Surface{Position: vec{X: 90}, Rotation: geom.AxisAngle(vec{X: 1}, 1)}})
	sim.Run(t, w, 0.25)
	require.NoError(t, physics.Transfer(w, e, other))
	sim.Run(t, w, 0.25)
	assert.InDelta(t, 0, physics.Absolute(w, e).Position.Sub(space.Coord{}).Sub(vec{X: 102, Y: 10 + standing - sim.G/2}).Len(), 1e-6)
}

func TestIsDrawnEvenly(t *testing.T) {
	w := flatWorld(t)
	e := person(w, 0, 0, 0, move(3, 0))
	sim.Steady(1000).RunUntil(t, w, 0.2)
	for range 100 {
		was := physics.Pose(w, e).Position.X
		require.NoError(t, w.Step(0.001))
		require.InDelta(t, 0.003, physics.Pose(w, e).Position.X-was, 1e-9)
	}
}

func TestIsHitByRaysAndShotsAndFeltBySensors(t *testing.T) {
	w := flatWorld(t)
	e := person(w, 0, 0, 0, move(0, 1))
	hit, _ := physics.Raycast(w, physics.Ray{Origin: vec{X: -5, Y: 1}, Direction: vec{X: 1}, Length: 10})
	assert.Equal(t, e, hit.Entity)
	assert.InDelta(t, 4.7, hit.Distance, 1e-9)

	impacts, contacts := ecs.Watch[components.Impact](w), ecs.Watch[components.Contact](w)
	w.Spawn(components.Projectile{Mass: 0.01}, sim.At(-20, 1, 0), components.Velocity{X: 900})
	gate := sim.Box(1, 1, 0.1)
	gate.Sensor = true
	w.Spawn(gate, sim.At(0, 1.5, 1))
	sim.Run(t, w, 2)
	struck := slices.Collect(impacts.Read())
	require.Len(t, struck, 1)
	assert.Equal(t, e, struck[0].Target)
	assert.Len(t, slices.Collect(contacts.Read()), 2, "in and out")
}

func TestLayersLetItThrough(t *testing.T) {
	w := flatWorld(t)
	w.Spawn(sim.Box(0.1, 3, 3), sim.At(1, 0, 0), components.Layers{Member: 2, Mask: components.AllLayers})
	w.Spawn(sim.Box(0.1, 3, 3), sim.At(2, 0, 0), components.Layers{Member: 1, Mask: 1})
	w.Spawn(sim.Box(0.1, 3, 3), sim.At(3, 0, 0))
	e := person(w, 0, 0, 0, move(4, 0), components.Layers{Member: 4, Mask: 1})
	sim.Run(t, w, 1.5)
	assert.InDelta(t, 2.6-skin, sim.Position(w, e).X, 1e-6)
}

func TestCrouchingKeepsTheFeetInPlace(t *testing.T) {
	w := flatWorld(t)
	w.Spawn(sim.Box(1, 0.1, 3), sim.At(3, 1.3, 0))
	e := person(w, 0, 0, 0, move(3, 0))
	staysGrounded(t, w, e)
	sim.Run(t, w, 1)
	assert.Less(t, sim.Position(w, e).X, 2.0)
	ecs.Get[character.Character](w, e).Height = 1
	sim.Run(t, w, 1)
	assert.InDelta(t, 0.5+skin, sim.Position(w, e).Y, 1e-6)
	assert.Greater(t, sim.Position(w, e).X, 4.0)
}

func TestSpawnedInTheFloorItRises(t *testing.T) {
	w := flatWorld(t)
	e := person(w, 0, -0.5, 0)
	sim.Run(t, w, 0.2)
	assert.InDelta(t, standing, sim.Position(w, e).Y, 1e-6)
	assert.Zero(t, sim.Velocity(w, e))
}

func TestBadDataIsNamedOnceAndFreezesOnlyThatCharacter(t *testing.T) {
	type parts struct {
		*character.Character
		*character.Controls
		*components.Body
	}
	for want, spoil := range map[string]func(parts){
		"Character.Height is 0":      func(p parts) { p.Height, p.Radius = 0, 0 },
		"Character.Height is 0.5":    func(p parts) { p.Height = 0.5 },
		"Character.Radius is 0":      func(p parts) { p.Radius = 0 },
		"Character.Mass is -1":       func(p parts) { p.Character.Mass = -1 },
		"Character.SlopeLimit is 45": func(p parts) { p.SlopeLimit = 45 },
		"Character.Snap is NaN":      func(p parts) { p.Snap = math.NaN() },
		"Character.Up is +Inf":       func(p parts) { p.Up.X = math.Inf(1) },
		"Controls.Move is NaN":       func(p parts) { p.Move.Z = math.NaN() },
		"Body.Kinematic is false":    func(p parts) { p.Kinematic = false },
	} {
		t.Run(want, func(t *testing.T) {
			w := flatWorld(t)
			c, in, body := character.Person(), move(1, 0), components.Body{Kinematic: true}
			spoil(parts{&c, &in, &body})
			bad, good := w.Spawn(c, in, body, sim.At(0, standing, 0)), person(w, 0, 0, 5, move(1, 0))
			err := w.Advance(240)
			var failure *schedule.EntityError
			require.ErrorAs(t, err, &failure)
			assert.Equal(t, bad, failure.Entity)
			assert.Contains(t, err.Error(), want)
			assert.Equal(t, failure.Error(), err.Error(), "it is reported once")
			sim.Run(t, w, 0.1)
			assert.InDelta(t, 0, sim.Position(w, bad).X, 1e-3)
			assert.Greater(t, sim.Position(w, good).X, 1.0)

			ecs.Set(w, bad, character.Person())
			ecs.Set(w, bad, move(1, 0))
			ecs.Set(w, bad, components.Body{Kinematic: true})
			sim.Run(t, w, 1)
			assert.Greater(t, sim.Position(w, bad).X, 0.9)
		})
	}
}

func Example() {
	w, _ := world.New(world.Config{Gravity: geom.Vec3{Y: -9.81}})
	defer w.Close()
	w.Add(character.System(w))

	sim.Floor(w)
	hero := w.Spawn(character.Person(), components.Position{Y: 1})
	ecs.Get[character.Controls](w, hero).Move = geom.Vec3{X: 4}
	for range 20 {
		_ = w.Step(0.1)
	}
	fmt.Printf("%.1f m/s, grounded: %v\n", ecs.Get[components.Velocity](w, hero).X, ecs.Get[character.Footing](w, hero).Grounded())
	// Output: 4.0 m/s, grounded: true
}

func TestRewindAndSavedFileGiveTheSameFuture(t *testing.T) {
	cfg := world.Config{Gravity: vec{Y: -sim.G}}
	w, loaded := newWorld(t, cfg), newWorld(t, cfg)
	playground(w, 6)
	sim.Run(t, w, 1)
	var file bytes.Buffer
	require.NoError(t, w.Save(&file))
	snapshot := w.Snapshot(nil)
	sim.Run(t, w, 1)
	want := w.Hash()

	require.NoError(t, w.Restore(snapshot))
	require.NoError(t, loaded.Load(&file))
	for _, again := range []*world.World{w, loaded} {
		sim.Run(t, again, 1)
		assert.Equal(t, want, again.Hash())
	}
}
