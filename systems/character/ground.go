package character

import (
	"math"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
)

// support is what holds a character up for one hop.
type support struct {
	ground        ecs.Entity // zero: nothing
	point, normal geom.Vec3
	below         bool // it is not touched yet, but near enough to snap to
	climbing      bool // some planes are marked as steps
	wedged        bool // normal is that of a groove between steep planes
}

// findSupport returns the first that there is of a floor, a step, a groove and ground to snap to.
// travel is how far the character may go in the hop.
func (w *walker) findSupport(wish geom.Vec3, travel float64, f *Footing) (hold support) {
	// Going straight over a curve leaves it a little above.
	touching := float64(restShare * w.skin)
	if f.Grounded() {
		touching = w.skin + float64(travel/4)
	}
	was := w.Foothold.Dot(w.up)
	for i := range w.planes {
		p := &w.planes[i]
		if p.rise < w.walkable || p.gap > touching {
			continue
		}
		if at := p.Point.Sub(w.pose.Position); hold.ground.IsZero() || at.Dot(w.up) > w.Foothold.Dot(w.up) {
			w.Foothold = at
		}
		if hold.ground.IsZero() || p.rise > hold.normal.Dot(w.up) {
			hold = support{ground: p.Entity, point: p.Point, normal: p.Normal}
		}
	}
	if hold.ground.IsZero() && !f.Grounded() {
		return w.findGroove()
	}

	if w.Foothold.Dot(w.up) > was+w.skin {
		w.Climb = climb{} // it has got there
	}
	w.findSteps(wish.Add(w.belt(f.Ground)), travel, &hold)
	if hold.ground.IsZero() {
		hold = w.findGroove()
	}
	if hold.ground.IsZero() && w.Snap > 0 {
		down := physics.Ray{Origin: w.pose.Position, Direction: w.up.Neg(), Length: float64(w.Height/2) + w.skin + w.Snap, Bubble: w.bubble, Filter: w.filter}
		if hit, ok := physics.Raycast(w.store, down); ok && hit.Normal.Dot(w.up) >= w.walkable {
			hold = support{ground: hit.Entity, point: hit.Point, normal: hit.Normal, below: true}
		}
	}
	return hold
}

// findGroove returns the support of steep planes that meet in a line or a point that could be stood on.
func (w *walker) findGroove() (hold support) {
	w.limits = w.limits[:0]
	for i := range w.planes {
		if p := &w.planes[i]; p.gap < w.skin/2 {
			w.limits = append(w.limits, limit{normal: p.Normal})
			if p.rise > hold.normal.Dot(w.up) {
				hold = support{ground: p.Entity, point: p.Point, normal: p.Normal, wedged: true}
			}
		}
	}
	if len(w.limits) < 2 || hold.ground.IsZero() {
		return support{}
	}
	// What the planes take out of a fall is the push of one floor that would do the same.
	slip, _ := project(w.up.Neg(), w.limits, exactShare)
	hold.normal = slip.Add(w.up).Unit()
	if hold.normal.Dot(w.up) < w.walkable {
		return support{}
	}
	w.Foothold = w.up.Scale(-w.Height / 2)
	return hold
}

// stride returns the move of a character on the ground. The walls decide where it
// goes and the floors how high, so that it neither slips on a slope nor is turned by one.
func (w *walker) stride(h float64, wish geom.Vec3, hold *support, reach float64) geom.Vec3 {
	if w.Acceleration == 0 {
		w.Own = wish
	} else {
		w.Own = w.Own.Add(capped(wish.Sub(w.Own), float64(w.Acceleration*h)))
	}
	if !hold.below {
		w.slope = hold.normal.Reject(w.up).Scale(-1 / hold.normal.Dot(w.up))
	}
	// The speed is along the ground.
	speed, move := w.Own.Len(), w.Own.Scale(h)
	if speed > 0 {
		grade := w.Own.Dot(w.slope) / speed
		move = move.Scale(1 / math.Sqrt(1+float64(grade*grade)))
	}
	wanted := move
	move = w.slide(move, 0)
	blocked := move != wanted
	if w.isCornered(move, wish, blocked) {
		w.Own, move = geom.Vec3{}, w.slide(geom.Vec3{}, 0)
	}

	rise := math.Inf(-1)
	switch {
	case hold.climbing:
		move = w.climb(move)
		rise, move = move.Dot(w.up), move.Reject(w.up)
	case hold.wedged:
		rise = move.Dot(w.slope)
	case hold.below:
		rise = -(speed + speed + 1) * h
	}
	for i := range w.planes {
		switch p := &w.planes[i]; {
		case p.rise >= w.walkable:
			rise = max(rise, -(p.slack+p.Normal.Dot(move))/p.rise)
		case !hold.below && !hold.climbing && p.rise > 0 && p.Normal.Dot(hold.normal) > nearlyFloor:
			// It rests on this too: sinking the last hair to the floor would slide it a long way back.
			rise = max(rise, min(-(p.slack+p.Normal.Dot(move))/p.rise, move.Dot(w.slope)))
		}
	}
	move = w.settle(move.AddScaled(w.up, rise), reach)
	w.Climb.advance(move, w.up)
	if blocked {
		w.Own = w.deflect(w.Own, move, true)
	}
	return move
}
