package narrow

const (
	// horizonShare of the lesser outer radius is how much farther a pair is tested than it is about to go. Turning
	// spends a short budget in a few passes; a longer look at a mesh gathers too many triangles.
	horizonShare = 0.5
	// A solid that is roomy times the size of another may have it inside for long, and is tested a whole diameter farther.
	roomy = 8
	// staleTurn is the turn, in radians, after which a contact's arms are taken again. If one body may
	// be carrying the other it is staleCarry, since old arms give a turntable's surface the wrong direction.
	staleTurn, staleCarry = 0.02, 0.004
	// A slender body's inertia goes stale sooner. staleError is the relative error in its response to an impulse for which its contacts are written again.
	staleError = 0.2
	// One that spins fast keeps them for leastPasses even so, up to an error of mostStale.
	leastPasses, mostStale = 2.5, 1
	// A contact that may be on a rim is kept for mostRimPasses at most, unless its bodies have turned by less than leastRimTurn.
	mostRimPasses, leastRimTurn = 6, 0.002
	// rolling is the relative spin, in rad/s, from which one body rolls on another, and friction anchors mean nothing.
	rolling = 0.25
	// toppling is the spin, in rad/s, from which a body with flat sides is not sliding on any of them.
	toppling = 1
	// A pair in a jam only has to part, so it keeps its manifold until it has moved by jamShare of the lesser inner radius, or turned by jamTurn.
	jamShare, jamTurn = 0.5, 0.3
	// alike is the cosine, of about 25°, below which two normals are of different surfaces.
	alike = 0.9
	// sameSite is added to that cosine for a manifold that is on the pieces that a contact was. It decides only between normals that agree.
	sameSite = 1e-4
	// stickRate slops a second, 1 cm/s for all but small bodies, is the speed below which sliding surfaces stick. It is above what a soft contact quivers by.
	stickRate = 5
	// sunkSlop of the slop is the depth in the scenery from which a body is listed as sinking.
	sunkSlop = 0.5
	// passingShare of any move is spent by bodies that have a plane between them.
	passingShare = 0.15
	// renewPasses is how many passes such a plane must be good for, or else a better one is looked for.
	renewPasses = 3
)

// These are for debris: bodies with flat sides or edges, whose normals do not change as they slide, and which no joint holds to an exact place.
const (
	// A pair keeps its manifolds for keptPasses of its motion, up to girthShare of the lesser girth
	// and tumbleTurn radians. For this, a girth is at least outerShare of the outer radius.
	keptPasses, girthShare, tumbleTurn, outerShare = 10, 0.8, 0.3, 0.4
	// It keeps them for restTurn radians at least, and for a margin more. With more than that, a body that is driven into a wall would sink in unnoticed.
	restTurn = 0.06
	// A full manifold may stand for more points, so it is kept for only that, or for restPasses of the turning if that is more.
	restPasses = 3.5
	// tiltShare of that turn is provided for in a manifold, since a turn is seldom the worst way.
	tiltShare = 0.6
	// Two that bounce, or that are about to meet in the open, are allowed openShare of all that.
	openShare = 0.6
	// A budget allows for the worst way that a pair could turn, which it hardly ever takes. So it has a layout.Coherence.Credit of lentShare of the lesser inner radius.
	lentShare = 0.5
	// Its layout.Coherence.FreeSwing is its turning in freePasses on the scenery, or in loosePasses on other debris, up to freeTurn radians.
	freePasses, loosePasses, freeTurn = 2.3, 1.5, 0.4
	// In a heap, graceShare of that is its Grace.
	graceShare = 0.75
	// reviewHertz is how often the pairs that have slowed down are looked for. It is several times in the half second that they take to fall asleep.
	reviewHertz = 6
	// Two curved bodies, or any on a pillar, are allowed curvedShare of the distance and the turn. Where two cylinders touch runs along them far faster than they move.
	curvedShare = 0.5
	// One that tumbles on turning scenery may turn by up to mostCarries times as much as that may.
	mostCarries = 8
	// missShare of the margin is how near two may come with no contact.
	missShare = 0.5
	// A body that is carried round may stray from its arc by strayShare of the slop on one manifold, which its friction anchors undo.
	strayShare = 0.0625
	// One with crowdPairs pairs or more may stray by crowdStray. It keeps its manifolds for crowdTimes as long, and crowdKeep margins more.
	crowdPairs, crowdStray, crowdTimes, crowdKeep = 8, 0.5, 1.6, 4
)

// sideOn is the part of a normal along a steered body's own Y under which the contact is on its side, and has no friction.
const sideOn = 0.7
