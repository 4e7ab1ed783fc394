package world_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

type (
	points  struct{ N int }
	shout   struct{ Words []string }
	childOf struct{ Parent ecs.Entity }
	ring    struct {
		Value int
		Next  *ring
	}
	// backpack holds one of everything that a game might.
	backpack struct {
		Name    string
		Items   []string
		Grid    [][]int16
		Counts  map[string]int
		Ring    *ring
		Any     any
		Pair    [2][]byte
		Score   *points
		Dice    *rand.Rand
		Phase   complex128
		private float32
	}
)

func fullBackpack(score *points) backpack {
	r := &ring{Value: 1}
	r.Next = &ring{2, r}
	return backpack{
		Name: "é", Items: []string{"rope", "lamp"}, Grid: [][]int16{{-1, 2}, nil, {}}, Counts: map[string]int{"a": 1, "b": 2, "c": 3},
		Ring: r, Any: shout{[]string{"hi"}}, Pair: [2][]byte{{1}, {2}}, Score: score, Dice: rand.New(rand.NewPCG(1, 2)), Phase: 1 + 2i, private: 0.5,
	}
}

func registered(t testing.TB, cfg world.Config) *world.World {
	w := sim.New(t, cfg)
	ecs.Register[points](w, "points")
	ecs.Register[shout](w, "shout")
	ecs.Register[childOf](w, "childOf")
	ecs.Register[backpack](w, "backpack")
	ecs.Register[rand.PCG](w, "PCG")
	ecs.Relate[childOf](w, ecs.DespawnSource)
	return w
}

func saved(t testing.TB, w *world.World) []byte {
	t.Helper()
	var save bytes.Buffer
	require.NoError(t, w.Save(&save))
	return save.Bytes()
}

// eachRewind runs a test with snapshots and with saves. mark returns a function that goes back to that moment.
func eachRewind(t *testing.T, test func(t *testing.T, w *world.World, mark func() func())) {
	t.Run("snapshot", func(t *testing.T) {
		w := registered(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}, Seed: 5})
		test(t, w, func() func() {
			s := w.Snapshot(nil)
			return func() { require.NoError(t, w.Restore(s)) }
		})
	})
	t.Run("save", func(t *testing.T) {
		w := registered(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}, Seed: 5})
		test(t, w, func() func() {
			save := saved(t, w)
			return func() { require.NoError(t, w.Load(bytes.NewReader(save))) }
		})
	})
}

func TestRewindCopiesSlicesMapsAndPointers(t *testing.T) {
	eachRewind(t, func(t *testing.T, w *world.World, mark func() func()) {
		score := ecs.SetResource(w, points{7})
		twins := w.SpawnBatch(2, fullBackpack(score))
		back, hash := mark(), w.Hash()
		for range 2 { // what is restored must not be the snapshot's own memory
			b := ecs.Get[backpack](w, twins[0])
			b.Items[0], b.Grid[0][1], b.Counts["a"], b.Ring.Next.Value, b.Pair[1][0], b.Score.N = "x", 9, 9, 9, 9, 9
			b.Any.(shout).Words[0] = "x"
			b.Dice.Uint64()
			back()

			b, twin := ecs.Get[backpack](w, twins[0]), ecs.Get[backpack](w, twins[1])
			assert.Equal(t, fullBackpack(&points{7}), *b)
			assert.Equal(t, hash, w.Hash())
			assert.Same(t, b.Ring, b.Ring.Next.Next)
			assert.Same(t, b.Ring, twin.Ring)
			assert.Same(t, &b.Items[0], &twin.Items[0])
			assert.Same(t, score, b.Score, "a pointer to a resource")
			b.Counts["shared"] = 1
			assert.Len(t, twin.Counts, 4)
		}
	})
}

