// Package plain turns a game's input into bytes and back, the same on every platform.
package plain

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// MaxSize is the most bytes that a value may take.
const MaxSize = 1024

// A Codec encodes a T as its numbers and booleans, unexported ones too, in order:
// each in its own size, little-endian, and int and uint in eight bytes.
type Codec[T any] struct {
	leaves []leaf
	size   int
	layout string
}

type leaf struct {
	offset uintptr
	kind   reflect.Kind
	size   int // in memory
}

// New returns the codec of T, or an error that names a field that is not plain data.
func New[T any]() (*Codec[T], error) {
	c, t := new(Codec[T]), reflect.TypeFor[T]()
	var err error
	c.layout, err = c.walk(t, 0, t.String())
	if err != nil {
		return nil, err
	}
	return c, nil
}

// walk lists the leaves of a value at an offset, and returns its layout.
func (c *Codec[T]) walk(t reflect.Type, offset uintptr, path string) (layout string, err error) {
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		fields := make([]string, t.NumField())
		for i := 0; i < len(fields) && err == nil; i++ {
			f := t.Field(i)
			layout, err = c.walk(f.Type, offset+f.Offset, path+"."+f.Name)
			fields[i] = f.Name + " " + layout
		}
		return "{" + strings.Join(fields, "; ") + "}", err
	case kind == reflect.Array:
		for i := 0; i < t.Len() && err == nil; i++ {
			layout, err = c.walk(t.Elem(), offset+uintptr(i)*t.Elem().Size(), path+"[]")
		}
		return fmt.Sprintf("[%d]%s", t.Len(), layout), err
	case kind < reflect.Bool || kind > reflect.Float64 || kind == reflect.Uintptr:
		return "", fmt.Errorf("fulcrum: the input %s is of kind %v; build an input from numbers, booleans, arrays and structs", path, kind)
	}
	l := leaf{offset, t.Kind(), int(t.Size())}
	c.leaves, c.size = append(c.leaves, l), c.size+l.encodedSize()
	if c.size > MaxSize {
		return "", fmt.Errorf("fulcrum: the input %v takes over %d bytes; send what the player did, not its results", reflect.TypeFor[T](), MaxSize)
	}
	return l.kind.String(), nil
}

func (l leaf) encodedSize() int {
	if l.kind == reflect.Int || l.kind == reflect.Uint {
		return 8
	}
	return l.size
}

// Size returns the bytes that every value takes.
func (c *Codec[T]) Size() int { return c.size }

// Layout describes T by its fields' names and kinds, as in "{X float64; Keys [2]uint8}".
func (c *Codec[T]) Layout() string { return c.layout }

// Append appends the encoding of *v.
func (c *Codec[T]) Append(out []byte, v *T) []byte {
	for _, l := range c.leaves {
		p := unsafe.Add(unsafe.Pointer(v), l.offset)
		switch {
		case l.kind == reflect.Int:
			out = binary.LittleEndian.AppendUint64(out, uint64(*(*int)(p)))
		case l.kind == reflect.Uint:
			out = binary.LittleEndian.AppendUint64(out, uint64(*(*uint)(p)))
		case l.size == 1:
			out = append(out, *(*uint8)(p))
		case l.size == 2:
			out = binary.LittleEndian.AppendUint16(out, *(*uint16)(p))
		case l.size == 4:
			out = binary.LittleEndian.AppendUint32(out, *(*uint32)(p))
		default:
			out = binary.LittleEndian.AppendUint64(out, *(*uint64)(p))
		}
	}
	return out
}

// Decode returns the value at the start of in, which must hold Size bytes. Any bytes give a valid value.
func (c *Codec[T]) Decode(in []byte) (v T) {
	for _, l := range c.leaves {
		p := unsafe.Add(unsafe.Pointer(&v), l.offset)
		switch {
		case l.kind == reflect.Bool:
			*(*bool)(p) = in[0] != 0
		case l.kind == reflect.Int, l.kind == reflect.Uint:
			*(*uint)(p) = uint(binary.LittleEndian.Uint64(in))
		case l.size == 1:
			*(*uint8)(p) = in[0]
		case l.size == 2:
			*(*uint16)(p) = binary.LittleEndian.Uint16(in)
		case l.size == 4:
			*(*uint32)(p) = binary.LittleEndian.Uint32(in)
		default:
			*(*uint64)(p) = binary.LittleEndian.Uint64(in)
		}
		in = in[l.encodedSize():]
	}
	return v
}

// Same reports whether two values have the same bits. Unlike ==, it tells −0 from 0, and finds NaN equal to itself.
func (c *Codec[T]) Same(a, b *T) bool {
	for _, l := range c.leaves {
		if l.bytes(unsafe.Pointer(a)) != l.bytes(unsafe.Pointer(b)) {
			return false
		}
	}
	return true
}

func (l leaf) bytes(value unsafe.Pointer) string {
	return unsafe.String((*byte)(unsafe.Add(value, l.offset)), l.size)
}
