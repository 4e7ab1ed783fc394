package physics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

func within(random *rand.Rand, size float64) geom.Vec3 {
	return geom.Vec3{X: random.Float64() - 0.5, Y: random.Float64() - 0.5, Z: random.Float64() - 0.5}.Scale(2 * size)
}

// machine spawns a moving tree of bodies, with every kind of tie.
func machine(w *world.World, seed uint64) (bodies []ecs.Entity) {
	random := rand.New(rand.NewPCG(seed, 9))
	for i := range 2 + random.IntN(7) {
		at := within(random, 0.3).Add(geom.Vec3{X: float64(i)})
		parts := []any{c.Body{Mass: 1}, c.Position(at), c.Velocity(within(random, 1)), sim.Ball(0.2), c.Spin(within(random, 1))}
		e := w.Spawn(parts[:[]int{3, 5, 5, 5}[random.IntN(4)]]...)
		bodies = append(bodies, e)
		if i == 0 {
			continue
		}
		other, axis := bodies[random.IntN(i)], within(random, 1)
		joint := physics.JointAt(w, e, other, at.Lerp(sim.Position(w, other), 0.5))
		w.Spawn([][]any{
			{joint}, {joint, c.Weld{}}, {joint, c.Hinge{Axis: axis}, c.Motor{Speed: 1, MaxForce: 1}}, {joint, c.Slider{Axis: axis}, c.Limit{Max: 1}},
			{c.SpringLink{A: e, B: other, Stiffness: 5}},
		}[random.IntN(5)]...)
	}
	first := physics.JointAt(w, bodies[0], ecs.Entity{}, geom.Vec3{X: -1})
	switch seed % 5 {
	case 1:
		w.Spawn(first, c.Hinge{Axis: geom.Vec3{Z: 1}})
	case 2:
		w.Spawn(first, c.Weld{}, c.JointRest{W: 1})
	case 3:
		w.Spawn(c.SpringLink{A: bodies[0], Stiffness: 5})
	case 4:
		ecs.Set(w, bodies[0], c.Spring{Stiffness: 5})
	}
	return bodies
}

// With no gravity, physics is the same in any place and direction, so a twin that stays put tells what must happen.
func TestATeleportedMachineGoesOnAsItsTwinDoes(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 4))
		w, twin := sim.New(t, world.Config{Workers: 1}), sim.New(t, world.Config{Workers: 1})
		bodies, twins := machine(w, seed), machine(twin, seed)
		bystander, moved := w.Spawn(c.Body{}, sim.At(0, 50, 0)), geom.Pose{}
		for round := range 3 {
			e := bodies[random.IntN(len(bodies))]
			from := physics.CurrentPose(w, e)
			to := geom.Pose{Position: within(random, 1000), Rotation: geom.FromRotationVector(within(random, 3))}
			if (int(seed)+round)%4 == 0 {
				to.Rotation = from.Rotation
			}
			require.NoError(t, physics.Teleport(w, e, to))
			require.Equal(t, to.Position, physics.Pose(w, e).Position)
			moved = to.Mul(from.Relative(moved))

			require.NoError(t, w.Advance(20))
			require.NoError(t, twin.Advance(20))
			for i, e := range bodies {
				want, got := moved.Mul(physics.CurrentPose(twin, twins[i])), physics.CurrentPose(w, e)
				require.InDelta(t, 0, got.Position.Sub(want.Position).Len(), 1e-3, "seed %d, round %d", seed, round)
				require.InDelta(t, 0, sim.Velocity(w, e).Sub(moved.Rotation.Rotate(sim.Velocity(twin, twins[i]))).Len(), 1e-2, "seed %d, round %d", seed, round)
			}
		}
		require.Equal(t, geom.Vec3{Y: 50}, sim.Position(w, bystander))
	}
}

