package collide

import "github.com/fulcrum/fulcrum/internal/geometry"

// Lengths, as fractions of the size of the smaller of two pieces.
const (
	// exactness is where iteration stops. On a curved surface a normal is good to its square root.
	exactness = 1e-9

	// castTouch is how near a swept shape must come to touch. It is well above exactness, so that
	// the pieces are still apart there and the direction between them is plain.
	castTouch = 1e-7

	// rounding, a fraction of the larger piece instead, is what a few operations on its corners lose.
	rounding = geometry.Rounding

	// cropAbove is the ratio of sizes above which only the near part of a box is searched.
	cropAbove = 16
)

// Lengths, as fractions of Approach.Slop.
const (
	// flushSlop is the step below which two surfaces are one. It is above what float32 does to the
	// vertices of a level, and far below what can be seen.
	flushSlop = 1.0 / 20

	// besideSlop is how much higher than a hull's deepest point a vertex of another face may be, and join its manifold.
	besideSlop  = 2
	besideFlush = besideSlop / flushSlop

	// levelSlop is how far the gaps of a hull's points may differ for it to be lying flat.
	levelSlop = 1.0 / 8

	// crackSlop is the width of a crack between unwelded triangles that is taken to be closed.
	crackSlop = 1.0 / 100

	// liftSlop is how far above a plane a mover is held to see what else it would touch.
	// It is several times flushSlop, so that it clears whatever is flush with the plane.
	liftSlop = 1.0 / 4

	// An overlap is followed from its last features up to followedSlop, and up to the margin if that is no more than followedShare of its inset.
	// Any deeper, and it might have come out through the other side of a sharp edge.
	followedSlop, followedShare = 2, 0.125

	// A loose body has no ledge of more than about 15° for a contact that is farther from the edge of a face than insetSlop, plus insetGaps times its gap.
	insetSlop, insetGaps = 2, 4

	// sagSlop is how far a point may lie below the plane of a manifold's points and still be left out of it.
	sagSlop = 1.0 / 4

	// A sweep has hit once it is within hitSlop. One that turns closes in slowly on a near miss,
	// so after patientSteps it settles for lateHitSlop.
	hitSlop     = 1.0 / 32
	lateHitSlop = 1.0 / 2
)

// restingMargins, a multiple of Approach.Margin, is the overlap beyond which a shape is being pushed out of another and
// not resting on it.
const restingMargins = 8

// stepMargins, a multiple of Approach.Margin, is the deepest that a hard landing leaves a mover in one tile as it comes to the next.
const stepMargins = 4

// curvedError is the share of their travel in a pass by which the gap of curved shapes may be out, since GJK closes in on them slowly.
const curvedError = 1e-3

// These are for pairs that keep their manifolds for longer than the margin; see Approach.Keep.
const (
	// Their give is giveShare of that excess, up to thickShare of the lesser inner radius, and up to their
	// travel in givePasses, so that a hull which has nearly stopped rocking is not kept going by what it sinks into.
	giveShare, thickShare, givePasses = 0.7, 0.75, 4
	// runUpSlop, a multiple of Approach.Slop, is how deep one may slide into a gentle rise of a mesh before it is tested again.
	runUpSlop = 2
	// A pair tumbles if its travel is less than tumbleSwings times that from turning. It is then swept only from tumbleKeep of Keep.
	tumbleSwings, tumbleKeep = 3, 0.5
	// Its sweep has hit once it is within tumbleHit of its swing, or the margin if that is less.
	tumbleHit = 0.1
	// It topples if it also turns by topplingTurn radians in a pass.
	topplingTurn = 0.006
)

// Two round sides may rock if they cross at less than the angle of rockingSinSq, 45°, and rockingTilts times Approach.Tilt
// would sink them by rockingFlush times the flush. Their points are where the crests are apart by rockingShare of the radii at most.
const rockingSinSq, rockingTilts, rockingFlush, rockingShare = 0.5, 1.5, 2 / flushSlop, 0.5

// leadShare of a manifold's life is how far a point on a rim is put ahead. A little over a half errs on the side of losing energy.
const leadShare = 0.55

// slowestShare of their travel is the least that two pieces are taken to be closing by, whichever way they go.
const slowestShare = 0.25

// A mover that has sunk into the scenery may by now be sunkAgain times as deep, up to restingMargins deeper.
const sunkAgain = 1.5

// slipShare of its inner radius is how deep a mover may get by sliding on a normal that is out of date.
const slipShare = 0.3

// barredShare of the lesser inner radius is the depth beyond which two pieces do more than graze each other.
const barredShare = 0.75

// fairShare of the true distance is a lower bound that is not worth improving.
const fairShare = 0.75

// The gap from a triangle to a mover's inscribed ball is mostly several times the true one. centreShare of it is taken for that.
const centreShare = 0.3

// Angles.
const (
	// agreeCos is for normals that can share a manifold: 0.26°, which misplaces a point by 0.5% of its slide.
	agreeCos = 1 - 1e-5

	// sameCos is for the normals of triangles that were meant to be in one plane.
	sameCos = 1 - 1e-11

	// parallelSinSq is for two lines that touch along their length and not at a point: 6°.
	parallelSinSq = 0.01

	// skewSinSq is for edges whose cross product has digits enough to serve as an axis.
	skewSinSq = 1e-8

	// edgeOnCos is for a face too steep to measure gaps against: 75°. Its nearest edge is used instead.
	edgeOnCos = 0.25

	// cornerCos is for two faces that are a floor and a wall, not two facets of one curve: 60°.
	cornerCos = 0.5

	// rimCos is for a cap that is tilted so far that only one point of its rim can touch: 26°.
	rimCos = 0.9

	// straightTurn, in radians, is a turn in which the points of a piece move in straight lines, near enough.
	straightTurn = 0.05

	// A mover glides along a ledge if it closes on that at less than glideShare of the rate at which it does on another.
	glideShare = 0.25

	// tieBreak skews the choice among a manifold's points, so that those of a symmetrical patch do not
	// tie and leave it to rounding. It gives up no more than this share of the patch's width.
	tieBreak = 0.01

	// crackShare, of a triangle's height, limits crackSlop so that a needle's tip does not grow long.
	crackShare = 1e-4
)

// Counts. Those of iterations are reached only by curved or degenerate pairs, and make a hang impossible.
const (
	maxManifolds = 8 // a mover wedged more ways than this is held by the deepest
	maxGJKSteps  = 64
	maxLifts     = 6
	maxEPASteps  = 64
	maxAdvances  = 128
	patientSteps = 12
	maxSweeps    = 6  // through a mesh in one pass: a corner takes three planes, and a sweep after each
	liftRounds   = 3  // of lifting a mover out of each plane in turn
	settleRounds = 32 // of projection onto the planes in turn
)

// Counts that keep the cost of a wide shape on very many pieces in step with their number.
const (
	// mostPlanes is how many normals are gathered, for the few manifolds to be chosen from.
	mostPlanes = 4 * maxManifolds
	// mostGuards is how many separating planes are tried on a triangle.
	mostGuards = 8
	// ledgeSpan is how many facets on either side of a wall may be its ledge. They are in the order of the mesh's BVH, so
	// those are near it.
	ledgeSpan = 128
)

// precision returns the distance below which a and b cannot be told from touching.
func precision(a, b *piece) float64 {
	small, large := a.size, b.size
	if small > large {
		small, large = large, small
	}
	return float64(exactness*small) + float64(rounding*large)
}

// A piece is slender if its inner radius is under slenderShare of its outer one.
const slenderShare = 0.25
