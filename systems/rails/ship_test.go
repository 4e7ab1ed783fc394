package rails_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/rails"
	"github.com/fulcrum/fulcrum/world"
)

// A yard is a world with a ship in low orbit.
type yard struct {
	*world.World
	bubble        ecs.Entity
	parts, joints []ecs.Entity
	masses        []float64
}

// newYard builds a tree of parts, which turns as one. A single part has no joints.
func newYard(t testing.TB, seed uint64, count int, bubble c.Bubble) *yard {
	y, r := &yard{World: sim.New(t, world.Config{Workers: 1})}, rand.New(rand.NewPCG(seed, 4))
	y.Spawn(c.Attractor{GM: sim.EarthGM})
	bubble.Path = sim.LowOrbit(400e3)
	y.bubble = y.Spawn(bubble)
	around := func(size float64) geom.Vec3 {
		return geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}.Scale(size)
	}
	spin := around(0.02)
	for i := range count {
		at, mass := around(3), math.Pow(1000, r.Float64())
		e := y.Spawn(c.In{Bubble: y.bubble}, c.Body{Mass: mass}, sim.Box(0.2, 0.4, 0.3), c.Layers{}, c.CenterOfMass{Y: 0.1}, c.Position(at),
			c.Velocity(spin.Cross(at.Add(geom.Vec3{Y: 0.1}))), c.Spin(spin))
		if i > 0 {
			kind := []any{c.Weld{}, c.Hinge{Axis: around(1)}, c.Weld{}, c.Slider{Axis: around(1)}}[i%4]
			y.joints = append(y.joints, y.Spawn(physics.JointAt(y, e, y.parts[r.IntN(i)], at), kind))
		}
		y.parts, y.masses = append(y.parts, e), append(y.masses, mass)
	}
	if count > 4 {
		y.Spawn(c.Gear{A: y.joints[0], B: y.joints[2], Ratio: 2})
	}
	return y
}

// centre returns the absolute state of the ship's centre of mass.
func (y *yard) centre() space.State {
	first, total := physics.Absolute(y, y.parts[0]), 0.0
	var offset, velocity geom.Vec3
	for i, e := range y.parts {
		s := physics.Absolute(y, e)
		offset = offset.AddScaled(s.Position.Sub(first.Position).Add(s.Rotation.Rotate(geom.Vec3{Y: 0.1})), y.masses[i])
		velocity, total = velocity.AddScaled(s.Velocity, y.masses[i]), total+y.masses[i]
	}
	return space.State{Position: first.Position.Add(offset.Scale(1 / total)), Velocity: velocity.Scale(1 / total)}
}

func (y *yard) kepler() space.Orbit {
	s := y.centre()
	return space.Orbit{GM: sim.EarthGM, Position: s.Position.Sub(space.Coord{}), Velocity: s.Velocity, Epoch: y.Time()}
}

func (y *yard) railed() (count int) {
	for _, e := range y.parts {
		if ecs.Has[c.Rails](y, e) {
			count++
		}
	}
	return count
}

func (y *yard) checkJointsAreAtRest(t *testing.T) {
	for _, e := range y.joints {
		if j, ok := ecs.Peek[c.Joint](y, e); ok {
			a, b := physics.CurrentPose(y, j.A).Apply(j.AnchorA), physics.CurrentPose(y, j.B).Apply(j.AnchorB)
			assert.InDelta(t, 0, physics.VelocityAt(y, j.A, a).Sub(physics.VelocityAt(y, j.B, a)).Len(), 1e-3)
			assert.True(t, a.Sub(b).Len() < 1e-4 || ecs.Has[c.Slider](y, e))
		}
	}
}

func (y *yard) warp(t testing.TB, seconds float64) {
	require.NoError(t, y.SetClock(schedule.Variable{MaxDt: 1e4}))
	for range 40 {
		require.NoError(t, y.Step(seconds/40))
	}
	require.NoError(t, y.SetClock(schedule.Fixed{Dt: sim.Dt}))
}

func TestShipKeepsItsKeplerOrbitThroughATimeWarp(t *testing.T) {
	for seed, count := range []int{1, 2, 5, 38, 38, 150} {
		y := newYard(t, uint64(seed), count, c.Bubble{Reach: 1000})
		require.NoError(t, y.Advance(10))
		orbit, before := y.kepler(), physics.Absolute(y, y.parts[count-1])
		if seed%2 == 0 {
			require.NoError(t, rails.Park(y, y.parts[0]))
		} else {
			ecs.Set(y, y.parts[count/2], c.Rails{Path: orbit, Held: true})
		}
		require.NoError(t, y.Advance(1))
		assert.Equal(t, count, y.railed())
		assert.Less(t, physics.Absolute(y, y.parts[count-1]).Position.Sub(before.Position.Add(before.Velocity.Scale(sim.Dt))).Len(), 1e-3, "it does not jump")
		y.warp(t, 10*5545)
		assert.Less(t, y.centre().Position.Sub(orbit.At(y.Time()).Position).Len(), 0.01)

		var save bytes.Buffer
		require.NoError(t, y.Save(&save))
		require.NoError(t, y.Load(&save))
		ecs.Remove[c.Rails](y, y.parts[count-1])
		require.NoError(t, y.Advance(3))
		assert.Zero(t, y.railed())
		y.checkJointsAreAtRest(t)
		require.NoError(t, y.Advance(240))
		assert.Less(t, y.centre().Position.Sub(orbit.At(y.Time()).Position).Len(), 0.01)
		for _, e := range y.joints {
			assert.Positive(t, ecs.Get[c.Joint](y, e).Force, "it holds again")
		}
	}
}

