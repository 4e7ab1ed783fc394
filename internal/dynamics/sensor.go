package dynamics

import "github.com/fulcrum/fulcrum/geom"

// What senseSome has found of a pair.
const (
	crossed = iota // it has come in or gone out
	passed         // it has gone right through in one pass
	parted         // the boxes no longer overlap
)

// sense sends the events of what has entered or left a sensor in the pass just ended.
func (s *Stepper) sense() {
	outputs := s.each(len(s.active[1]), searchGrain, (*Stepper).senseSome)
	for i := range outputs {
		for items := outputs[i].items; len(items) > 0; items = items[2:] {
			switch p, what := items[0], items[1]; {
			case what == parted:
				s.removePair(p)
			case s.pairs.All[p].announced:
				s.announceExit(p)
			default:
				if s.announceEntry(p); what == passed {
					s.announceExit(p)
				}
			}
		}
	}
}

func (s *Stepper) senseSome(w *scratch, out *output, lo, hi int) {
	for _, watched := range s.active[1][lo:hi] {
		p := watched.pair
		pair := &s.pairs.All[p]
		a, b := s.Body(pair.a), s.Body(pair.b)
		placedA, placedB := a.Placed(), b.Placed()
		switch inside := w.collide.Overlap(&placedA, &placedB); {
		case inside != pair.announced:
			out.items = append(out.items, p, crossed)
		case inside:
		case s.areApart(a, b):
			out.items = append(out.items, p, parted)
		default:
			if fraction, _, _ := s.entering(w, pair); fraction > 0 && fraction < 1 {
				out.items = append(out.items, p, passed)
			}
		}
	}
}

// entering sweeps a pair through the pass just ended, and returns when and where
// the second body met the sensor: at 1 if it did not.
func (s *Stepper) entering(w *scratch, p *pair) (fraction float64, point, normal geom.Vec3) {
	a, b := s.Body(p.a), s.Body(p.b)
	sensor, body := a.Placed(), b.Placed()
	shift := b.Pose.Position.Sub(s.Before(b).Position).Sub(a.Pose.Position.Sub(s.Before(a).Position)).Scale(1 / float64(s.passDone+1))
	sign := 1.0
	if b.Solid.IsSurface() {
		sensor, body, shift, sign = body, sensor, shift.Neg(), -1
	}
	body.Pose.Position = body.Pose.Position.Sub(shift)
	if !body.Solid.IsSurface() && shift != (geom.Vec3{}) {
		if hit, ok := w.collide.Sweep(&body, &sensor, shift); ok {
			return hit.Fraction, hit.Point, hit.Normal.Scale(sign)
		}
	}
	return 1, b.Pose.Position, b.Pose.Position.Sub(a.Pose.Position).Unit()
}

func (s *Stepper) announceEntry(p int32) {
	pair := &s.pairs.All[p]
	a, b := s.Body(pair.a), s.Body(pair.b)
	fraction, point, normal := s.entering(&s.scratch[0], pair)
	pair.announced = true
	e := s.event(pair, true, s.Time+float64(fraction*s.h))
	e.Point, e.Normal = point, normal
	e.Speed = max(0, a.VelocityAt(point.Sub(a.Pose.Position)).Sub(b.VelocityAt(point.Sub(b.Pose.Position))).Dot(normal))
	s.Events = append(s.Events, e)
}

// announceExit reports an end at the middle of the lesser body, along the way that the second is leaving.
func (s *Stepper) announceExit(p int32) {
	pair := &s.pairs.All[p]
	pair.parting = parting{normal: pack(s.Body(pair.b).Velocity.Sub(s.Body(pair.a).Velocity).Unit())}
	s.announceEnd(p, s.Time+s.h)
}
