package layout

import "github.com/fulcrum/fulcrum/geom"

// An ActivePair has an awake body. It is not looked at before its bodies' odometers add up to
// Until, which spares most pairs, in most passes, from having their bodies read.
type ActivePair struct {
	Pair  int32
	A, B  int32
	Until float64
}

// Coherence is how two bodies stood when the narrow phase last ran on them, and how far they may move from that before it runs again.
type Coherence struct {
	Offset           geom.Vec3
	TurnedA, TurnedB float64
	LeverA, LeverB   float32 // how far a radian of each one's turning moves the surfaces that face
	Budget           float32
	MostTurn         float32 // of either, for its manifolds to stay good
	// Passing is the share of a move that is spent whichever way it goes. It is less than 1 if there is a plane between the two.
	Passing float32
	// Onward is the share of a move along the pair's heading that is not spent, since nothing lies that way.
	Onward float32
	// Credit is the most that may be spent beyond the budget. What is lent at any time goes by the speed of the two, so none is lent at rest.
	Credit float32
	// Grace is how far the two may travel together, beyond what is left of the budget, before that is looked at again.
	Grace float32
	// FreeSwing is how far their turning may move their surfaces before it spends any of the budget. It cannot take a centre through anything.
	FreeSwing float32
}

// LentPasses is how many passes of its turning a pair is lent. One that has some Grace is lent a pass of its moving too.
const LentPasses = 3

// Parting is the start of a pair's witness.
type Parting struct {
	Normal [3]float32 // of the plane between its bodies, or their heading
	_      [4]byte
}

// PairTables names the arrays that the kernel of pairs uses.
type PairTables[T any] struct {
	ActivePair           T // by index
	Coherence, Parting   T // by ActivePair.Pair
	MotionA, MotionB     T // by ActivePair.A and B
	OdometerA, OdometerB T // likewise
}
