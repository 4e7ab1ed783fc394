package character

import (
	"math"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/physics"
)

// Lengths, as shares of the capsule's radius.
const (
	// skinShare is the gap that is kept from everything, so that the rigid-body solver,
	// to which the capsule is infinitely heavy, does not feel it.
	skinShare = 1.0 / 30
	// hopShare is the farthest that it goes on one look at its surroundings.
	hopShare = 1.0 / 3
	// exactShare is where solving stops.
	exactShare = 1e-9
)

const (
	// longestHop is the most seconds that it goes on one look.
	longestHop = 1.0 / 120
	// mostHops bounds the work of a substep, and so the speed: 100 m a substep for a [Person].
	mostHops = 1000
	// rightingRate is how fast it turns upright, in rad/s.
	rightingRate = 2 * math.Pi
	// leastSpeed, in m/s, is above what a rebase does to a velocity by rounding.
	leastSpeed = 1e-6
	// leastGravity, in m/s², is too little to tell up by.
	leastGravity = 0.01
)

// walker takes one character at a time through a substep.
//
// It goes in hops. Each finds the planes around the capsule with one query and picks a move that
// stays in front of them all. The colliders are as the substep found them, so it works in a frame
// that moves with what carries the character, and each plane moves by its own velocity in that.
type walker struct {
	*system
	*Character
	*state
	entity  ecs.Entity
	bubble  ecs.Entity
	filter  physics.Filter
	capsule shape.Capsule
	pose    geom.Pose // in the moving frame
	ground  geom.Vec3 // the velocity of the bubble's ground
	scale   float64   // of gravity

	up, gravity    geom.Vec3
	skin, walkable float64   // walkable is the cosine of the slope limit
	slope          geom.Vec3 // a level move d along the ground of this hop rises by slope·d
	elapsed        float64
	drift          geom.Vec3 // how far the frame has moved

	hits   []physics.Hit
	planes []plane
	limits []limit
}

func (w *walker) begin(e ecs.Entity, c *Character, st *state) {
	w.entity, w.Character, w.state = e, c, st
	w.bubble, w.scale, w.elapsed, w.drift = ecs.Entity{}, 1, 0, geom.Vec3{}
	if in := w.in.Peek(e); in != nil {
		w.bubble = in.Bubble
	}
	if scale := w.system.scale.Peek(e); scale != nil {
		w.scale = float64(*scale)
	}
	w.filter, w.ground = physics.FilterFor(w.store, e), physics.GroundVelocity(w.store, w.bubble)
	w.capsule = c.capsule()
	w.pose = geom.Pose{Position: w.position.Peek(e).Vec(), Rotation: w.rotation.Peek(e).Quat().Unit()}
	w.skin = float64(skinShare * c.Radius)
}

func (w *walker) axis() geom.Vec3 { return w.pose.Rotation.Rotate(geom.Vec3{Y: 1}) }

// findUp returns the gravity on something at rest on the ground here, and the character's up.
func (w *walker) findUp() (gravity, up geom.Vec3) {
	gain, _ := physics.Fall(w.store, w.bubble, w.pose.Position, w.ground, w.scale, w.dt)
	gravity = gain.Scale(1 / w.dt)
	switch {
	case w.Up != geom.Vec3{}:
		return gravity, w.Up.Unit()
	case gravity.LenSq() > leastGravity*leastGravity:
		return gravity, gravity.Unit().Neg()
	}
	return gravity, w.axis()
}

