package character

import "math"

// Lengths, as shares of the capsule's radius.
const (
	// skinShare is the gap that is kept from everything, so that the rigid-body solver,
	// to which the capsule is infinitely heavy, does not feel it.
	skinShare = 1.0 / 30
	// hopShare is the farthest that it goes on one look at its surroundings.
	hopShare = 1.0 / 3
	// exactShare is where solving stops.
	exactShare = 1e-9
)

// Lengths, as shares of the skin.
const (
	// restShare is how far from a floor a capsule still rests on it, and so how exactly a step's height is known.
	restShare = 1e-2
	// meetShare is how near to a plane a move or a point is on it: well above where solving stops.
	meetShare = 1e-3
	// stillShare is a move too short to have a direction.
	stillShare = 1e-6
)

// Directions. A plane's rise is the part of its normal along up.
const (
	// slopeSlack comes off the cosine of SlopeLimit, so that rounding does not decide a slope of just that angle.
	slopeSlack = 1e-9
	// overhang is the least rise of a plane that counts as a wall and not as a ceiling.
	overhang = -0.5
	// undercut is the least rise of the face of a step: upright, to within rounding.
	undercut = -1e-6
	// sideOn is the rise below which a plane lies along the capsule's side.
	sideOn = 0.1
	// grazing is the sine below which a move runs along a wall and not into it.
	grazing = 1e-3
	// parallelSq is the squared sine below which two planes, or a plane and a line, do not meet.
	parallelSq = 1e-12
	// nearlyFloor is the cosine of the angle to the floor within which a slope that is too steep still gives some support.
	nearlyFloor = 0.9
	// sameStep is the cosine of the angle within which two walls are faces of one step.
	sameStep = 0.9
	// sameWish is the cosine of 2°, within which a character in a corner is still steered the same way.
	sameWish = 0.9994
	// edgeShare of the sine of SlopeLimit is where a step's edge is tried under the foot: safely within the limit.
	edgeShare = 0.8
)

// Time and motion.
const (
	// longestHop is the most seconds that it goes on one look.
	longestHop = 1.0 / 120
	// wholeHops, a share of a hop, keeps rounding from adding one to a substep that is a whole number of them.
	wholeHops = 1e-6
	// mostHops bounds the work of a substep, and so the speed: 100 m a substep for a [Person].
	mostHops = 1000
	// rightingRate is how fast it turns upright, in rad/s.
	rightingRate = 2 * math.Pi
	// leastSpeed, in m/s, is above what a rebase does to a velocity by rounding.
	leastSpeed = 1e-6
	// leastGravity, in m/s², is too little to tell up by.
	leastGravity = 0.01
)

// mostFellows is how many other characters one keeps clear of at a time. More are near it only if they were spawned inside each other.
const mostFellows = 48
