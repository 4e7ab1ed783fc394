package avx2

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// Memory holds one record after another (AoS), and a vector needs one field of several records (SoA).
// Records are transposed sixteen bytes at a time, so that no shuffle crosses the halves of a register.

// An address gives the place of one lane's sixteen bytes. It may emit instructions to find it,
// so it is called only while code is emitted.
type address func(lane int) operand.Mem

// These take the low (0) or the high (1) numbers of each half of two vectors.
var (
	unpack32 = [2]mnemonic{build.VUNPCKLPS, build.VUNPCKHPS}                                       // and interleave float32s
	unpack64 = [2]mnemonic{build.VUNPCKLPD, build.VUNPCKHPD}                                       // and interleave float64s
	join32   = [2]mnemonic{withImmediate(build.VSHUFPS, 0x44), withImmediate(build.VSHUFPS, 0xEE)} // and put pairs of float32s side by side
)

// loadHalves reads two lanes' records into the halves of a register.
func (b *block) loadHalves(at address, low, high int) *instruction {
	return b.value(func(result operand.Op, _ []operand.Op) {
		build.VMOVUPS(at(low), xmm(result))
		build.VINSERTF128(operand.U8(1), at(high), result, result)
	})
}

// storeHalves writes the halves of a register to two lanes' records.
func (b *block) storeHalves(at address, low, high int, value *instruction) *instruction {
	return b.effect(func(args []operand.Op) {
		build.VMOVUPS(xmm(args[0]), at(low))
		build.VEXTRACTF128(operand.U8(1), args[0], at(high))
	}, value)
}

// pairs returns the two float64s at an address, of lanes 0 and 2 or of lanes 1 and 3. The key names the address.
func (b *block) pairs(key string, at address, lane int) *instruction {
	return b.once(fmt.Sprint("pairs ", key, " ", lane), func() *instruction { return b.loadHalves(at, lane, lane+2) })
}

// loadOfPair returns the first (0) or the second (1) float64 at an address, of all four lanes.
func (b *block) loadOfPair(key string, at address, which int) *instruction {
	return b.binary(unpack64[which], b.pairs(key, at, 0), b.pairs(key, at, 1))
}

// storePair writes two vectors of float64 side by side in each lane's record.
func (b *block) storePair(at address, first, second *instruction) *instruction {
	b.storeHalves(at, 0, 2, b.binary(unpack64[0], first, second))
	return b.storeHalves(at, 1, 3, b.binary(unpack64[1], first, second))
}

// Four records of three float64s that lie side by side are six pairs: (x₀ y₀) (z₀ x₁) (y₁ z₁), and the same of lanes 2 and 3.
// So each of the three vectors is one shuffle of two such pairs, and the reverse.

// tripleAt addresses the pairs of those records. The first three are for the low half of a register, and the others for the high.
func tripleAt(first operand.Mem) address {
	return func(pair int) operand.Mem { return first.Offset(16 * pair) }
}

// shuffle takes a number from each half of first, and one from each half of second: the low (0) or the high (1).
func (b *block) shuffle(first *instruction, ofFirst uint8, second *instruction, ofSecond uint8) *instruction {
	return b.binary(withImmediate(build.VSHUFPD, 0b0101*ofFirst|0b1010*ofSecond), first, second)
}

// loadOfTriple returns one of the three numbers of each record. The key names the address.
func (b *block) loadOfTriple(key string, first operand.Mem, which int) *instruction {
	pair := func(i int) *instruction {
		return b.once(fmt.Sprint("triples ", key, " ", i), func() *instruction { return b.loadHalves(tripleAt(first), i, i+3) })
	}
	return b.shuffle(pair(which/2), uint8(which%2), pair((which+3)/2), uint8((which+3)%2))
}

// storeTriples writes all three.
func (b *block) storeTriples(first operand.Mem, values [3]*instruction) {
	for i := range values {
		low, high := 2*i, 2*i+1 // among the six numbers of two records
		b.storeHalves(tripleAt(first), i, i+3, b.shuffle(values[low%3], uint8(low/3), values[high%3], uint8(high/3)))
	}
}

// transposed returns one column of a 4×4 matrix of float32s, which key names. With block.binary128 it
// transposes one matrix, and with block.binary one in each half of the registers.
func (b *block) transposed(key string, column int, row func(int) *instruction, binary func(mnemonic, *instruction, *instruction) *instruction) *instruction {
	interleaved := func(i int) *instruction {
		return b.once(fmt.Sprint("interleaved ", key, " ", i, column/2), func() *instruction {
			return binary(unpack32[column/2], row(i), row(i+1))
		})
	}
	return b.once(fmt.Sprint("transposed ", key, " ", column), func() *instruction {
		return binary(join32[column%2], interleaved(0), interleaved(2))
	})
}
