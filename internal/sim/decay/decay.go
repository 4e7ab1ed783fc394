// Package decay cuts to zero what would otherwise shrink for ever.
//
// A number that is multiplied by 0.9 in every step never gets to zero: it stalls among the
// subnormal numbers, which many processors take a hundred times longer over, and its body
// never counts as still. Go has no portable flush-to-zero mode, so the cuts are explicit.
package decay

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

const (
	// Slowest is the least speed, in m/s or rad/s, that damping leaves. It covers a hair's width in a year.
	Slowest = 1e-12
	// groundShare of the ground's speed is added to that. A velocity stalls once damping takes less
	// than half of its last digit in a step, which at this share needs a rate under 0.002/s at 240 Hz.
	groundShare = 0x1p-36
	// positionShare is a few roundings of a position.
	positionShare = 0x1p-50
)

// SlowestOver returns the least speed that damping leaves over a ground that has the given velocity.
func SlowestOver(ground geom.Vec3) float64 { return Slowest + float64(groundShare*largest(ground)) }

// Unresolved returns the speed that is lost to the rounding of a position in a step of length dt, for each
// metre of that position's largest coordinate. A spring cannot bring its body nearer to rest than that.
func Unresolved(dt float64) float64 { return positionShare / dt }

func largest(v geom.Vec3) float64 { return max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)) }

// Cut returns x, or zero if it is nearer to zero than least.
func Cut(x, least float64) float64 {
	if math.Abs(x) < least {
		return 0
	}
	return x
}

// CutEach is [Cut] for each component, since one may die away while another is driven.
func CutEach(v geom.Vec3, least float64) geom.Vec3 {
	return geom.Vec3{X: Cut(v.X, least), Y: Cut(v.Y, least), Z: Cut(v.Z, least)}
}

// CutRotation is [Cut] for each component of a rotation. It keeps its length if least is under 1e-8.
func CutRotation(q geom.Quat, least float64) geom.Quat {
	return geom.Quat{X: Cut(q.X, least), Y: Cut(q.Y, least), Z: Cut(q.Z, least), W: Cut(q.W, least)}
}
