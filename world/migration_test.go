package world_test

import (
	"bytes"
	"errors"
	"math"
	"math/big"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

type field[T any] struct{ Value T }

// convert saves a field as one type, and loads it as another.
func convert[New, Old any](t *testing.T, old Old) (New, error) {
	t.Helper()
	got, err := migrate[field[Old], field[New]](t, field[Old]{old})
	return got.Value, err
}

func requireConverts[New, Old any](t *testing.T, old Old, want New) {
	t.Helper()
	got, err := convert[New](t, old)
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func requireWouldLose[New, Old any](t *testing.T, old Old, cause string) {
	t.Helper()
	_, err := convert[New](t, old)
	require.ErrorContains(t, err, "the field Value")
	require.ErrorContains(t, err, cause)
}

func TestChangeThatWouldLoseAValueIsAnError(t *testing.T) {
	requireWouldLose[float32](t, 1e300, "saved as 1e+300")
	requireWouldLose[float32](t, -1e-300, "saved as -1e-300")
	requireWouldLose[complex64](t, complex(0, 1e39), "saved as 1e+39")
	requireWouldLose[float32](t, 1<<24+1, "saved as 16777217")
	requireWouldLose[float64](t, int64(-1<<53-1), "saved as -9007199254740993")
	requireWouldLose[float64](t, uint64(math.MaxUint64), "saved as 18446744073709551615")
	requireWouldLose[[1]int](t, []int{4, 5}, "a list of 2")
	requireWouldLose[[][2]*int](t, [][3]*int{{2: new(0)}}, "a list of 3")
	requireWouldLose[map[float32]int](t, map[float64]int{1: 1, 1 + 1e-12: 2}, "keys that are no longer different")
	requireWouldLose[map[struct{ Count int }]int](t, map[item]int{{"a", 1}: 1, {"b", 1}: 2}, "keys that are no longer different")
	requireWouldLose[func()](t, 3, "saved as an integer")
	requireWouldLose[struct{}](t, 3, "saved as an integer")
	requireWouldLose[struct{ Day int }](t, time.Unix(1, 0), "no method to unmarshal")
	requireWouldLose[big.Int](t, points{3}, "saved as a struct")
	requireWouldLose[time.Time](t, points{3}, "saved as a struct")

	requireConverts(t, 0.1, float32(0.1))
	requireConverts(t, math.Inf(-1), float32(math.Inf(-1)))
	requireConverts(t, int64(math.MinInt64), float32(-1<<63))
	requireConverts(t, [3]int{1, 2}, [2]int{1, 2})
	requireConverts(t, []int{1}, [2]int{1})
}

func TestIntegerBecomesAFloatOnlyIfThatIsExact(t *testing.T) {
	random := ecs.Random{State: 8}
	for range 16 {
		n := int64(random.Uint64()) >> (30 + random.IntN(20)) << random.IntN(28)
		got, err := convert[float32](t, n)
		require.Equal(t, int64(float32(n)) == n, err == nil, n)
		require.True(t, err != nil || int64(got) == n)
	}
}

func TestEmbeddedStructsMayBeRenamedButFieldsDoNotMoveSilently(t *testing.T) {
	type (
		Base   struct{ HP, MP int }
		Core   struct{ HP, XP int }
		Extra  struct{ Luck int }
		Level  int
		Rank   int
		before struct {
			Base
			Extra
		}
		renamed struct {
			Extra
			Core
		}
	)
	got, err := migrate[before, renamed](t, before{Base{1, 2}, Extra{3}})
	require.NoError(t, err)
	assert.Equal(t, renamed{Extra{3}, Core{HP: 1}}, got)
	requireConverts(t, struct{ *Base }{&Base{1, 2}}, struct{ *Core }{&Core{HP: 1}})
	requireConverts(t, struct{ Base }{Base{1, 2}}, struct{ Extra }{})

	requireWouldLose[struct{ HP int }](t, before{}, "Value.HP of thing seems to have been renamed, or moved")
	requireWouldLose[struct{ Base }](t, Base{}, "Value.HP of thing seems")
	requireWouldLose[struct{ Base }](t, struct {
		MP   int
		Base struct{ HP int }
	}{}, "Value.MP of thing seems")
	requireWouldLose[struct{ Rank }](t, struct{ Level }{}, "Value.Level of thing seems")
}

// twoReleases returns a world of an old release and one of a new, which have different types under one name.
func twoReleases[Old, New any](t *testing.T) (from, to *world.World) {
	from, to = sim.New(t, world.Config{}), sim.New(t, world.Config{})
	ecs.Register[Old](from, "thing")
	ecs.Register[New](to, "thing")
	return from, to
}

func TestLoadTellsWhichFieldsItDropped(t *testing.T) {
	type before struct {
		Kept, Gone, Cache int
		Items             []*item
	}
	type after struct {
		Kept, New int
		Cache     int `state:"scratch"`
		Items     []*struct{ Name string }
	}
	from, to := twoReleases[before, after](t)
	from.SpawnBatch(3, before{Items: []*item{{}, {}}})
	require.NoError(t, to.Load(bytes.NewReader(saved(t, from))))
	want := []world.DroppedField{{"thing", "Cache"}, {"thing", "Gone"}, {"thing", "Items.Count"}}
	assert.Equal(t, want, to.DroppedFields())
	require.Error(t, to.Load(bytes.NewReader(nil)))
	assert.Equal(t, want, to.DroppedFields())
	require.NoError(t, to.Load(bytes.NewReader(saved(t, to))))
	assert.Empty(t, to.DroppedFields())
}

func requireRemovable[T any](t *testing.T, value T) {
	t.Helper()
	type removed struct{}
	from, to := twoReleases[T, removed](t)
	ecs.Register[field[any]](from, "holder")
	ecs.Register[field[any]](to, "holder")
	e := from.Spawn(value, field[any]{value})
	ecs.SetResource(from, value)
	ecs.EmitAt(from, 9, value)
	require.NoError(t, to.Load(bytes.NewReader(saved(t, from))))
	assert.Equal(t, []any{field[any]{removed{}}, removed{}}, to.Components(e))
	assert.NotEmpty(t, to.DroppedFields())
}

func TestEmptyStructStandsInForAnyRemovedType(t *testing.T) {
	requireRemovable(t, 3)
	requireRemovable(t, 0.5)
	requireRemovable(t, "text")
	requireRemovable(t, []item{{}})
	requireRemovable(t, [2]bool{})
	requireRemovable(t, map[int]int{1: 2})
	requireRemovable(t, item{})
	requireRemovable(t, time.Unix(1, 0))
}

func TestPointersStayInPlaceWhileTypesChange(t *testing.T) {
	type slot struct{ Extra, Count int }
	type before struct {
		Items        []item
		Held, Spare  *item
		Count        *int
		Belt, Pocket [2]item
	}
	type after struct {
		Count       *int
		Held, Spare *slot
		Belt        [3]slot
		Items       []slot
	}
	from, to := twoReleases[before, after](t)
	old := ecs.SetResource(from, before{Items: []item{{"a", 1}, {"b", 2}}, Pocket: [2]item{{"c", 3}}})
	old.Held, old.Count, old.Spare = &old.Belt[1], &old.Items[1].Count, &old.Pocket[0]
	require.NoError(t, to.Load(bytes.NewReader(saved(t, from))))
	got := ecs.Resource[after](to)
	assert.Same(t, &got.Belt[1], got.Held)
	assert.Same(t, &got.Items[1].Count, got.Count)
	assert.Equal(t, &slot{Count: 3}, got.Spare, "what it lay in has gone")
}

type (
	healthV1 int
	healthV2 struct{ Percent []int }
	health   struct{ Share float64 }
)

func migrateHealth(w *world.World) {
	ecs.Migrate(w, func(old healthV1) (healthV2, error) { return healthV2{[]int{int(old)}}, nil })
	ecs.Migrate(w, func(old healthV2) (health, error) {
		if old.Percent[0] < 0 {
			return health{}, errors.ErrUnsupported
		}
		return health{float64(old.Percent[0]) / 100}, nil
	})
}

type party[T any] struct {
	Leader  T
	Members []T
	ByName  map[string]T
	Shared  *T
	Any     any
}

func requireMigrates[Old any](t *testing.T, old Old) {
	t.Helper()
	from, to := twoReleases[Old, health](t)
	migrateHealth(to)
	ecs.Register[party[Old]](from, "party")
	ecs.Register[party[health]](to, "party")
	e := from.Spawn(old, party[Old]{old, []Old{old}, map[string]Old{"a": old}, ecs.SetResource(from, old), old})
	ecs.NewReader[Old](from, "reader")
	ecs.Emit(from, old)
	reader, want := ecs.NewReader[health](to, "reader"), health{0.5}
	require.NoError(t, to.Load(bytes.NewReader(saved(t, from))))
	assert.Equal(t, []any{want, party[health]{want, []health{want}, map[string]health{"a": want}, &want, want}}, to.Components(e))
	assert.Same(t, ecs.Resource[health](to), ecs.Get[party[health]](to, e).Shared)
	assert.Equal(t, []health{want}, slices.Collect(reader.Read()))
	assert.Empty(t, to.DroppedFields())
}

func TestMigrationsConvertEveryEarlierLayoutWhereverItIs(t *testing.T) {
	requireMigrates(t, healthV1(50))
	requireMigrates(t, healthV2{[]int{50}})
	requireMigrates(t, health{0.5})

	from, to := twoReleases[healthV1, health](t)
	migrateHealth(to)
	from.Spawn(healthV1(-1))
	requireRefused(t, to, saved(t, from), "thing cannot be migrated from world_test.healthV2")
	assert.ErrorIs(t, to.Load(bytes.NewReader(saved(t, from))), errors.ErrUnsupported)

	assert.Panics(t, func() { ecs.Migrate(to, func(health) (healthV1, error) { return 0, nil }) }, "a circle")
	assert.Panics(t, func() { ecs.Migrate(to, func(struct{ Share float64 }) (health, error) { return health{}, nil }) }, "alike")
	assert.Panics(t, func() { ecs.Migrate[item, health](to, nil) })
}

func TestMigrationSeesWholeValuesAlongAChainOfAnyLength(t *testing.T) {
	type node struct {
		Next *node
		Sum  int
	}
	type oldNode struct {
		Next  *node
		Value int
	}
	length := shortStack(t)
	from, to := twoReleases[ring, node](t)
	ecs.Migrate(to, func(old oldNode) (node, error) {
		if old.Next == nil {
			return node{Sum: old.Value}, nil
		}
		return node{old.Next, old.Value + old.Next.Sum}, nil
	})
	head := ring{Value: 1}
	for range length - 1 {
		head = ring{1, new(head)}
	}
	e := from.Spawn(head)
	require.NoError(t, to.Load(bytes.NewReader(saved(t, from))))
	assert.Equal(t, length, ecs.Get[node](to, e).Sum)
}

func TestWhatSaveAcceptsLoadOpens(t *testing.T) {
	type cell struct {
		Kind    uint8
		Scratch [512]byte `state:"scratch"`
	}
	type grown struct {
		Kind  uint8
		Added [512]byte
	}
	from, to := twoReleases[field[[]cell], field[[]grown]](t)
	cells := make([]cell, 200_000)
	cells[199_999].Kind = 7
	e := from.Spawn(field[[]cell]{cells})
	save := saved(t, from)
	require.NoError(t, from.Load(bytes.NewReader(save)))
	require.NoError(t, to.Load(bytes.NewReader(save)))
	assert.EqualValues(t, 7, ecs.Get[field[[]grown]](to, e).Value[199_999].Kind)

	// Spare capacity takes memory and no bytes.
	w, _ := twoReleases[field[[]byte], points](t)
	for range 40 {
		e = w.Spawn(field[[]byte]{make([]byte, 0, 1<<19)})
	}
	require.NoError(t, w.Load(bytes.NewReader(saved(t, w))))
	assert.Equal(t, 1<<19, cap(ecs.Get[field[[]byte]](w, e).Value))
}

func TestMarshalledBytesAreNotReadAsAnotherType(t *testing.T) {
	requireWouldLose[*big.Int](t, big.NewRat(1, 3), "saved as a big.Rat")
	requireWouldLose[netip.AddrPort](t, netip.MustParseAddr("fe80::1%ab"), "saved as a netip.Addr")
	requireWouldLose[counter](t, time.Unix(1, 0), "saved as a time.Time")
	requireWouldLose[big.Int](t, newCounter(2), "saved as a type that marshals itself")

	from, to := twoReleases[field[big.Rat], field[big.Int]](t)
	ecs.Migrate(to, func(old big.Rat) (big.Int, error) { return *old.Denom(), nil })
	e := from.Spawn(field[big.Rat]{*big.NewRat(1, 3)})
	require.NoError(t, to.Load(bytes.NewReader(saved(t, from))))
	assert.EqualValues(t, 3, ecs.Get[field[big.Int]](to, e).Value.Int64())
}

func TestEmbeddedStructIsMigratedUnderANewName(t *testing.T) {
	type before struct{ healthV2 }
	type after struct{ health }
	from, to := twoReleases[before, after](t)
	migrateHealth(to)
	e := from.Spawn(before{healthV2{[]int{50}}})
	require.NoError(t, to.Load(bytes.NewReader(saved(t, from))))
	assert.Equal(t, after{health{0.5}}, *ecs.Get[after](to, e))
}

func TestChangeThatWouldPartAPointerFromItsTargetIsAnError(t *testing.T) {
	type pointing[S any] struct {
		Counts S
		Held   *int
	}
	counts := []int{1, 2}
	old := pointing[[]int]{counts, &counts[1]}
	requireWouldLose[pointing[[]int32]](t, old, "Value.Held of thing shares memory with a value that is now a int32")
	requireWouldLose[pointing[[2]int]](t, old, "Value.Held of thing points into a slice that is now an array")
}

func TestPointerFollowsAFieldThroughAMigration(t *testing.T) {
	type before struct {
		Percent int
		Belt    [2]item
		Worn    *item
	}
	type after struct {
		Belt  [2]item
		Worn  *item
		Share float64
	}
	from, to := twoReleases[before, after](t)
	ecs.Migrate(to, func(old before) (after, error) { return after{old.Belt, old.Worn, float64(old.Percent) / 100}, nil })
	old := ecs.SetResource(from, before{Percent: 50, Belt: [2]item{1: {"rope", 1}}})
	old.Worn = &old.Belt[1]
	require.NoError(t, to.Load(bytes.NewReader(saved(t, from))))
	got := ecs.Resource[after](to)
	assert.Same(t, &got.Belt[1], got.Worn)
	assert.Equal(t, []any{item{"rope", 1}, 0.5}, []any{*got.Worn, got.Share})
}