func TestShipCoastsAwayWholeAndComesBackThoughItsLeadIsGone(t *testing.T) {
	y := newYard(t, 1, 12, c.Bubble{Reach: 20})
	for _, e := range y.parts {
		ecs.Get[c.Velocity](y, e).Y += 40
	}
	ecs.Set(y, y.parts[3], c.Coasts{})
	sim.EachSubstep(y.World, func(*schedule.Tick) { require.Zero(t, y.railed()%len(y.parts)) })
	sim.Run(t, y.World, 1.5)
	require.Equal(t, 12, y.railed())

	y.Despawn(y.parts[3])
	y.parts = append(y.parts[:3], y.parts[4:]...)
	sim.Run(t, y.World, 0.1)
	at := physics.Absolute(y, y.parts[0])
	near := y.Spawn(c.Bubble{Reach: 50, Path: space.Drift{Position: at.Position, Velocity: at.Velocity, Epoch: y.Time()}})
	require.NoError(t, y.Advance(3))
	for _, e := range y.parts {
		assert.Equal(t, near, physics.BubbleOf(y, e))
	}
	y.checkJointsAreAtRest(t)
}

func TestJointsAndGearsOnRailsGoWithTheirEnds(t *testing.T) {
	for seed := range uint64(60) {
		y, r := newYard(t, seed, 5+int(seed%7), c.Bubble{}), rand.New(rand.NewPCG(seed, 9))
		require.NoError(t, y.Advance(int(seed%2)))
		require.NoError(t, rails.Park(y, y.parts[r.IntN(3)]))
		require.NoError(t, y.Advance(2))
		all := slices.Concat(y.parts[:4], y.joints[:3])
		for range 1 + r.IntN(3) {
			y.Despawn(all[r.IntN(len(all))])
		}
		require.NoError(t, y.Advance(1))
		ecs.NewQuery1[c.Joint](y, ecs.Reads[c.Joint]()).Each(func(_ ecs.Entity, j *c.Joint) {
			assert.True(t, y.Alive(j.A) && y.Alive(j.B), "seed %d", seed)
		})
		gears := ecs.Select(y, ecs.With[c.Gear]()).Count()
		assert.Equal(t, y.Alive(y.joints[0]) && y.Alive(y.joints[2]), gears == 1, "seed %d", seed)
	}
}

func TestShipThatIsTiedDownIsNotParked(t *testing.T) {
	y := newYard(t, 1, 3, c.Bubble{})
	y.Spawn(physics.JointAt(y, y.parts[2], ecs.Entity{}, geom.Vec3{}))
	assert.ErrorContains(t, rails.Park(y, y.parts[0]), y.parts[2].String()+" is joined to the ground")
	require.NoError(t, y.Advance(1))
	assert.Zero(t, y.railed())
}

// BenchmarkWarp is a frame at 100,000 times real time.
func BenchmarkWarp(b *testing.B) {
	for name, count := range map[string]int{"one body": 1, "38 parts": 38} {
		b.Run(name, func(b *testing.B) {
			y := newYard(b, 1, count, c.Bubble{Reach: 1000})
			require.NoError(b, rails.Park(y, y.parts[0]))
			require.NoError(b, y.SetClock(schedule.Variable{MaxDt: 1e4}))
			for b.Loop() {
				require.NoError(b, y.Step(1e5/60))
			}
		})
	}
}

func TestTumblingShipComesBackToItsOwnBubbleWithItsMomentum(t *testing.T) {
	for seed, count := range []int{1, 1, 2, 3} {
		y := newYard(t, uint64(seed), count, c.Bubble{Reach: 2000, MaxDistance: 500, MaxSpeed: 50, Auto: seed%2 == 0})
		ecs.Get[c.Bubble](y, y.bubble).Focus = y.parts[count-1]
		for _, e := range y.parts {
			ecs.Get[c.Velocity](y, e).Z -= 30
		}
		momentum := func() (sum geom.Vec3) {
			centre := y.centre()
			for i, e := range y.parts {
				s := physics.Absolute(y, e)
				mass, _ := physics.MassOf(y, e)
				arm := s.Position.Sub(centre.Position).Add(s.Rotation.Rotate(geom.Vec3{Y: 0.1}))
				sum = sum.Add(mass.Inertia.Rotated(s.Rotation).Apply(s.Spin)).AddScaled(arm.Cross(s.Velocity.Sub(centre.Velocity)), y.masses[i])
			}
			return sum
		}
		require.NoError(t, y.Advance(10))
		before := momentum()
		require.NoError(t, rails.Park(y, y.parts[0]))
		y.warp(t, 1.6e5)
		ecs.Remove[c.Rails](y, y.parts[0])
		require.NoError(t, y.Advance(10))
		assert.Less(t, momentum().Sub(before).Len(), 1e-3*before.Len())
		assert.Equal(t, y.bubble, physics.BubbleOf(y, y.parts[0]))
		assert.Less(t, sim.Position(y.World, y.parts[0]).Len(), 500.0)
	}
}
