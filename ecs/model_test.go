package ecs_test

import (
	"maps"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"
	"weak"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
)

// codec lets the model know a component as a number, from which its real value is made on the heap and read back.
type codec struct {
	make   func(n int) any
	set    func(s *ecs.Store, e ecs.Entity, n int)
	get    func(s *ecs.Store, e ecs.Entity) (int, bool)
	remove func(s *ecs.Store, e ecs.Entity)
}

func codecOf[T any](encode func(int) T, decode func(T) int) codec {
	return codec{
		make: func(n int) any { return encode(n) },
		set:  func(s *ecs.Store, e ecs.Entity, n int) { ecs.Set(s, e, encode(n)) },
		get: func(s *ecs.Store, e ecs.Entity) (int, bool) {
			if v, ok := ecs.Peek[T](s, e); ok {
				return decode(v), true
			}
			return 0, false
		},
		remove: func(s *ecs.Store, e ecs.Entity) { ecs.Remove[T](s, e) },
	}
}

const healthCodec, boxedCodec = 0, 1

var codecs = []codec{
	codecOf(func(n int) health { return health(n) }, func(h health) int { return int(h) }),
	codecOf(func(n int) boxed { return boxed{&n} }, func(b boxed) int { return *b.Value }),
	codecOf(func(n int) position { return position{1, 2, float64(n)} }, func(p position) int { return int(p.X + p.Y + p.Z - 3) }),
	codecOf(func(n int) label { return label{strconv.Itoa(n), []int{0, n}} }, func(l label) int {
		n, _ := strconv.Atoi(l.Text)
		return 2*n - l.Items[1]
	}),
}

// world is plain maps: from entity to codec to number.
type world map[ecs.Entity]map[int]int

func (w world) clone() world {
	c := world{}
	for e, parts := range w {
		c[e] = maps.Clone(parts)
	}
	return c
}

// modelRun keeps two models. Every call takes effect on the final one at once, as if there were no loops.
// The visible one is what must be seen until the outermost loop ends.
type modelRun struct {
	t              *testing.T
	rng            *rand.Rand
	store          *ecs.Store
	query          *ecs.Query2[health, boxed]
	visible, final world
	ever           []ecs.Entity
	depth          int
}

func (m *modelRun) act() {
	e := m.ever[max(0, len(m.ever)-1-m.rng.IntN(60))]
	which, n := m.rng.IntN(len(codecs)), m.rng.IntN(1e6)
	switch roll := m.rng.IntN(100); {
	case roll < 16:
		parts, values := map[int]int{}, []any{}
		for _, i := range m.rng.Perm(len(codecs))[:m.rng.IntN(len(codecs)+1)] {
			parts[i], values = n+i, append(values, codecs[i].make(n+i))
		}
		for _, e := range m.spawn(values) {
			require.NotContains(m.t, m.ever, e)
			m.ever, m.visible[e], m.final[e] = append(m.ever, e), map[int]int{}, maps.Clone(parts)
		}
	case roll < 36:
		m.store.Despawn(e)
		delete(m.final, e)
	case roll < 70:
		codecs[which].set(m.store, e, n)
		if _, ok := m.visible[e][which]; ok {
			m.visible[e][which] = n
		}
		if parts, ok := m.final[e]; ok {
			parts[which] = n
		}
	case roll < 95:
		codecs[which].remove(m.store, e)
		delete(m.final[e], which)
	case m.depth < 2:
		m.loop()
	}
	if m.depth == 0 {
		m.visible = m.final.clone()
	}
	m.check(e)
}

func (m *modelRun) spawn(values []any) []ecs.Entity {
	if m.rng.IntN(8) == 0 {
		return m.store.SpawnBatch(3, values...)
	}
	return []ecs.Entity{m.store.Spawn(values...)}
}

func (m *modelRun) loop() {
	var want, got []ecs.Entity
	for e, parts := range m.visible {
		if _, ok := parts[healthCodec]; ok {
			want = append(want, e)
		}
	}
	m.depth++
	m.query.Each(func(e ecs.Entity, h *health, b *boxed) {
		got = append(got, e)
		if m.rng.IntN(m.depth*m.depth) == 0 {
			m.act()
		}
		require.Equal(m.t, m.visible[e][healthCodec], int(*h))
		n, ok := m.visible[e][boxedCodec]
		require.Equal(m.t, ok, b != nil)
		require.True(m.t, !ok || *b.Value == n)
	})
	m.depth--
	byBits := func(a, b ecs.Entity) int { return int(a.Bits() - b.Bits()) }
	require.True(m.t, slices.Equal(slices.SortedFunc(slices.Values(want), byBits), slices.SortedFunc(slices.Values(got), byBits)))
}

func (m *modelRun) check(e ecs.Entity) {
	parts, alive := m.visible[e]
	require.Equal(m.t, alive, m.store.Alive(e))
	require.Equal(m.t, len(m.visible), m.store.Len())
	for i, c := range codecs {
		want, wantOK := parts[i]
		if got, ok := c.get(m.store, e); got != want || ok != wantOK {
			m.t.Fatalf("%v, component %d: got %d %t, want %d %t", e, i, got, ok, want, wantOK)
		}
	}
}

func TestChangesInsideNestedQueriesAgreeWithPlainMaps(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	for seed := range 4 {
		s := ecs.NewStore()
		m := modelRun{
			t: t, rng: seeded(seed), store: s, query: ecs.NewQuery2[health, boxed](s, ecs.Optional[boxed]()),
			visible: world{}, final: world{}, ever: []ecs.Entity{{}},
		}
		for range 600 {
			m.act()
		}
		runtime.GC()
		require.NotEmpty(t, m.final)
		for _, e := range m.ever {
			m.check(e)
		}
	}
}

func TestTheStoreLetsGoOfWhatItNoLongerHolds(t *testing.T) {
	type ballast struct{ Data *[64]byte }
	s := ecs.NewStore()
	var gone, kept []weak.Pointer[[64]byte]
	fresh := func(list *[]weak.Pointer[[64]byte]) ballast {
		b := ballast{new([64]byte)}
		*list = append(*list, weak.Make(b.Data))
		return b
	}
	churn := func() {
		s.Despawn(s.Spawn(fresh(&gone)))
		ecs.Remove[ballast](s, s.Spawn(fresh(&gone), velocity{}))
		moved := ecs.NewSpawner1[ballast](s).Spawn(fresh(&gone))
		ecs.Set(s, moved, position{})
		ecs.Set(s, moved, fresh(&kept))
		dead := s.Spawn()
		s.Despawn(dead)
		ecs.Set(s, dead, fresh(&gone))
		s.SpawnBatch(5, fresh(&gone), frozen{})
	}
	s.Spawn(health(0))
	churn()
	ecs.NewQuery1[health](s).Each(func(ecs.Entity, *health) { churn() })
	ecs.SetAll(s, label{}, ecs.With[frozen]())
	s.DespawnAll(ecs.With[frozen]())

	ecs.SetResource(s, fresh(&gone))
	ecs.RemoveResource[ballast](s)
	ecs.Emit(s, fresh(&gone))
	reader := ecs.Watch[ballast](s)
	ecs.Emit(s, fresh(&gone))
	ecs.EmitAt(s, 0, fresh(&gone))
	host(s).BeginSubstep(0)
	require.Len(t, slices.Collect(reader.Read()), 2)

	runtime.GC()
	for i, p := range gone {
		require.Nil(t, p.Value(), "value %d leaked", i)
	}
	for i, p := range kept {
		require.NotNil(t, p.Value(), "value %d was collected", i)
	}
	runtime.KeepAlive(s)
}
