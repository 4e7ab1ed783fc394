package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// contact is what a manifold has besides its lane.
type contact struct {
	pair        int32     // or, in the entry of a joint's lane, the joint
	next        solver.ID // of the same pair
	anchors     int32     // 0 for a contact of one point
	restitution float32
	// The surfaces meet, and on is set, from when the contact bears a load or has
	// no gap, until it bears none and the gap is more than release.
	release        float32
	lastPass       float32 // the length of the pass that its impulses are from, while it is parked
	effort         uint8
	on, hasAnchors bool
}

// anchors are those of a contact's friction: a point of each body, in its own axes from its
// centre of mass, and B's less A's when they were chosen, plus the slip there was then.
type anchors struct{ onA, onB, apart geom.Vec3 }

// contactKind returns the least kind of lane that holds a manifold of a pair.
func (s *Scene) contactKind(p *pair, m *collide.Manifold) kernels.Kind {
	switch a, b := s.Body(p.a), s.Body(p.b); {
	case a.Material.Rolling > 0 || b.Material.Rolling > 0:
		return kernels.Rolling
	case a.Solid.IsBall() || b.Solid.IsBall():
		return kernels.Point
	case m.Count <= 2 && (a.Solid.IsCapsule() || b.Solid.IsCapsule()):
		return kernels.Line
	}
	return kernels.Patch
}

// fits reports whether a lane will do for a manifold. One with points to spare is kept, and its impulses with it.
func (s *Scene) fits(id solver.ID, p *pair, m *collide.Manifold) bool {
	has, needs := s.graph.Kind(id), s.contactKind(p, m)
	return has == needs || has == kernels.Patch && needs == kernels.Line
}

// restitution returns that of a contact. Bodies in a jam are inside each other, and have no impacts to bounce from.
func restitution(a, b Body) float64 {
	if areJammed(a, b) {
		return 0
	}
	return max(a.Material.Restitution, b.Material.Restitution)
}

func (s *Scene) setRestitution(id solver.ID, restitution float64) {
	c := &s.contacts[id]
	if c.restitution > 0 {
		s.bouncy--
	}
	if c.restitution = float32(restitution); c.restitution > 0 {
		s.bouncy++
	}
}

func (s *Scene) removeContact(id solver.ID) {
	s.setTouching(id, false)
	s.setRestitution(id, 0)
	s.removeLane(id)
}

// dropContacts takes a pair out of the solver.
func (s *Scene) dropContacts(p int32) {
	pair := &s.pairs.All[p]
	for id := pair.first; id != 0; id = s.contacts[id].next {
		s.removeContact(id)
	}
	pair.first = 0
	s.makeDue(pair)
}

// contactFrequency is the stiffness of a contact. That of a seesaw's is zero, because solvePivots owns it.
func (s *Stepper) contactFrequency(id solver.ID) float32 {
	c := &s.contacts[id]
	if p := &s.pairs.All[c.pair]; s.Body(p.a).Kind == Pivoted || s.Body(p.b).Kind == Pivoted {
		return 0
	}
	return float32(frequency(efforts[c.effort].contactHertz, s.h) * s.hardening(id))
}

// hardening returns the factor by which a contact with something immovable stiffens as it deepens. A soft
// contact yields by its load over the body's own mass, so a torso would press a forearm right through a mesh.
func (s *Stepper) hardening(id solver.ID) float64 {
	p := &s.pairs.All[s.contacts[id].pair]
	body, other := s.Body(p.a), s.Body(p.b)
	if other.IsDynamic {
		body, other = other, body
	}
	if other.IsDynamic {
		return 1
	}
	if depth, soft := overlapOf(&s.graph, id), float64(crushShare*body.inner); depth > soft {
		return min(depth/soft, mostHardening)
	}
	return 1
}

// overlapOf returns the depth of a contact's deepest point, or 0 if none touches.
func overlapOf(graph *solver.Graph, id solver.ID) float64 {
	batch, lane := graph.Lane(id)
	var depth float32
	for i, points := 0, batch.Points(graph.Kind(id)); i < len(points); i++ {
		depth = max(depth, -points[i].Gap[lane])
	}
	return float64(depth)
}

