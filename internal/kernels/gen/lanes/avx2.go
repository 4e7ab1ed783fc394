package lanes

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An Assembler writes kernels to avo's global context.
type Assembler struct {
	constants map[uint64]operand.Mem
}

// constant returns 32 bytes of read-only data that repeat bits.
func (a *Assembler) constant(bits uint64) operand.Mem {
	if a.constants == nil {
		a.constants = map[uint64]operand.Mem{}
	}
	if _, ok := a.constants[bits]; !ok {
		a.constants[bits] = build.GLOBL(fmt.Sprintf("constant%016x", bits), attr.RODATA|attr.NOPTR)
		for i := range 4 {
			build.DATA(8*i, operand.U64(bits))
		}
	}
	return a.constants[bits]
}

// Write emits the kernel as a function named after it, with the suffix AVX2.
// It takes what the plain Go takes, but rounds lanes up to a whole batch, and
// wants a multiple of four rows or slots. None may be zero.
func (a *Assembler) Write(k *Kernel) {
	l := lowering{Assembler: a, kernel: k, done: map[*node]*instruction{}, shared: map[string]*instruction{}, pause: new(instruction)}
	build.TEXT(k.name+"AVX2", 0, "func"+k.signature())
	build.Pragma("noescape")
	l.params = build.Load(build.Param("params"), build.GP64())
	program := k.program()
	var advance func()
	switch k.form {
	case batchForm:
		advance = l.openBatches()
	case columnForm:
		advance = l.openColumns()
	case recordForm:
		advance = l.openRecords(program)
	}
	l.spreadParams(program)
	for _, n := range program {
		l.lower(n)
	}
	l.prefetch()
	// Either ends by counting down.
	if stretches := l.stretches(); len(stretches) > 1 {
		l.assembleStretches(stretches)
	} else {
		build.Label("loop")
		assemble(l.line)
		advance()
	}
	build.JG(operand.LabelRef("loop"))
	build.VZEROUPPER()
	build.RET()
}

// spreadParams copies each parameter to a whole vector on the stack, where an instruction can read it without
// a register. A call of a batch kernel may be too short for that to pay.
func (l *lowering) spreadParams(program []*node) {
	for _, n := range program {
		for _, arg := range n.args {
			if arg != nil && arg.op == opParam && l.done[arg] == nil && l.kernel.form != batchForm {
				l.done[arg] = &instruction{home: new(build.AllocLocal(32))}
				build.VBROADCASTSD(operand.Mem{Base: l.params, Disp: 8 * arg.offset}, vectors[0])
				build.VMOVUPS(vectors[0], *l.done[arg].home)
			}
		}
	}
}

// lowering turns a kernel's operations into instructions.
type lowering struct {
	*Assembler
	kernel *Kernel
	line   []*instruction
	done   map[*node]*instruction
	shared map[string]*instruction // the inner steps of transposes

	params, batch, ahead, bodies, sink reg.Register
	columns                            []reg.Register
	offsets                            offsets
	pause                              *instruction  // stands in the line for each
	rows                               reg.Register  // how many are left
	steps                              []operand.Mem // by which each column goes on
	finder                             finder
	pending                            *instruction // the previous number of the column being stored
}

func (l *lowering) add(in *instruction) *instruction {
	l.line = append(l.line, in)
	return in
}

// binary adds an instruction of the form "op second, first, result".
func (l *lowering) binary(op func(...operand.Op), first, second *instruction) *instruction {
	return l.add(&instruction{args: []*instruction{first, second}, memoryArg: 1,
		emit: func(result reg.VecPhysical, args []operand.Op) { op(args[1], args[0], result) }})
}

// pick returns the form of an instruction for the kernel's numbers.
func pick[T any](l *lowering, single, double T) T {
	if l.kernel.form != batchForm {
		return double
	}
	return single
}

func withImmediate(op func(...operand.Op), immediate uint8) func(...operand.Op) {
	return func(o ...operand.Op) { op(append([]operand.Op{operand.U8(immediate)}, o...)...) }
}

func (l *lowering) lower(n *node) *instruction {
	if l.done[n] == nil {
		var args []*instruction
		for _, arg := range n.args {
			if arg != nil {
				args = append(args, l.lower(arg))
			}
		}
		l.done[n] = l.instruction(n, args)
	}
	return l.done[n]
}

func (l *lowering) instruction(n *node, args []*instruction) *instruction {
	switch n.op {
	case opConst:
		single := uint64(math.Float32bits(float32(n.number)))
		return &instruction{home: new(l.constant(pick(l, single<<32|single, math.Float64bits(n.number))))}
	case opParam:
		return &instruction{
			home:      &operand.Mem{Base: l.params, Disp: 4 * n.offset},
			broadcast: func(from operand.Mem, to reg.VecPhysical) { build.VBROADCASTSS(from, to) },
		}
	case opField:
		return &instruction{home: new(l.field(n.offset))}
	case opStore:
		return l.add(&instruction{args: args, memoryArg: -1, effect: true,
			emit: func(_ reg.VecPhysical, args []operand.Op) { build.VMOVUPS(args[0], l.field(n.offset)) }})
	case opGather:
		return l.gather(n.place, n.offset)
	case opScatter:
		return l.scatter(n.place, n.offset, args)
	case opColumn:
		return l.readColumn(n.place, n.offset)
	case opStoreColumn:
		return l.writeColumn(n.place, n.offset, args[0])
	case opTruth:
		return &instruction{home: new(l.constant(-uint64(n.number)))}
	case opPause:
		return l.add(l.pause)
	case opReport:
		return l.report(args[0])
	case opCell:
		return l.readCell(n)
	case opStoreCells:
		return l.writeCells(n, args)
	case opOnly:
		return l.only(args[0])
	case opNarrow:
		return l.toDoubles(l.toSingles(args[0]))
	case opNot:
		return l.binary(build.VXORPS, args[0], &instruction{home: new(l.constant(math.MaxUint64))})
	case opFirstByte:
		return l.firstByte(args[0])
	case opWhole:
		return l.whole(args)
	case opEntry:
		return l.entry(n, args[0])
	case opSqrt:
		return l.add(&instruction{args: args, emit: func(result reg.VecPhysical, args []operand.Op) {
			pick(l, build.VSQRTPS, build.VSQRTPD)(args[0], result)
		}})
	case opSelect:
		return l.add(&instruction{args: args, memoryArg: 1, emit: func(result reg.VecPhysical, args []operand.Op) {
			pick(l, build.VBLENDVPS, build.VBLENDVPD)(args[0], args[1], args[2], result)
		}})
	}
	const lessThan = 1
	in := l.binary(map[opcode]func(...operand.Op){
		opAdd:  pick(l, build.VADDPS, build.VADDPD),
		opSub:  pick(l, build.VSUBPS, build.VSUBPD),
		opMul:  pick(l, build.VMULPS, build.VMULPD),
		opDiv:  pick(l, build.VDIVPS, build.VDIVPD),
		opMin:  pick(l, build.VMINPS, build.VMINPD),
		opMax:  pick(l, build.VMAXPS, build.VMAXPD),
		opLess: withImmediate(pick(l, build.VCMPPS, build.VCMPPD), lessThan),
		opAnd:  build.VANDPS,
		opOr:   build.VORPS,
	}[n.op], args[0], args[1])
	in.commutes = n.op == opAdd || n.op == opMul
	return in
}