// walk plans the whole substep.
func (w *walker) walk(in *Controls, f *Footing, out *outcome) {
	w.gravity, w.up = w.findUp()
	w.walkable = geom.Cos(w.SlopeLimit) - 1e-9
	f.Up = w.up
	start := w.pose.Position
	if thrown := w.velocity.Peek(w.entity).Vec().Sub(w.ground); w.Transferred {
		w.Own, w.Transferred = w.Own.Add(thrown), false
	} else if thrown.Sub(w.Given).LenSq() > leastSpeed*leastSpeed {
		if w.Own = thrown.Sub(w.Carried); w.Own.Dot(w.up) > max(w.Given.Sub(w.Carried).Dot(w.up), 0)+leastSpeed {
			f.Ground = ecs.Entity{}
		}
	}

	wish := in.Move.Reject(w.up)
	for hops := 0; w.elapsed < w.dt && hops < mostHops; hops++ {
		left := w.dt - w.elapsed
		speed := w.speedWithin(min(left, longestHop), wish, in.Jump, f)
		parts := math.Ceil(float64(left*max(1/longestHop, speed/(hopShare*w.Radius))) - 1e-6)
		h := left / max(parts, 1)
		w.hop(h, speed, wish, in.Jump, f, out)
		if in.Jump, w.elapsed = false, w.elapsed+h; parts <= 1 {
			break
		}
	}

	w.Given = w.pose.Position.Sub(start).Add(w.drift).Scale(1 / w.dt)
	out.Velocity, out.Wish = w.ground.Add(w.Given), w.ground.Add(w.Carried).Add(wish)
	out.Foot = w.pose.Position.Add(w.Foothold)
	out.Spin = out.Spin.Add(w.righting())
	if f.Airborne += w.dt; f.Grounded() {
		f.Airborne = 0
	}
}

// speedWithin returns about the most that the character's own speed can be in the next h seconds.
func (w *walker) speedWithin(h float64, wish geom.Vec3, jump bool, f *Footing) float64 {
	speed := w.Own.Len()
	if f.Grounded() {
		speed = max(speed, wish.Add(w.belt(f.Ground)).Len())
	} else {
		speed += float64(w.AirAcceleration * h)
	}
	if jump {
		speed += w.jumpSpeed()
	}
	return speed + float64(w.gravity.Len()*h)
}

func (w *walker) jumpSpeed() float64 {
	return math.Sqrt(2 * max(-w.gravity.Dot(w.up), 0) * w.JumpHeight)
}

// belt returns the level part of the velocity of a conveyor's surface.
func (w *walker) belt(e ecs.Entity) geom.Vec3 {
	surface, rotation := w.surface.Peek(e), w.rotation.Peek(e)
	if surface == nil || rotation == nil {
		return geom.Vec3{}
	}
	return rotation.Quat().Unit().Rotate(geom.Vec3(*surface)).Reject(w.up)
}

// righting returns the spin that turns the capsule toward up. Its ends move little
// enough in a substep for the next to push them out of a wall on the side that they came from.
func (w *walker) righting() geom.Vec3 {
	axis := w.axis()
	if axis.Sub(w.up).LenSq() < exactShare*exactShare {
		return geom.Vec3{}
	}
	turn := geom.RotationBetween(axis, w.up).RotationVector()
	most := min(rightingRate*w.dt, hopShare*w.Radius/w.capsule.HalfHeight)
	return turn.Scale(min(1, most/turn.Len()) / w.dt)
}

// hop takes the character through h seconds, in which it is no faster than speed.
func (w *walker) hop(h, speed float64, wish geom.Vec3, jump bool, f *Footing, out *outcome) {
	travel := float64(speed * h)
	// What stands on the bubble's ground goes by as fast as the character is carried.
	reach := float64(2*travel) + float64(2*w.skin) + min(float64(w.Carried.Len()*h), w.Radius)
	w.look(reach)
	if shove := w.shove(h); shove > w.skin/2 {
		reach += min(shove+shove, w.Radius)
		w.look(reach)
	}
	var hold support
	if (f.Grounded() || w.isDescending()) && w.gravity.Dot(w.up) < leastGravity {
		hold = w.findSupport(wish, travel, f)
	}
	if hold.ground.IsZero() {
		f.Ground = ecs.Entity{}
	} else {
		w.stand(&hold, h, f, out)
	}
	if jump && f.Grounded() && w.jumpSpeed() > 0 {
		w.Own, f.Ground = w.Own.AddScaled(w.up, w.jumpSpeed()), ecs.Entity{}
	}
	w.movePlanes(h)

	var move geom.Vec3
	w.slope = geom.Vec3{}
	if f.Grounded() {
		move = w.stride(h, wish.Add(w.belt(f.Ground)), &hold, reach)
	} else {
		w.Climb.Away, w.Corner = geom.Vec3{}, corner{}
		f.Normal, move = geom.Vec3{}, w.fly(h, wish, reach, f, out)
	}
	for i := range w.planes {
		p := &w.planes[i]
		out.Pushes = out.Pushes || p.loose && p.Entity != f.Ground && p.gap < w.pushRange(wish) && wish.Dot(p.Normal) < 0
	}
	w.pose.Position, w.Foothold = w.pose.Position.Add(move), w.Foothold.Sub(move)
	w.drift = w.drift.AddScaled(w.Carried, h)
}

