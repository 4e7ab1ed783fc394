package lanes

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Pause cuts a column kernel whose chain of roots and quotients is too long for a processor to overlap with the
// next row's. The assembly takes some rows up to the pause, and only then on from it. No result changes.
func (k *Kernel) Pause() { k.record(node{op: opPause, offset: len(k.line)}) }

// rowsAtOnce is how many go from one pause to the next together.
const rowsAtOnce = 64

// stretches cuts the line at its pauses.
func (l *lowering) stretches() (all [][]*instruction) {
	line := l.line
	for at := slices.Index(line, l.pause); at >= 0; at = slices.Index(line, l.pause) {
		all, line = append(all, slices.Clone(line[:at])), line[at+1:]
	}
	return append(all, line)
}

// assembleStretches emits the loops of a column kernel that has pauses. What one stretch leaves for a later one waits on the stack.
func (l *lowering) assembleStretches(stretches [][]*instruction) {
	cursor := build.GP64()
	carried := make([][]*instruction, len(stretches))
	total := 0
	for i, stretch := range stretches {
		for _, in := range stretch {
			if slices.ContainsFunc(slices.Concat(stretches[i+1:]...), func(later *instruction) bool { return slices.Contains(later.args, in) }) {
				carried[i], total = append(carried[i], in), total+1
			}
		}
	}
	waiting, starts := build.AllocLocal(32*total*rowsAtOnce/4), build.AllocLocal(8*len(l.columns))

	build.Label("loop")
	for i, column := range l.columns {
		build.MOVQ(column, starts.Offset(8*i))
	}
	places := 0
	for i, stretch := range stretches {
		for _, in := range carried[i] {
			home := operand.Mem{Base: cursor, Disp: 32 * places}
			places++
			stretch = slices.Insert(stretch, slices.Index(stretch, in)+1, &instruction{args: []*instruction{in}, memoryArg: -1, effect: true,
				emit: func(_ reg.VecPhysical, args []operand.Op) {
					build.VMOVUPS(args[0], home)
					in.home = &home // so it need not be spilled
				}})
		}
		for c := 0; c < len(l.columns) && i > 0; c++ {
			build.MOVQ(starts.Offset(8*c), l.columns[c])
		}
		left, label := build.GP64(), fmt.Sprint("stretch", i)
		build.MOVQ(operand.I32(rowsAtOnce), left)
		build.CMPQ(l.rows, left)
		build.CMOVQLT(l.rows, left)
		build.LEAQ(waiting, cursor)
		build.Label(label)
		assemble(stretch)
		l.stepColumns()
		build.ADDQ(operand.U32(32*total), cursor)
		build.SUBQ(operand.U8(4), left)
		build.JG(operand.LabelRef(label))
	}
	build.SUBQ(operand.U8(rowsAtOnce), l.rows)
}
