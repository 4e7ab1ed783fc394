package regalloc_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/regalloc"
)

// place is an operand of a made-up processor: registers count from 1, and memory from firstAddress.
type place int

const firstAddress place = 100

type instruction = regalloc.Instruction[place]

// processor runs each instruction as it is emitted.
type processor struct {
	regalloc.Machine[place]
	t            *testing.T
	contents     map[place]uint64
	lastAddress  place
	slots, moves int
}

func newProcessor(t *testing.T, registers int) *processor {
	p := &processor{t: t, contents: map[place]uint64{}, lastAddress: firstAddress}
	for r := range place(registers) {
		p.Registers = append(p.Registers, r+1)
	}
	p.Move = func(from, to place) {
		require.NotEqual(t, from < firstAddress, to < firstAddress, "a move is between a register and memory")
		p.contents[to] = p.contents[from]
		p.moves++
	}
	p.NewSlot = func() place {
		p.slots++
		return p.allocate(0)
	}
	return p
}

func (p *processor) allocate(value uint64) place {
	p.lastAddress++
	p.contents[p.lastAddress] = value
	return p.lastAddress
}

// mix stands for arithmetic. Any wrong argument changes its result, as does their order unless it commutes.
func mix(commutes bool, args []uint64) (result uint64) {
	for _, arg := range args {
		if !commutes {
			result *= 31
		}
		result += (arg ^ arg>>29) * 0x9e3779b97f4a7c15
	}
	return result + 1
}

// operation returns an instruction that mixes its arguments. If it is an effect, it appends the result to out.
func (p *processor) operation(in instruction, out *[]uint64) *instruction {
	in.Emit = func(result place, args []place) {
		var values []uint64
		for i, arg := range args {
			if arg >= firstAddress {
				require.Equal(p.t, in.MemoryArg, regalloc.FirstArg+regalloc.Arg(i), "this argument must be in a register")
			}
			values = append(values, p.contents[arg])
		}
		if in.Effect {
			*out = append(*out, mix(in.Commutes, values))
		} else {
			p.contents[result] = mix(in.Commutes, values)
		}
	}
	return &in
}

func TestRandomProgramsComputeWhatAnInterpreterDoes(t *testing.T) {
	spills := 0
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		p := newProcessor(t, 3+r.IntN(30))
		var available, code []*instruction
		values := map[*instruction]uint64{}
		for range 1 + r.IntN(8) {
			value := r.Uint64()
			input := &instruction{Home: p.allocate(value)}
			if r.IntN(3) == 0 { // memory holds it in another form, which only its own Load undoes
				p.contents[input.Home] = ^value
				input.Load = func(from, to place) { p.contents[to] = ^p.contents[from] }
			}
			available, values[input] = append(available, input), value
		}

		var want, got []uint64
		reach := 1 + r.IntN(60) // how far back an argument may lie, which sets the register pressure
		for range 200 {
			var args []*instruction
			var numbers []uint64
			for range r.IntN(4) {
				arg := available[len(available)-1-r.IntN(min(reach, len(available)))]
				args, numbers = append(args, arg), append(numbers, values[arg])
			}
			in := p.operation(instruction{
				Args: args, MemoryArg: regalloc.Arg(r.IntN(3)), Commutes: len(args) > 1 && r.IntN(2) == 0, Effect: r.IntN(4) == 0,
			}, &got)
			code, values[in] = append(code, in), mix(in.Commutes, numbers)
			if in.Effect {
				want = append(want, values[in])
			} else {
				available = append(available, in)
			}
		}
		p.Emit(code)
		require.Equal(t, want, got, "seed %d", seed)
		spills += p.slots
	}
	require.Greater(t, spills, 1000, "the programs are too small to test spilling")
}

// rounds returns code that computes some values and then uses each in turn, and does all that several times.
func (p *processor) rounds(rounds, values int) (code []*instruction) {
	for range rounds {
		var uses []*instruction
		for range values {
			value := p.operation(instruction{}, nil)
			code = append(code, value)
			uses = append(uses, p.operation(instruction{Args: []*instruction{value}, Effect: true}, new([]uint64)))
		}
		code = append(code, uses...)
	}
	return code
}

func TestOnlyTheValuesThatDoNotFitAreSpilled(t *testing.T) {
	for extra := range 4 {
		p := newProcessor(t, 8)
		p.Emit(p.rounds(5, 8+extra))
		require.Equal(t, 5*2*extra, p.moves, "each is stored once and loaded once")
		require.Equal(t, extra, p.slots, "each round reuses the stack slots of the last")
	}
}

func TestAnInputThatIsUsedOnceIsReadFromMemory(t *testing.T) {
	p := newProcessor(t, 3)
	var got []uint64
	input := &instruction{Home: p.allocate(7)}
	p.Emit([]*instruction{p.operation(instruction{Args: []*instruction{input}, MemoryArg: regalloc.FirstArg, Effect: true}, &got)})
	require.Equal(t, []uint64{mix(false, []uint64{7})}, got)
	require.Zero(t, p.moves)
}
