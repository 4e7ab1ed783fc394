package chunks

const (
	// A chunk is copied into a bubble within entering times its Reach, and stays until beyond leaving times.
	entering, leaving = 2, 2.5
	// leastSlack is the metres that a bubble travels before a chunk is looked at again. With none,
	// a chunk would be due in every substep for a bubble that stands still.
	leastSlack = 1e-3
	// astray is how far, in metres, a copy may be from its chunk before it is put back.
	astray = 1e-5
	// A planet stands still on a bubble's ground if it moves by less than creep, in m/s and m/s², and turns by less than turn.
	creep, turn = 1e-7, 1e-11
)
