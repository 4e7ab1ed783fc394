package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// A plank can be thousands of times lighter than what rests on it, and iterating
// over its contacts one by one would then take as many sweeps. But it has only one
// unknown, its speed. For any speed each contact's impulse follows directly, so the
// speed that agrees with the sum of their torques is the root of one rising function,
// and a limit merely clamps that root. The lanes treat the plank as immovable, which
// is just right for friction, and leave the normal impulses to this file.

// pivotRow is one point of contact with a seesaw.
type pivotRow struct {
	impulse *float32
	body    Slot
	push    twist   // what a unit of impulse does to the body
	excess  float64 // the speed at which the gap opens beyond what is asked, if the plank's speed were zero
	lever   float64 // the opening speed, and the torque on the plank, for a unit of each
	mass    float64
}

// impulseAt returns the impulse that the row needs if the plank has the given speed.
func (r *pivotRow) impulseAt(speed float64) float64 {
	return max(0, float64(*r.impulse)-float64((r.excess+float64(r.lever*speed))*r.mass))
}

// solvePivots solves the normal impulses on every seesaw. It runs before each
// sweep of the lanes, so that friction has its load, and after it, to have the last word.
func (s *Stepper) solvePivots(stage kernels.Stage, iteration int, swept bool) {
	if stage == kernels.Relax && iteration == 0 && !swept {
		return // the gaps are not yet up to date
	}
	for i := range s.Pivots.All {
		p := &s.Pivots.All[i]
		if !s.Body(p.Slot).IsBound || iteration >= efforts[s.islandOf(p.Slot).effort].iterations {
			continue
		}
		for range pivotSweeps {
			if shared := s.gatherRows(p, stage); !s.balance(p) || !shared {
				break
			}
		}
	}
}

// gatherRows fills s.pivotRows, and reports whether any body has more than one.
func (s *Stepper) gatherRows(p *Pivot, stage kernels.Stage) (shared bool) {
	rate, _ := softness(frequency(efforts[0].contactHertz, s.h), contactDamping, s.h)
	plank := widen(&s.record(p.Slot).Velocity).addScaled(twist{angular: p.axis}, -p.Speed)
	s.pivotRows = s.pivotRows[:0]
	for pr, other := range s.pairsOf.at(p.Slot) {
		pair, from := &s.pairs.All[pr], len(s.pivotRows)
		for id := pair.first; id != 0; id = s.contacts[id].next {
			batch, lane := s.graph.Lane(id)
			normal, points := kernels.Get(&batch.Contact().Normal, lane), batch.Points(s.graph.Kind(id))
			for i := range points {
				gap := float64(points[i].Gap[lane])
				if gap > kernels.Absent/2 {
					continue
				}
				r := rowOf(normal, &points[i], lane)
				if pair.b == p.Slot {
					r = row{twist{}.addScaled(r.b, -1), twist{}.addScaled(r.a, -1)}
				}
				push, lever := s.Body(other).answerTo(r.b), -r.a.angular.Dot(p.axis)
				bias, k := gap/s.h, push.dot(r.b)
				if gap < 0 && stage == kernels.Solve {
					bias = max(float64(gap*rate), -p.mostPush(lever, k, s.Body(p.Slot).outer))
				} else if gap < 0 {
					bias = 0
				}
				// A plank that has bounced may reach a limit in the same pass, with the body still behind it.
				bias += r.along(s.Body(p.Slot).detour, s.Body(other).detour) / s.h
				if k > 0 {
					s.pivotRows = append(s.pivotRows, pivotRow{
						impulse: &points[i].Impulse[lane&(layout.Width-1)], body: other, push: push, mass: 1 / k,
						excess: r.along(plank, widen(&s.record(other).Velocity)) + bias, lever: lever,
					})
				}
			}
		}
		// The points of one body are solved at once, so each may count on only its share of the mass.
		for i := from; i < len(s.pivotRows); i++ {
			s.pivotRows[i].mass /= float64(len(s.pivotRows) - from)
		}
		shared = shared || len(s.pivotRows) > from+1
	}
	return shared
}

// mostPush returns the greatest speed at which an overlap is undone, at a lever on a plank of some radius, with a body of the given
// inverse mass there. It is that which moves the plank's rim at mostPush. A heavy body near the axis would otherwise fling the plank
// from limit to limit in every pass, far beyond the straight lines along which its contacts track their gaps.
func (p *Pivot) mostPush(lever, invMass, radius float64) float64 {
	rim, opening := float64(math.Abs(lever)*p.yield*radius), float64(lever*lever*p.yield)+invMass // for a unit of impulse
	if rim > opening && !p.isStopped(lever) {
		return mostPush * opening / rim
	}
	return mostPush
}

// balance finds the plank's speed and applies the impulses that go with it. It reports whether there are any.
func (s *Stepper) balance(p *Pivot) bool {
	const mostSteps = 32
	speed, low, high := p.Speed, math.Inf(-1), math.Inf(1)
	for range mostSteps {
		residual, slope := speed-p.free, 1.0
		for i := range s.pivotRows {
			if r := &s.pivotRows[i]; r.impulseAt(speed) > 0 {
				residual -= float64(p.yield * r.lever * r.impulseAt(speed))
				slope += float64(p.yield * r.lever * r.lever * r.mass)
			}
		}
		step := residual / slope
		if math.Abs(step) <= float64(1e-12*math.Abs(speed))+1e-15 {
			break
		}
		if residual > 0 {
			high = speed
		} else {
			low = speed
		}
		// The function is straight in pieces, so Newton's method ends exactly unless it hops between two.
		if speed -= step; speed <= low || speed >= high {
			speed = float64((low + high) * 0.5)
		}
	}
	s.setPivotSpeed(p, speed)
	plank := s.Body(p.Slot)
	s.record(p.Slot).Velocity = twist{plank.Velocity.Sub(s.islandOf(p.Slot).Velocity), plank.Spin}.narrow()

	loaded := false
	for i := range s.pivotRows {
		r := &s.pivotRows[i]
		impulse := float32(r.impulseAt(p.Speed))
		if change := float64(impulse) - float64(*r.impulse); change != 0 {
			record := s.record(r.body)
			pushed := widen(&record.Velocity).addScaled(r.push, change)
			narrowVec(&record.Velocity.Linear, pushed.linear)
			narrowVec(&record.Velocity.Angular, pushed.angular)
		}
		*r.impulse, loaded = impulse, loaded || impulse > 0
	}
	p.pushed = p.pushed || loaded
	return loaded
}
