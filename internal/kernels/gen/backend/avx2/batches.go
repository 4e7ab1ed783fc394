package avx2

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
)

// batchLoop takes one batch of eight constraints at a time.
type batchLoop struct {
	program *ir.Program
	code    *block

	batch, bodies reg.Register
	ahead         reg.Register // the batch to prefetch
	sink          reg.Register // the offset from bodies of a dummy body on the stack
	lanesLeft     operand.Mem  // in a register it would call for R15, which dynamic linking overwrites
	offsets       bodyOffsets
}

// bodyOffsets are the registers that hold one vector of a batch's body offsets. There are only enough for one.
type bodyOffsets struct {
	vector int
	lanes  [8]reg.GPVirtual
}

func newBatchLoop(p *ir.Program, b *block) *batchLoop {
	l := &batchLoop{program: p, code: b, batch: loadParam("batches"), bodies: loadParam("bodies"), lanesLeft: build.AllocLocal(8)}
	lanes := loadParam("lanes")
	build.MOVQ(lanes, l.lanesLeft)
	// What lies beyond a short run is likely to be of no use, so such a run prefetches itself.
	l.ahead = build.GP64()
	build.LEAQ(l.field(batchesAhead*p.BatchSize), l.ahead)
	build.CMPQ(lanes, operand.U8(8*batchesAhead))
	build.CMOVQLE(l.batch, l.ahead)
	// Writes to bodies that cannot move go to the stack, so that threads share no cache line.
	l.sink = build.GP64()
	build.LEAQ(build.AllocLocal(64), l.sink)
	build.SUBQ(l.bodies, l.sink)
	return l
}

func (l *batchLoop) emit() {
	l.code.interleavePrefetches(l.linesAhead())
	build.Label("loop")
	machine.Emit(l.code.code)
	build.ADDQ(operand.U32(32*l.program.BatchSize), l.batch)
	build.ADDQ(operand.U32(32*l.program.BatchSize), l.ahead)
	build.SUBQ(operand.U8(8), l.lanesLeft)
}

// linesAhead returns the cache lines of a later batch that the kernel will touch.
func (l *batchLoop) linesAhead() (lines []operand.Mem) {
	touched := make([]bool, l.program.BatchSize)
	for n := range l.program.Nodes(ir.OpField, ir.OpStoreField) {
		touched[n.Offset] = true
	}
	for v := 0; v < len(touched); v++ {
		if v < ir.EndVectors || touched[v] {
			lines = append(lines, operand.Mem{Base: l.ahead, Disp: 32 * v})
			v++ // a line holds two vectors
		}
	}
	return lines
}

func (l *batchLoop) lower(n *ir.Node, args []*instruction) *instruction {
	switch n.Op {
	case ir.OpField:
		return &instruction{Home: l.field(n.Offset)}
	case ir.OpStoreField:
		return l.code.store(args[0], l.field(n.Offset))
	case ir.OpGather:
		return l.gather(ir.End(n.Place), n.Offset)
	case ir.OpScatter:
		return l.scatter(ir.End(n.Place), n.Offset, args)
	default:
		panic(fmt.Sprintf("avx2: %s is a batch kernel, which cannot have operation %d", l.program.Name, n.Op))
	}
}

func (l *batchLoop) field(vector int) operand.Mem {
	return operand.Mem{Base: l.batch, Disp: 32 * vector}
}

// body addresses a float32 of each lane's body through the given vector of offsets.
func (l *batchLoop) body(vector, offset int, writing bool) address {
	return func(lane int) operand.Mem {
		if l.offsets.vector != vector {
			l.offsets = bodyOffsets{vector: vector}
		}
		index := l.offsets.lanes[lane]
		if index == nil {
			index = build.GP64()
			l.offsets.lanes[lane] = index
			build.MOVL(l.field(vector).Offset(4*lane), index.As32())
			if writing {
				build.TESTQ(index, index)
				build.CMOVQEQ(l.sink, index)
			}
		}
		at := operand.Mem{Base: l.bodies, Index: index, Scale: 1, Disp: 4 * offset}
		if l.program.WideBodies {
			at.Scale = 2
		}
		return at
	}
}

func (l *batchLoop) gather(end ir.End, offset int) *instruction {
	b, quad := l.code, offset&^3
	key := fmt.Sprint("body ", end, quad)
	return b.transposed(key, offset&3, func(lane int) *instruction {
		return b.once(fmt.Sprint(key, " ", lane), func() *instruction {
			return b.loadHalves(l.body(end.ReadVector(), quad, false), lane, lane+4)
		})
	}, b.binary)
}

func (l *batchLoop) scatter(end ir.End, offset int, values []*instruction) (last *instruction) {
	b, to := l.code, l.body(end.WriteVector(), offset, true)
	for i, unpack := range unpack32 {
		xy, zw := b.binary(unpack, values[0], values[1]), b.binary(unpack, values[2], values[3])
		for j, join := range join32 {
			lane := 2*i + j
			last = b.storeHalves(to, lane, lane+4, b.binary(join, xy, zw))
		}
	}
	return last
}
