package replicate_test

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/replicate"
)

func TestClientsFollowARestoredServerAtOnce(t *testing.T) {
	for _, clientDoes := range []string{"nothing", "restore", "wait"} {
		l, client := newLink(t, replicate.Format{MaxBytes: 200}), sim.New(t, world.Config{Workers: 1})
		bodies, copies := scatter(l.World, 20, 100, 10, 0), scatter(client, 20, 100, 10, 0)
		checkpoint, clients := l.Snapshot(nil), client.Snapshot(nil)
		var late [][]byte
		for round, frames := range []int{30, 3, 12, 5} {
			for range frames {
				require.NoError(t, l.Advance(12))
				if clientDoes != "wait" || client.Time() < l.Time() {
					require.NoError(t, client.Advance(12))
				}
				l.deliver(l.packets()...)
				l.deliver(late...)
				require.Equal(t, l.Time(), l.receiver.Time())
				require.Equal(t, round, l.receiver.Rewinds())
				l.requireReceived(bodies)
				require.Equal(t, len(bodies), l.receiver.Apply(client))
				for i, e := range bodies {
					requireClose(t, physics.Absolute(l, e), physics.Absolute(client, copies[i]))
				}
			}
			require.NoError(t, l.Advance(12))
			require.NoError(t, client.Advance(12))
			late = append(late, l.packets()...)
			require.NoError(t, l.Restore(checkpoint))
			if clientDoes == "restore" {
				require.NoError(t, client.Restore(clients))
			}
		}
	}
}

func TestABodyWaitsWhereItWasForItsFirstPacketAfterARewind(t *testing.T) {
	l := newLink(t, replicate.Format{MaxBytes: 128})
	bodies, checkpoint := scatter(l.World, 20, 100, 10, 0), l.Snapshot(nil)
	require.NoError(t, l.Advance(240))
	l.deliver(l.packets()...)
	was := sim.Position(l, bodies[19])
	require.NoError(t, l.Restore(checkpoint))
	l.deliver(l.packets()[0])
	b, known := l.receiver.Body(19, 5)
	require.True(t, known)
	require.InDelta(t, 0, b.Pose.Position.Sub(was).Len(), 0.001)
}

func TestClientsFollowAnotherServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		first, second := newLink(t, replicate.Format{}), newLink(t, replicate.Format{})
		second.receiver = first.receiver
		bodies := scatter(first.World, 5, 100, 10, 0)
		var save bytes.Buffer
		require.NoError(t, first.Save(&save))
		require.NoError(t, first.Advance(240))
		first.deliver(first.packets()...)

		time.Sleep(time.Millisecond)
		require.NoError(t, second.Load(&save))
		second.deliver(second.packets()...)
		first.deliver(first.packets()...)
		second.requireReceived(bodies)

		time.Sleep(2 * time.Second) // the second has stopped
		first.deliver(first.packets()...)
		first.requireReceived(bodies)
	})
}

func TestSendingChangesNoHash(t *testing.T) {
	l := newLink(t, replicate.Format{})
	l.packets()
	require.Equal(t, sim.New(t, world.Config{}).Hash(), l.Hash())
}

func TestATeleportIsNeverDrawnHalfWay(t *testing.T) {
	for seed := range uint64(60) {
		l, random := newLink(t, replicate.Format{}), rand.New(rand.NewPCG(seed, 5))
		velocity := cube(random, []float64{0, 3, 300}[seed%3])
		e := l.Spawn(replicate.ID(0), components.Body{}, sim.Ball(1), components.Velocity(velocity))
		var drawn []geom.Pose // half way through each interval
		for frame := range 7 {
			require.NoError(t, l.Advance(6))
			pose := physics.CurrentPose(l, e)
			drawn = append(drawn, pose)
			if frame == 3 || frame == 4 && seed%2 == 0 {
				if seed%5 == 0 {
					pose.Rotation = geom.AxisAngle(geom.Vec3{X: float64(frame - 3), Y: float64(4 - frame)}, 1).Mul(pose.Rotation)
				} else {
					far := geom.Vec3{X: float64(7 - 2*frame)}.Add(cube(random, 0.3))
					pose.Position = pose.Position.AddScaled(far, []float64{0.1, 1, 30, 1e4}[random.IntN(4)])
				}
				require.NoError(t, physics.Teleport(l, e, pose))
			}
			require.NoError(t, l.Advance(6))
			l.deliver(l.packets()...)
		}
		for frame := 1; frame < len(drawn); frame++ {
			b, _ := l.receiver.Body(0, (float64(frame)+0.5)*12*sim.Dt)
			off := drawn[frame].Relative(b.Pose)
			require.Less(t, off.Position.Len()+off.Rotation.RotationVector().Len(), 0.005, "seed %d, frame %d", seed, frame)
		}
	}
}

func TestMotionIsNotTakenForATeleport(t *testing.T) {
	l, random := newLink(t, replicate.Format{}), rand.New(rand.NewPCG(8, 8))
	physics.SetGravity(l, geom.Vec3{Y: -sim.G})
	sim.Floor(l.World)
	for i := range 6 {
		l.Spawn(replicate.ID(i), components.Body{}, sim.Box(0.5, 0.2, 0.3), sim.At(float64(3*i), 2, 0), components.Material{Restitution: 0.7},
			components.Velocity(cube(random, 5)), components.Spin(cube(random, 8)))
	}
	l.Spawn(replicate.ID(6), components.Body{Mass: 1}, components.Inertia{X: 1, Y: 1, Z: 1}, components.CenterOfMass{X: 10}, components.Spin{Y: 2})
	marker := l.Spawn(replicate.ID(7), sim.At(0, 0, 0))
	var times []float64
	for range 60 {
		require.NoError(t, l.Advance(12))
		ecs.Set(l, marker, sim.At(5*l.Time(), 0, 0))
		if random.IntN(5) == 0 {
			continue
		}
		l.deliver(l.packets()...)
		times = append(times, l.Time())
		if len(times) < 3 {
			continue
		}
		state := times[len(times)-2]
		for b := range l.receiver.Bodies(state) {
			before, _ := l.receiver.Body(b.ID, state-1e-9)
			off := b.Pose.Relative(before.Pose)
			require.Less(t, off.Position.Len()+off.Rotation.RotationVector().Len(), 1e-5, "body %d at %v s", b.ID, state)
		}
	}
}

func TestABodyIsDrawnTurningAboutItsCentreOfMass(t *testing.T) {
	for _, size := range []float64{0.2, 1, 5} {
		l := newLink(t, replicate.Format{})
		e := l.Spawn(components.Body{}, components.Collider{Shape: shape.Cone{Radius: size, HalfHeight: 2 * size}},
			components.Velocity{X: 1}, components.Spin{Z: 15}, replicate.ID(1))
		truth := map[float64]geom.Vec3{}
		for step := range 36 { // packets 50 ms apart, and then as long with none
			if step%12 == 0 {
				l.deliver(l.packets()...)
			}
			truth[l.Time()] = sim.Position(l.World, e)
			require.NoError(t, l.Advance(1))
		}
		for time, want := range truth {
			b, _ := l.receiver.Body(1, time)
			require.Less(t, b.Pose.Position.Sub(want).Len(), 0.003+0.01*size, "%g m, at %g s", size, time)
		}
	}
}
