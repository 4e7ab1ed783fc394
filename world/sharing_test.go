package world_test

import (
	"bytes"
	"container/list"
	ringlist "container/ring"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

// requireKept makes a component, and checks it after each way of going back to it. Checking may change it.
func requireKept[T any](t *testing.T, fill func(*world.World, *T), check func(*testing.T, *T)) {
	t.Helper()
	eachRewind(t, func(t *testing.T, w *world.World, mark func() func()) {
		ecs.Register[T](w, "thing")
		e := w.Spawn(*new(T))
		fill(w, ecs.Get[T](w, e))
		hash, before, back := w.Hash(), w.Snapshot(nil), mark()
		check(t, ecs.Get[T](w, e))
		for range 2 {
			w.SpawnBatch(100, *new(T)) // the column moves
			back()
			require.Equal(t, hash, w.Hash())
			difference, found := world.Diff(before, w.Snapshot(nil))
			require.False(t, found, difference)
			check(t, ecs.Get[T](w, e))
		}
	})
}

// requireUnsaveable checks that Save writes nothing, and what it says.
func requireUnsaveable(t *testing.T, w *world.World, words ...string) {
	t.Helper()
	var out bytes.Buffer
	err := w.Save(&out)
	for _, word := range words {
		require.ErrorContains(t, err, word)
	}
	require.Zero(t, out.Len())
}

// requireUncopyable checks that Snapshot and Save both refuse the state.
func requireUncopyable(t *testing.T, w *world.World, words ...string) {
	t.Helper()
	requireUnsaveable(t, w, words...)
	defer func() {
		message := fmt.Sprint(recover())
		for _, word := range words {
			require.Contains(t, message, word)
		}
	}()
	w.Snapshot(nil)
}

type item struct {
	Name  string
	Count int
}

func TestPointersIntoSlicesArraysAndStructsStayThere(t *testing.T) {
	type count int
	type inventory struct {
		Held         *item
		Ammo         *count
		Items        []item
		Belt         [3]item
		Worn         *item
		Pair         *[2]item
		Head, Middle []item
		ByName       map[string]*item
		Any          any
	}
	requireKept(t, func(w *world.World, v *inventory) {
		ecs.Register[item](w, "item")
		v.Items = append(make([]item, 0, 6), item{"a", 1}, item{"b", 2}, item{"c", 3}, item{"d", 4})
		v.Held, v.Ammo, v.Worn, v.Pair = &v.Items[1], (*count)(&v.Items[2].Count), &v.Belt[2], (*[2]item)(v.Items[2:])
		v.Head, v.Middle, v.ByName, v.Any = v.Items[:0], v.Items[1:3:3], map[string]*item{"belt": &v.Belt[1]}, &v.Belt[0]
	}, func(t *testing.T, v *inventory) {
		assert.Equal(t, []item{{"a", 1}, {"b", 2}, {"c", 3}, {"d", 4}}, v.Items)
		assert.Equal(t, []int{6, 6, 2}, []int{cap(v.Items), cap(v.Head), cap(v.Middle)})
		assert.Same(t, &v.Items[1], v.Held)
		assert.Same(t, &v.Items[2].Count, (*int)(v.Ammo))
		assert.Same(t, &v.Items[2], &v.Pair[0])
		assert.Same(t, &v.Items[1], &v.Middle[0])
		assert.Same(t, &v.Belt[2], v.Worn)
		assert.Same(t, &v.Belt[1], v.ByName["belt"])
		assert.Same(t, &v.Belt[0], v.Any)
		v.Head = append(v.Head, item{"new", 0})
		assert.Equal(t, "new", v.Items[0].Name)
	})
}

func TestLinkedListsAndBuildersStillWork(t *testing.T) {
	type queues struct {
		Behind *list.List
		Inline list.List
		Second *list.Element
		Ring   *ringlist.Ring
		Text   strings.Builder
	}
	requireKept(t, func(w *world.World, v *queues) {
		ecs.Register[int](w, "int")
		v.Behind, v.Ring = list.New(), ringlist.New(3)
		for _, l := range []*list.List{v.Behind, &v.Inline} {
			l.PushBack(1)
			v.Second = l.PushBack(2)
		}
		v.Text.WriteString("one")
	}, func(t *testing.T, v *queues) {
		v.Inline.MoveToFront(v.Second)
		var all []any
		for _, l := range []*list.List{v.Behind, &v.Inline} {
			l.PushBack(3)
			for e := l.Front(); e != nil; e = e.Next() {
				all = append(all, e.Value)
			}
		}
		assert.Equal(t, []any{1, 2, 3, 2, 1, 3}, all)
		assert.Equal(t, 3, v.Ring.Len())
		v.Text.WriteString(" two")
		assert.Equal(t, "one two", v.Text.String())
	})
}

// A tangle is a seeded heap in which anything may lead into anything else.
type (
	knot struct {
		N     int32
		Cells [2][2]int32
		Next  *knot
		Some  []knot
		Cell  *int32
		Row   []int32
		Any   any
		Map   map[int32]*knot
	}
	wrapped struct {
		Knot *knot
		Row  []int32
	}
)

func tangle(w *world.World, random *ecs.Random) (roots func() []*knot) {
	entities := w.SpawnBatch(1+random.IntN(3), knot{})
	resource := ecs.SetResource(w, knot{})
	roots = func() []*knot {
		all := []*knot{resource}
		for _, e := range entities {
			all = append(all, ecs.Get[knot](w, e))
		}
		return all
	}
	all, arrays := roots(), make([][]knot, 1+random.IntN(4))
	for i := range arrays {
		arrays[i] = make([]knot, 1+random.IntN(8))
		for j := range arrays[i] {
			all = append(all, &arrays[i][j])
		}
	}
	pick, numbers := func() *knot { return all[random.IntN(len(all))] }, make([]int32, 9)
	for _, k := range all {
		k.N, k.Cells[1][0] = int32(random.IntN(3)), int32(random.IntN(3))
		for range random.IntN(6) {
			switch random.IntN(8) {
			case 0:
				k.Next = pick()
			case 1:
				k.Some = anyPart(random, arrays[random.IntN(len(arrays))])
			case 2:
				k.Cell = []*int32{&pick().N, &pick().Cells[1][1], &numbers[random.IntN(9)]}[random.IntN(3)]
			case 3:
				k.Row = anyPart(random, [][]int32{numbers, pick().Cells[random.IntN(2)][:]}[random.IntN(2)])
			case 4:
				k.Any = []any{pick(), wrapped{pick(), anyPart(random, numbers)}, pick().Any}[random.IntN(3)]
			case 5:
				k.Map = map[int32]*knot{1: pick(), 2: pick()}
			default:
				k.Map = pick().Map
			}
		}
	}
	return roots
}

func anyPart[T any](random *ecs.Random, s []T) []T {
	lo := random.IntN(len(s))
	hi := lo + random.IntN(len(s)-lo+1)
	return s[lo : hi : hi+random.IntN(len(s)-hi+1)]
}

// trace lists all that can be read from some knots, and adds one to each number as it goes. Two lists agree only if the same things are shared.
func trace(roots []*knot) (read []int) {
	seen := map[*knot]int{}
	number := func(n *int32) {
		read = append(read, int(*n))
		*n++
	}
	row := func(s []int32) {
		read = append(read, len(s), cap(s))
		for i := range s {
			number(&s[i])
		}
	}
	var visit func(k *knot)
	visit = func(k *knot) {
		read = append(read, seen[k])
		if k == nil || seen[k] > 0 {
			return
		}
		seen[k] = len(seen) + 1
		number(&k.N)
		row(k.Cells[0][:])
		row(k.Cells[1][:])
		row(k.Row)
		if k.Cell != nil {
			number(k.Cell)
		}
		read = append(read, len(k.Some), cap(k.Some))
		for i := range k.Some {
			visit(&k.Some[i])
		}
		switch held := k.Any.(type) {
		case *knot:
			visit(held)
		case wrapped:
			visit(held.Knot)
			row(held.Row)
		}
		visit(k.Next)
		visit(k.Map[1])
		if k.Map != nil {
			k.Map[1], k.Map[2] = k.Map[2], k.Map[1]
		}
	}
	for _, k := range roots {
		visit(k)
	}
	return read
}

func TestAnyTangleComesBackTheSame(t *testing.T) {
	eachRewind(t, func(t *testing.T, w *world.World, mark func() func()) {
		ecs.Register[knot](w, "knot")
		ecs.Register[wrapped](w, "wrapped")
		for seed := range uint64(100) {
			w.DespawnAll(ecs.With[knot]())
			roots := tangle(w, &ecs.Random{State: seed})
			hash, back := w.Hash(), mark()
			want := trace(roots())
			require.NotEqual(t, hash, w.Hash(), "seed %d", seed)
			for range 2 {
				back()
				require.Equal(t, hash, w.Hash(), "seed %d", seed)
				back = mark()
				require.Equal(t, want, trace(roots()), "seed %d", seed)
			}
		}
	})
}

func hashOf(t *testing.T, component any) uint64 {
	w := sim.New(t, world.Config{})
	w.Spawn(component)
	return w.Hash()
}

func TestHashSeesWherePointersLead(t *testing.T) {
	type inventory struct {
		Items, Some []item
		Held        *item
		Ring        *ring
	}
	items, hashes := make([]item, 3), map[uint64]bool{}
	lasso, loop := &ring{Next: &ring{}}, &ring{Next: &ring{}}
	lasso.Next.Next, loop.Next.Next = lasso.Next, loop
	all := []inventory{
		{Held: &items[0]}, {Held: &items[1]}, {Held: new(item)}, {Some: items[:2]}, {Some: items[1:]}, {Some: make([]item, 2)}, {Ring: lasso}, {Ring: loop},
	}
	for _, v := range all {
		v.Items = items
		hashes[hashOf(t, v)] = true
	}
	assert.Len(t, hashes, len(all))
	assert.Equal(t, hashOf(t, inventory{Items: items, Some: items}), hashOf(t, inventory{Items: items, Some: make([]item, 3, 9)}))
}

func TestHashOfPointerKeysDoesNotDependOnTheOrderOfAMap(t *testing.T) {
	type room struct {
		Size  int
		Doors map[*room]int
	}
	type house struct{ Rooms []*room }
	random, rooms := ecs.Random{State: 4}, make([]*room, 30)
	for i := range rooms {
		rooms[i] = &room{random.IntN(3), map[*room]int{}}
	}
	for range 120 {
		rooms[random.IntN(30)].Doors[rooms[random.IntN(30)]] = random.IntN(2)
	}
	want := hashOf(t, house{rooms})
	for range 20 {
		require.Equal(t, want, hashOf(t, house{rooms}))
	}
	rooms[29].Size++
	assert.NotEqual(t, want, hashOf(t, house{rooms}))
}

func TestPointerIntoWhatIsNoPartOfTheStateIsRefused(t *testing.T) {
	type cached struct {
		Cache [2]int `state:"scratch"`
		Last  *int
	}
	w := sim.New(t, world.Config{})
	ecs.Register[cached](w, "cached")
	c := ecs.SetResource(w, cached{})
	c.Last = &c.Cache[1]
	requireUncopyable(t, w, "world_test.cached", "the field Last", "keep an index")
}

func TestShortSliceOfAHugeBufferDoesNotCopyIt(t *testing.T) {
	type label struct{ Text []byte }
	requireKept(t, func(_ *world.World, v *label) { v.Text = make([]byte, 3, 16<<20) }, func(t *testing.T, v *label) {
		assert.Len(t, v.Text, 3)
		assert.Contains(t, []int{16 << 20, 1<<20 + 3}, cap(v.Text))
	})
}

type (
	link struct {
		N     int
		Next  *link
		Slice []link
		Map   map[int]link
		Any   any
	}
	ownedLink struct {
		N    int
		Next *ownedLink `state:"owned"`
	}
)

// shortStack makes a chain that a test can afford too long for recursion.
func shortStack(t *testing.T) (length int) {
	old := debug.SetMaxStack(1 << 19)
	t.Cleanup(func() { debug.SetMaxStack(old) })
	return 6000
}

func TestChainOfAnyLengthIsKept(t *testing.T) {
	length := shortStack(t)
	next := func(l *link) *link {
		switch {
		case l.Slice != nil:
			return &l.Slice[0]
		case l.Map != nil:
			return new(l.Map[0])
		case l.Any != nil:
			return l.Any.(*link)
		}
		return l.Next
	}
	eachRewind(t, func(t *testing.T, w *world.World, mark func() func()) {
		ecs.Register[link](w, "link")
		last, random := &link{}, ecs.Random{State: 2}
		head := link{N: 1, Next: last}
		for i := 2; i < length; i++ {
			head = []link{{Next: new(head)}, {Slice: []link{head}}, {Map: map[int]link{0: head}}, {Any: new(head)}}[random.IntN(4)]
			head.N = i
		}
		e := w.Spawn(head)
		hash, before, back := w.Hash(), w.Snapshot(nil), mark()
		last.N--
		_, found := world.Diff(before, w.Snapshot(nil))
		require.True(t, found)
		back()
		require.Equal(t, hash, w.Hash())
		n := length
		for l := ecs.Get[link](w, e); l != nil; l = next(l) {
			n--
			require.Equal(t, n, l.N)
		}
		assert.Zero(t, n)
	})
}

func TestLongChainsThatAFileCannotHoldAreCopiedAndRefusedBySave(t *testing.T) {
	owned, boxed := ownedLink{}, link{}
	for i := range 6000 {
		owned, boxed = ownedLink{i, new(owned)}, link{N: i, Any: boxed}
	}
	for _, chain := range []any{owned, boxed} {
		w := sim.New(t, world.Config{})
		ecs.Register[link](w, "link")
		ecs.Register[ownedLink](w, "ownedLink")
		e := w.Spawn(chain)
		require.ErrorContains(t, w.Save(io.Discard), "nested more than 10000 deep")
		t.Run(fmt.Sprintf("%T", chain), func(t *testing.T) {
			shortStack(t)
			hash, s := w.Hash(), w.Snapshot(nil)
			w.Despawn(e)
			require.NoError(t, w.Restore(s))
			assert.Equal(t, hash, w.Hash())
		})
	}
}

func TestCycleInOwnedMemoryIsRefused(t *testing.T) {
	w := sim.New(t, world.Config{})
	ecs.Register[ownedLink](w, "ownedLink")
	loop := &ownedLink{Next: &ownedLink{Next: &ownedLink{}}}
	loop.Next.Next.Next = loop
	w.Spawn(ownedLink{Next: &ownedLink{Next: loop}})
	requireUncopyable(t, w, "world_test.ownedLink holds a cycle in the field Next", "take the tag away")
}

func TestOneMapUnderTwoTypesStaysOne(t *testing.T) {
	type tally map[string]int
	type scores struct {
		Plain map[string]int
		Named tally
	}
	requireKept(t, func(_ *world.World, v *scores) {
		v.Plain = map[string]int{"a": 1}
		v.Named = v.Plain
	}, func(t *testing.T, v *scores) {
		v.Plain["a"]++
		assert.Equal(t, tally{"a": 2}, v.Named)
	})
}

func TestPointerIntoOwnedMemoryIsRefused(t *testing.T) {
	type bag struct {
		Items []item `state:"owned"`
		Spare *item  `state:"owned"`
	}
	type hand struct{ Count *int }
	b := bag{make([]item, 2), new(item)}
	for _, count := range []*int{&b.Items[1].Count, &b.Spare.Count} {
		w := sim.New(t, world.Config{})
		ecs.Register[bag](w, "bag")
		ecs.Register[hand](w, "hand")
		w.Spawn(b)
		e := w.Spawn(hand{count})
		requireUncopyable(t, w, "world_test.hand", "the field Count", "take the tag away")
		w.Despawn(e)
		require.NoError(t, w.Restore(w.Snapshot(nil)))
	}
}