// writeContact fills a lane from a manifold, keeping the impulses that it has.
func (s *Stepper) writeContact(id solver.ID, p *pair, m *collide.Manifold) {
	a, b := s.Body(p.a), s.Body(p.b)
	batch, lane := s.graph.Lane(id)
	lane &= layout.Width - 1
	kind, head, c := s.graph.Kind(id), batch.Head(), batch.Contact()
	putMass(&head.A, lane, &a.answer)
	putMass(&head.B, lane, &b.answer)

	tolerance := slop(min(a.margin, b.margin))
	if s.contacts[id].release = float32(tolerance); s.contacts[id].on {
		c.Release[lane] = float32(tolerance)
	}
	armA, armB := middle(m, tolerance)
	armA, armB = armA.Sub(a.Arm), armB.Sub(b.Arm)
	if kind != kernels.Point {
		s.keepAnchors(id, p, batch, lane, armA, armB)
	} else if !p.anchored {
		kernels.Put(&c.Slip, lane, geom.Vec3{})
	}
	s.writePoints(batch.Points(kind), lane, p, m, armA)

	kernels.Put(&c.Normal, lane, m.Normal)
	kernels.Put(&c.ArmA, lane, armA)
	kernels.Put(&c.ArmB, lane, armB)
	kernels.Put(&c.Slip, lane, kernels.Get(&c.Slip, lane).Reject(m.Normal))
	kernels.Put(&c.Grip, lane, kernels.Get(&c.Grip, lane).Reject(m.Normal))
	kernels.Put(&c.Surface, lane, s.surface(b).Sub(s.surface(a)))
	c.Frequency[lane] = s.contactFrequency(id)
	c.Friction[lane] = float32(math.Sqrt(a.Material.Friction * b.Material.Friction))
	c.SlideMass[lane] = float32(1 / (a.slideAnswer(armA, m.Normal) + b.slideAnswer(armB, m.Normal)))
	if kind == kernels.Rolling {
		writeRolling(batch.Rolling(), lane, a, b, armA, armB)
	}
}

// middle returns where friction acts: the mean of the points that are about as deep as the deepest.
func middle(m *collide.Manifold, tolerance float64) (onA, onB geom.Vec3) {
	if m.Count == 1 {
		return m.Points[0].OnA, m.Points[0].OnB
	}
	deepest, total := m.Points[0].Gap, 0.0
	for _, p := range m.Points[1:m.Count] {
		deepest = min(deepest, p.Gap)
	}
	for _, p := range m.Points[:m.Count] {
		// The weight fades from 1 at the slop to 0 at twice that, so the middle never jumps.
		weight := min(max(2-(p.Gap-deepest)/tolerance, 0), 1)
		onA, onB, total = onA.AddScaled(p.OnA, weight), onB.AddScaled(p.OnB, weight), total+weight
	}
	return onA.Scale(1 / total), onB.Scale(1 / total)
}

// writePoints replaces a lane's points. Each old impulse goes to the nearest new point, so the load is kept.
func (s *Scene) writePoints(points []layout.Point[kernels.Lanes], lane int, p *pair, m *collide.Manifold, middleA geom.Vec3) {
	a, b := s.Body(p.a), s.Body(p.b)
	count := min(m.Count, len(points))
	var leverA, leverB [4]geom.Vec3
	var impulses [4]float32
	for i, point := range m.Points[:count] {
		leverA[i], leverB[i] = point.OnA.Sub(a.Arm).Cross(m.Normal), point.OnB.Sub(b.Arm).Cross(m.Normal)
	}
	for i := range points {
		if old := &points[i]; old.Impulse[lane] > 0 {
			nearest, least := 0, math.Inf(1)
			for j := 0; j < count && count > 1; j++ {
				if d := kernels.Get(&old.LeverA, lane).Sub(leverA[j]).LenSq() + kernels.Get(&old.LeverB, lane).Sub(leverB[j]).LenSq(); d < least {
					nearest, least = j, d
				}
			}
			impulses[nearest] += old.Impulse[lane]
		}
	}
	for i := range points {
		point := &points[i]
		kernels.Put(&point.LeverA, lane, leverA[i])
		kernels.Put(&point.LeverB, lane, leverB[i])
		point.Impulse[lane], point.Gap[lane], point.Reach[lane] = impulses[i], kernels.Absent, 0
		if i < count {
			point.Gap[lane] = float32(m.Points[i].Gap)
		}
		if i < count && count > 1 {
			point.Reach[lane] = float32(m.Points[i].OnA.Sub(a.Arm).Sub(middleA).Reject(m.Normal).Len())
		}
	}
}