func TestRewindBringsBackEntitiesRelationsResourcesAndRandomNumbers(t *testing.T) {
	eachRewind(t, func(t *testing.T, w *world.World, mark func() func()) {
		all := w.SpawnBatch(9, points{1})
		child := w.Spawn(childOf{all[0]}, points{2})
		w.Despawn(all[5])
		w.Despawn(all[2])
		score, children := ecs.SetResource(w, points{3}), ecs.Select(w, ecs.Related[childOf](all[0]))
		back := mark()
		play := func() (spawned []ecs.Entity, drawn uint64) {
			require.Equal(t, 1, children.Count())
			w.Despawn(all[0])
			require.False(t, w.Alive(child))
			ecs.RemoveResource[points](w)
			ecs.SetResource(w, shout{})
			return w.SpawnBatch(6, childOf{all[1]}), w.Random().Uint64()
		}
		spawned, drawn := play()

		stop := ecs.OnAdd(w, func(ecs.Entity, *points) { t.Error("an observer was called") })
		ecs.OnRemove(w, func(e ecs.Entity, _ *childOf) { assert.Equal(t, child, e) })
		back()
		stop()
		assert.Equal(t, 9, w.Len())
		assert.False(t, slices.ContainsFunc(spawned, w.Alive))
		assert.Same(t, score, ecs.Resource[points](w))
		assert.Equal(t, 3, score.N)
		assert.Nil(t, ecs.Resource[shout](w))
		spawnedAgain, drawnAgain := play()
		assert.Equal(t, spawned, spawnedAgain)
		assert.Equal(t, drawn, drawnAgain)
	})
}

func TestRewindMovesReadersButNotWatchers(t *testing.T) {
	eachRewind(t, func(t *testing.T, w *world.World, mark func() func()) {
		quick, slow, watcher := ecs.NewReader[points](w, "quick"), ecs.NewReader[points](w, "slow"), ecs.Watch[points](w)
		ecs.Emit(w, points{1})
		require.Len(t, slices.Collect(quick.Read()), 1)
		ecs.Emit(w, points{2})
		ecs.EmitAt(w, 2, points{3})
		back := mark()
		require.NoError(t, w.Advance(3))
		ecs.EmitAt(w, 4, points{99})
		require.Len(t, slices.Collect(slow.Read()), 3)
		late := ecs.NewReader[points](w, "late")

		back()
		assert.Equal(t, []points{{2}}, slices.Collect(quick.Read()))
		require.NoError(t, w.Advance(9))
		assert.Equal(t, []points{{3}}, slices.Collect(quick.Read()))
		assert.Equal(t, []points{{1}, {2}, {3}}, slices.Collect(slow.Read()))
		assert.Equal(t, []points{{3}}, slices.Collect(late.Read()))
		assert.Equal(t, []points{{1}, {2}, {3}, {3}}, slices.Collect(watcher.Read()), "each time that one was emitted")
	})
}

func TestRewindKeepsWritesThatPhysicsHasNotSeenYet(t *testing.T) {
	eachRewind(t, func(t *testing.T, w *world.World, mark func() func()) {
		sim.Floor(w)
		var boxes []ecs.Entity
		for i := range 4 {
			boxes = append(boxes, w.Spawn(components.Body{Mass: 1}, sim.Box(0.5, 0.5, 0.5), sim.At(3*float64(i), 0.5, 0)))
		}
		sim.Run(t, w, 2)
		require.True(t, ecs.Has[components.Asleep](w, boxes[0]))
		ecs.Get[components.Force](w, boxes[0]).Y = 1000
		require.NoError(t, w.Step(0.001)) // no substep: the impulse is owed
		ecs.Get[components.Position](w, boxes[1]).Y = 9
		w.Despawn(boxes[2])
		ecs.Get[components.Velocity](w, boxes[3]).X = math.NaN()
		back := mark()
		play := func() uint64 {
			hit, _ := physics.Raycast(w, physics.Ray{Origin: geom.Vec3{X: 3, Y: 20}, Direction: geom.Vec3{Y: -1}, Length: 30})
			assert.InDelta(t, 10.5, hit.Distance, 1e-9)
			require.ErrorContains(t, w.Step(0.05), "Velocity.X")
			assert.InDelta(t, 1-0.05*sim.G, sim.Velocity(w, boxes[0]).Y, 0.1)
			assert.InDelta(t, 9, sim.Position(w, boxes[1]).Y, 0.02)
			return w.Hash()
		}
		want := play()
		back()
		assert.Equal(t, want, play())
	})
}