// A sheet is solved by iteration, from the last substep's impulses.
func TestATeleportedSheetHangsAsItsTwinDoes(t *testing.T) {
	const side = 24
	sheet := func() (*world.World, []ecs.Entity) {
		w := sim.New(t, sim.Earth())
		var knots []ecs.Entity
		for i := range side * side {
			e := w.Spawn(c.Body{Mass: 1}, sim.Ball(0.1), sim.At(float64(i%side), 0, float64(i/side)))
			tie := func(other ecs.Entity) {
				joint := physics.JointAt(w, e, other, sim.Position(w, e).Lerp(sim.Position(w, other), 0.5))
				w.Spawn([][]any{
					{joint}, {joint, c.JointFriction(0.1)}, {joint, c.Hinge{Axis: geom.Vec3{Z: 1}}}, {joint, c.Slider{Axis: geom.Vec3{Z: 1}}}, {joint, c.Weld{}},
				}[i%5]...)
			}
			knots = append(knots, e)
			if i%side > 0 {
				tie(knots[i-1])
			}
			if i >= side {
				tie(knots[i-side])
			}
			if i%side == 0 || i%side == side-1 {
				w.Spawn(physics.JointAt(w, e, ecs.Entity{}, sim.Position(w, e)))
			}
		}
		require.NoError(t, w.Advance(60))
		return w, knots
	}
	w, knots := sheet()
	twin, _ := sheet()
	moved := geom.Pose{Position: geom.Vec3{X: 90}, Rotation: geom.AxisAngle(geom.Vec3{Y: 1}, math.Pi)}
	require.NoError(t, physics.Teleport(w, knots[0], moved.Mul(physics.CurrentPose(w, knots[0]))))
	require.NoError(t, w.Advance(4))
	require.NoError(t, twin.Advance(4))
	for _, e := range knots {
		require.InDelta(t, 0, sim.Velocity(w, e).Sub(moved.Rotation.Rotate(sim.Velocity(twin, e))).Len(), 0.01)
	}
}

func TestATeleportedSeesawKeepsItsAngleAndItsBase(t *testing.T) {
	w := sim.New(t, world.Config{})
	base := w.Spawn(c.Body{Kinematic: true})
	plank := w.Spawn(sim.Box(2, 0.1, 1), sim.At(0, 1, 0), c.Seesaw{Axis: geom.Vec3{Z: 1}, Base: base, Angle: 0.3})
	require.NoError(t, w.Advance(2))
	relative := physics.CurrentPose(w, base).Relative(physics.CurrentPose(w, plank))
	for _, e := range []ecs.Entity{base, plank} {
		for _, angle := range []float64{1, 2} {
			require.NoError(t, physics.Teleport(w, e, geom.Pose{Position: geom.Vec3{X: 9 * angle}, Rotation: geom.AxisAngle(geom.Vec3{Y: 1}, angle)}))
		}
		require.NoError(t, w.Advance(2))
		off := physics.CurrentPose(w, base).Mul(relative).Relative(physics.CurrentPose(w, plank))
		require.InDelta(t, 0, off.Position.Len()+off.Rotation.RotationVector().Len(), 1e-9)
		require.InDelta(t, 18, sim.Position(w, e).X, 1e-9)
	}
}

func TestTeleportFollowsTheJointsAsTheyAreNow(t *testing.T) {
	w, random := sim.New(t, world.Config{}), rand.New(rand.NewPCG(1, 1))
	bodies, joints := w.SpawnBatch(20, c.Body{}), make([]ecs.Entity, 8)
	for range 300 {
		i, pick := random.IntN(len(joints)), random.Perm(len(bodies))
		joint := (c.Joint{A: bodies[pick[0]], B: bodies[pick[1]]})
		switch {
		case !w.Alive(joints[i]):
			joints[i] = w.Spawn(joint)
		case random.IntN(2) == 0:
			ecs.Set(w, joints[i], joint)
		default:
			w.Despawn(joints[i])
		}
		joined := map[ecs.Entity]bool{bodies[pick[2]]: true}
		for range joints {
			for _, e := range joints {
				if j, _ := ecs.Peek[c.Joint](w, e); joined[j.A] || joined[j.B] {
					joined[j.A], joined[j.B] = true, true
				}
			}
		}
		ecs.SetAll(w, c.Position{}, ecs.With[c.Body]())
		require.NoError(t, physics.Teleport(w, bodies[pick[2]], geom.Pose{Position: geom.Vec3{X: 1}}))
		for _, e := range bodies {
			require.Equal(t, joined[e], sim.Position(w, e).X == 1)
		}
	}
}