// keepAnchors corrects a lane's slip, and picks new anchors at the given arms.
//
// The solver tracks slip along straight lines, so it cannot see that a crate which
// matches a turntable's velocity still leaves on the tangent. The anchors can.
func (s *Stepper) keepAnchors(id solver.ID, p *pair, batch kernels.Batch, lane int, armA, armB geom.Vec3) {
	a, b, c, lanes := s.Body(p.a), s.Body(p.b), &s.contacts[id], batch.Contact()
	slip, centres := kernels.Get(&lanes.Slip, lane), b.Pose.Position.Sub(a.Pose.Position).Add(b.Arm).Sub(a.Arm)
	if !p.anchored {
		slip, batch.Patch().Slip[lane] = geom.Vec3{}, 0
	} else if c.hasAnchors {
		was := &s.anchors.All[c.anchors]
		exact := centres.Add(b.Pose.Rotation.Rotate(was.onB)).Sub(a.Pose.Rotation.Rotate(was.onA)).Sub(was.apart)
		// A larger difference is sliding, which friction has rightly forgotten.
		if limit := 0.25 * float64(s.contacts[id].release); exact.Sub(slip).Reject(kernels.Get(&lanes.Normal, lane)).LenSq() < limit*limit {
			slip = exact
		}
	}
	kernels.Put(&lanes.Slip, lane, slip)
	if c.hasAnchors = turnTogether(a, b) && s.surface(a) == s.surface(b); c.hasAnchors {
		s.anchors.All[c.anchors] = anchors{a.Pose.Rotation.Unrotate(armA), b.Pose.Rotation.Unrotate(armB), centres.Add(armB).Sub(armA).Sub(slip)}
	}
}

// turnTogether reports whether two bodies turn, and neither rolls on the other.
func turnTogether(a, b Body) bool {
	return b.Spin.Sub(a.Spin).LenSq() < rolling*rolling && a.Spin.Add(b.Spin).LenSq() > 0.01*rolling*rolling
}

// surface returns the velocity of a conveyor's surface.
func (s *Scene) surface(b Body) geom.Vec3 {
	if b.extra == 0 {
		return geom.Vec3{}
	}
	return b.Pose.Rotation.Rotate(s.extras.All[b.extra].Surface)
}

// slideAnswer returns the most speed that a unit impulse across the normal, at the end of an arm, gives that point.
func (b Body) slideAnswer(arm, normal geom.Vec3) float64 {
	if b.Kind != Dynamic {
		return 0
	}
	if b.isIsotropic {
		return b.InvMass + float64(b.invInertia.X.X*arm.LenSq())
	}
	u, v := normal.Basis()
	u, v = arm.Cross(u), arm.Cross(v)
	turnU := applySym(&b.answer.Angular, u)
	uu, uv, vv := turnU.Dot(u), turnU.Dot(v), applySym(&b.answer.Angular, v).Dot(v)
	half := float64((uu - vv) * 0.5)
	return b.InvMass + float64((uu+vv)*0.5) + math.Sqrt(float64(half*half)+float64(uv*uv))
}

// writeRolling sets the resistance so that the lesser body is held back by the material's share of its load.
func writeRolling(r *layout.Rolling[kernels.Lanes], lane int, a, b Body, armA, armB geom.Vec3) {
	radius, answer := math.Inf(1), 0.0
	for i, body := range [...]Body{a, b} {
		if body.Kind == Dynamic {
			radius = min(radius, [...]geom.Vec3{armA, armB}[i].Len())
			// The greatest sum of a row bounds the greatest eigenvalue.
			m := &body.answer.Angular
			xy, xz, yz := math.Abs(float64(m.XY)), math.Abs(float64(m.XZ)), math.Abs(float64(m.YZ))
			answer += max(float64(m.XX)+xy+xz, float64(m.YY)+xy+yz, float64(m.ZZ)+xz+yz)
		}
	}
	r.Arm[lane], r.Mass[lane] = float32(max(a.Material.Rolling, b.Material.Rolling)*radius), 0
	if answer > 0 {
		r.Mass[lane] = float32(1 / answer)
	}
}
