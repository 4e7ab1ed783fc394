package island

import (
	"slices"

	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/body"
)

// A hub is a light body that carries many others, as a pallet does. Gauss-Seidel visits its contacts in turn, so each load is coupled
// to the one before it and not to the one after. With warm starting that is a circulatory force, and the loads flutter at any
// stiffness and any length of step. Only iterating to convergence cures it, which takes longer the more the loads outweigh the hub.

const (
	// A body is carried by one whose outer radius is more than carrierTimes its own.
	carrierTimes = 1.4
	// A hub has constraints with leastSpokes of those, and with one for every mostLayers bodies of its island. A deeper heap would cost too much to iterate.
	leastSpokes, mostLayers = 4, 6
	// The loads are steady in one iteration up to steadyBurden times the hub's mass, and in more up to burdenPerIteration times for each.
	steadyBurden, burdenPerIteration = 12, 3
)

// A hubFinder gives new islands their hubLevel. It holds only scratch space.
type hubFinder struct {
	cargoes  []cargo // by slot; all zero between searches
	carriers []body.Slot
}

// A cargo is the smaller bodies that a body has constraints with.
type cargo struct {
	spokes int32
	mass   float64
}

// mayHaveHub is a quick test that errs only towards yes.
func (is *Island) mayHaveHub() bool {
	return is.Bodies > leastSpokes && is.mostEnds >= leastSpokes && is.Bodies <= mostLayers*is.mostEnds &&
		float64(is.Bodies)*is.Lightest > steadyBurden*is.Heaviest
}

// find looks at the islands after those kept.
func (f *hubFinder) find(s *Set, kept int) {
	if !slices.ContainsFunc(s.All[kept:], func(is Island) bool { return is.mayHaveHub() }) {
		return
	}
	f.cargoes, f.carriers = room.Reach(f.cargoes, s.bodies.Slots()), f.carriers[:0]
	for _, t := range s.rebuilt {
		if at := int(s.bodies.Links[t.body].Island); !t.isToGround && at >= kept && s.All[at].mayHaveHub() {
			f.count(s.bodies, s.Graph.EndsOf(t.id))
		}
	}
	for _, slot := range f.carriers {
		is := s.Of(slot)
		is.hubLevel = max(is.hubLevel, f.cargoes[slot].level(s.bodies.Links[slot].InvMass, is.Bodies))
		f.cargoes[slot] = cargo{}
	}
}

// count adds one end of a constraint to the cargo of the other, if it is the smaller by enough.
func (f *hubFinder) count(bodies *body.Store, ends [2]int32) {
	large, small := ends[0], ends[1]
	if bodies.At(large).Outer < bodies.At(small).Outer {
		large, small = small, large
	}
	if a, b := bodies.At(large), bodies.At(small); a.IsDynamic && b.IsDynamic && a.Outer > carrierTimes*b.Outer {
		c := &f.cargoes[large]
		if c.spokes == 0 {
			f.carriers = append(f.carriers, large)
		}
		c.spokes, c.mass = c.spokes+1, c.mass+1/b.InvMass
	}
}

// level returns the index in efforts that keeps a cargo steady, on a body of some inverse mass in an island of so many.
func (c *cargo) level(invMass float64, bodies int32) (level uint8) {
	if c.spokes < leastSpokes || bodies > mostLayers*c.spokes {
		return 0
	}
	burden := c.mass * invMass * max(float64(bodies-1)/float64(c.spokes), 1) // each load may have more on top of it
	for burden > max(steadyBurden, float64(burdenPerIteration*efforts[level].Iterations)) && int(level) < len(efforts)-1 {
		level++
	}
	return level
}
