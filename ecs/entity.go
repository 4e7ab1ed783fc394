package ecs

import (
	"fmt"
	"math"

	"github.com/fulcrum/fulcrum/internal/state"
)

// Entity identifies a thing in a [Store]. It is comparable, and the zero Entity means none. No two
// entities of a store are ever equal: an index is reused only with a new generation.
type Entity struct{ index, generation uint32 }

// EntityFromBits is the inverse of [Entity.Bits]. Any bits are safe: those that match no entity give a dead one.
func EntityFromBits(bits uint64) Entity { return Entity{uint32(bits), uint32(bits >> 32)} }

// Bits packs e into an integer, for the network. The zero Entity gives 0.
func (e Entity) Bits() uint64 { return uint64(e.generation)<<32 | uint64(e.index) }

// Index is a small number that no other living entity has, for side tables. Only the zero Entity has index 0.
func (e Entity) Index() uint32 { return e.index }

// IsZero reports whether e is the zero Entity, which means none.
func (e Entity) IsZero() bool { return e == Entity{} }

// String gives the index and the generation, as in "41v2".
func (e Entity) String() string { return fmt.Sprintf("%dv%d", e.index, e.generation) }

// Values of record.table that name no table. Both fail the bounds check that looking up a column makes anyway.
const (
	vacant   = math.MaxUint32     // the index is not in use
	unplaced = math.MaxUint32 - 1 // spawned inside a loop that has not ended
)

// record says where the entity with one index is.
type record struct {
	generation uint32
	table      uint32
	row        uint32 // while vacant, the next vacant index
	sources    uint32 // its place in Store.sources if it is a relation's target, or 0
}

// directory hands out entities and finds them again.
type directory struct {
	records []record // by index; index 0 is never used
	births  []uint64 // by index: the entity's place in the order of spawning, from 1
	free    uint32   // the head of the list of vacant indices, or 0
	spawned uint64
	living  int
	changes state.Journal // of generations and births
}

func (d *directory) alive(e Entity) bool {
	if uint(e.index) >= uint(len(d.records)) {
		return false
	}
	r := &d.records[e.index]
	return r.generation == e.generation && r.table != vacant
}

// mostEntities is the most that may live at once. Even without components they take 4 GB.
const mostEntities = 1 << 27

// demandRoom panics if there would be too many entities. A wrong count then gets a message, where
// running out of memory would end the process.
func (d *directory) demandRoom(n int) {
	if n > mostEntities-d.living {
		panic(fmt.Sprintf("ecs: %d more entities beside %d would pass the limit of %d; despawn those that are done with", n, d.living, mostEntities))
	}
}

// reserve returns a new entity that is in no table yet.
func (d *directory) reserve() Entity {
	if d.free == 0 {
		d.demandRoom(1)
		d.free = uint32(len(d.records))
		d.records = append(d.records, record{})
		d.births = append(d.births, 0)
	}
	index := d.free
	r := &d.records[index]
	d.free = r.row
	r.generation++
	r.table = unplaced
	d.spawned++
	d.births[index] = d.spawned
	d.changes.Touch(int32(index))
	d.living++
	return Entity{index, r.generation}
}

func (d *directory) release(e Entity) {
	r := &d.records[e.index]
	r.table, r.sources = vacant, 0
	d.living--
	if r.generation < math.MaxUint32 { // an index that has run out of generations is never used again
		r.row = d.free
		d.free = e.index
	}
}
