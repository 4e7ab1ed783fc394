package state

import (
	"encoding/binary"
	"math"
	"math/bits"
	"reflect"
	"unsafe"
)

func (k wireKind) isNumber() bool { return k >= wireInt && k <= wireFloat64 }

// number converts between sizes, and from integers to floats. An integer must arrive unchanged, and a float to its new precision.
func (d *decoder) number(in *input, saved wireKind, p *Plan, at unsafe.Pointer) {
	switch {
	case saved == wireInt || saved == wireUint:
		word, negative := in.uint(), false
		if saved == wireInt {
			word, negative = word>>1^-(word&1), word&1 != 0
		}
		if p.setFromInteger(at, word, negative) {
			return
		}
		if negative {
			d.unfit(p, int64(word))
		}
		d.unfit(p, word)
	case p.kind != reflect.Float32 && p.kind != reflect.Float64:
		d.unfit(p, saved)
	case saved == wireFloat32 && p.kind == reflect.Float32:
		*(*uint32)(at) = binary.LittleEndian.Uint32(in.take(4)) // as bits, which a NaN's might not survive otherwise
	case saved == wireFloat32:
		*(*float64)(at) = float64(math.Float32frombits(binary.LittleEndian.Uint32(in.take(4))))
	case p.kind == reflect.Float64:
		*(*uint64)(at) = binary.LittleEndian.Uint64(in.take(8))
	default:
		value := math.Float64frombits(binary.LittleEndian.Uint64(in.take(8)))
		// Rounding loses more than half a unit in the last place only where it overflows or underflows.
		if math.Abs(float64(float32(value))-value) > 0x1p-24*math.Abs(value) {
			d.unfit(p, value)
		}
		*(*float32)(at) = float32(value)
	}
}

// setFromInteger reports whether the type holds the number exactly. A negative one is in two's complement.
func (p *Plan) setFromInteger(at unsafe.Pointer, word uint64, negative bool) bool {
	if p.kind <= reflect.Uintptr {
		p.setInteger(at, word)
		return p.integer(at) == word && negative == (p.isSigned() && int64(word) < 0)
	}
	magnitude, value := word, float64(word)
	if negative {
		magnitude, value = -word, float64(int64(word))
	}
	digits := bits.Len64(magnitude) - bits.TrailingZeros64(magnitude)
	if p.kind == reflect.Float32 {
		*(*float32)(at) = float32(value)
		return digits <= 24
	}
	*(*float64)(at) = value
	return digits <= 53
}

func (p *Plan) setInteger(at unsafe.Pointer, v uint64) {
	switch p.size {
	case 1:
		*(*uint8)(at) = uint8(v)
	case 2:
		*(*uint16)(at) = uint16(v)
	case 4:
		*(*uint32)(at) = uint32(v)
	default:
		*(*uint64)(at) = v
	}
}
