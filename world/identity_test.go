package world_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/big"
	oldrand "math/rand"
	"math/rand/v2"
	"net"
	"net/netip"
	"net/url"
	"reflect"
	"regexp"
	"strconv"
	"testing"
	"time"
	_ "time/tzdata"
	"unique"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

type (
	itemKind struct {
		Name string
		Tags []string
		Use  func()
	}
	gameError struct{ Code int }
	stock     struct {
		Counts   map[*itemKind]int
		Equipped *itemKind
		Spare    *itemKind `state:"owned"`
		Any      any
		Err      error
	}
)

func (e *gameError) Error() string { return strconv.Itoa(e.Code) }

var (
	sword    = &itemKind{Name: "sword", Tags: []string{"sharp"}}
	errFull  = errors.New("full")
	errBroke = &gameError{7}
)

func TestDefinitionsKeepTheirIdentity(t *testing.T) {
	potion := &itemKind{Use: func() {}}
	requireKept(t, func(w *world.World, v *stock) {
		ecs.Define(w, "sword", sword)
		ecs.Define(w, "potion", potion)
		ecs.Define(w, "full", errFull)
		*v = stock{map[*itemKind]int{sword: 1, potion: 2}, potion, sword, potion, errFull}
	}, func(t *testing.T, v *stock) {
		assert.Equal(t, []int{1, 2}, []int{v.Counts[sword], v.Counts[potion]})
		assert.Same(t, potion, v.Equipped)
		assert.Same(t, sword, v.Spare)
		assert.Same(t, potion, v.Any)
		assert.ErrorIs(t, v.Err, errFull)
	})
}

func TestOwnedPointerNeverOverwritesADefinition(t *testing.T) {
	w := sim.New(t, world.Config{})
	ecs.Define(w, "sword", sword)
	r := ecs.SetResource(w, stock{Spare: &itemKind{Name: "stick"}})
	s := w.Snapshot(nil)
	r.Spare = sword
	require.NoError(t, w.Restore(s))
	assert.Equal(t, []string{"stick", "sword"}, []string{r.Spare.Name, sword.Name})
}

func TestDefinitionsGoByNameBetweenWorlds(t *testing.T) {
	newWorld := func(name string, definition any) *world.World {
		w := sim.New(t, world.Config{})
		ecs.Register[stock](w, "stock")
		ecs.Define(w, name, definition)
		return w
	}
	here, there := &itemKind{Name: "axe"}, &itemKind{Name: "rebalanced axe"}
	from, to := newWorld("axe", here), newWorld("axe", there)
	e := from.Spawn(stock{Equipped: here})
	require.NoError(t, to.Load(bytes.NewReader(saved(t, from))))
	assert.Same(t, there, ecs.Get[stock](to, e).Equipped)
	assert.Equal(t, from.Hash(), to.Hash())
	_, found := world.Diff(from.Snapshot(nil), to.Snapshot(nil))
	assert.False(t, found)

	ecs.Define(to, "twin", new(*there))
	ecs.Get[stock](to, e).Equipped = new(*there)
	difference, _ := world.Diff(from.Snapshot(nil), to.Snapshot(nil))
	assert.Contains(t, difference.String(), `Equipped is the definition "axe" in one`)

	requireRefused(t, newWorld("club", here), saved(t, from), `the field Equipped of stock is the definition "axe", which the world lacks`)
	requireRefused(t, newWorld("axe", new(int)), saved(t, from), "the field Equipped of stock is saved as the definition axe, which does not fit")

	ecs.Define(to, "axe", there)
	for name, definition := range map[string]any{"axe": here, "other": there, "": here, "nil": nil, "value": *here, "nil pointer": (*itemKind)(nil)} {
		assert.Panics(t, func() { ecs.Define(to, name, definition) }, name)
	}
}

