package character

import (
	"math"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
)

// weigh presses a character's mass on a seesaw or a dynamic body that it stands on.
//
// The capsule only follows the ground, so the mass is given a speed of its own, which falls
// under gravity and collides with the ground in each substep. At rest that passes on just its
// weight, and on landing its momentum. Being a collision, it cannot drive even a light plank
// faster than the mass is going, as a force of that weight would.
func (s *system) weigh(e ecs.Entity, c *Character, f *Footing, st *state, out *outcome) {
	if !f.Grounded() || c.Mass == 0 {
		return
	}
	mobility := s.mobility(f.Ground, out.Foot, f.Up)
	if mobility == 0 {
		st.Sinking = st.Carried.Dot(f.Up)
		return
	}
	w := &s.pusher
	w.begin(e, c, st)
	gravity, _ := w.findUp()
	st.Sinking += float64(gravity.Dot(f.Up) * s.dt)
	closing := physics.VelocityAt(s.store, f.Ground, out.Foot).Sub(w.ground).Dot(f.Up) - st.Sinking
	if closing > 0 {
		impulse := closing / (1/c.Mass + mobility)
		st.Sinking += impulse / c.Mass
		physics.AddImpulseAt(s.store, f.Ground, f.Up.Scale(-impulse), out.Foot)
	}
}

// mobility is one over the mass that a push meets. Most ground is static, and is not worth a Response.
func (s *system) mobility(e ecs.Entity, point, direction geom.Vec3) float64 {
	if body := s.body.Peek(e); (body == nil || body.Kinematic) && !s.seesaw.Has(e) {
		return 0
	}
	response := physics.ResponseOf(s.store, e)
	return response.Mobility(point, direction.Unit())
}

// pushRange is the gap, beyond the skin, within which a body is pushed. A character
// never counts on a body to get out of its way, so it keeps a substep's travel behind one.
func (w *walker) pushRange(wish geom.Vec3) float64 {
	return w.skin + float64(wish.Len()*min(w.dt, longestHop))
}

// push shares a character's strength among the bodies that it walks into. None is
// pushed up or down, nor to more than the character's own pace.
func (w *walker) push(e ecs.Entity, c *Character, f *Footing, st *state, out *outcome) {
	w.begin(e, c, st)
	w.up, w.walkable = f.Up, geom.Cos(c.SlopeLimit)
	w.look(w.skin + w.pushRange(out.Wish.Sub(w.ground).Sub(st.Carried)))
	left := float64(c.Strength * w.dt)
	for i := range w.planes {
		p := &w.planes[i]
		if !p.loose || p.Entity == f.Ground || !w.isWall(p) {
			continue
		}
		motion, point := physics.MotionOf(w.store, p.Entity), p.Point
		if math.Abs(p.rise) < sideOn {
			// The whole side of the capsule touches. Pushing level with the centre of mass tips the body least.
			half := float64(c.Height / 2)
			height := min(max(motion.Center.Sub(w.pose.Position).Dot(w.up), -half), half)
			point = point.AddScaled(w.up, height-point.Sub(w.pose.Position).Dot(w.up))
		}
		closing := motion.At(point).Sub(out.Wish).Dot(p.away)
		if mobility := w.mobility(p.Entity, point, p.away); closing > 0 && mobility > 0 && left > 0 {
			impulse := min(closing/mobility, left)
			left -= impulse
			physics.AddImpulseAt(w.store, p.Entity, p.away.Scale(-impulse), point)
		}
	}
}
