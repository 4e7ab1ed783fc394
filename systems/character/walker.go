package character

import (
	"math"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/physics"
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

	minds   func(ecs.Entity) bool // hasRoomFor, bound once
	fellows int
	hits    []physics.Hit
	planes  []plane
	limits  []limit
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
	w.walkable = geom.Cos(w.SlopeLimit) - slopeSlack
	f.Up = w.up
	start := w.pose.Position
	if thrown := w.velocity.Peek(w.entity).Vec().Sub(w.ground); w.Transferred {
		w.Own, w.Transferred = w.Own.Add(thrown), false
	} else if thrown.Sub(w.Given).LenSq() > leastSpeed*leastSpeed {
		w.Own = thrown.Sub(w.Carried)
		if w.Own.Dot(w.up) > max(w.Given.Sub(w.Carried).Dot(w.up), 0)+leastSpeed {
			f.Ground = ecs.Entity{}
		}
	}

	wish := in.Move.Reject(w.up)
	for hops := 0; w.elapsed < w.dt && hops < mostHops; hops++ {
		left := w.dt - w.elapsed
		speed := w.speedWithin(min(left, longestHop), wish, in.Jump, f)
		parts := math.Ceil(float64(left*max(1/longestHop, speed/(hopShare*w.Radius))) - wholeHops)
		h := left / max(parts, 1)
		w.hop(h, speed, wish, in.Jump, f, out)
		in.Jump, w.elapsed = false, w.elapsed+h
		if parts <= 1 {
			break
		}
	}

	w.Given = w.pose.Position.Sub(start).Add(w.drift).Scale(1 / w.dt)
	out.Velocity, out.Wish = w.ground.Add(w.Given), w.ground.Add(w.Carried).Add(wish)
	out.Foot = w.pose.Position.Add(w.Foothold)
	out.Spin = out.Spin.Add(w.righting())
	f.Airborne += w.dt
	if f.Grounded() {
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