func TestRestoreKeepsKeysAndErrorsThatHaveNoName(t *testing.T) {
	w := sim.New(t, world.Config{})
	loaded := &itemKind{Name: "from a file", Tags: []string{"old"}}
	tags := &sword.Tags[0]
	e := w.Spawn(stock{Counts: map[*itemKind]int{sword: 1, loaded: 2}, Equipped: loaded, Any: errBroke, Err: fmt.Errorf("bag: %w", errFull)})
	hash, s := w.Hash(), w.Snapshot(nil)
	for range 2 {
		loaded.Name, loaded.Tags[0] = "renamed", "new"
		clear(ecs.Get[stock](w, e).Counts)
		require.NoError(t, w.Restore(s))
		v := ecs.Get[stock](w, e)
		assert.Equal(t, []int{1, 2}, []int{v.Counts[sword], v.Counts[v.Equipped]})
		assert.Same(t, loaded, v.Equipped)
		assert.Equal(t, itemKind{Name: "from a file", Tags: []string{"old"}}, *loaded)
		assert.Same(t, tags, &sword.Tags[0])
		assert.Same(t, errBroke, v.Any)
		assert.ErrorIs(t, v.Err, errFull)
		assert.Equal(t, hash, w.Hash())
	}
}

func TestSaveRefusesKeysAndErrorsThatItCouldOnlyCopy(t *testing.T) {
	for _, c := range []struct {
		field string
		stock
	}{
		{"Counts", stock{Counts: map[*itemKind]int{sword: 1}, Equipped: sword}},
		{"Counts", stock{Counts: map[*itemKind]int{{Name: "from a file"}: 1}}},
		{"Any", stock{Any: map[any]int{sword: 1}}},
		{"Err", stock{Err: errFull}},
		{"Err", stock{Err: errBroke}},
	} {
		w := sim.New(t, world.Config{})
		ecs.Register[stock](w, "stock")
		ecs.Register[gameError](w, "gameError")
		ecs.Register[itemKind](w, "itemKind")
		ecs.Register[map[any]int](w, "map")
		w.Spawn(c.stock)
		requireUnsaveable(t, w, "world_test.stock", "the field "+c.field, "ecs.Define")
	}
}

func TestKeysThatBelongToTheStateAreRewoundWithIt(t *testing.T) {
	type room struct {
		Visits int
		Doors  map[*room]int
		Loot   []int `state:"owned"`
		Gold   *big.Int
		Score  *points
	}
	type house struct {
		Rooms []room
		Dust  map[*item]bool `state:"owned"`
		Err   error
	}
	requireKept(t, func(w *world.World, v *house) {
		ecs.Register[gameError](w, "gameError")
		*v = house{make([]room, 2), map[*item]bool{{Count: 1}: true}, &gameError{3}}
		for i := range v.Rooms {
			v.Rooms[i] = room{5, map[*room]int{&v.Rooms[1-i]: 10 + i}, []int{1}, big.NewInt(2), ecs.SetResource(w, points{3})}
		}
	}, func(t *testing.T, v *house) {
		r := &v.Rooms[0]
		assert.Equal(t, []int{5, 10, 11, 1, 2, 3, 1}, []int{r.Visits, r.Doors[&v.Rooms[1]], v.Rooms[1].Doors[r], r.Loot[0], int(r.Gold.Int64()), r.Score.N, len(r.Doors)})
		r.Visits, r.Doors[r], r.Loot[0], r.Score.N = 0, 0, 0, 0
		r.Gold.SetInt64(9)
		require.Len(t, v.Dust, 1)
		for speck := range v.Dust {
			assert.Equal(t, 1, speck.Count)
			speck.Count++
		}
		assert.Equal(t, &gameError{3}, v.Err)
	})
}

func TestLoadLeavesAloneAResourceThatTheSaveCouldNotKnow(t *testing.T) {
	w := sim.New(t, world.Config{})
	save := saved(t, w)
	r := ecs.SetResource(w, stock{Counts: map[*itemKind]int{sword: 1}, Equipped: sword})
	require.NoError(t, w.Load(bytes.NewReader(save)))
	assert.Equal(t, 1, r.Counts[sword])
	assert.Same(t, sword, r.Equipped)
}

type standard struct {
	Addresses []netip.Addr
	Prefix    netip.Prefix
	Port      netip.AddrPort
	ByAddress map[netip.Addr]int
	IP        net.IP
	Times     []time.Time
	Zone      *time.Location
	Int       *big.Int
	Rat       big.Rat
	Float     *big.Float
	URL       *url.URL
	Pattern   *regexp.Regexp
	Word      unique.Handle[string]
	Old       *oldrand.Rand
	Dice      [2]*rand.Rand
}

