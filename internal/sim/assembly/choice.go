package assembly

import (
	"math"

	"github.com/fulcrum/fulcrum/internal/sim/joint"
	"github.com/fulcrum/fulcrum/internal/solver/sparse"
)

// A Class says which solver suits a set of bodies that joints link.
type Class uint8

// The classes.
const (
	Unjointed Class = iota
	// Ragdoll is a small tree of stout bodies of like mass, whose joints are all damped. The iterative solver does well enough on it, for less.
	Ragdoll
	// Mechanism is any other whose factors stay sparse. It is solved directly.
	Mechanism
	// Sheet has so many loops that its factors would fill in. It is solved iteratively.
	Sheet
)

// A Survey collects what decides the class of a set of bodies.
type Survey struct {
	bodies             int
	edges              []sparse.Edge
	lightest, heaviest float64
	demanding          bool

	orderer sparse.Orderer
	pattern sparse.Pattern
}

// Reset starts a survey.
func (s *Survey) Reset() {
	s.bodies, s.edges, s.lightest, s.heaviest, s.demanding = 0, s.edges[:0], math.Inf(1), 0, false
}

// AddBody notes a body, given its mass and its least and greatest moments of inertia. Bodies count from zero.
func (s *Survey) AddBody(mass, leastMoment, greatestMoment float64) {
	// A body whose radius of gyration is under 2 cm swings too quickly for the iterative solver.
	const slender, smallest = 2, 0.02
	s.bodies++
	s.lightest, s.heaviest = min(s.lightest, mass), max(s.heaviest, mass)
	s.demanding = s.demanding || greatestMoment > slender*leastMoment || leastMoment < smallest*smallest*mass
}

// AddJoint notes a joint between two bodies. b is negative if nothing can push that end.
func (s *Survey) AddJoint(a, b int32, settings *joint.Settings) {
	s.demanding = s.demanding || b < 0 || settings.Type > joint.Hinge || !settings.IsDamped()
	if b >= 0 {
		s.edges = append(s.edges, sparse.Edge{a, b})
	}
}

// Class returns the class of what has been noted.
func (s *Survey) Class() Class {
	const fewestBones, mostBones, mostRatio = 8, 32, 8
	if !s.demanding && s.bodies >= fewestBones && s.bodies <= mostBones && len(s.edges) < s.bodies && s.heaviest < mostRatio*s.lightest {
		return Ragdoll
	}
	// These count products of blocks. A tree takes one for each body, a ladder three, and a net of 16 × 16 about forty.
	const aBody, spare = 12, 8000
	if s.orderer.Order(&s.pattern, s.bodies, s.edges, aBody*s.bodies+spare) {
		return Mechanism
	}
	return Sheet
}

// MostContacts is the most that the direct solver takes along with an island's joints. More of them hold the bodies in
// more ways than they can move, and the search for those that act then seldom ends. They are left to the iterative solver.
const MostContacts = 10
