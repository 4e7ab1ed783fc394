package dynamics

// Time.
const (
	// longestPass is the longest step that the solver takes. A longer substep is cut into passes.
	longestPass = 1.0 / 240
	// mostPasses bounds the work of one substep. Past ten seconds the passes grow instead.
	mostPasses = 2400
	// epoch is how often the slow decisions are made: what sleeps, and how the boxes drift.
	epoch = 1.0 / 60
	// lookAhead is how much of a body's future its box covers. Longer finds more
	// idle pairs; shorter searches the trees more often.
	lookAhead = 2 * epoch
	// mostWarmScale bounds how far last pass's impulses are scaled up for a longer
	// pass. They may hold an impact, which does not grow with time.
	mostWarmScale = 8
)

// Lengths follow a body's size, so that a marble is treated like a crate, up to
// the size at which an error would be plain to see.
const (
	// marginShare of the inner radius is how near a contact is made, and how far
	// a pair moves before it is looked at again. A plane stands in for a ball over
	// that distance to about a thousandth of its radius.
	marginShare, largestMargin = 0.05, 0.02
	// A sheet or a rod has a margin of thinShare of its outer radius if that is more, up to thinMargin, however thin it is.
	// Its contacts sag by 0.1 mm like any other's, and with a slop far below that it would never be found at rest.
	thinShare, thinMargin = 0.01, 0.0005
	// slopShare of the margin is the overlap that counts as merely touching.
	slopShare, largestSlop = 0.4, 0.002
	// slackShare of the outer radius is how far a body at rest may stray before it needs a new box.
	slackShare, largestSlack = 0.15, 0.1
	// horizonShare of the lesser outer radius is how much farther a pair is looked at than it is about to go. Turning
	// spends a short budget in a few passes; a longer look at a mesh gathers too many triangles.
	horizonShare = 0.5
	// surpriseShare of the inner radius is how far the solver may turn a body from
	// its expected path before that path is swept again.
	surpriseShare = 0.25
	// coreShare of the inner radius is the ball that is swept then. Resting contacts do not reach it.
	coreShare = 0.5
	// A body is stuck if it is stopped within stuckShare of its move, and would have turned by stuckTurn radians.
	stuckShare, stuckTurn = 0.01, 0.5
	// staleTurn is the turn, in radians, after which a contact's arms are taken again. If one body may
	// be carrying the other it is staleCarry, since old arms give a turntable's surface the wrong direction.
	staleTurn, staleCarry = 0.02, 0.004
	// A slender body's inertia goes stale sooner. slightError and staleError are relative errors in its response to an impulse: that
	// from one move which relaxing allows for, and that for which its contacts are written again.
	slightError, staleError = 0.01, 0.1
	// rolling is the relative spin, in rad/s, from which one body rolls on another, and anchors mean nothing.
	rolling = 0.25
	// farOrigin is how far a tree's origin may be left behind before its boxes lose digits.
	farOrigin = 1e9
)

// Softness.
const (
	contactDamping = 5.0 // ratio
	// crushShare of the inner radius is the depth from which a contact with something
	// immovable stiffens, until its frequency is mostHardening times what it was.
	crushShare, mostHardening = 0.1, 6
	// mostPush is the speed, in m/s, at which overlapping bodies ease apart.
	mostPush = 3.0
	// jolt is the change, in m/s, in the speed of a body's surface in one pass, after which its island's energy is checked.
	jolt = 0.15
	// tensionMargin is how many times the explicit limit of stability a jointed body's inertia is kept from.
	tensionMargin = 2.0
	// pivotSweeps is how often the contacts of a seesaw are solved in one stage.
	pivotSweeps = 4
)

// Bounces.
const (
	// slowestBounce is the closing speed, in m/s, below which a contact only stops.
	// Without it a ball would bounce for ever, ever more often.
	slowestBounce = 0.1
	// laneRounding is well above the relative error of the solver's float32.
	laneRounding = 1e-4
	// bounceRounds bounds how far a bounce is passed along a row of bodies in one pass.
	bounceRounds = 16
	// bounceSweeps bounds the iterations that share an impact among the points of a face.
	bounceSweeps = 200
)

// heap is the number of bodies from which an island is slow to find, and hardly changed by one constraint.
const heap = 256

// Sleep.
const (
	// restTime is how long an island must stay put before it sleeps.
	restTime = 0.5
	// A jointed body whose acceleration, in m/s², is between leastSwing and mostSwing may be at the end of a slow swing, and must stay put
	// for swingRestTime. With less it is within 0.3 mm of plumb for each metre that it hangs. With more it would have strayed, unless it only quivers.
	leastSwing, mostSwing, swingRestTime = 0.003, 0.2, 3.0
	// So must one that passes the bottom of such a swing, at over leastSwingSpeed m/s.
	leastSwingSpeed = 0.001
	// restSlops is how many slops a body may wander and still be staying put.
	restSlops = 2
)

// Jams.
const (
	// crowd is how many bodies no smaller than itself a body can be near without overlapping them, and more.
	crowd = 64
	// A scene has room for sparePairs, and pairsABody for each awake body. A heap of balls needs ten.
	sparePairs, pairsABody = 150_000, 16
	// mostSeen is where a search stops to ask whether it is in a crowd. If it is, there may be any number more.
	mostSeen = 1024
	// A body's peers have at least peerShare of its outer radius. It is deep in one that it overlaps by deepShare of the lesser inner radius.
	peerShare, deepShare = 0.5, 0.25
	// buriedIn is how many of its nearest peers a body must be deep in to be buried.
	buriedIn = 2
	// mostBuried is how many bodies may be buried and still all meet, which takes 4,950 contacts.
	mostBuried = 100
	// A jammed body keeps about jamPairs pairs with others, and picks each from jamChoice. Fewer part more slowly.
	jamPairs, jamChoice = 8, 32
	// Such a pair only has to part, so it keeps its manifold until it has moved by jamShare of the lesser inner radius, or turned by jamTurn.
	jamShare, jamTurn = 0.5, 0.3
)