func standardValues(t *testing.T) standard {
	london, err := time.LoadLocation("Europe/London")
	require.NoError(t, err)
	link, err := url.Parse("https://name:word@example.invalid/a%2Fb?c=d")
	require.NoError(t, err)
	v4, moment := netip.MustParseAddr("192.0.2.1"), time.Unix(1_700_000_000, 5)
	return standard{
		Addresses: []netip.Addr{v4, {}, netip.MustParseAddr("::ffff:192.0.2.1"), netip.MustParseAddr("2001:db8::1%zone")},
		Prefix:    netip.PrefixFrom(v4, 24), Port: netip.AddrPortFrom(v4, 80), ByAddress: map[netip.Addr]int{v4: 1}, IP: net.IP{192, 0, 2, 1},
		Times: []time.Time{{}, moment, moment.UTC(), moment.In(london), moment.In(time.FixedZone("ship", 4321))}, Zone: london,
		Int: new(big.Int).Lsh(big.NewInt(-3), 200), Rat: *big.NewRat(2, 3), Float: big.NewFloat(0.1).SetPrec(300),
		URL: link, Pattern: regexp.MustCompilePOSIX("a|ab"), Word: unique.Make("word"),
		Old: oldrand.New(oldrand.NewSource(1)), Dice: [2]*rand.Rand{rand.New(rand.NewPCG(1, 2)), rand.New(rand.NewChaCha8([32]byte{1}))},
	}
}

func TestGosOwnTypesComeBackRight(t *testing.T) {
	requireKept(t, func(_ *world.World, v *standard) { *v = standardValues(t) }, func(t *testing.T, v *standard) {
		want := standardValues(t)
		for i, a := range want.Addresses {
			assert.True(t, a == v.Addresses[i], "%v", a)
		}
		assert.True(t, want.Prefix == v.Prefix && want.Port == v.Port && want.Word == v.Word)
		assert.Equal(t, 1, v.ByAddress[want.Addresses[0]])
		assert.Equal(t, want.IP, v.IP)
		assert.Equal(t, want.Times[:3], v.Times[:3])
		for i, moment := range want.Times {
			assert.Equal(t, moment.AddDate(0, 6, 0).String(), v.Times[i].AddDate(0, 6, 0).String())
		}
		assert.Equal(t, "Europe/London", v.Zone.String())
		assert.Equal(t, want.Int.Neg(want.Int), v.Int.Neg(v.Int))
		assert.Equal(t, "2/3", v.Rat.String())
		assert.Equal(t, []any{uint(300), 0}, []any{v.Float.Prec(), v.Float.Cmp(want.Float)})
		assert.Equal(t, want.URL, v.URL)
		assert.Equal(t, "ab", v.Pattern.FindString("ab"), "its text does not say that it takes the longest match")
		assert.Equal(t, []uint64{want.Old.Uint64(), want.Dice[0].Uint64(), want.Dice[1].Uint64()}, []uint64{v.Old.Uint64(), v.Dice[0].Uint64(), v.Dice[1].Uint64()})
	})
}

func TestHashOfATimeIsItsInstantAndItsZone(t *testing.T) {
	type stamp struct{ At time.Time }
	now := time.Now()
	assert.Equal(t, hashOf(t, stamp{now}), hashOf(t, stamp{now.Round(0)}))
	assert.NotEqual(t, hashOf(t, stamp{now}), hashOf(t, stamp{now.Add(1)}))
	assert.NotEqual(t, hashOf(t, stamp{now.UTC()}), hashOf(t, stamp{now.In(time.FixedZone("", 60))}))
}

func TestWhatIsUniqueToAProcessIsRestoredButNotSaved(t *testing.T) {
	type interned struct {
		Handle unique.Handle[item]
		Types  map[reflect.Type]int
	}
	for field, v := range map[string]interned{"Handle": {Handle: unique.Make(item{})}, "Types": {Types: map[reflect.Type]int{reflect.TypeFor[item](): 1}}} {
		w := sim.New(t, world.Config{})
		ecs.Register[interned](w, "interned")
		r := ecs.SetResource(w, v)
		hash := w.Hash()
		require.NoError(t, w.Restore(w.Snapshot(nil)))
		assert.True(t, v.Handle == r.Handle && v.Types[reflect.TypeFor[item]()] == r.Types[reflect.TypeFor[item]()])
		assert.Equal(t, hash, w.Hash())
		requireUnsaveable(t, w, "the field "+field, "means nothing in another process")
	}
}

// counter can be copied only by its own methods.
type counter struct{ next func(step int) int }

func newCounter(n int) counter {
	return counter{func(step int) int {
		n += step
		return n
	}}
}

