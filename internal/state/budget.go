package state

import (
	"math/bits"
	"reflect"
)

// A budget is the memory that reading a file may yet take. Every value takes a byte of the file, so that is bounded
// by the file's length but for two things: objects that are read more than once, and values that are far
// larger than what is saved of them, by fields that are scratch or have been added since.
type budget struct {
	plain uint64 // for tables, for the bytes that are read, and for the first bytes of each value
	bulk  uint64 // for the rest of each value
}

const (
	plainBase     = 16 << 20
	bulkBase      = 512 << 20 << (bits.UintSize / 64 * 2) // 2 GiB where memory can be that large
	budgetPerByte = 256
	plainPerValue = 64
)

func budgetFor(length int) budget {
	return budget{plainBase + budgetPerByte*uint64(length), bulkBase + budgetPerByte*uint64(length)}
}

func take(from *uint64, n int, size uintptr) bool {
	if size > 0 && uint64(n) > *from/uint64(size) {
		return false
	}
	*from -= uint64(n) * uint64(size)
	return true
}

func (b *budget) spend(n int, size uintptr) {
	if !take(&b.plain, n, size) {
		damaged("it asks for far more memory than a file of its length can need")
	}
}

func allocate[T any](b *budget, n int) []T {
	b.spend(n, reflect.TypeFor[T]().Size())
	return make([]T, n)
}

// list returns n zero values.
func (b *budget) list(p *Plan, n int) List {
	plain := min(p.size, plainPerValue)
	b.spend(n, plain)
	if !take(&b.bulk, n, p.size-plain) {
		fail("%d values of %v, at %d bytes each, need far more memory than a save of this length may ask for; "+
			"if the type has grown since the save, keep its new data behind a slice or a pointer", n, p.Type, p.size)
	}
	return p.list(n)
}

// needs is what reading a file that is being written will take.
type needs struct {
	bytes  uint64
	placed uint64 // values in the arrays of placements, which take no bytes of the file
}

func (n *needs) values(p *Plan, count int) { n.bytes += uint64(count) * uint64(p.size) }

// padding returns how much to add to a file for its budget to be enough. It counts on half of the smallest
// budget of any platform, which leaves the rest for larger words and for fields that are yet to be added.
func (n needs) padding(length int) int {
	const smallestBulkBase = 512 << 20
	beyond := func(need, base uint64) uint64 { return (need - min(need, base/2)) / (budgetPerByte / 2) }
	least := max(beyond(n.bytes, smallestBulkBase), beyond(n.placed*plainPerValue, plainBase))
	return int(least - min(least, uint64(length)))
}
