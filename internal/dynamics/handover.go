package dynamics

import (
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
)

// The solver works in float32 on velocities measured from the island's own. What
// it changes is added to the float64 state, so a body that it leaves alone keeps every digit.

func narrowVec(to *[4]float32, v geom.Vec3) {
	to[0], to[1], to[2] = float32(v.X), float32(v.Y), float32(v.Z)
}

// gained returns what has been added to a vector of the solver's.
func gained(now, was *[4]float32) geom.Vec3 {
	return geom.Vec3{X: float64(now[0] - was[0]), Y: float64(now[1] - was[1]), Z: float64(now[2] - was[2])}
}

// gainedOn is gained for a vector that the solver was given as was.
func gainedOn(now *[4]float32, was geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: float64(now[0] - float32(was.X)), Y: float64(now[1] - float32(was.Y)), Z: float64(now[2] - float32(was.Z))}
}

// record returns what the solver sees of a bound body.
func (s *Stepper) record(slot Slot) *layout.Body { return &s.sweeper.Bodies[slot] }

func (s *Stepper) makeRecords() {
	last := Slot(s.Slots() - 1)
	s.entry = room.Reach(s.entry, last)
	s.sweeper.Records = kernels.Records{Bodies: room.Reach(s.sweeper.Bodies, last), Frames: s.frames}
}

// handOver makes the solver ready for this pass. Accelerating has given it most bodies already.
func (s *Stepper) handOver() {
	s.sweeper.Pass = layout.Pass[float32]{
		H: float32(s.h), InvH: float32(1 / s.h), Damping: 2 * contactDamping, MaxPush: mostPush,
		WarmScale: float32(min(s.h/s.lastPass, mostWarmScale)),
	}
	s.sweeper.Plan(&s.graph)
	if s.loading = s.adrift; !s.handsOver {
		s.makeRecords()
		s.loading = s.bound
	}
	s.each(len(s.loading), 2*bodyGrain, func(s *Stepper, _ *scratch, _ *output, lo, hi int) { s.reload(s.loading[lo:hi]) })
	s.reload(s.revised)
	s.reload(s.deflected)
}

func (s *Stepper) reload(slots []Slot) {
	for _, slot := range slots {
		if s.bonds[slot].IsBound {
			s.load(slot, s.islandOf(slot).Velocity)
		}
	}
}

// load hands over a body, given its island's velocity, and keeps what it entered with.
func (s *Stepper) load(slot Slot, common geom.Vec3) {
	m, record, entry := &s.motions[slot], s.record(slot), &s.entry[slot]
	v := m.Velocity.Sub(common)
	narrowVec(&entry.Linear, v)
	narrowVec(&entry.Angular, m.Spin)
	narrowVec(&record.Velocity.Linear, v)
	narrowVec(&record.Velocity.Angular, m.Spin)
	*record.Tension(), *entry.Surprise(), *entry.Reach() = 0, float32(s.forms.All[m.FormAt].value.Surprise), m.Reach
}

// entered returns the velocity that a bound body was handed over with.
func (s *Stepper) entered(slot Slot) twist { return widen((*layout.Twist)(&s.entry[slot])) }

// settle adds what relaxing has done to some bound bodies.
func (s *Stepper) settle(w *scratch, slots []Slot, out *output) {
	plain, lone := s.setApart(w, slots)
	s.settleAlike(w, kernels.Settle, plain, out)
	s.settleAlike(w, kernels.LoneSettle, lone, out)
}

func (s *Stepper) settleAlike(w *scratch, stage kernels.RigidStage, slots []Slot, out *output) {
	declined, _ := w.rigid.Run(stage, &s.view, slots)
	for _, slot := range declined {
		s.settleAlone(slot, out)
	}
}

// settleAlone is for any body.
func (s *Stepper) settleAlone(slot Slot, out *output) {
	m, now := &s.motions[slot], &s.record(slot).Velocity
	if !m.IsDynamic {
		return
	}
	linear, angular := gainedOn(&now.Linear, m.Velocity.Sub(s.islandOf(slot).Velocity)), gainedOn(&now.Angular, m.Spin)
	if linear == (geom.Vec3{}) && angular == (geom.Vec3{}) {
		return
	}
	if m.collect(linear, angular); !m.Plain {
		s.react(m, linear)
	}
	if m.isWild() {
		s.tame(slot)
		out.others = append(out.others, slot)
	}
}

// takeBack reads the velocities that the solver has left. In a substep's last pass it writes the rows as it goes, if they hold every body.
func (s *Stepper) takeBack() {
	var outputs []output
	if s.written = s.passDone == s.passes-1 && s.rowsHoldAll(); s.written {
		outputs = s.eachRows((*Stepper).settleRows)
	} else {
		outputs = s.each(len(s.bound), bodyGrain, func(s *Stepper, w *scratch, out *output, lo, hi int) {
			s.settle(w, s.bound[lo:hi], out)
		})
	}
	for i := range outputs {
		s.Wild = append(s.Wild, outputs[i].others...)
	}
	slices.Sort(s.Wild) // the rows are in no set order
}

// collect adds what the solver has done to a body's motion.
func (m *motion) collect(linear, angular geom.Vec3) {
	m.Velocity, m.Spin, m.Supported = m.Velocity.Add(linear), m.Spin.Add(angular), true
}

func (s *Scene) react(m *motion, linear geom.Vec3) {
	if on := s.influenceOn(m); m.InfluenceAt != 0 {
		on.Reaction = on.Reaction.Add(linear)
	}
}

// writeFrame tells the joints how a body stands, given the arm of its centre of mass.
func (s *Stepper) writeFrame(slot Slot, arm geom.Vec3) {
	m, f := &s.motions[slot], &s.frames[slot]
	q := &m.Pose.Rotation
	f.Rotation[0], f.Rotation[1], f.Rotation[2], f.Rotation[3] = float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)
	high, low := split(m.Pose.Position.Sub(s.ground.origin).Add(arm))
	narrowVec(&f.High, high)
	narrowVec(&f.Low, low)
}

// writeAnswer tells the joints how a body answers an impulse, and returns its frame.
func (s *Scene) writeAnswer(slot Slot) *layout.Frame {
	f, l, a := &s.frames[slot], &s.details[slot].answer.Linear, &s.details[slot].answer.Angular
	f.Linear[0], f.Linear[1], f.Linear[2] = l.X, l.Y, l.Z
	f.AngularX[0], f.AngularX[1], f.AngularX[2] = a.XX, a.XY, a.XZ
	f.AngularYZ[0], f.AngularYZ[1], f.AngularYZ[2] = a.YY, a.YZ, a.ZZ
	return f
}

// split returns the part of v that float32 holds, and the rest.
func split(v geom.Vec3) (high, low geom.Vec3) {
	high = geom.Vec3{X: float64(float32(v.X)), Y: float64(float32(v.Y)), Z: float64(float32(v.Z))}
	return high, v.Sub(high)
}
