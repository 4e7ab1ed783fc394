package space

import "github.com/fulcrum/fulcrum/geom"

// Offset is a point that moves in another path's own axes, and turns with them.
// With no Velocity it is fixed there, like a launch pad on a planet.
type Offset struct {
	Base     Path      // nil: the absolute origin
	Motion   Drift     // in Base's axes
	Rotation geom.Quat // of its own axes, in Base's
}

// At returns the state at the given time.
func (p Offset) At(time float64) State {
	local := p.Motion.At(time)
	local.Rotation = unitLength(p.Rotation)
	if p.Base == nil {
		return local
	}
	return p.Base.At(time).Carry(local)
}

// Carry returns the absolute state of something whose state in s's own axes is local.
func (s State) Carry(local State) State {
	q, arm := s.Rotation, s.Rotation.Rotate(local.Position.Sub(Coord{}))
	fixed, velocity, spin := carried(arm, s.Spin, s.SpinRate), q.Rotate(local.Velocity), q.Rotate(local.Spin)
	place := s.Position.Add(arm)
	if isUnturned(q) {
		place = s.Position.plus(local.Position, 1)
	}
	return State{
		Position:     place,
		Velocity:     s.Velocity.Add(fixed.velocity.Add(velocity)),
		Acceleration: s.Acceleration.Add(fixed.acceleration.AddScaled(s.Spin.Cross(velocity), 2).Add(q.Rotate(local.Acceleration))),
		Rotation:     q.Mul(local.Rotation),
		Spin:         s.Spin.Add(spin),
		SpinRate:     s.SpinRate.Add(s.Spin.Cross(spin)).Add(q.Rotate(local.SpinRate)),
	}
}

// Local returns an absolute state as it is seen in s's own axes. It undoes [State.Carry].
func (s State) Local(absolute State) State {
	q, arm := s.Rotation, absolute.Position.Sub(s.Position)
	fixed, spin := carried(arm, s.Spin, s.SpinRate), absolute.Spin.Sub(s.Spin)
	velocity := absolute.Velocity.Sub(s.Velocity).Sub(fixed.velocity)
	place := At(q.Unrotate(arm))
	if isUnturned(q) {
		place = absolute.Position.plus(s.Position, -1)
	}
	return State{
		Position:     place,
		Velocity:     q.Unrotate(velocity),
		Acceleration: q.Unrotate(absolute.Acceleration.Sub(s.Acceleration).Sub(fixed.acceleration).AddScaled(s.Spin.Cross(velocity), -2)),
		Rotation:     q.Inverse().Mul(absolute.Rotation),
		Spin:         q.Unrotate(spin),
		SpinRate:     q.Unrotate(absolute.SpinRate.Sub(s.SpinRate).Sub(s.Spin.Cross(spin))),
	}
}

func isUnturned(q geom.Quat) bool { return q.X == 0 && q.Y == 0 && q.Z == 0 }

// plus returns c + sign·d with every digit of both.
func (c Coord) plus(d Coord, sign int64) Coord {
	for i, cell := range d.Cell {
		cell = sign * clampCell(cell)
		if inRange(c.Cell[i]) {
			if inRange(cell) {
				cell += c.Cell[i]
			}
			c.Cell[i] = cell
		}
	}
	return c.Add(d.Offset.Scale(float64(sign)))
}
