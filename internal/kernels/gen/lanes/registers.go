package lanes

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An instruction gives a vector, or has an effect, from up to three others.
type instruction struct {
	args []*instruction
	emit func(result reg.VecPhysical, args []operand.Op)
	// memoryArg is the one argument that may come straight from memory, or -1.
	memoryArg int
	commutes  bool
	effect    bool

	// home is where the value can be read from: its source if it is a leaf,
	// or the stack once it has been spilled.
	home      *operand.Mem
	broadcast func(operand.Mem, reg.VecPhysical) // set if home holds a single number

	uses     []int // positions that have yet to read it
	register int   // -1 if in none
}

func (in *instruction) nextUse() int {
	if len(in.uses) == 0 {
		return math.MaxInt
	}
	return in.uses[0]
}

var vectors = [...]reg.VecPhysical{
	reg.Y0, reg.Y1, reg.Y2, reg.Y3, reg.Y4, reg.Y5, reg.Y6, reg.Y7,
	reg.Y8, reg.Y9, reg.Y10, reg.Y11, reg.Y12, reg.Y13, reg.Y14, reg.Y15,
}

// soon is how near a value's next use must be for it to earn a register when
// it could be read from memory instead.
const soon = 10

// allocator assigns the vector registers, since avo does not spill. When it
// runs out it evicts the value whose next use is farthest (Belady, 1966).
type allocator struct {
	held  [len(vectors)]*instruction
	slots []operand.Mem // free places on the stack
	stack map[*instruction]bool
}

// assemble emits a straight line of instructions.
func assemble(line []*instruction) {
	for at, in := range line {
		for _, arg := range in.args {
			arg.uses, arg.register = append(arg.uses, at), -1
		}
	}
	a := allocator{stack: map[*instruction]bool{}}
	for at, in := range line {
		if in.commutes && in.args[0].register < 0 && in.args[1].register >= 0 {
			in.args[0], in.args[1] = in.args[1], in.args[0]
		}
		args := make([]operand.Op, len(in.args))
		for i, arg := range in.args {
			cold := len(arg.uses) == 1 || arg.uses[1] > at+soon
			if i == in.memoryArg && arg.register < 0 && arg.broadcast == nil && cold {
				args[i] = *arg.home
			} else {
				args[i] = a.load(arg)
			}
		}
		var freed []operand.Mem // not to be spilled into before the instruction has read them
		for _, arg := range in.args {
			if a.used(arg) && a.stack[arg] {
				freed = append(freed, *arg.home)
			}
		}
		var result reg.VecPhysical
		if !in.effect {
			result = a.take(in)
		}
		in.emit(result, args)
		a.slots = append(a.slots, freed...)
	}
}

func (a *allocator) load(in *instruction) reg.VecPhysical {
	switch {
	case in.register >= 0:
	case in.broadcast != nil:
		in.broadcast(*in.home, a.take(in))
	default:
		build.VMOVUPS(*in.home, a.take(in))
	}
	return vectors[in.register]
}

// used notes one use of in, and reports whether it was the last, which frees its register.
func (a *allocator) used(in *instruction) bool {
	in.uses = in.uses[1:]
	if len(in.uses) == 0 && in.register >= 0 {
		a.held[in.register] = nil
	}
	return len(in.uses) == 0
}

// take gives in a register.
func (a *allocator) take(in *instruction) reg.VecPhysical {
	best := 0
	for r, other := range a.held {
		if other == nil {
			best = r
			break
		}
		if other.nextUse() > a.held[best].nextUse() {
			best = r
		}
	}
	if evicted := a.held[best]; evicted != nil {
		if evicted.home == nil {
			a.spill(evicted)
		}
		evicted.register = -1
	}
	a.held[best], in.register = in, best
	return vectors[best]
}

func (a *allocator) spill(in *instruction) {
	if len(a.slots) == 0 {
		a.slots = append(a.slots, build.AllocLocal(32))
	}
	slot := a.slots[0]
	a.slots = a.slots[1:]
	in.home, a.stack[in] = &slot, true
	build.VMOVUPS(vectors[in.register], slot)
}
