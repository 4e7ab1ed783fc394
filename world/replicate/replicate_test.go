package replicate_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/replicate"
)

// link is a server's world, its sender and one receiver.
type link struct {
	*world.World
	*testing.T
	sender   *replicate.Sender
	receiver *replicate.Receiver
}

func newLink(t *testing.T, format replicate.Format) link {
	l := link{World: sim.New(t, world.Config{Workers: 1}), T: t}
	var err error
	l.sender, err = replicate.NewSender(l.World, ecs.Entity{}, format)
	require.NoError(t, err)
	l.receiver, err = replicate.NewReceiver(format)
	require.NoError(t, err)
	return l
}

// packets returns copies of the sender's.
func (l link) packets() (copies [][]byte) {
	packets, err := l.sender.Packets()
	require.NoError(l.T, err)
	for _, p := range packets {
		copies = append(copies, slices.Clone(p))
	}
	return copies
}

func (l link) deliver(packets ...[]byte) (bytes int) {
	for _, p := range packets {
		require.NoError(l.T, l.receiver.Receive(p))
		bytes += len(p)
	}
	return bytes
}

func (l link) ids() (ids []replicate.ID) {
	for b := range l.receiver.Bodies(l.Time()) {
		ids = append(ids, b.ID)
	}
	return ids
}

// cube returns a vector of up to that size on each axis.
func cube(random *rand.Rand, size float64) geom.Vec3 {
	return geom.Vec3{X: 2*random.Float64() - 1, Y: 2*random.Float64() - 1, Z: 2*random.Float64() - 1}.Scale(size)
}

// scatter spawns tumbling boxes with the IDs from 0.
func scatter(w *world.World, n int, distance, speed, spin float64) (bodies []ecs.Entity) {
	random := rand.New(rand.NewPCG(6, 1))
	for i := range n {
		bodies = append(bodies, w.Spawn(replicate.ID(i), components.Body{Mass: 100}, sim.Box(0.5, 0.5, 0.5),
			components.Position(cube(random, distance)), components.Rotation(geom.FromRotationVector(cube(random, 4))),
			components.Velocity(cube(random, speed)), components.Spin(cube(random, spin))))
	}
	return bodies
}

// requireClose checks two absolute states against the default precision.
func requireClose(t *testing.T, want, got space.State) {
	t.Helper()
	require.Less(t, got.Position.Sub(want.Position).Len(), 0.001)
	require.Less(t, got.Rotation.Mul(want.Rotation.Inverse()).RotationVector().Len(), 0.002)
	require.Less(t, got.Velocity.Sub(want.Velocity).Len(), 0.005)
	require.Less(t, got.Spin.Sub(want.Spin).Len(), 0.005)
}

func (l link) requireReceived(bodies []ecs.Entity) {
	l.Helper()
	require.Equal(l.T, len(bodies), l.receiver.Len())
	for b := range l.receiver.Bodies(l.Time()) {
		requireClose(l.T, physics.Absolute(l, bodies[b.ID]), l.receiver.Absolute(b, l.Time()))
	}
}

const earthGM, orbitRadius = 3.986004418e14, 6371e3 + 400e3

func lowOrbit() space.Orbit {
	return space.Orbit{GM: earthGM, Position: geom.Vec3{X: orbitRadius}, Velocity: geom.Vec3{Z: -math.Sqrt(earthGM / orbitRadius)}}
}

func TestBodiesInOrbitArriveWithinAMillimetreInUnder24BytesEach(t *testing.T) {
	l := newLink(t, replicate.Format{Origin: lowOrbit()})
	l.Spawn(components.Attractor{GM: earthGM})
	ecs.Set(l, physics.Root(l), components.Bubble{Path: lowOrbit()})
	bodies := scatter(l.World, 200, 4000, 10, 1.2)
	for range 20 {
		require.NoError(t, l.Advance(12))
		require.LessOrEqual(t, l.deliver(l.packets()...), 24*len(bodies), "headers and checksums included")
		l.requireReceived(bodies)
	}
}