// isDescending reports whether the character is not rising from the floors around it.
func (w *walker) isDescending() bool {
	rise := w.Carried.Add(w.Own).Dot(w.up)
	for i := range w.planes {
		if p := &w.planes[i]; p.rise > 0 && rise <= p.velocity.Dot(w.up)+leastSpeed {
			return true
		}
	}
	return w.Own.Dot(w.up) <= 0
}

// stand has the character carried by its support for h seconds.
func (w *walker) stand(hold *support, h float64, f *Footing, out *outcome) {
	m := physics.MotionOf(w.store, hold.ground)
	m.Velocity = m.Velocity.Sub(w.ground)
	carried := m.Velocity
	if m.Spin != (geom.Vec3{}) {
		// Where the point of the ground under it has got to, and how it goes on from there.
		point := hold.point.Add(w.drift).AddScaled(m.Velocity, -w.elapsed)
		carried = m.Travel(point, h).Scale(1 / h)
		out.Spin = out.Spin.AddScaled(w.up, m.Spin.Dot(w.up)*h/w.dt)
	}
	if hold.ground != f.Ground {
		w.Own = w.Own.Add(w.Carried).Sub(carried)
	}
	if !f.Grounded() {
		out.Landed, out.Impact = true, max(-w.Own.Dot(w.up), 0)
		w.Sinking = w.Own.Add(carried).Dot(w.up)
	}
	w.Carried, w.Own = carried, w.Own.Reject(w.up)
	f.Ground, f.Normal = hold.ground, hold.normal
}

// fly returns the move of a character in the air.
func (w *walker) fly(h float64, wish geom.Vec3, reach float64, f *Footing, out *outcome) geom.Vec3 {
	if wish != (geom.Vec3{}) {
		change := capped(wish.Sub(w.Own.Reject(w.up)), float64(w.AirAcceleration*h))
		// Steering into a steep slope must not hold it up.
		for i := range w.planes {
			if p := &w.planes[i]; p.rise > 0 && p.rise < w.walkable && p.gap < w.skin {
				change = change.AddScaled(p.away, -min(change.Dot(p.away), 0))
			}
		}
		w.Own = w.Own.Add(change)
	}
	carried := w.ground.Add(w.Carried)
	place := w.pose.Position.Add(w.drift).AddScaled(w.ground, w.elapsed)
	gain, travel := physics.Fall(w.store, w.bubble, place, carried.Add(w.Own), w.scale, h)
	free := travel.AddScaled(carried, -h)

	// Running into a steep slope must not lift it either.
	level, rise := free.Reject(w.up), free.Dot(w.up)
	held := w.slide(level, max(rise, 0))
	move := w.settle(held.AddScaled(w.up, rise), reach)
	if move == free {
		w.Own = w.Own.Add(gain)
		return move
	}

	if w.Own = w.Own.Add(gain); w.isDescending() {
		for i := range w.planes {
			if p := &w.planes[i]; p.rise >= w.walkable && w.isMet(p, move) {
				// The frame has gone through this hop at the old velocity.
				was := w.Carried
				w.Foothold = p.Point.Sub(w.pose.Position)
				w.stand(&support{ground: p.Entity, point: p.Point, normal: p.Normal}, h, f, out)
				w.drift = w.drift.AddScaled(was.Sub(w.Carried), h)
				return move
			}
		}
	}
	if held != level {
		w.Own = w.deflect(w.Own.Reject(w.up), move, true).AddScaled(w.up, w.Own.Dot(w.up))
	}
	w.Own = w.deflect(w.Own, move, false)
	return move
}

// capped returns v, shortened to a length of most if it is longer.
func capped(v geom.Vec3, most float64) geom.Vec3 {
	if length := v.Len(); length > most {
		return v.Scale(most / length)
	}
	return v
}
