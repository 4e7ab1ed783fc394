package narrow

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// This file writes a manifold into the solver's float32 lane for its contact: the Jacobians, the effective masses and the friction.

// writeContact fills a lane from a manifold, keeping the impulses that it has.
func (s *Stage) writeContact(id solver.ID, p *ends, m *collide.Manifold) {
	a, b := p.a, p.b
	record := &s.Contacts.All[id]
	batch, lane := s.Islands.Graph.Lane(id)
	lane &= layout.Width - 1
	kind, head, c := s.Islands.Graph.Kind(id), batch.Head(), batch.Contact()
	putInverse(&head.A, lane, &a.Inverse)
	putInverse(&head.B, lane, &b.Inverse)

	slop := body.Slop(min(a.Margin, b.Margin))
	record.Release, record.Sites = float32(slop), m.Sites
	if record.Touching {
		c.Release[lane] = record.Release
	}
	armA, armB := frictionArms(m, a.Detail, b.Detail, slop)
	if kind != kernels.Point {
		s.keepAnchors(record, p, batch, lane, armA, armB)
	} else if !p.Anchored {
		kernels.Put(&c.Slip, lane, geom.Vec3{})
	}
	if isCarried(a, b, m) {
		m = new(*m)
		advance(m, a, b, s.pass.H/2)
		armA, armB = frictionArms(m, a.Detail, b.Detail, slop)
	}
	writePoints(batch.Points(kind), lane, m, a.Detail, b.Detail, armA)

	kernels.Put(&c.Normal, lane, m.Normal)
	kernels.Put(&c.ArmA, lane, armA)
	kernels.Put(&c.ArmB, lane, armB)
	kernels.Put(&c.Slip, lane, kernels.Get(&c.Slip, lane).Reject(m.Normal))
	kernels.Put(&c.FrictionImpulse, lane, kernels.Get(&c.FrictionImpulse, lane).Reject(m.Normal))
	kernels.Put(&c.Surface, lane, s.Bodies.SurfaceVelocity(b).Sub(s.Bodies.SurfaceVelocity(a)))
	c.Frequency[lane] = s.Contacts.Frequency(id, s.pass)
	c.Friction[lane] = record.Friction()
	c.TangentMass[lane] = float32(1 / (tangentResponse(a, armA, m.Normal) + tangentResponse(b, armB, m.Normal)))
	if kind == kernels.Rolling {
		writeRolling(batch.Rolling(), lane, a, b, armA, armB, s.rollingOf(p.Pair, a, b, m.Sites))
	}
}

func putInverse(to *layout.Mass[kernels.Lanes], lane int, m *layout.Mass[float32]) {
	lane &= layout.Width - 1
	l, a := &to.Linear, &to.Angular
	l.X[lane], l.Y[lane], l.Z[lane] = m.Linear.X, m.Linear.Y, m.Linear.Z
	a.XX[lane], a.XY[lane], a.XZ[lane] = m.Angular.XX, m.Angular.XY, m.Angular.XZ
	a.YY[lane], a.YZ[lane], a.ZZ[lane] = m.Angular.YY, m.Angular.YZ, m.Angular.ZZ
}

// frictionArms returns where friction acts, from each body's centre of mass: the mean of the points that are about as deep as the deepest.
func frictionArms(m *collide.Manifold, a, b *body.Detail, slop float64) (armA, armB geom.Vec3) {
	if m.Count == 1 {
		return m.Points[0].OnA.Sub(a.Arm), m.Points[0].OnB.Sub(b.Arm)
	}
	var onA, onB geom.Vec3
	deepest, total := m.Points[0].Gap, 0.0
	for _, p := range m.Points[1:m.Count] {
		deepest = min(deepest, p.Gap)
	}
	for _, p := range m.Points[:m.Count] {
		// The weight fades from 1 at the slop to 0 at twice that, so the centre never jumps.
		weight := min(max(2-(p.Gap-deepest)/slop, 0), 1)
		onA, onB, total = onA.AddScaled(p.OnA, weight), onB.AddScaled(p.OnB, weight), total+weight
	}
	return onA.Scale(1 / total).Sub(a.Arm), onB.Scale(1 / total).Sub(b.Arm)
}