func TestEachMachineMayPutItsOriginWhereItLikes(t *testing.T) {
	far := space.Drift{Position: space.At(geom.Vec3{X: 1e17}), Velocity: geom.Vec3{Y: 3e4}}
	l := newLink(t, replicate.Format{Origin: far})
	bodies := scatter(l.World, 20, 100, 10, 1)
	ecs.Set(l, physics.Root(l), components.Bubble{Path: far, Focus: bodies[0], MaxDistance: 1, MaxSpeed: 1})
	rebases := ecs.Watch[components.Rebased](l)

	client := sim.New(t, world.Config{Workers: 1})
	ecs.Set(client, physics.Root(client), components.Bubble{Path: space.Surface{Center: far, Position: geom.Vec3{X: 50}, Spin: geom.Vec3{Y: 0.1}}})
	copies := scatter(client, 20, 1000, 0, 0)

	for range 5 {
		require.NoError(t, l.Advance(24))
		require.NoError(t, client.Advance(24))
		l.deliver(l.packets()...)
		l.requireReceived(bodies)
		require.Equal(t, len(bodies), l.receiver.Apply(client))
		for i, e := range bodies {
			requireClose(t, physics.Absolute(l, e), physics.Absolute(client, copies[i]))
		}
		require.Zero(t, l.receiver.Apply(client), "a state is applied once")
	}
	require.NotEmpty(t, slices.Collect(rebases.Read()))
}

func TestNothingIsClamped(t *testing.T) {
	for size := 1e-4; size < 1e11; size *= 3 {
		l := newLink(t, replicate.Format{MaxBytes: 128})
		bodies := scatter(l.World, 10, size, size, size)
		for _, p := range l.packets() {
			require.LessOrEqual(t, l.deliver(p), 128)
		}
		l.requireReceived(bodies)
	}
}

func TestApplyCoastsALateStateAboutTheCentreOfMass(t *testing.T) {
	l, client := newLink(t, replicate.Format{Position: 1e-9, Rotation: 1e-9, Velocity: 1e-9, Spin: 1e-9}), sim.New(t, world.Config{})
	parts := []any{replicate.ID(7), components.Body{Mass: 1}, sim.Ball(1), components.Inertia{X: 1, Y: 1, Z: 1}, components.CenterOfMass{X: 2}}
	original := l.Spawn(append(parts, components.Velocity{Y: 3}, components.Spin{Z: 1})...)
	copied := client.Spawn(parts...)
	l.deliver(l.packets()...)
	sim.Run(t, l.World, 0.5)
	sim.Run(t, client, 0.5)
	l.receiver.Apply(client)
	requireClose(t, physics.Absolute(l, original), physics.Absolute(client, copied))
}

func TestApplyLeavesASleeperThatIsRightAsleep(t *testing.T) {
	l, client := newLink(t, replicate.Format{}), sim.New(t, world.Config{})
	parts := []any{replicate.ID(1), components.Body{}, sim.Ball(1), sim.At(1.23456, 0, 0), components.Asleep{}}
	original, copied := l.Spawn(parts...), client.Spawn(parts...)
	l.deliver(l.packets()...)
	require.Zero(t, l.receiver.Apply(client))

	ecs.Set(l, original, sim.At(1.24, 0, 0))
	l.deliver(l.packets()...)
	require.Equal(t, 1, l.receiver.Apply(client))
	require.InDelta(t, 1.24, sim.Position(client, copied).X, 0.001)
}

func TestStatesAreInterpolatedAcrossLostPacketsAndCoastPastTheLast(t *testing.T) {
	l := newLink(t, replicate.Format{})
	l.Spawn(replicate.ID(3), components.Body{}, sim.Ball(1), components.Velocity{X: 5}, components.Spin{Y: 1})
	for i := range 12 {
		packets := l.packets()
		if i%3 != 1 {
			l.deliver(packets[0], packets[0])
		}
		require.NoError(t, l.Advance(12))
	}
	for time := 0.0; time < 0.6; time += 0.007 {
		b, ok := l.receiver.Body(3, time)
		require.True(t, ok)
		require.InDelta(t, 5*time, b.Pose.Position.X, 0.001)
		require.InDelta(t, time, b.Pose.Rotation.RotationVector().Y, 0.002)
	}
	before, _ := l.receiver.Body(3, -1)
	require.Zero(t, before.Pose.Position)
	_, ok := l.receiver.Body(4, 0)
	require.False(t, ok)
}

