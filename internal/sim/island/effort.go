package island

import (
	"math"
	"math/bits"
	"slices"

	"github.com/fulcrum/fulcrum/internal/solver"
)

// Effort is how hard the iterative solver works on an island: how often it sweeps the constraints, and how stiff they are.
type Effort struct {
	Iterations               int // a power of two
	ContactHertz, JointHertz float64
	JointDamping             float64 // ratio
	ratio                    float64 // of the heaviest mass to the lightest, below which this effort will do
}

// A soft constraint yields in proportion to its load over the lighter mass, so a large ratio of masses needs more
// stiffness. That is stable only with more iterations: stacks and chains diverge from about 70 Hz × √iterations, and each
// row keeps a fifth below that. A heavy load bobs on what the iterations leave unsolved, which the greater damping settles.
var efforts = [...]Effort{
	{1, SoftestContact, 55, 5, 8},
	{2, 75, 80, 5, 25},
	{4, 110, 115, 8, 64},
	{8, 150, 165, 10, 300},
	{16, 200, 220, 12, math.Inf(1)},
	{32, 200, 220, 12, math.Inf(1)}, // these are for hubs alone
	{64, 200, 220, 12, math.Inf(1)},
}

const (
	// SoftestContact is the frequency, in Hz, of the contacts in an easy island.
	SoftestContact = 50
	// stiffest is the first of the efforts with the highest frequencies.
	stiffest = 4
	// MostHalvings lets a pass be cut into 64 steps, for contacts of 3,200 Hz.
	MostHalvings = 6
	// spareSweeps bounds the iterations × constraints that an island is given in case its lightest body comes under
	// its heaviest, so that one pebble in a large heap of crates does not multiply the cost of the frame.
	spareSweeps = 4096
)

// Iterations returns how many sweeps of each stage the island is given.
func (is *Island) Iterations() int { return efforts[is.level].Iterations }

// EffortOf returns the effort that is spent on a constraint.
func (s *Set) EffortOf(id solver.ID) *Effort {
	return &efforts[bits.TrailingZeros(uint(s.Graph.IterationsOf(id)))]
}

// AssignEfforts chooses the effort of each island after those that a build has kept, and gives its constraints their iterations. It calls
// changed for those whose effort is new, since their stiffness must change with it.
func (s *Set) AssignEfforts(kept int, changed func(solver.ID)) {
	easy := s.Graph.Iterations() <= efforts[0].Iterations
	for i := kept; i < len(s.All); i++ {
		is := &s.All[i]
		if is.Bodies < 2 && is.LeastFrequency == 0 {
			continue // a new island is easy, and a lone body stays so
		}
		is.level, is.Halvings = is.neededLevel(), is.neededHalvings()
		easy = easy && is.level == 0
	}
	from := kept
	if s.Halved {
		from = 0 // those that had halvings may have ended
	}
	s.Halved = slices.ContainsFunc(s.All[from:], func(is Island) bool { return is.Halvings > 0 })
	if easy {
		return
	}
	for _, t := range s.rebuilt {
		iterations := 1
		if is := s.Of(t.body); is.Halvings == 0 {
			iterations = is.Iterations()
		}
		if s.Graph.IterationsOf(t.id) != iterations {
			s.Graph.SetIterations(t.id, iterations)
			changed(t.id)
		}
	}
}

// neededLevel returns the index in efforts for an island. It is 0 for an easy one.
func (is *Island) neededLevel() uint8 {
	if is.Direct {
		return 0 // the iterative solver has none of it
	}
	level := is.spareLevel()
	// What it needs to bear its weight, it gets whatever its size.
	for is.LeastFrequency > 2*math.Pi*efforts[level].ContactHertz && level < stiffest {
		level++
	}
	return max(level, is.hubLevel)
}

// spareLevel returns the index in efforts for the worst way in which an island's bodies could load each other, as far as spareSweeps allows.
func (is *Island) spareLevel() (level uint8) {
	for is.Lightest >= is.Heaviest*efforts[level].ratio && level < stiffest {
		level++
	}
	// A tower or a chain, with about one constraint to a body, bears all its weight
	// on one body. At 50 Hz a tower of cubes buckles when it is 21 high.
	if 2*is.Ends < 5*is.Bodies {
		for tall, least := int32(14), uint8(1); is.Bodies-is.Mechanisms >= tall && least < stiffest; tall, least = tall*3/2, least+1 {
			level = max(level, least)
		}
	}
	for level > 0 && int(is.Ends/2)*efforts[level].Iterations > spareSweeps {
		level--
	}
	return level
}

// neededHalvings returns how often the passes of an island are halved. Each halving doubles the frequency of its contacts, which is
// cheaper than more than two iterations, or than four in a heap, whose lanes one worker would have to copy. Joints and seesaws are solved only in whole passes, so an island that has any iterates. So does one with a hub.
func (is *Island) neededHalvings() (halvings uint8) {
	hertz := is.LeastFrequency / (2 * math.Pi)
	if is.HasMechanism || is.Direct || is.hubLevel > 0 || hertz <= efforts[1].ContactHertz || is.Bodies >= heap && hertz <= efforts[2].ContactHertz {
		return 0
	}
	hertz = max(hertz, efforts[is.spareLevel()].ContactHertz)
	for ; hertz > efforts[0].ContactHertz && halvings < MostHalvings; hertz /= 2 {
		halvings++
	}
	return halvings
}