func TestTagsKeepFieldsOutOfTheState(t *testing.T) {
	type tagged struct {
		Kept     int
		Drawn    int    `state:"scratch"`
		Cosmetic int    `state:"unhashed"`
		Callback func() `state:"shared"`
		Query    *ecs.Query1[points]
		World    *world.World
	}
	type local struct {
		_     struct{} `state:"scratch"`
		Queue chan int
	}
	eachRewind(t, func(t *testing.T, w *world.World, mark func() func()) {
		ecs.Register[tagged](w, "tagged")
		query := ecs.NewQuery1[points](w)
		r := ecs.SetResource(w, tagged{Kept: 1, Drawn: 1, Cosmetic: 1, Callback: func() {}, Query: query, World: w})
		back, hash := mark(), w.Hash()
		r.Drawn, r.Cosmetic = 2, 2
		ecs.SetResource(w, local{Queue: make(chan int)})
		assert.Equal(t, hash, w.Hash())
		r.Kept = 2
		back()
		assert.Equal(t, []int{1, 2, 1}, []int{r.Kept, r.Drawn, r.Cosmetic})
		assert.NotNil(t, r.Callback)
		assert.Same(t, query, r.Query)
		assert.Same(t, w, r.World)
		assert.NotNil(t, ecs.Resource[local](w))
	})
}

func TestFunctionsAndChannelsAreRefusedByName(t *testing.T) {
	type script struct{ Steps []struct{ Run func() } }
	w := sim.New(t, world.Config{})
	ecs.Register[script](w, "script")
	reused := w.Snapshot(nil)
	w.Spawn(script{[]struct{ Run func() }{{func() {}}}})
	const want = "world_test.script holds a func() in the field Run"
	func() {
		defer func() { assert.Contains(t, recover(), want) }()
		w.Snapshot(reused)
	}()
	require.ErrorContains(t, w.Restore(reused), "empty snapshot", "one that is half written")
	var out bytes.Buffer
	require.ErrorContains(t, w.Save(&out), want)
	assert.Zero(t, out.Len())
}

func TestRewindingIsRefusedInsideHooksAndLoops(t *testing.T) {
	w := registered(t, world.Config{})
	w.Spawn(points{})
	s, save, calls := w.Snapshot(nil), saved(t, w), 0
	refused := func(where string) {
		calls++
		assert.PanicsWithValue(t, "fulcrum: Snapshot inside "+where, func() { w.Snapshot(nil) })
		assert.ErrorContains(t, w.Restore(s), "Restore inside "+where)
		assert.ErrorContains(t, w.Save(new(bytes.Buffer)), "Save inside "+where)
		assert.ErrorContains(t, w.Load(bytes.NewReader(save)), "Load inside "+where)
	}
	ecs.NewQuery1[points](w).Each(func(ecs.Entity, *points) { refused("a query's loop or an observer; call it after the loop") })
	sim.EachSubstep(w, func(*schedule.Tick) { refused("a hook; call it between frames") })
	require.NoError(t, w.Advance(1))
	assert.Equal(t, 2, calls)

	assert.ErrorContains(t, w.Restore(nil), "empty snapshot")
	assert.ErrorContains(t, w.Restore(new(world.Snapshot)), "empty snapshot")
	assert.ErrorContains(t, sim.New(t, world.Config{}).Restore(s), "another world")
}

func TestSnapshotCanBeReusedByAnotherWorld(t *testing.T) {
	first, second := registered(t, world.Config{}), registered(t, world.Config{})
	first.Spawn(fullBackpack(nil))
	e := second.Spawn(shout{[]string{"a"}}, points{4})
	s, hash := second.Snapshot(first.Snapshot(nil)), second.Hash()
	second.Despawn(e)
	require.NoError(t, second.Restore(s))
	assert.Equal(t, hash, second.Hash())
}

func TestRestoreAppliesRulesDeclaredSinceTheSnapshot(t *testing.T) {
	w := sim.New(t, world.Config{})
	e, s := w.Spawn(shout{}), w.Snapshot(nil)
	ecs.Brings[shout](w, points{5})
	require.NoError(t, w.Restore(s))
	assert.Equal(t, &points{5}, ecs.Get[points](w, e))
}

func TestReusedSnapshotRestoreAndHashAllocateNothing(t *testing.T) {
	w := sim.New(t, sim.Earth())
	bubble := w.Spawn(components.Bubble{})
	w.Spawn(components.Collider{Shape: sim.Grid(t, 20, 20, 10, 10)})
	for i := range 40 {
		w.Spawn(components.Body{}, sim.Ball(0.3), sim.At(0.5*float64(i%8), 0.3+0.5*float64(i/8), 0))
		w.Spawn(components.Body{}, sim.Box(1, 1, 1), sim.At(3*float64(i), 0, 0), components.In{Bubble: bubble})
	}
	ecs.NewReader[components.Contact](w, "never read")
	ecs.EmitAt(w, 1000, points{1})
	sim.Run(t, w, 0.2)
	s := w.Snapshot(nil)
	w.Hash()
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		s = w.Snapshot(s)
		w.Hash()
		if w.Advance(4) != nil || w.Restore(s) != nil {
			t.Error("it failed")
		}
	}))
}