func TestALostPacketCostsOnlyItsOwnBodies(t *testing.T) {
	l := newLink(t, replicate.Format{MaxBytes: 200})
	bodies := scatter(l.World, 50, 100, 1, 1)
	old := l.packets()
	require.Greater(t, len(old), 3)
	l.deliver(old...)

	require.NoError(t, l.Advance(1))
	l.Despawn(bodies[0])
	l.Despawn(bodies[49])
	l.Spawn(replicate.ID(math.MaxUint32), sim.At(0, 0, 0))
	packets := l.packets()
	slices.Reverse(packets)
	l.deliver(packets[:len(packets)-1]...)
	require.Len(t, l.ids(), 50)
	require.Contains(t, l.ids(), replicate.ID(0), "no packet has told of its going")
	require.NotContains(t, l.ids(), replicate.ID(49))

	l.deliver(packets...)
	l.deliver(old...)
	require.Len(t, l.ids(), 49, "an old packet brings nobody back")
	require.True(t, slices.IsSorted(l.ids()))

	l.DespawnAll(ecs.With[replicate.ID]())
	l.deliver(l.packets()...)
	require.Empty(t, l.ids())
}

func TestOnlyTheChosenBubbleAndFiltersAreSent(t *testing.T) {
	type secret struct{}
	l := newLink(t, replicate.Format{})
	other := l.Spawn(components.Bubble{Path: space.Drift{Position: space.At(geom.Vec3{X: 9})}})
	l.Spawn(replicate.ID(1), sim.At(0, 0, 0))
	l.Spawn(replicate.ID(2), sim.At(1, 0, 0), components.In{Bubble: other})
	l.Spawn(replicate.ID(3), sim.At(0, 0, 0), components.In{Bubble: other}, secret{})
	l.deliver(l.packets()...)
	require.Equal(t, []replicate.ID{1}, l.ids())

	var err error
	l.sender, err = replicate.NewSender(l.World, other, replicate.Format{}, ecs.Without[secret]())
	require.NoError(t, err)
	l.deliver(l.packets()...)
	require.Equal(t, []replicate.ID{2}, l.ids())
	b, _ := l.receiver.Body(2, 0)
	require.InDelta(t, 10, b.Pose.Position.X, 0.001)

	l.Despawn(other)
	_, err = l.sender.Packets()
	require.ErrorContains(t, err, "is not a bubble")
}

func TestBadBodiesAreNamedAndTheRestAreSent(t *testing.T) {
	l := newLink(t, replicate.Format{})
	bad := l.Spawn(replicate.ID(1), sim.At(math.NaN(), 0, 0))
	l.SpawnBatch(3, replicate.ID(2), sim.At(0, 0, 0))
	l.Spawn(replicate.ID(3), sim.At(0, 0, 0))
	packets, err := l.sender.Packets()
	var failure *schedule.EntityError
	require.ErrorAs(t, err, &failure)
	require.Equal(t, bad, failure.Entity)
	require.ErrorContains(t, err, "3 entities have replicate.ID 2")
	l.deliver(packets...)
	require.Equal(t, []replicate.ID{3}, l.ids())
}

func TestADamagedPacketIsRefusedAndChangesNothing(t *testing.T) {
	l := newLink(t, replicate.Format{})
	scatter(l.World, 3, 10, 1, 1)
	packet := l.packets()[0]
	for bit := range 8 * len(packet) {
		flipped := slices.Clone(packet)
		flipped[bit/8] ^= 1 << (bit % 8)
		require.Error(t, l.receiver.Receive(flipped))
		require.Error(t, l.receiver.Receive(packet[:bit/8]))
	}
	require.Zero(t, l.receiver.Len())
	require.ErrorContains(t, newLink(t, replicate.Format{Spin: 1}).receiver.Receive(packet), "another precision")
	packet[0]++
	require.ErrorContains(t, l.receiver.Receive(packet), "version 3")
}

func TestABadFormatIsRefusedByName(t *testing.T) {
	for want, format := range map[string]replicate.Format{
		"Format.Position": {Position: -1}, "Format.Spin": {Spin: math.NaN()},
		"Format.MaxBytes": {MaxBytes: 20}, "Format.Origin": {Origin: space.Orbit{}},
	} {
		_, err := replicate.NewReceiver(format)
		require.ErrorContains(t, err, want)
	}
}

func TestSteadyReplicationAllocatesNothing(t *testing.T) {
	l, client := newLink(t, replicate.Format{Origin: lowOrbit()}), sim.New(t, world.Config{})
	scatter(l.World, 100, 1000, 1, 1)
	scatter(client, 100, 1000, 1, 1)
	var seen int
	round := func() {
		_ = l.Advance(1)
		packets, _ := l.sender.Packets()
		for _, p := range packets {
			_ = l.receiver.Receive(p)
		}
		seen = l.receiver.Apply(client)
		for range l.receiver.Bodies(l.Time()) {
			seen++
		}
	}
	round()
	require.Zero(t, testing.AllocsPerRun(20, round))
	require.Equal(t, 200, seen)
}
