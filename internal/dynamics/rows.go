package dynamics

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
)

// A Proxy finds an entity's body.
type Proxy struct {
	Bubble int32
	Slot   Slot // 0: it has no body yet
}

// Rows are the components of some awake bodies. A stepper writes each row when it has just had the body in hand.
type Rows struct {
	Bubble     int32
	Proxies    []Proxy // at most MostRows
	Positions  []components.Position
	Velocities []components.Velocity
	Rotations  []components.Rotation // this and Spins may be nil
	Spins      []components.Spin
}

// MostRows is the greatest length of [Rows].
const MostRows = kernels.MostSlots

func (s *Stepper) setRows(rows []Rows) {
	s.rows, s.rowCount, s.written = rows, 0, false
	for i := range rows {
		s.rowCount += len(rows[i].Proxies)
	}
}

// rowsHoldAll reports whether the rows hold every dynamic body that is awake. One that has just woken is not there yet.
func (s *Stepper) rowsHoldAll() bool {
	return len(s.Dozed) == 0 && s.rowCount+s.Pivots.Len() == len(s.awake)
}

// eachRows runs a job over the rows.
func (s *Stepper) eachRows(j job) []output {
	if s.rowCount <= bodyGrain {
		return s.each(len(s.rows), len(s.rows), j)
	}
	return s.each(len(s.rows), 1, j)
}

// writeRows writes those that have not been written in passing.
func (s *Stepper) writeRows() {
	if s.written || s.coasting == s.rowCount {
		return
	}
	s.eachRows(func(s *Stepper, _ *scratch, _ *output, lo, hi int) {
		for k := lo; k < hi; k++ {
			s.write(&s.rows[k], false)
		}
	})
}

func (s *Stepper) settleRows(w *scratch, out *output, lo, hi int) {
	bonds := s.bonds
	for k := lo; k < hi; k++ {
		slots := w.slots[:0]
		for _, proxy := range s.rows[k].Proxies {
			if bonds[proxy.Slot].IsBound {
				slots = append(slots, proxy.Slot)
			}
		}
		s.settle(w, slots, out)
		s.write(&s.rows[k], false)
	}
}

// write writes the rows of the bodies that have coasted, or those of the others.
func (s *Stepper) write(r *Rows, coasted bool) {
	n, motions, stamps, stamp := len(r.Proxies), s.motions, s.coasted, s.stamp
	positions, velocities, rotations, spins := r.Positions[:n], r.Velocities[:n], r.Rotations, r.Spins
	for i, proxy := range r.Proxies {
		if stamps[proxy.Slot] == stamp != coasted {
			continue
		}
		m := &motions[proxy.Slot]
		positions[i], velocities[i] = components.Position(m.Pose.Position), components.Velocity(m.Velocity)
		if coasted && m.Spin == (geom.Vec3{}) {
			continue // it has not turned
		}
		if i < len(rotations) {
			rotations[i] = components.Rotation(m.Pose.Rotation)
		}
		if i < len(spins) {
			spins[i] = components.Spin(m.Spin)
		}
	}
}