func (c counter) MarshalBinary() ([]byte, error) {
	if c.next(0) < 0 {
		return nil, io.ErrShortWrite
	}
	return []byte{byte(c.next(0))}, nil
}

func (c *counter) UnmarshalBinary(data []byte) error {
	*c = newCounter(int(data[0]))
	return nil
}

// weapon finds its kind by name. Its text leaves out its wear.
type weapon struct {
	Kind *itemKind
	Wear int
}

func (w weapon) MarshalText() ([]byte, error) { return []byte(w.Kind.Name), nil }

func (w *weapon) UnmarshalText(text []byte) error {
	w.Kind = map[string]*itemKind{"sword": sword}[string(text)]
	return nil
}

func TestTypesThatMarshalThemselvesJustWork(t *testing.T) {
	type embedding struct {
		counter
		Extra int
	}
	type armoury struct {
		Counter, Unset counter
		Shared, Same   *counter
		Embedding      embedding
		Weapons        map[int]weapon
		Any            any
	}
	requireKept(t, func(w *world.World, v *armoury) {
		ecs.Register[counter](w, "counter")
		shared := new(newCounter(2))
		*v = armoury{
			Counter: newCounter(1), Shared: shared, Same: shared, Embedding: embedding{newCounter(3), 4}, Any: newCounter(5),
			Weapons: map[int]weapon{0: {}, 1: {Kind: sword}, 2: {new(*sword), 9}},
		}
	}, func(t *testing.T, v *armoury) {
		assert.Equal(t, []int{2, 3, 4, 4, 4, 6}, []int{v.Counter.next(1), v.Shared.next(1), v.Same.next(1), v.Embedding.next(1), v.Embedding.Extra, v.Any.(counter).next(1)})
		assert.Nil(t, v.Unset.next)
		assert.Equal(t, map[int]weapon{0: {}, 1: {Kind: sword}, 2: {sword, 9}}, v.Weapons)
		assert.Same(t, sword, v.Weapons[1].Kind)
	})
	assert.NotEqual(t, hashOf(t, armoury{Counter: newCounter(1)}), hashOf(t, armoury{Counter: newCounter(2)}))

	w := sim.New(t, world.Config{})
	ecs.Register[armoury](w, "armoury")
	w.Spawn(armoury{Counter: newCounter(-1)})
	requireUncopyable(t, w, "world_test.armoury holds a world_test.counter in the field Counter", "short write")
}

var starterKit = []item{{"rope", 1}, {"torch", 2}}

func TestPointersOutOfTheStateAreRestoredButNotSaved(t *testing.T) {
	type spell struct {
		Cost   int
		Levels []item
		Next   *item
	}
	type outward struct {
		Kind  *itemKind
		Item  *item
		Cost  *int
		Items []item
	}
	fire, shelf := &spell{3, make([]item, 2), new(item)}, make([]item, 2)
	for _, c := range []struct {
		refusal string
		outward
	}{
		{"the field Kind", outward{Kind: sword}},
		{"the field Item", outward{Item: &starterKit[1]}},
		{"the field Cost", outward{Cost: &fire.Cost}},
		{"the field Item", outward{Item: &fire.Levels[1]}},
		{"the field Item", outward{Item: fire.Next}},
		{"the field Items", outward{Items: shelf}},
		{"", outward{Items: starterKit}},
		{"", outward{Items: fire.Levels}},
	} {
		w := sim.New(t, world.Config{})
		ecs.Register[outward](w, "outward")
		ecs.Define(w, "fire", fire)
		ecs.Define(w, "shelf", &shelf[1])
		r := ecs.SetResource(w, c.outward)
		s := w.Snapshot(nil)
		*r = outward{}
		require.NoError(t, w.Restore(s))
		assert.True(t, r.Kind == c.Kind && r.Item == c.Item && r.Cost == c.Cost && (c.Items == nil || &r.Items[0] == &c.Items[0]), "%+v", c)
		if c.refusal != "" {
			requireUnsaveable(t, w, c.refusal, "definition")
			continue
		}
		require.NoError(t, w.Load(bytes.NewReader(saved(t, w))))
		assert.Equal(t, c.Items, r.Items)
	}
}

func TestPackageVariableThatTheStatePointsToIsRewound(t *testing.T) {
	w := sim.New(t, world.Config{})
	ecs.SetResource(w, field[*item]{&starterKit[0]})
	s := w.Snapshot(nil)
	starterKit[0].Count++
	require.NoError(t, w.Restore(s))
	assert.Equal(t, 1, starterKit[0].Count)
}

