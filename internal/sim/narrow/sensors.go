package narrow

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
)

// What a task finds of a sensor's pair. It lists each such pair First, and then one of these.
const (
	crossed = iota // the body has come in or gone out
	passed         // it has gone right through in one pass
	parted         // the AABBs no longer overlap
)

// sensorGrain is how many sensors' pairs make a task of a few microseconds.
const sensorGrain = 32

// UpdateSensors sends the events of what has entered or left a sensor (a trigger) in the pass just ended.
func (s *Stage) UpdateSensors() {
	tasks := s.loop.Run(len(s.Contacts.Sensors), sensorGrain, (*Stage).testSensors)
	end := s.pass.Time + s.pass.H
	for i := range tasks {
		for found := tasks[i].First; len(found) > 0; found = found[2:] {
			switch pair, what := &s.Contacts.Pairs.All[found[0]], found[1]; {
			case what == parted:
				s.Contacts.RemovePair(found[0])
			case pair.Begun:
				s.Contacts.EmitExit(pair, end)
			default:
				s.emitEntry(pair)
				if what == passed {
					s.Contacts.EmitExit(pair, end)
				}
			}
		}
	}
}

func (s *Stage) testSensors(t *pass.Task) {
	for _, entry := range s.Contacts.Sensors[t.Lo:t.Hi] {
		pair := &s.Contacts.Pairs.All[entry.Pair]
		a, b := s.Contacts.Ends(pair)
		placedA, placedB := a.Placed(), b.Placed()
		switch inside := t.Queries.Overlap(&placedA, &placedB); {
		case inside != pair.Begun:
			t.First = append(t.First, entry.Pair, crossed)
		case inside:
		case s.Trees.AreApart(a, b, s.pass.Horizon()):
			t.First = append(t.First, entry.Pair, parted)
		default:
			if fraction, _, _ := s.timeOfEntry(&t.Queries, a, b); fraction > 0 && fraction < 1 {
				t.First = append(t.First, entry.Pair, passed)
			}
		}
	}
}

// timeOfEntry sweeps a sensor and a body through the pass just ended, and returns when and where they met: at 1 if they did not.
func (s *Stage) timeOfEntry(w *collide.Queries, a, b body.Body) (fraction float64, point, normal geom.Vec3) {
	target, mover := a.Placed(), b.Placed()
	movedA, movedB := target.Pose.Position.Sub(s.originBefore(a)), mover.Pose.Position.Sub(s.originBefore(b))
	shift, sign := movedB.Sub(movedA).Scale(1/float64(s.pass.Index+1)), 1.0
	if b.Solid.IsSurface() {
		target, mover, shift, sign = mover, target, shift.Neg(), -1
	}
	mover.Pose.Position = mover.Pose.Position.Sub(shift)
	if !mover.Solid.IsSurface() && shift != (geom.Vec3{}) {
		if hit, ok := w.ShapeCast(&mover, &target, shift); ok {
			return hit.Fraction, hit.Point, hit.Normal.Scale(sign)
		}
	}
	at := b.Placed().Pose.Position
	return 1, at, at.Sub(a.Placed().Pose.Position).Unit()
}

// originBefore returns where the origin of a body's shape was when the substep began.
func (s *Stage) originBefore(b body.Body) geom.Vec3 {
	if b.IsFixture {
		return s.Bodies.Before(b).Apply(b.Local.Position)
	}
	return s.Bodies.Before(b).Position
}

func (s *Stage) emitEntry(pair *contact.Pair) {
	a, b := s.Contacts.Ends(pair)
	fraction, point, normal := s.timeOfEntry(&s.loop.Serial().Queries, a, b)
	pair.Begun = true
	sites := s.sitesOfEntry(a, b)
	pair.NoteSites(sites)
	e := s.Contacts.Event(pair, true, s.pass.Time+float64(fraction*s.pass.H), sites)
	e.Point, e.Normal = point, normal
	e.Speed = max(0, a.VelocityAt(point.Sub(a.Pose.Position)).Sub(b.VelocityAt(point.Sub(b.Pose.Position))).Dot(normal))
	s.Contacts.Events = append(s.Contacts.Events, e)
}

// sitesOfEntry returns the pieces of a sensor and a body that are deepest in each other, or nearest, now that they have met.
func (s *Stage) sitesOfEntry(a, b body.Body) (sites [2]collide.Site) {
	if a.Solid.Pieces() == 1 && b.Solid.Pieces() == 1 {
		return sites
	}
	placedA, placedB, margin := a.Placed(), b.Placed(), min(a.Margin, b.Margin)
	within := margin + float64(b.Velocity.Sub(a.Velocity).Len()*s.pass.H)
	if found, _ := s.loop.Serial().Collide.Contacts(&placedA, &placedB, &collide.Approach{Margin: within, Slop: body.Slop(margin), Horizon: within}); len(found) > 0 {
		sites = found[0].Sites
	}
	return sites
}
