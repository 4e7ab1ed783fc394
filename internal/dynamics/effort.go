package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/stack"
)

// effort is how hard the solver works on an island.
type effort struct {
	iterations               int
	contactHertz, jointHertz float64
	jointDamping             float64 // ratio
	ratio                    float64 // of the heaviest mass to the lightest, below which this effort will do
}

// A soft constraint yields in proportion to its load over the lighter mass, so a
// large ratio of masses needs more stiffness. That is stable only with more
// iterations: stacks and chains diverge from about 70 Hz × √iterations, and each
// row keeps a fifth below that. A heavy load bobs on what the iterations leave
// unsolved, which the greater damping settles.
var efforts = [...]effort{
	{1, 50, 55, 5, 8},
	{2, 75, 80, 5, 25},
	{4, 110, 115, 8, 64},
	{8, 150, 165, 10, 300},
	{16, 200, 220, 12, math.Inf(1)},
}

// spareSweeps bounds the iterations × constraints that an island is given in case its lightest body comes under
// its heaviest, so that one pebble in a large heap of crates does not multiply the cost of the frame.
const spareSweeps = 4096

// effortFor returns the index in efforts for an island. It is 0 for an easy one.
func effortFor(is *island) uint8 {
	if is.direct {
		return 0 // the iterative solver has none of it
	}
	level := spareEffort(is)
	// What it needs to bear its weight, it gets whatever its size.
	for is.leastFrequency > 2*math.Pi*efforts[level].contactHertz && int(level) < len(efforts)-1 {
		level++
	}
	return level
}

// spareEffort returns the effort for the worst way in which an island's bodies could load each other, as far as spareSweeps allows.
func spareEffort(is *island) (level uint8) {
	for is.lightest >= is.heaviest*efforts[level].ratio && int(level) < len(efforts)-1 {
		level++
	}
	// A tower or a chain, with about one constraint to a body, bears all its weight
	// on one body. At 50 Hz a tower of cubes buckles when it is 21 high.
	if 2*is.ends < 5*is.bodies {
		for tall, least := int32(14), uint8(1); is.bodies-is.mechanisms >= tall && least < 4; tall, least = tall*3/2, least+1 {
			level = max(level, least)
		}
	}
	for level > 1 && int(is.ends/2)*efforts[level].iterations > spareSweeps {
		level--
	}
	return level
}

// mostHalvings lets a pass be cut into 64 steps, for contacts of 3,200 Hz.
const mostHalvings = 6

// halvingsFor returns how often the passes of an island are halved. Each halving doubles the frequency of its contacts, which is
// cheaper than more than two iterations. Joints and seesaws are solved only in whole passes, so an island that has any iterates.
func halvingsFor(is *island) (halvings uint8) {
	hertz := is.leastFrequency / (2 * math.Pi)
	if is.hasMechanism || is.direct || hertz <= efforts[1].contactHertz {
		return 0
	}
	hertz = max(hertz, efforts[spareEffort(is)].contactHertz)
	for ; hertz > efforts[0].contactHertz && halvings < mostHalvings; hertz /= 2 {
		halvings++
	}
	return halvings
}

// laneEffort returns the index in efforts for an island's constraints.
func (is *island) laneEffort() uint8 {
	if is.halvings > 0 {
		return 0
	}
	return is.effort
}

// burden is what [surveyIslands] finds out about an island.
type burden struct {
	leastFrequency float64 // at which its contacts bear its weight, in rad/s
	hasMechanism   bool    // a joint or a seesaw
}

// surveyIslands sets the least frequency of each island's contacts. It leaves out the bodies that joints may be holding up.
func surveyIslands(s *Scene, surveys []stack.Survey) []stack.Survey {
	gravity := s.Field.Uniform(1)
	if gravity == (geom.Vec3{}) || len(s.islands) == 0 {
		return surveys
	}
	surveys = room.Reach(surveys, len(s.islands)-1)
	clear(surveys[:len(s.islands)])
	up := gravity.Unit()
	across, along := up.Basis()
	for _, slot := range s.bound {
		bond := &s.bonds[slot]
		is := &s.islands[bond.Island]
		is.hasMechanism = is.hasMechanism || bond.IsJointed || bond.InvMass == 0 && s.Body(slot).Kind == Pivoted
		if bond.IsJointed || bond.InvMass == 0 || is.bodies < 2 || !is.grounded && !is.driven {
			continue
		}
		m := &s.motions[slot]
		form, offset := &s.forms.All[m.FormAt].value, m.Pose.Position.Sub(s.motions[is.root].Pose.Position)
		surveys[bond.Island].Add(&stack.Body{
			Place: geom.Vec3{X: offset.Dot(across), Y: offset.Dot(up), Z: offset.Dot(along)},
			Inner: form.inner, Outer: form.outer, InvMass: bond.InvMass, IsRound: m.IsRound,
		})
	}
	strength := gravity.Len()
	for i := range s.islands {
		s.islands[i].leastFrequency = max(s.islands[i].leastFrequency, surveys[i].Frequency(strength))
	}
	return surveys
}

// frequency returns a stiffness in rad/s, eased if the passes have had to grow.
func frequency(hertz, h float64) float64 { return float64(2 * math.Pi * hertz * min(1, longestPass/h)) }

// softness returns the rate at which a soft constraint closes its error, in 1/s,
// and the share of a rigid impulse that it keeps (Catto, "Soft Constraints", 2011).
func softness(omega, damping, h float64) (rate, firm float64) {
	sum := float64(2*damping) + float64(h*omega)
	stiffness := float64(h * omega * sum)
	return omega / sum, stiffness / (1 + stiffness)
}
