package dynamics

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/solver"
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

// handOver makes the solver ready for this pass.
func (s *Stepper) handOver() {
	last := Slot(s.Slots() - 1)
	s.entry, s.alarms = reach(s.entry, last), reach(s.alarms, int32(len(s.bound)))
	s.sweeper.Records = kernels.Records{Bodies: reach(s.sweeper.Bodies, last), Frames: s.frames}
	s.sweeper.Pass = layout.Pass[float32]{
		H: float32(s.h), InvH: float32(1 / s.h), Damping: 2 * contactDamping, MaxPush: mostPush,
		WarmScale: float32(min(s.h/s.lastPass, mostWarmScale)),
	}
	s.sweeper.Plan(&s.graph)
	s.each(len(s.bound), 2*bodyGrain, (*Stepper).load)
}

// load hands over the bound bodies, and keeps what they entered with.
func (s *Stepper) load(_ *scratch, _ *output, lo, hi int) {
	motions, forms, bonds, islands, records, entries, alarms := s.motions, s.forms.All, s.bonds, s.islands, s.sweeper.Bodies, s.entry, s.alarms[lo:hi]
	for i, slot := range s.bound[lo:hi] {
		m, record, entry := &motions[slot], &records[slot], &entries[slot]
		v := m.Velocity.Sub(islands[bonds[slot].island].velocity)
		narrowVec(&entry.Linear, v)
		narrowVec(&entry.Angular, m.Spin)
		narrowVec(&record.Velocity.Linear, v)
		narrowVec(&record.Velocity.Angular, m.Spin)
		*record.Tension(), alarms[i] = 0, alarm{forms[m.form].surprise, m.reach, m.bounced}
	}
}

// takeBack reads the solver's results: velocities, what the joints have carried, and which contacts touch.
func (s *Stepper) takeBack() {
	outputs := s.each(len(s.bound), 2*bodyGrain, (*Stepper).store)
	for i := range outputs {
		s.Wild = append(s.Wild, outputs[i].others...)
	}
	outputs = s.each(len(s.sweeper.Runs()), runGrain, (*Stepper).readRuns)
	for i := range outputs {
		for _, id := range outputs[i].items {
			s.setTouching(solver.ID(id), !s.contacts[id].on)
		}
	}
	for i := range outputs {
		for _, j := range outputs[i].others {
			s.snap(j)
		}
	}
}

func (s *Stepper) readRuns(_ *scratch, out *output, lo, hi int) {
	for runs := s.sweeper.Runs()[lo:hi]; len(runs) > 0; runs = runs[1:] {
		if run := &runs[0]; run.Kind.IsJoint() {
			out.others = s.readJoints(run, out.others)
		} else {
			out.items = changedTouches(run, out.items)
		}
	}
}

// store adds what relaxing has done.
func (s *Stepper) store(_ *scratch, out *output, lo, hi int) {
	motions, bonds, islands, records := s.motions, s.bonds, s.islands, s.sweeper.Bodies
	for _, slot := range s.bound[lo:hi] {
		m, now := &motions[slot], &records[slot].Velocity
		if !m.isDynamic {
			continue
		}
		linear, angular := gainedOn(&now.Linear, m.Velocity.Sub(islands[bonds[slot].island].velocity)), gainedOn(&now.Angular, m.Spin)
		if linear != (geom.Vec3{}) || angular != (geom.Vec3{}) {
			if m.collect(linear, angular); !m.plain {
				s.react(m, linear)
			}
			if m.isWild() {
				s.tame(slot)
				out.others = append(out.others, slot)
			}
		}
	}
}

// collect adds what the solver has done to a body's motion.
func (m *motion) collect(linear, angular geom.Vec3) {
	m.Velocity, m.Spin, m.supported = m.Velocity.Add(linear), m.Spin.Add(angular), true
}

func (s *Scene) react(m *motion, linear geom.Vec3) {
	if on := s.influenceOn(m); m.influence != 0 {
		on.reaction = on.reaction.Add(linear)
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
	narrowVec(&f.Motion.Linear, m.Velocity.Sub(s.islandOf(slot).velocity))
	narrowVec(&f.Motion.Angular, m.Spin)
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
