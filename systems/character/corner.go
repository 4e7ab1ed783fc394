package character

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// A character that presses into a shallow or ragged corner overshoots its deepest point and
// would rock about it. Sliding on toward its wish and then back along the walls can only mean
// such a corner, so from then on it stands still, until its wish or the walls change.
type corner struct {
	Slid geom.Vec3 // its last move along a wall; zero: none lately
	Free float64   // metres gone since

	Wish  geom.Vec3 // of unit length, that it is held against; zero: it is not held
	Walls int       // that it touched when last blocked
}

// isCornered reports whether a character should stand still rather than make a level move.
// blocked says that walls have changed that move.
func (w *walker) isCornered(move, wish geom.Vec3, blocked bool) bool {
	c, walls, pressing, settled := &w.Corner, 0, false, true
	for i := range w.planes {
		if p := &w.planes[i]; w.isWall(p) && p.gap < w.skin {
			walls, pressing = walls+1, pressing || wish.Dot(w.fence(p, 0).normal) < 0
			settled = settled && !p.loose && !p.fellow && math.Abs(p.rate) < leastSpeed
		}
	}
	if !pressing || walls < c.Walls {
		*c = corner{}
		return false
	}
	if c.Wish != (geom.Vec3{}) {
		if settled && wish.Unit().Dot(c.Wish) > sameWish {
			return true
		}
		*c = corner{}
	}

	switch {
	case !blocked:
		c.Free += move.Len()
		if c.Free > w.skin {
			*c = corner{}
		}
	case move.Dot(wish) < 0:
		return true // only its momentum takes it on
	case settled && move.Dot(c.Slid) < 0 && c.Slid.Dot(wish) > 0:
		*c = corner{Wish: wish.Unit(), Walls: walls}
		return true
	case move.Len() > stillShare*w.skin:
		*c = corner{Slid: move, Walls: walls}
	default:
		c.Walls = walls
	}
	return false
}
