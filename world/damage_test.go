package world_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

// The functions below follow docs/saving.md, not the code that reads and writes saves.

func crc(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(nil, crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)))
}

func headerOf(version uint32, length uint64) []byte {
	head := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32([]byte("FULCRUM\x1a"), version), length)
	return append(head, crc(head)...)
}

func bodyOf(save []byte) []byte { return save[24 : len(save)-4] }

func sealed(body []byte) []byte { return sealedAs(2, body) }

func sealedAs(version uint32, body []byte) []byte {
	return slices.Concat(headerOf(version, uint64(len(body))), body, crc(body))
}

// forged returns a save of version 1 whose body is the given numbers and strings.
func forged(parts ...any) []byte {
	var body []byte
	for _, part := range parts {
		if text, ok := part.(string); ok {
			body = append(binary.AppendUvarint(body, uint64(len(text))), text...)
		} else {
			body = binary.AppendUvarint(body, uint64(part.(int)))
		}
	}
	return sealedAs(1, body)
}

// requireRefused checks the error, that it took little memory, and that the world is as it was.
func requireRefused(t *testing.T, w *world.World, save []byte, cause string) {
	t.Helper()
	hash := w.Hash()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := w.Load(bytes.NewReader(save))
	runtime.ReadMemStats(&after)
	require.ErrorContains(t, err, cause)
	require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(4<<20), cause)
	require.Equal(t, hash, w.Hash())
}

func TestSaveCutShortOrWithAnyByteFlippedIsRefused(t *testing.T) {
	w := sim.New(t, world.Config{})
	sim.Floor(w)
	save := saved(t, w)
	require.Equal(t, save, sealed(bodyOf(save)))
	require.NoError(t, w.Advance(1))
	hash := w.Hash()
	for i := range save {
		err := w.Load(bytes.NewReader(save[:i]))
		require.ErrorContains(t, err, "cut short")
		require.ErrorIs(t, err, io.ErrUnexpectedEOF)

		save[i] ^= 1 << (i % 8)
		require.ErrorContains(t, w.Load(bytes.NewReader(save)), "damaged")
		save[i] ^= 1 << (i % 8)
	}
	assert.Equal(t, hash, w.Hash())
}

func TestBadSavesAreRefusedByCause(t *testing.T) {
	w := playground(t)
	body := bodyOf(saved(t, w))
	const huge, integer, structure, list = 1 << 30, 2, 7, 8
	// With no objects, two entity indices of which none is free, and one table of the second.
	table := func(types []any, rest ...any) []byte {
		return forged(slices.Concat([]any{1, "points"}, types, []any{0, 1, 0, 2, 0, 0, 1, 1, 0, 1}, rest)...)
	}
	plain := []any{2, structure, 1, "N", 1, integer}
	for cause, save := range map[string][]byte{
		"not a saved world":                           []byte("v 1 2 3\nv 4 5 6\nv 7 8 9\nf 1 2 3\n"),
		"version 3, and this program reads up to 2":   sealedAs(3, body),
		"claims a length of 1073741828 bytes":         append(headerOf(1, huge), body...),
		"a length of 18446744073709551615 bytes":      append(headerOf(1, 1<<64-1), body...),
		"claims a length of 1073741824 where 0 bytes": forged(huge),
		"claims a length of 1073741824 where 1 bytes": table(plain, huge, 1),
		"claims a length of 1073741824 where 2 bytes": table([]any{2, structure, 1, "M", 1, list, 1}, 1, 1, 1, 0, 0, 0, 2*huge+1, 0, 0),
		"nested more than":                            table([]any{1, structure, 1, "M", 0}, 1, 1, 1, 0, 0, 0, 0, 0),
		"entity 1 is in the wrong place":              table(plain, 2, 1, 1, 0, 0, 0),
		"refers to entity 9":                          table(plain, 1, 9, 0, 0, 0),
		"has points twice":                            table(plain, 1, 1, 2, 0, 0, 0, 4, 0, 0, 0, 4, 0, 0),
		"no clock or no root bubble":                  table(plain, 1, 1, 1, 0, 0, 0, 4, 0, 0),
		"1 bytes are left over":                       sealed(append(slices.Clone(body), 0)),
	} {
		requireRefused(t, w, save, cause)
	}
	requireRefused(t, registered(t, world.Config{}), sealed(body), `the type "cast", which is not registered`)
}

// Fields that a save lacks take memory too, so a short file could otherwise ask for gigabytes.
func TestSaveThatWouldSwellIsRefused(t *testing.T) {
	type vast struct{ Map [1 << 20]byte }
	from, to := sim.New(t, world.Config{}), sim.New(t, world.Config{})
	ecs.Register[struct{}](from, "thing")
	ecs.Register[vast](to, "thing")
	from.SpawnBatch(4000, struct{}{})
	requireRefused(t, to, saved(t, from), "far more memory")
}

func TestSaveWhoseLanesCannotBeWalkedIsRefused(t *testing.T) {
	from := playground(t)
	solved := reflect.ValueOf(&bridge.Of(from).Bubbles.Root().Scene.Islands.Graph).Elem().FieldByName("solved")
	reflect.NewAt(solved.Type(), solved.Addr().UnsafePointer()).Elem().SetInt(-1)
	w, logic := emptyPlayground(t)
	requireRefused(t, w, saved(t, from), "does not hold together")
	require.NoError(t, w.Load(sim.SaveOfOtherRelease(from)))
	requirePlayground(t, w, logic)
}

// loadAnything checks what holds for every body with a good checksum: an error
// leaves the world as it was, and otherwise it can be stepped, hashed, rewound and saved.
func loadAnything(t *testing.T, w *world.World, start *world.Snapshot, body []byte) (loaded bool) {
	require.NoError(t, w.Restore(start))
	hash := w.Hash()
	if err := w.Load(bytes.NewReader(sealed(body))); err != nil {
		require.NotContains(t, err.Error(), "runtime error")
		require.Equal(t, hash, w.Hash())
		return false
	}
	_ = w.Step(1.0 / 60) // bad data may be reported
	hash = w.Hash()
	require.NoError(t, w.Restore(w.Snapshot(nil)))
	require.Equal(t, hash, w.Hash())
	require.NoError(t, w.Save(io.Discard))
	return true
}

func TestForgedSavesNeverPanicInLoad(t *testing.T) {
	w := playground(t)
	start, body, random := w.Snapshot(nil), bodyOf(saved(t, w)), ecs.Random{State: 1}
	loaded := 0
	for range 150 {
		changed := slices.Clone(body)
		for range 1 + random.IntN(6) {
			changed[random.IntN(len(changed))] = byte(random.Uint64() >> random.IntN(64))
		}
		if loadAnything(t, w, start, changed) {
			loaded++
		}
	}
	assert.True(t, loaded > 10 && loaded < 140, "both outcomes must be tried, but %d loaded", loaded)
}

func FuzzLoad(f *testing.F) {
	w := playground(f)
	start := w.Snapshot(nil)
	f.Add(bodyOf(saved(f, w)))
	empty, _ := emptyPlayground(f)
	f.Add(bodyOf(saved(f, empty)))
	f.Fuzz(func(t *testing.T, body []byte) { loadAnything(t, w, start, body) })
}
