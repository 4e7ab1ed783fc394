package replicate

import "github.com/fulcrum/fulcrum/geom"

// Teleports are detected from the states themselves, not from a flag. So no lost packet can hide one,
// and any cause counts: a write, a respawn, or a bubble that was given another path.

// A slip is the part of a body's move, or of its turn, between two states that its velocity or its spin does not explain.
type slip struct {
	rate   geom.Vec3 // m/s or rad/s
	large  bool      // it is more than forces between the two can explain either
	sudden bool      // it is too fast to be taken for motion
}

// slips are that of the position and that of the rotation.
type slips [2]slip

const (
	// A slip is large beyond leastMove metres or leastTurn radians, which covers the correction of an overlap.
	leastMove, leastTurn = 0.02, 0.05
	// A hop that begins and ends between two states hides g·t²/2 metres. This is half of Earth's g.
	hop = 5
	// A tumbling body's spin wanders, and hides a turn of up to wander × the square of the whole turn.
	wander = 0.25
	// One that clatters from corner to corner may turn back and end with the spin that it had, which hides up to clatter × the whole turn.
	clatter = 2
	// No slip faster than this, in m/s or rad/s, is steady.
	fastestSlip = 50
	// A slip is steady if it differs from the one before or after by less than this share of itself.
	steadiness = 0.75
)

func slipsBetween(from, to *sample, g *grid) slips {
	dt := to.time - from.time
	turn := from.Spin.Lerp(to.Spin, 0.5).Scale(dt)
	moved := to.Pose.Apply(to.Center).Sub(from.Pose.Apply(to.Center)).AddScaled(from.Velocity.Lerp(to.Velocity, 0.5), -dt)
	turned := to.Pose.Rotation.Mul(geom.FromRotationVector(turn).Mul(from.Pose.Rotation).Inverse()).RotationVector()
	// An impact at either end of the interval can explain half of the change in rate, and quantising can
	// explain one space of each grid.
	hidden := func(change geom.Vec3, place, rate float64) float64 {
		return float64((float64(0.6*change.Len())+rate)*dt) + float64(2*place)
	}
	return slips{
		newSlip(moved, dt, leastMove+float64(hop*dt*dt)+hidden(to.Velocity.Sub(from.Velocity), g[0]+float64(g[1]*to.Center.Len()), g[2])),
		newSlip(turned, dt, leastTurn+float64(wander*turn.LenSq())+float64(clatter*turn.Len())+hidden(to.Spin.Sub(from.Spin), g[1], g[3])),
	}
}

func newSlip(by geom.Vec3, dt, explained float64) slip {
	size := by.Len()
	return slip{rate: by.Scale(1 / dt), large: size > explained, sudden: size > fastestSlip*dt}
}

// isTeleport is given the slips before and after s. A steady slip is motion: that of something which
// a game moves a little in each frame.
func (s slip) isTeleport(before, after slip) bool {
	like := func(other slip) bool { return s.rate.Sub(other.rate).Len() < steadiness*s.rate.Len() }
	return s.large && (s.sudden || !like(before) && !like(after))
}
