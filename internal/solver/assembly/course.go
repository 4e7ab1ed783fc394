package assembly

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
)

// A Course is how a body is to move in the passes of a step that are still to come.
type Course struct {
	// Left is how many there are. Whoever disturbs the body calls [Course.Interrupt].
	Left uint8
	// Pushed says whether a row acts on the body, and HeldBack whether it has been kept to [FastestSpin].
	Pushed, HeldBack bool
	next             uint8 // the base-2 logarithm of the passes that the next step may take
	passes           uint8 // that this one takes, or 0 if the next is not to follow on from it

	// Move and Velocity are those of the coming pass and of its end.
	Move, Velocity direct.Twist
	Rotation       geom.Quat // of a jointed body, at the end of the last

	end        direct.Twist // the velocity after the last pass, which an impact may have taken off the curve
	gain, bend direct.Twist // of velocity in the coming pass, and how much more that is in each pass after
}

// Interrupt ends the step where the body is now.
func (c *Course) Interrupt() { c.Left, c.next, c.passes = 0, 0, 0 }

// KeepShort has the next step take only one pass.
func (c *Course) KeepShort() { c.next = 0 }

// Pass counts off a pass of length h.
func (c *Course) Pass(h float64) {
	if c.Left > 1 {
		follow(&c.Move.Linear, &c.Velocity.Linear, &c.gain.Linear, c.bend.Linear, h)
		follow(&c.Move.Angular, &c.Velocity.Angular, &c.gain.Angular, c.bend.Angular, h)
	}
	if c.Left == 2 {
		c.Velocity = c.end
	}
	c.Left = max(c.Left, 1) - 1
}

// follow takes the linear or the angular half of a course on to its next pass.
func follow(move, velocity, gain *geom.Vec3, bend geom.Vec3, h float64) {
	*move = move.AddScaled(gain.AddScaled(bend, 0.5), h)
	*gain = gain.Add(bend)
	*velocity = velocity.Add(*gain)
}

// timing is how many passes of length h a course takes, and how many the one before it took if the two join smoothly.
type timing struct{ passes, before, h float64 }

// plot turns the linear or the angular half of a finished course into that of the next, which is to make a given
// move and end with a given velocity. Its bend is the change between the two courses' mean gains.
func (t timing) plot(move, velocity, gain, bend *geom.Vec3, moved, end geom.Vec3) {
	n := t.passes
	mean, former := end.Sub(*velocity).Scale(1/n), gain.AddScaled(*bend, 0.5*(1-t.before))
	*bend = geom.Vec3{}
	if t.before > 0 {
		*bend = mean.Sub(former).Scale(2 / (n + t.before))
	}
	*gain = mean.AddScaled(*bend, 0.5*(1-n))
	*velocity = velocity.Add(*gain)
	*move = moved.Scale(1/n).AddScaled(*gain, 0.5*(1-n)*t.h).AddScaled(*bend, (1-n)*(n+n-1)/12*t.h)
}
