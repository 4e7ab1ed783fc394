package dynamics

import "math"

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

// mostSweeps bounds iterations × constraints for one island, so that a boulder
// rolling into a large heap of pebbles does not multiply the cost of the frame.
const mostSweeps = 4096

// effortFor returns the index in efforts for an island.
func effortFor(is *island) (level uint8) {
	for is.lightest >= is.heaviest*efforts[level].ratio && int(level) < len(efforts)-1 {
		level++
	}
	// A tower or a chain, with about one constraint to a body, bears all its weight
	// on one body. At 50 Hz a tower of cubes buckles when it is 21 high.
	if 2*is.ends < 5*is.bodies {
		for tall, least := int32(14), uint8(1); is.bodies >= tall && least < 4; tall, least = tall*3/2, least+1 {
			level = max(level, least)
		}
	}
	for level > 1 && int(is.ends/2)*efforts[level].iterations > mostSweeps {
		level--
	}
	return level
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
