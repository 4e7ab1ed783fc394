package broad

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
)
