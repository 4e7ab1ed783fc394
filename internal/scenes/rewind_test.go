package scenes

import (
	"fmt"
	"hash/fnv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// tiny returns options that make a scene quick enough to be hashed at every substep.
func tiny(s Scene) Options { return Options{Count: min((s.Count+31)/32, 100), Workers: 1} }

// A trial is a scene in which bodies also come and go at random, with a record of every substep.
type trial struct {
	*Instance
	record []string
}

// guests is the resource that lists what a trial has spawned.
type guests struct {
	Marker ecs.Entity
	Bodies []ecs.Entity
}

// frameTime is no whole number of substeps, so snapshots are taken with time left on the clock.
const frameTime = 1.0 / 53

func newTrial(t *testing.T, s Scene) *trial {
	t.Helper()
	tr := &trial{Instance: build(t, s, tiny(s))}
	ecs.Register[guests](tr, "test.Guests")
	high := geom.Vec3{X: 3, Y: 300}
	g := ecs.SetResource(tr, guests{Marker: tr.Spawn(components.Collider{Shape: shape.Box{Half: geom.Vec3{X: 2, Y: 0.5, Z: 2}}}, components.Position(high))})
	contacts, impacts := ecs.Watch[components.Contact](tr), ecs.Watch[components.Impact](tr)
	var spawned ecs.Entity
	tr.Add(schedule.System{Name: "trial", Substep: func(tick *schedule.Tick) {
		r := tick.Random()
		spawned = (ecs.Entity{})
		if r.IntN(8) == 0 {
			at := tr.markerAt().Add(geom.Vec3{X: r.Between(-1, 1), Y: 0.8, Z: r.Between(-1, 1)})
			spawned = tick.Spawn(components.Body{}, components.Collider{Shape: shape.Sphere{Radius: 0.25}}, components.Position(at))
			g.Bodies = append(g.Bodies, spawned)
		}
		if n := len(g.Bodies); r.IntN(60) < n {
			i := r.IntN(n)
			tick.Despawn(g.Bodies[i])
			g.Bodies[i], g.Bodies = g.Bodies[n-1], g.Bodies[:n-1]
		}
	}, PostSubstep: func(tick *schedule.Tick) {
		events := fnv.New64()
		for c := range contacts.Read() {
			fmt.Fprint(events, c.Began, c.A, c.B, c.Time, c.Impulse)
		}
		for i := range impacts.Read() {
			fmt.Fprint(events, i.Projectile, i.Target, i.Time)
		}
		tr.record = append(tr.record, fmt.Sprintf("step %d hash %016x spawned %v events %016x", tick.Step, tr.Hash(), spawned, events.Sum64()))
	}})
	return tr
}

func (tr *trial) markerAt() geom.Vec3 {
	at, _ := ecs.Peek[components.Position](tr, ecs.Resource[guests](tr).Marker)
	return at.Vec()
}

// run steps at least that many substeps, and returns their record.
func (tr *trial) run(t *testing.T, substeps int) []string {
	t.Helper()
	tr.record = nil
	for len(tr.record) < substeps {
		require.NoError(t, tr.Step(frameTime))
	}
	return tr.record
}

func (tr *trial) requireRayHitsMarker(t *testing.T) {
	t.Helper()
	hit, ok := physics.Raycast(tr, physics.Ray{Origin: tr.markerAt().Add(geom.Vec3{X: 1.9, Y: -2}), Direction: geom.Vec3{Y: 1}, Length: 2})
	require.True(t, ok)
	require.Equal(t, ecs.Resource[guests](tr).Marker, hit.Entity)
	require.InDelta(t, 1.5, hit.Distance, 1e-6)
}

// requireSameRecord stops at the first substep that differs.
func requireSameRecord(t *testing.T, want, got []string) {
	t.Helper()
	for i := range min(len(want), len(got)) {
		require.Equal(t, want[i], got[i])
	}
	require.Len(t, got, len(want))
}

func requireSameState(t *testing.T, a, b *world.Snapshot) {
	t.Helper()
	difference, found := world.Diff(a, b)
	require.False(t, found, difference.String())
}

func TestEverySceneRunsTheSameAfterRestore(t *testing.T) {
	eachScene(t, func(t *testing.T, s Scene) {
		tr := newTrial(t, s)
		tr.run(t, 150)
		start, hash := tr.Snapshot(nil), tr.Hash()
		want := tr.run(t, 500)
		assert.NotEqual(t, hash, tr.Hash())
		tr.Despawn(ecs.Resource[guests](tr).Marker)

		require.NoError(t, tr.Restore(start))
		requireSameState(t, start, tr.Snapshot(nil))
		require.Equal(t, hash, tr.Hash())
		tr.requireRayHitsMarker(t)
		requireSameRecord(t, want, tr.run(t, 500))
	})
}

// Stamps, caches and reused memory must not matter, whichever frame the world is restored at.
func TestRestoringEveryFrameChangesNothing(t *testing.T) {
	eachScene(t, func(t *testing.T, s Scene) {
		plain, rewound := build(t, s, tiny(s)), build(t, s, tiny(s))
		var snapshot *world.Snapshot
		for range 60 {
			snapshot = rewound.Snapshot(snapshot)
			require.NoError(t, rewound.Step(frameTime/3))
			require.NoError(t, rewound.Restore(snapshot))
			require.NoError(t, rewound.Step(frameTime))
			require.NoError(t, plain.Step(frameTime))
			if plain.Hash() != rewound.Hash() {
				requireSameState(t, plain.Snapshot(nil), rewound.Snapshot(nil))
				t.Fatal("the hashes differ, but Diff finds nothing")
			}
		}
	})
}

func TestHashDoesNotDependOnFramesOrWatchers(t *testing.T) {
	eachScene(t, func(t *testing.T, s Scene) {
		if _, fixed := s.Config.Clock.(schedule.Fixed); s.PerFrame || s.Config.Clock != nil && !fixed {
			t.Skip("its bits depend on the frame rate")
		}
		client, server := build(t, s, tiny(s)), build(t, s, tiny(s))
		contacts := ecs.Watch[components.Contact](client)
		line := ecs.Resource[schedule.Timeline](client)
		for _, elapsed := range []float64{0.2, 0.001, 0.001, 0.137, 0.25, 0.0167, 0.21} {
			before := line.Step
			require.NoError(t, client.Step(elapsed))
			physics.Raycast(client, physics.Ray{Origin: geom.Vec3{Y: 50}, Direction: geom.Vec3{Y: -1}, Length: 100})
			for range line.Step - before {
				require.NoError(t, server.Advance(1))
			}
			requireSameState(t, server.Snapshot(nil), client.Snapshot(nil))
			require.Equal(t, server.Hash(), client.Hash())
		}
		contacts.Close()
	})
}