// writePoints replaces a lane's points. Each old impulse goes to the nearest new point, so the warm start keeps the load.
func writePoints(points []layout.Point[kernels.Lanes], lane int, m *collide.Manifold, a, b *body.Detail, centreA geom.Vec3) {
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
			point.Reach[lane] = float32(m.Points[i].OnA.Sub(a.Arm).Sub(centreA).Reject(m.Normal).Len())
		}
	}
}

// keepAnchors corrects a lane's slip, and picks new friction anchors at the given arms.
//
// The solver tracks slip along straight lines, so it cannot see that a crate which
// matches a turntable's velocity still leaves on the tangent. The anchors can.
func (s *Stage) keepAnchors(c *contact.Contact, p *ends, batch kernels.Batch, lane int, armA, armB geom.Vec3) {
	a, b := p.a, p.b
	lanes, anchors := batch.Contact(), &s.Contacts.Anchors.All[c.Anchors]
	slip, centres := kernels.Get(&lanes.Slip, lane), b.Pose.Position.Sub(a.Pose.Position).Add(b.Arm).Sub(a.Arm)
	if !p.Anchored {
		slip, batch.Patch().Slip[lane] = geom.Vec3{}, 0
	} else if c.HasAnchors {
		exact := centres.Add(b.Pose.Rotation.Rotate(anchors.OnB)).Sub(a.Pose.Rotation.Rotate(anchors.OnA)).Sub(anchors.Apart)
		// A larger difference is sliding, which friction has rightly forgotten.
		if limit := 0.25 * float64(c.Release); exact.Sub(slip).Reject(kernels.Get(&lanes.Normal, lane)).LenSq() < limit*limit {
			slip = exact
		}
	}
	kernels.Put(&lanes.Slip, lane, slip)
	c.HasAnchors = turnTogether(a, b) && s.Bodies.SurfaceVelocity(a) == s.Bodies.SurfaceVelocity(b)
	if c.HasAnchors {
		*anchors = contact.Anchors{OnA: a.Pose.Rotation.Unrotate(armA), OnB: b.Pose.Rotation.Unrotate(armB), Apart: centres.Add(armB).Sub(armA).Sub(slip)}
	}
}

// tangentResponse returns the most speed that a unit impulse across the normal, at the end of an arm, gives that point of a body.
func tangentResponse(b body.Body, arm, normal geom.Vec3) float64 {
	if b.Kind != body.Dynamic {
		return 0
	}
	if b.IsIsotropic {
		return b.InvMass + float64(b.LocalInvInertia.X.X*arm.LenSq())
	}
	u, v := normal.Basis()
	u, v = arm.Cross(u), arm.Cross(v)
	turnU := b.AngularResponse(u)
	uu, uv, vv := turnU.Dot(u), turnU.Dot(v), b.AngularResponse(v).Dot(v)
	half := float64((uu - vv) * 0.5)
	return b.InvMass + float64((uu+vv)*0.5) + math.Sqrt(float64(half*half)+float64(uv*uv))
}

// writeRolling sets the rolling resistance so that the lesser body is held back by a share of its load.
func writeRolling(r *layout.Rolling[kernels.Lanes], lane int, a, b body.Body, armA, armB geom.Vec3, share float64) {
	radius, response := math.Inf(1), 0.0
	for i, each := range [...]body.Body{a, b} {
		if each.Kind == body.Dynamic {
			radius = min(radius, [...]geom.Vec3{armA, armB}[i].Len())
			// The greatest sum of a row bounds the greatest eigenvalue.
			m := &each.Inverse.Angular
			xy, xz, yz := math.Abs(float64(m.XY)), math.Abs(float64(m.XZ)), math.Abs(float64(m.YZ))
			response += max(float64(m.XX)+xy+xz, float64(m.YY)+xy+yz, float64(m.ZZ)+xz+yz)
		}
	}
	r.Arm[lane], r.Mass[lane] = float32(share*radius), 0
	if response > 0 {
		r.Mass[lane] = float32(1 / response)
	}
}
