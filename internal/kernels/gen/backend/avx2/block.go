package avx2

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/regalloc"
)

type instruction = regalloc.Instruction[operand.Op]

// A mnemonic emits one machine instruction. The destination comes last.
type mnemonic = func(...operand.Op)

var machine = regalloc.Machine[operand.Op]{
	Registers: []operand.Op{
		reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7,
		reg.Y8, reg.Y9, reg.Y10, reg.Y11, reg.Y12, reg.Y13, reg.Y14, reg.Y15,
	},
	Move:    func(from, to operand.Op) { build.VMOVUPS(from, to) },
	NewSlot: func() operand.Op { return build.AllocLocal(32) },
}

func loadParam(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// xmm returns the lower half of a vector register.
func xmm(o operand.Op) reg.Register { return o.(reg.VecPhysical).AsX() }

func withImmediate(op mnemonic, immediate uint8) mnemonic {
	return func(o ...operand.Op) { op(append([]operand.Op{operand.U8(immediate)}, o...)...) }
}

// A block is the body of a loop, before its registers are allocated.
type block struct {
	code      []*instruction
	constants constants
	shared    map[string]*instruction // see once
}

func (b *block) add(in *instruction) *instruction {
	b.code = append(b.code, in)
	return in
}

// once returns what create added when it was first called with the same key. Transposes share their inner steps this way.
func (b *block) once(key string, create func() *instruction) *instruction {
	if b.shared[key] == nil {
		b.shared[key] = create()
	}
	return b.shared[key]
}

// value adds an instruction whose arguments must be in registers.
func (b *block) value(emit func(result operand.Op, args []operand.Op), args ...*instruction) *instruction {
	return b.add(&instruction{Args: args, Emit: emit})
}

// effect returns an instruction that has no result.
func effect(emit func(args []operand.Op), args ...*instruction) *instruction {
	return &instruction{Args: args, Effect: true, Emit: func(_ operand.Op, args []operand.Op) { emit(args) }}
}

func (b *block) effect(emit func(args []operand.Op), args ...*instruction) *instruction {
	return b.add(effect(emit, args...))
}

func (b *block) store(value *instruction, to operand.Mem) *instruction {
	return b.effect(func(args []operand.Op) { build.VMOVUPS(args[0], to) }, value)
}

// unary adds "op arg, result".
func (b *block) unary(op mnemonic, arg *instruction) *instruction {
	return b.add(&instruction{Args: []*instruction{arg}, MemoryArg: regalloc.FirstArg,
		Emit: func(result operand.Op, args []operand.Op) { op(args[0], result) }})
}

// binary adds "op second, first, result".
func (b *block) binary(op mnemonic, first, second *instruction) *instruction {
	return b.add(&instruction{Args: []*instruction{first, second}, MemoryArg: regalloc.SecondArg,
		Emit: func(result operand.Op, args []operand.Op) { op(args[1], args[0], result) }})
}

// binary128 is binary on the lower halves of the registers.
func (b *block) binary128(op mnemonic, first, second *instruction) *instruction {
	return b.value(func(result operand.Op, args []operand.Op) { op(xmm(args[1]), xmm(args[0]), xmm(result)) }, first, second)
}

// toFloat32 converts four float64s, into the lower half of a register.
func (b *block) toFloat32(v *instruction) *instruction {
	return b.once(fmt.Sprintf("float32 %p", v), func() *instruction {
		return b.value(func(result operand.Op, args []operand.Op) { build.VCVTPD2PSY(args[0], xmm(result)) }, v)
	})
}

func (b *block) toFloat64(v *instruction) *instruction {
	return b.value(func(result operand.Op, args []operand.Op) { build.VCVTPS2PD(xmm(args[0]), result) }, v)
}