func TestTimeIsSavedAsAKeyOnlyIfItWillBeFoundAgain(t *testing.T) {
	type diary struct {
		Days map[time.Time]int
		Any  map[any]int
	}
	now := time.Now()
	requireKept(t, func(_ *world.World, v *diary) {
		v.Days = map[time.Time]int{now.UTC().Round(0): 1, now.Round(0): 2}
	}, func(t *testing.T, v *diary) {
		assert.Equal(t, []int{1, 2}, []int{v.Days[now.UTC().Round(0)], v.Days[now.Round(0)]})
	})
	for _, v := range []diary{
		{Days: map[time.Time]int{now: 1}}, {Days: map[time.Time]int{now.In(time.FixedZone("ship", 60)): 1}}, {Any: map[any]int{now: 1}},
	} {
		w := sim.New(t, world.Config{})
		ecs.Register[diary](w, "diary")
		w.Spawn(v)
		requireUnsaveable(t, w, "holds a time.Time in the field", "UTC().Round(0)")
	}
}

func TestBasicTypesInInterfacesNeedNoName(t *testing.T) {
	values := func() []any {
		return []any{1, uint8(2), 0.5, "text", true, time.Second, map[string]any{"list": []any{int64(3), nil}}}
	}
	requireKept(t, func(_ *world.World, v *field[[]any]) { v.Value = values() }, func(t *testing.T, v *field[[]any]) {
		assert.Equal(t, values(), v.Value)
	})
}

func TestLogValueIsRestoredButNotSaved(t *testing.T) {
	w := sim.New(t, world.Config{})
	ecs.Register[field[slog.Attr]](w, "note")
	r := ecs.SetResource(w, field[slog.Attr]{slog.String("door", strconv.Itoa(123456))})
	require.NoError(t, w.Restore(w.Snapshot(nil)))
	assert.Equal(t, "door=123456", r.Value.String())
	requireUnsaveable(t, w, "slog.Value", "the field Value")
}

// purse marshals faithfully, into memory of its own.
type purse struct{ Coins *int }

func (p purse) MarshalText() ([]byte, error) { return []byte(strconv.Itoa(*p.Coins)), nil }

func (p *purse) UnmarshalText(text []byte) (err error) {
	p.Coins = new(int)
	*p.Coins, err = strconv.Atoi(string(text))
	return err
}

func TestMarshallingDoesNotPartWhatSharesMemory(t *testing.T) {
	type bank struct {
		Joint                    [2]purse
		Watched, InVault, Single purse
		Watcher                  *int
		Vault                    []int
		Owners                   map[purse]string `state:"owned"`
		Key                      purse
	}
	requireKept(t, func(_ *world.World, v *bank) {
		joint := purse{new(1)}
		*v = bank{Joint: [2]purse{joint, joint}, Watcher: new(2), Vault: []int{0, 3}, Single: purse{new(4)}, Key: purse{new(5)}}
		v.Watched.Coins, v.InVault.Coins, v.Owners = v.Watcher, &v.Vault[1], map[purse]string{v.Key: "Ann"}
	}, func(t *testing.T, v *bank) {
		assert.Same(t, v.Joint[0].Coins, v.Joint[1].Coins)
		assert.Same(t, v.Watcher, v.Watched.Coins)
		assert.Same(t, &v.Vault[1], v.InVault.Coins)
		assert.Equal(t, []any{4, "Ann"}, []any{*v.Single.Coins, v.Owners[v.Key]})
	})
}

// script can be copied only by its text, which leaves out how often it has run.
type script struct {
	Source string
	Runs   int
	run    func()
}

func (s script) MarshalText() ([]byte, error) { return []byte(s.Source), nil }

func (s *script) UnmarshalText(text []byte) error {
	s.Source, s.run = string(text), func() {}
	return nil
}

func TestMarshallingThatLosesAnExportedFieldIsRefused(t *testing.T) {
	w := sim.New(t, world.Config{})
	ecs.Register[script](w, "script")
	r := ecs.SetResource(w, script{Source: "open", run: func() {}})
	require.NoError(t, w.Restore(w.Snapshot(nil)))
	r.Runs++
	requireUncopyable(t, w, "world_test.script", "its field Runs comes back changed")
}