func TestDiffNamesWhatHashSees(t *testing.T) {
	build := func() (*world.World, ecs.Entity) {
		w := registered(t, world.Config{})
		ecs.NewReader[points](w, "logic")
		return w, w.Spawn(fullBackpack(&points{1}), components.Collider{Shape: sim.Grid(t, 1, 1, 1, 1)})
	}
	for want, change := range map[string]func(*world.World, ecs.Entity){
		"entity 2v1: components.Position.Y is 0 in one and 5e-324 in":  func(w *world.World, e ecs.Entity) { ecs.Get[components.Position](w, e).Y = 5e-324 },
		"entity 2v1: world_test.backpack.Grid[0][1] is 2 in one and 3": func(w *world.World, e ecs.Entity) { ecs.Get[backpack](w, e).Grid[0][1]++ },
		`backpack.Counts["b"] is 2 in one and absent`:                  func(w *world.World, e ecs.Entity) { delete(ecs.Get[backpack](w, e).Counts, "b") },
		"backpack.Ring.Next.Value is 2 in one and 3":                   func(w *world.World, e ecs.Entity) { ecs.Get[backpack](w, e).Ring.Next.Value++ },
		"backpack.Items is 2 long in one and 0 long":                   func(w *world.World, e ecs.Entity) { ecs.Get[backpack](w, e).Items = nil },
		"backpack.private is 0.5 in one and 0":                         func(w *world.World, e ecs.Entity) { ecs.Get[backpack](w, e).private = 0 },
		"Collider.Shape is *shape.Mesh #":                              func(w *world.World, e ecs.Entity) { ecs.Get[components.Collider](w, e).Shape = sim.Grid(t, 1, 2, 1, 1) },
		"entity 2v1: world_test.points is absent in one and present":   func(w *world.World, e ecs.Entity) { ecs.Set(w, e, points{}) },
		"entity 2v1 is alive in one and dead":                          func(w *world.World, e ecs.Entity) { w.Despawn(e) },
		"ecs.Store.generations is 3 long in one and 4 long":            func(w *world.World, _ ecs.Entity) { w.Despawn(w.Spawn()) },
		"ecs.Random.State is 0 in one":                                 func(w *world.World, _ ecs.Entity) { w.Random().Uint64() },
		"persist.State.Gravity.X is 0 in one and 1":                    func(w *world.World, _ ecs.Entity) { physics.SetGravity(w, geom.Vec3{X: 1}) },
		"world_test.points.unread is 0 long in one and 1 long":         func(w *world.World, _ ecs.Entity) { ecs.Emit(w, points{}) },
		"world_test.shout.held is 0 long in one and 1 long":            func(w *world.World, _ ecs.Entity) { ecs.EmitAt(w, 5, shout{}) },
	} {
		a, _ := build()
		b, e := build()
		_, found := world.Diff(a.Snapshot(nil), b.Snapshot(nil))
		require.False(t, found)
		require.Equal(t, a.Hash(), b.Hash())
		change(b, e)
		d, _ := world.Diff(a.Snapshot(nil), b.Snapshot(nil))
		assert.Contains(t, d.String(), want)
		assert.NotEqual(t, a.Hash(), b.Hash(), want)
	}
}

func TestHashIgnoresWhatMachinesMayDifferIn(t *testing.T) {
	type numbers struct {
		Wide   [2]float64
		Narrow []float32
	}
	hash := func(zero, nan float64, prepare func(*world.World)) uint64 {
		w := sim.New(t, world.Config{})
		prepare(w)
		w.Spawn(numbers{[2]float64{zero, nan}, []float32{float32(zero), float32(nan)}}, points{}, components.Collider{Shape: shape.Sphere{Radius: 1}})
		return w.Hash()
	}
	assert.Equal(t, hash(0, math.NaN(), func(*world.World) {}), hash(math.Copysign(0, -1), math.Float64frombits(0xfffc000000000123), func(w *world.World) {
		ecs.Register[points](w, "met first")
		ecs.NewQuery1[shout](w)
		ecs.Watch[shout](w)
		ecs.Emit(w, shout{})
	}))
}
