package world_test

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"math/big"
	"net/netip"
	"net/url"
	"os"
	"testing"
	"time"
	"unique"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/replicate"
)

var typesFixture = flag.String("types-fixture", "", "write a save of every kind of value to this `file`, as the fixture of a new version of the format")

// pinnedSave returns a file that is never rewritten, since players have ones like it.
func pinnedSave(t *testing.T, name, sum string) *bytes.Reader {
	save, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	require.Equal(t, sum, fmt.Sprintf("%x", sha256.Sum256(save)))
	return bytes.NewReader(save)
}

// heirloom holds those of Go's types that version 1 of the format saved as their fields.
type heirloom struct {
	item
	Addresses []netip.Addr
	At        time.Time
	Int       *big.Int
	Word      unique.Handle[string]
	URL       *url.URL
}

func oldHeirloom() heirloom {
	return heirloom{
		item:      item{"clock", 1},
		Addresses: []netip.Addr{netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("::ffff:192.0.2.1"), netip.MustParseAddr("fe80::1%zone"), {}},
		At:        time.Unix(1_700_000_000, 5).UTC(), Int: big.NewInt(-12345), Word: unique.Make("word"),
		URL: &url.URL{Scheme: "https", User: url.User("name"), Host: "example.invalid"},
	}
}

func TestVersion1SaveOfGosOwnTypesOpensRight(t *testing.T) {
	const name, sum = "version1_types.save", "964286d8dd02c5e57e5397a307bae53783b7fc250d6625b5529905a4a38c5d9a"
	w := sim.New(t, world.Config{})
	ecs.Register[heirloom](w, "heirloom")
	ecs.Register[replicate.ID](w, "game.ID")
	require.NoError(t, w.Load(pinnedSave(t, name, sum)))
	want, got := oldHeirloom(), *ecs.Resource[heirloom](w)
	assert.Equal(t, want, got)
	assert.True(t, want.Word == got.Word && [4]netip.Addr(want.Addresses) == [4]netip.Addr(got.Addresses))
	assert.Equal(t, 1, ecs.Select(w, ecs.With[replicate.ID]()).Count())
	assert.Empty(t, w.DroppedFields())

	// It does not say which fields were embedded, so one whose type has been renamed cannot be matched.
	type renamed item
	w = sim.New(t, world.Config{})
	ecs.Register[struct{ renamed }](w, "heirloom")
	ecs.Register[replicate.ID](w, "game.ID")
	assert.ErrorContains(t, w.Load(pinnedSave(t, name, sum)), "the field Name of heirloom seems to have been renamed")
}

func TestVersion2SaveOpens(t *testing.T) {
	type kinds struct {
		heirloom
		Items   []item
		Belt    [2]int
		Held    *item
		Slot    *int
		Kind    *itemKind
		Weapon  weapon
		Counter counter
	}
	prepare := func(w *world.World) {
		ecs.Register[kinds](w, "kinds")
		ecs.Define(w, "sword", sword)
	}
	if *typesFixture != "" {
		w := playground(t)
		prepare(w)
		k := ecs.SetResource(w, kinds{heirloom: oldHeirloom(), Items: make([]item, 2, 5), Kind: sword, Weapon: weapon{Kind: sword}, Counter: newCounter(4)})
		k.Held, k.Slot = &k.Items[1], &k.Belt[1]
		require.NoError(t, os.WriteFile(*typesFixture, saved(t, w), 0o644))
	}
	w, logic := emptyPlayground(t)
	prepare(w)
	require.NoError(t, w.Load(pinnedSave(t, "version2.save", "ee3a95dc52dd9ec64845fc9ea8276895b224e96619a35d264067c1e74342a0b1")))
	k := ecs.Resource[kinds](w)
	assert.Equal(t, oldHeirloom(), k.heirloom)
	assert.True(t, k.Held == &k.Items[1] && k.Slot == &k.Belt[1] && k.Kind == sword && k.Weapon.Kind == sword)
	assert.Equal(t, []int{5, 4}, []int{cap(k.Items), k.Counter.next(0)})
	requirePlayground(t, w, logic)
}

func TestReplicatedEntitiesAreSavedWithNoRegistration(t *testing.T) {
	from, to := sim.New(t, world.Config{}), sim.New(t, world.Config{})
	e := from.Spawn(replicate.ID(7))
	ecs.Register[replicate.ID](to, "game.ID")
	for _, w := range []*world.World{to, sim.New(t, world.Config{})} {
		require.NoError(t, w.Load(bytes.NewReader(saved(t, from))))
		assert.Equal(t, []any{replicate.ID(7)}, w.Components(e))
	}
}