func TestTeleportInALoopWaitsForWhatWasSpawnedThere(t *testing.T) {
	w := sim.New(t, world.Config{})
	var turret ecs.Entity
	ecs.NewQuery1[c.Bubble](w).Each(func(ecs.Entity, *c.Bubble) {
		car := w.Spawn(c.Body{})
		turret = w.Spawn(c.Body{}, sim.At(0, 1, 0))
		w.Spawn(c.Joint{A: car, B: turret})
		require.NoError(t, physics.Teleport(w, car, geom.Pose{Position: geom.Vec3{X: 5}}))
	})
	require.Equal(t, geom.Vec3{X: 5, Y: 1}, sim.Position(w, turret))
}

func TestABadTeleportIsRefusedAndChangesNothing(t *testing.T) {
	w := sim.New(t, world.Config{})
	body, lost, dead := w.Spawn(c.Body{}), w.Spawn(c.Body{}, sim.At(math.NaN(), 0, 0)), w.Spawn()
	joint, railed := w.Spawn(c.Joint{A: body, B: lost}), w.Spawn(c.Rails{})
	w.Despawn(dead)
	hash := w.Hash()
	for e, want := range map[ecs.Entity]string{
		dead: "is dead", joint: "has no Position", lost: "Position.X is NaN", railed: "on rails", physics.Root(w): "is a bubble",
	} {
		require.ErrorContains(t, physics.Teleport(w, e, geom.Pose{}), want)
	}
	require.ErrorContains(t, physics.Teleport(w, body, geom.Pose{Rotation: geom.Quat{Y: math.Inf(1)}}), "Rotation.Y is +Inf")
	ecs.NewQuery1[c.Body](w).Parallel(func(e ecs.Entity, _ *c.Body) {
		require.ErrorContains(t, physics.Teleport(w, e, geom.Pose{}), "parallel loop")
	})
	require.Equal(t, hash, w.Hash())
}

func TestADoorDoesNotTakeTheLevelAlongButTheLevelTakesTheDoor(t *testing.T) {
	w := sim.New(t, world.Config{})
	level, door := w.Spawn(sim.Box(50, 1, 50)), w.Spawn(c.Body{}, sim.At(0, 2, 0))
	handle := w.Spawn(c.Body{}, sim.At(1, 2, 0))
	w.Spawn(physics.JointAt(w, door, level, geom.Vec3{Y: 2}))
	w.Spawn(physics.JointAt(w, handle, door, geom.Vec3{Y: 2}))
	to := geom.Pose{Position: geom.Vec3{X: 10}}
	for _, e := range []ecs.Entity{door, handle} {
		require.ErrorContains(t, physics.Teleport(w, e, to), "joined to the static collider")
	}
	require.Zero(t, sim.Position(w, level))
	require.NoError(t, physics.Teleport(w, level, to))
	require.Equal(t, geom.Vec3{X: 11, Y: 2}, sim.Position(w, handle))
}

func TestATransferTurnsTheRestOfAJointToTheGround(t *testing.T) {
	w := sim.New(t, world.Config{})
	turned := w.Spawn(c.Bubble{Path: space.Offset{Rotation: geom.AxisAngle(geom.Vec3{Y: 1}, 1)}})
	e := w.Spawn(c.Body{}, sim.Box(1, 1, 1))
	w.Spawn(c.Joint{A: e}, c.Weld{}, c.JointRest{W: 1})
	require.NoError(t, physics.Transfer(w, e, turned))
	require.NoError(t, w.Advance(20))
	require.InDelta(t, 0, physics.Absolute(w, e).Rotation.RotationVector().Len(), 1e-6)
}

// BenchmarkTeleportEveryAssembly is level in ns/assembly if each call costs no more than what it moves.
func BenchmarkTeleportEveryAssembly(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			w := sim.New(b, world.Config{})
			cars := w.SpawnBatch(n, c.Body{}, sim.Ball(1))
			for _, car := range cars {
				w.Spawn(c.Joint{A: w.Spawn(c.Body{}, sim.Ball(1)), B: car})
				w.Spawn(c.Joint{A: car})
			}
			for b.Loop() {
				for i, car := range cars {
					_ = physics.Teleport(w, car, geom.Pose{Position: geom.Vec3{X: float64(i)}})
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/assembly")
		})
	}
}
