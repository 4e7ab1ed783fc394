package narrow

const (
	// horizonShare of the lesser outer radius is how much farther a pair is tested than it is about to go. Turning
	// spends a short budget in a few passes; a longer look at a mesh gathers too many triangles.
	horizonShare = 0.5
	// staleTurn is the turn, in radians, after which a contact's arms are taken again. If one body may
	// be carrying the other it is staleCarry, since old arms give a turntable's surface the wrong direction.
	staleTurn, staleCarry = 0.02, 0.004
	// A slender body's inertia goes stale sooner. staleError is the relative error in its response to an impulse for which its contacts are written again.
	staleError = 0.1
	// rolling is the relative spin, in rad/s, from which one body rolls on another, and friction anchors mean nothing.
	rolling = 0.25
	// A pair in a jam only has to part, so it keeps its manifold until it has moved by jamShare of the lesser inner radius, or turned by jamTurn.
	jamShare, jamTurn = 0.5, 0.3
	// alike is the cosine, of about 25°, below which two normals are of different surfaces.
	alike = 0.9
)
