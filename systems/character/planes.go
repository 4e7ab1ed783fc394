package character

import (
	"math"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
)

// A plane stands for a convex piece of a collider, all of which is behind it.
type plane struct {
	physics.Hit
	gap      float64   // beyond the skin
	rise     float64   // the part of Normal along up
	away     geom.Vec3 // the level direction out of it
	lean     float64   // the part of Normal along that
	velocity geom.Vec3 // over the bubble's ground
	loose    bool      // a dynamic body or a seesaw
	fellow   bool      // another character
	step     bool      // it is being climbed

	// For the hop: a move d must have Normal·d ≥ −slack, and the plane advances at rate.
	slack, rate float64
}

// look finds the planes within reach of the capsule.
func (w *walker) look(reach float64) {
	if w.minds == nil {
		w.minds = w.hasRoomFor
	}
	region := physics.Region{Shape: &w.capsule, Pose: w.pose, Margin: reach, Bubble: w.bubble, Filter: w.filter}
	region.Filter.Accept, w.fellows = w.minds, 0
	w.hits = physics.Overlaps(w.store, region, w.hits[:0])
	w.planes = w.planes[:0]
	for _, hit := range w.hits {
		p := plane{Hit: hit, gap: hit.Distance - w.skin, rise: hit.Normal.Dot(w.up), fellow: w.character.Has(hit.Entity)}
		if level := hit.Normal.AddScaled(w.up, -p.rise); level.LenSq() > exactShare*exactShare {
			p.lean = level.Len()
			p.away = level.Scale(1 / p.lean)
		}
		if w.body.Has(hit.Entity) || w.seesaw.Has(hit.Entity) {
			body := w.body.Peek(hit.Entity)
			p.loose = body == nil || !body.Kinematic
			p.velocity = physics.VelocityAt(w.store, hit.Entity, hit.Point).Sub(w.ground)
		}
		if !p.fellow {
			p.gap -= p.velocity.Scale(w.elapsed).Sub(w.drift).Dot(p.Normal)
		}
		w.planes = append(w.planes, p)
	}
}

// hasRoomFor turns away the characters past mostFellows that one look comes upon.
func (w *walker) hasRoomFor(e ecs.Entity) bool {
	if !w.character.Has(e) {
		return true
	}
	w.fellows++
	return w.fellows <= mostFellows
}

// shove returns how far the planes may push the character in h seconds.
func (w *walker) shove(h float64) (most float64) {
	for i := range w.planes {
		p := &w.planes[i]
		most = max(most, float64(p.velocity.Sub(w.Carried).Dot(p.Normal)*h)-p.gap)
	}
	return most
}

// movePlanes works out how much room each plane leaves in a hop of h seconds.
func (w *walker) movePlanes(h float64) {
	for i := range w.planes {
		p := &w.planes[i]
		p.rate = p.velocity.Sub(w.Carried).Dot(p.Normal)
		p.slack = p.gap - float64(p.rate*h)
		switch {
		case p.rise >= w.walkable:
		case p.fellow:
			// Both are deciding at once, so each has half of the gap, for the whole substep.
			p.rate, p.slack = min(p.rate, 0), p.gap*h/(2*w.dt)
		case p.loose:
			// It stops the character but does not shove it, for the solver is about to stop it in turn.
			p.rate, p.slack = min(p.rate, 0), max(p.gap, min(p.gap+w.skin+w.skin, 0))
		}
		if w.isSeam(p) {
			p.slack += float64(w.skin / 2)
		}
	}
}

// isSeam reports whether p touches its collider on or behind a nearer plane, as the edge of the
// next tile of a floor does. It is then let into the skin, or each seam would be a small bump.
func (w *walker) isSeam(p *plane) bool {
	for i := range w.planes {
		nearer := &w.planes[i]
		if nearer.Distance < p.Distance && nearer.Entity != p.Entity && p.Point.Sub(nearer.Point).Dot(nearer.Normal) < meetShare*w.skin {
			return true
		}
	}
	return false
}

// isMet reports whether a move ends against a plane.
func (w *walker) isMet(p *plane, move geom.Vec3) bool {
	return p.slack+p.Normal.Dot(move) < meetShare*w.skin
}

func (w *walker) isWall(p *plane) bool {
	return p.rise < w.walkable && p.rise > overhang && !p.step
}

// fence returns the limit on level moves that keeps Normal·move at least so much, as the move follows the ground.
func (w *walker) fence(p *plane, least float64) limit {
	normal := p.away.Scale(p.lean).AddScaled(w.slope, p.rise)
	length := normal.Len()
	if length < grazing { // the wall is hardly steeper than the ground
		normal, length = p.away.Scale(p.lean), p.lean
	}
	return limit{normal.Scale(1 / length), least / length}
}

// slide returns the part of a level move that the walls allow, when it also rises by so much.
// A steep slope counts as upright, so that it cannot be walked up.
func (w *walker) slide(move geom.Vec3, rise float64) geom.Vec3 {
	w.limits = w.limits[:0]
	for i := range w.planes {
		if p := &w.planes[i]; w.isWall(p) {
			w.limits = append(w.limits, w.fence(p, -(p.slack+float64(p.rise*rise))))
		}
	}
	return w.nearest(move, move.Len()+float64(hopShare*w.Radius))
}

// settle returns the nearest move that all the planes allow. It is no longer than
// reach, less the skin, as nothing is known of what lies farther off.
func (w *walker) settle(move geom.Vec3, reach float64) geom.Vec3 {
	w.limits = w.limits[:0]
	for i := range w.planes {
		w.limits = append(w.limits, limit{w.planes[i].Normal, -w.planes[i].slack})
	}
	return capped(w.nearest(move, move.Len()+w.Height+reach), reach-w.skin)
}

// deflect returns the nearest velocity that does not lead into the planes that a move has met.
// With level set, it minds only the walls, as [walker.slide] does.
func (w *walker) deflect(velocity, move geom.Vec3, level bool) geom.Vec3 {
	w.limits = w.limits[:0]
	for i := range w.planes {
		switch p := &w.planes[i]; {
		case !w.isMet(p, move):
		case !level:
			w.limits = append(w.limits, limit{p.Normal, p.rate})
		case w.isWall(p) && !p.loose: // it keeps up its pace behind what it pushes
			w.limits = append(w.limits, w.fence(p, min(p.rate, 0)))
		}
	}
	return w.nearest(velocity, math.Inf(1))
}

// nearest returns the point nearest to x within the limits. If there is none within a
// distance of far, the character is being crushed, and is only kept from going any deeper.
func (w *walker) nearest(x geom.Vec3, far float64) geom.Vec3 {
	tolerance := float64(exactShare * w.Radius)
	if point, ok := project(x, w.limits, tolerance); ok && point.Sub(x).Len() <= far {
		return point
	}
	for i := range w.limits {
		w.limits[i].least = min(w.limits[i].least, 0)
	}
	point, _ := project(x, w.limits, tolerance)
	return point
}
