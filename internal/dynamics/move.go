package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
)

// The solver works in float32 on velocities measured from the island's own. What
// it changes is added to the float64 state, so a body that it leaves alone keeps every digit.

// load hands the bound bodies' velocities to the solver.
func (s *Stepper) load(_ *scratch, _ *output, lo, hi int) {
	for _, slot := range s.bound[lo:hi] {
		s.entry[slot] = s.relative(slot).narrow()
		s.graph.Bodies[slot].Velocity = s.entry[slot]
	}
}

func (s *Scene) relative(slot Slot) twist {
	b := &s.Bodies[slot]
	return twist{b.Velocity.Sub(s.islandOf(slot).velocity), b.Spin}
}

// collect adds what the solver has done to a body's motion, and reports whether it did anything.
func (s *Scene) collect(slot Slot) bool {
	b, given := &s.Bodies[slot], s.relative(slot).narrow()
	change := widen(&s.graph.Bodies[slot].Velocity).addScaled(widen(&given), -1)
	b.Velocity, b.Spin, b.reaction = b.Velocity.Add(change.linear), b.Spin.Add(change.angular), b.reaction.Add(change.linear)
	return change != twist{}
}

// store takes the relaxed velocities back.
func (s *Stepper) store(_ *scratch, _ *output, lo, hi int) {
	for _, slot := range s.bound[lo:hi] {
		if s.Bodies[slot].Kind == Dynamic {
			s.collect(slot)
		}
	}
}

// move takes every body to where it is at the end of the pass.
func (s *Stepper) move() {
	s.drift.origin = s.drift.origin.AddScaled(s.drift.velocity, s.h)
	s.moveGround(s.ground.velocity.Scale(s.h))
	outputs := s.each(len(s.awake), bodyGrain, (*Stepper).moveSome)
	for i := range outputs {
		s.Wild = append(s.Wild, outputs[i].wild...)
		for _, slot := range outputs[i].items {
			s.putBox(slot)
		}
	}
	s.turnPivots()
}

func (s *Stepper) moveSome(_ *scratch, out *output, lo, hi int) {
	for _, slot := range s.awake[lo:hi] {
		b := &s.Bodies[slot]
		if b.Kind == Pivoted {
			continue
		}
		lag := b.lag
		if b.isBound && b.Kind == Dynamic && s.collect(slot) {
			lag = geom.Vec3{}
		}
		if b.isWild() {
			s.tame(slot)
			out.wild = append(out.wild, slot)
			continue
		}
		moved := twist{b.Velocity.Sub(lag).Scale(s.h), b.Spin.Scale(s.h)}
		if b.bounced {
			moved, b.detour, b.bounced = moved.addScaled(b.detour, 1), twist{}, false
		}
		if b.extra != 0 && s.passDone == s.passes-1 {
			b.Velocity, b.late = b.Velocity.Add(b.late), geom.Vec3{}
		}
		b.Pose.Position = b.Pose.Position.Add(moved.linear)
		if moved.angular != (geom.Vec3{}) || s.Field.Turning {
			s.turn(slot, moved.angular)
		}
		s.noteMove(slot, moved)
		if s.keepBox(b); b.outran {
			out.items = append(out.items, slot)
		}
	}
}

// Fastest is the greatest speed, and spin, that a body may have. It is above that
// of light, and its square is well within float32.
const Fastest = 1e9

func (b *Body) isWild() bool { return !(b.Velocity.LenSq()+b.Spin.LenSq() < Fastest*Fastest) }

// Calm throws away the impulses on a body listed in Wild, which may not be finite.
func (s *Scene) Calm(slot Slot) {
	for p := range s.pairsOf.at(slot) {
		s.dropContacts(p)
	}
	for j := range s.jointsOf.at(slot) {
		s.relane(j)
	}
	if s.Bodies[slot].isWild() {
		s.tame(slot)
	}
}

// tame stops a body that has blown up, before it can spoil the trees.
func (s *Scene) tame(slot Slot) {
	b := &s.Bodies[slot]
	b.Velocity, b.Spin, b.reaction = s.ground.velocity, geom.Vec3{}, geom.Vec3{}
	b.spread, b.lag, b.late, b.detour = geom.Vec3{}, geom.Vec3{}, geom.Vec3{}, twist{}
	s.graph.Bodies[slot].Velocity, s.graph.Bodies[slot].Moved = twist{}.narrow(), twist{}.narrow()
}

