package island

import "github.com/fulcrum/fulcrum/internal/sim/body"

// A hub is a light body that carries many others, as a pallet does. Gauss-Seidel visits its contacts in turn, so each load is coupled
// to the one before it and not to the one after. With warm starting that is a circulatory force, and the loads flutter at any
// stiffness and any length of step. Only iterating to convergence cures it, which takes longer the more the loads outweigh the hub.

const (
	// A body is carried by one whose outer radius is more than carrierTimes its own.
	carrierTimes = 1.4
	// A hub has leastSpokes ends of constraints, and one for every mostLayers bodies of its island. In a deeper heap friction damps the flutter.
	leastSpokes, mostLayers = 4, 6
	// The loads are steady in one iteration up to steadyBurden times the hub's mass, and in more up to burdenPerIteration times for each.
	steadyBurden, burdenPerIteration = 12, 3
)

// cargo is what the union-find knows of a body, in order to find hubs.
type cargo struct {
	mass, size float32 // both 0 unless it is dynamic
	load       float32 // the mass of the smaller bodies that it has constraints with
}

// measure gives c the mass and the size of a body, unless it has them.
func (c *cargo) measure(bodies *body.Store, slot body.Slot) *cargo {
	if inverse := bodies.Links[slot].InvMass; c.mass == 0 && inverse > 0 {
		c.mass, c.size = 1/float32(inverse), float32(bodies.PropertiesOf(&bodies.Motions[slot]).Outer)
	}
	return c
}

// meet counts a constraint between two bodies.
func (c *cargo) meet(other *cargo) {
	if c.size > carrierTimes*other.size {
		c.load += other.mass
	} else if other.size > carrierTimes*c.size {
		other.load += c.mass
	}
}

// A hub is the body of an island that is most outweighed by the smaller ones on it.
type hub struct {
	burden float32 // their mass over its own
	spokes int32   // its ends of constraints
}

func (h *hub) consider(burden float32, spokes int32) {
	if spokes >= leastSpokes && (burden > h.burden || burden == h.burden && spokes > h.spokes) {
		*h = hub{burden, spokes}
	}
}

// level returns the index in efforts that keeps the loads steady, in an island of so many bodies.
func (h *hub) level(bodies int32) (level uint8) {
	if bodies > mostLayers*h.spokes {
		return 0
	}
	burden := float64(h.burden) * max(float64(bodies)/float64(h.spokes), 1) // each load may have more on top of it
	for burden > max(steadyBurden, float64(burdenPerIteration*efforts[level].Iterations)) && int(level) < len(efforts)-1 {
		level++
	}
	return level
}
