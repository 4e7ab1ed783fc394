package ecs

import (
	"reflect"
	"unsafe"
)

// column is an array of one component type. Its owner knows how many rows are in use.
//
// The array is allocated with its real type, and values that hold pointers are moved through package reflect,
// so the garbage collector sees every one. Only pointer-free values are copied as bytes.
type column struct {
	data     unsafe.Pointer
	size     uintptr // of a row, in bytes
	kind     *kind
	pointers bool
	edition  edition
	stamps   stamps
	values   reflect.Value // the slice that data points into

	lent    *rowSet   // the rows handed out as writable pointers; nil unless hosting.Store.WatchLoans asked for it
	copy    *loanCopy // what those rows held, to find writes by; nil with lent
	claimed *rowSet   // the rows that may rightly be written; nil unless the store checks Reads
}

// cell is one value in a column.
type cell struct {
	column *column
	row    int
}

// assign stores a value of the column's type.
func (c cell) assign(value any) {
	if c.column.pointers {
		c.column.values.Index(c.row).Set(reflect.ValueOf(value))
		return
	}
	// The second word of an interface that holds a pointer-free value is the value's address.
	from := (*[2]unsafe.Pointer)(unsafe.Pointer(&value))[1]
	copy(c.column.bytes(c.row, 1), unsafe.Slice((*byte)(from), c.column.size))
}

func (c *column) init(k *kind) { c.kind, c.size, c.pointers = k, k.typ.Size(), k.pointers }

// resize gives c room for capacity rows and keeps the first used.
func (c *column) resize(used, capacity int) {
	// Each steps its pointers once past the last row, and a Go pointer may not leave its allocation.
	const spare = 1
	values := reflect.MakeSlice(reflect.SliceOf(c.kind.typ), capacity+spare, capacity+spare)
	if used > 0 {
		reflect.Copy(values, c.values.Slice(0, used))
	}
	c.values, c.data = values, values.UnsafePointer()
}

func (c *column) at(row int) unsafe.Pointer { return unsafe.Add(c.data, uintptr(row)*c.size) }

// from returns the address of a row and the step to the next: nil and 0 for the stand-in for an absent column.
// The test is needed because the compiler takes the result of pointer arithmetic never to be nil.
func (c *column) from(row int) (unsafe.Pointer, uintptr) {
	if c.data == nil {
		return nil, 0
	}
	return c.at(row), c.size
}

// advance returns the address of the next row. An absent column's rows have no size, and no arithmetic may be done on its nil.
func advance(row unsafe.Pointer, size uintptr) unsafe.Pointer {
	if size == 0 {
		return row
	}
	return unsafe.Add(row, size)
}

func (c *column) bytes(row, n int) []byte { return unsafe.Slice((*byte)(c.at(row)), uintptr(n)*c.size) }

// set copies one row from a column of the same kind.
func (c *column) set(row int, from *column, fromRow int) {
	if c.pointers {
		c.values.Index(row).Set(from.values.Index(fromRow))
		return
	}
	copy(c.bytes(row, 1), from.bytes(fromRow, 1))
}

// setRows copies the first n rows of a column of the same kind.
func (c *column) setRows(row int, from *column, n int) {
	if !c.pointers {
		copy(c.bytes(row, n), from.bytes(0, n))
		return
	}
	for i := range n { // slicing a reflect.Value would allocate
		c.set(row+i, from, i)
	}
}

// fill copies one value into n rows, where n is at least 1.
func (c *column) fill(row, n int, value cell) {
	c.set(row, value.column, value.row)
	if c.pointers {
		for i := 1; i < n; i++ {
			c.set(row+i, c, row)
		}
		return
	}
	for done := 1; done < n; done *= 2 {
		copy(c.bytes(row+done, n-done), c.bytes(row, done))
	}
}

// vacate zeroes n rows that hold pointers, so that the garbage collector can free what they point to.
func (c *column) vacate(row, n int) {
	if c.pointers {
		for i := range n {
			c.values.Index(row + i).SetZero()
		}
	}
}

// rows returns rows lo to hi of c, which must hold T. The stand-in for an absent column gives nil.
func rows[T any](c *column, lo, hi int) []T {
	if c.data == nil {
		return nil
	}
	return unsafe.Slice((*T)(c.at(lo)), hi-lo)
}