// noteMove tells the solver, and the test for sleep, how a body has moved.
func (s *Stepper) noteMove(slot Slot, moved twist) {
	b := &s.Bodies[slot]
	if b.isBound {
		record := &s.graph.Bodies[slot]
		record.Velocity = s.relative(slot).narrow()
		record.Moved = twist{moved.linear.AddScaled(s.islandOf(slot).velocity, -s.h), moved.angular}.narrow()
	}
	if s.options.Sleep {
		b.rest.note(b, twist{moved.linear.AddScaled(s.ground.velocity, -s.h), moved.angular}, s.h)
	}
}

// turn rotates a body about its centre of mass.
func (s *Stepper) turn(slot Slot, by geom.Vec3) {
	b := &s.Bodies[slot]
	b.turned += by.Len()
	locks := s.locks(b)
	if b.Kind != Dynamic || locks.Angular != (components.Axes{}) || b.invInertia.X.X == 0 {
		b.Pose.Rotation = geom.FromRotationVector(by).Mul(b.Pose.Rotation).Unit()
	} else {
		s.tumble(b, by)
	}
	if least := s.tension(slot); !b.isIsotropic || b.centre != (geom.Vec3{}) || b.extra != 0 || least > 0 {
		arm := b.Arm
		b.orientUnder(locks, least)
		b.Pose.Position = b.Pose.Position.Add(arm.Sub(b.Arm))
	}
}

// tumble turns a free body, whose spin changes as it does so. In a bubble that
// turns, it does that in axes that stand still and is then turned back.
func (s *Stepper) tumble(b *Body, by geom.Vec3) {
	f, share := &s.Field, 1/float64(s.passes)
	rotation := b.Pose.Rotation
	if f.Turning {
		by, b.Spin = by.AddScaled(f.Spin, s.h), b.Spin.Add(f.Spin)
	}
	if b.isIsotropic {
		rotation = geom.FromRotationVector(by).Mul(rotation)
	} else {
		momentum := rotation.Rotate(b.inertia.Apply(rotation.Unrotate(b.Spin)))
		rotation = b.precess(rotation, by)
		b.Spin = rotation.Rotate(b.invInertia.Apply(rotation.Unrotate(momentum)))
	}
	if f.Turning {
		back := geom.FromRotationVector(f.Turn.Scale(-share))
		rotation, b.Spin = back.Mul(rotation), back.Rotate(b.Spin).Sub(f.Spin.Lerp(f.EndSpin, share))
	}
	b.Pose.Rotation = rotation.Unit()
}

// precess returns the rotation of a free body after a pass in which its present
// spin would turn it by by. It is the implicit midpoint rule on Euler's equations,
// with the Cayley rotation that goes with it (Simo and Wong, 1991): that keeps both
// the angular momentum and the energy, where implicit Euler loses a tenth a minute.
func (b *Body) precess(rotation geom.Quat, by geom.Vec3) geom.Quat {
	const (
		longestTurn = 0.25 // radians for which Newton's method converges at once
		mostTurns   = 64
		mostSteps   = 6
	)
	turns := math.Ceil(by.Len() / longestTurn)
	if turns > mostTurns {
		// Turning about the momentum itself keeps the energy too, and nobody can see the difference.
		return geom.AxisAngle(rotation.Rotate(b.inertia.Apply(rotation.Unrotate(by))), by.Len()).Mul(rotation).Unit()
	}
	start := rotation.Unrotate(by).Scale(1 / max(turns, 1))
	for range int(turns) {
		// Cayley's rotation falls short by θ³/12, which a longer step makes up.
		stretch := 1 + start.LenSq()/12
		from := start.Scale(stretch)
		mid := from
		for range mostSteps {
			momentum := b.inertia.Apply(mid)
			residual := b.inertia.Apply(mid.Sub(from)).AddScaled(mid.Cross(momentum), 0.5)
			column := func(inertia, axis geom.Vec3) geom.Vec3 {
				return inertia.AddScaled(mid.Cross(inertia).Add(axis.Cross(momentum)), 0.5)
			}
			inverse, _ := geom.Mat3{
				X: column(b.inertia.X, geom.Vec3{X: 1}), Y: column(b.inertia.Y, geom.Vec3{Y: 1}), Z: column(b.inertia.Z, geom.Vec3{Z: 1}),
			}.Inverse()
			step := inverse.Apply(residual)
			if mid = mid.Sub(step); step.LenSq() < 1e-14 {
				break
			}
		}
		half := mid.Scale(0.5)
		rotation = rotation.Mul(geom.Quat{X: half.X, Y: half.Y, Z: half.Z, W: 1}).Unit()
		start = mid.Scale(2).Sub(from).Scale(1 / stretch)
	}
	return rotation
}
