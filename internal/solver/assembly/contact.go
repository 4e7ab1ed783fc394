package assembly

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
	"github.com/fulcrum/fulcrum/internal/solver/jointdef"
)

// A Manifold is a contact as the iterative solver keeps it. Its arms and its normal stay as they are for the whole pass.
type Manifold struct {
	Kind  kernels.Kind
	Batch kernels.Batch
	Lane  int

	LastPass float64 // the length of the pass that its impulses are from
	Solved   bool    // they are the result of a solve
	Slop     float64 // the overlap that it may keep
}

// contact is a manifold of the assembly.
type contact struct {
	Manifold

	normals, points   int32 // its first row, and how many are normal ones
	frictions, beyond int32 // the range of its Frictions: sliding, then twisting and rolling if it has them
	arm               float64
	normal, surface   geom.Vec3

	// Friction holds position too. slip is how far the surfaces have strayed while they stuck, and turned how far about the normal.
	slip   geom.Vec3
	turned float64
	sticks [3]bool // by Friction

	impulse direct.Twist // of friction, in the pass
}

// AddContact adds a contact between two bodies.
func (m *Model) AddContact(bodyA, bodyB int32, manifold *Manifold) {
	kind, batch, lane := manifold.Kind, manifold.Batch, manifold.Lane
	s, lanes := &m.system, batch.Contact()
	armA, armB := kernels.Get(&lanes.ArmA, lane), kernels.Get(&lanes.ArmB, lane)
	c := contact{
		Manifold: *manifold, normals: int32(len(s.Rows)), frictions: int32(len(s.Frictions)),
		normal: kernels.Get(&lanes.Normal, lane), surface: kernels.Get(&lanes.Surface, lane), slip: kernels.Get(&lanes.Slip, lane),
		arm: m.reach(bodyA, bodyB, armA, armB),
	}
	add := func(j direct.Jacobian, t jointdef.Term, force float64) {
		s.Rows, m.terms, m.states = append(s.Rows, direct.Row{Jacobian: j}), append(m.terms, t), append(m.states, rowState{force: force, saturated: manifold.Solved && force == 0})
	}

	var rolling float64
	if kind == kernels.Rolling {
		rolling = float64(batch.Rolling().Arm[lane])
	}
	friction := float64(lanes.Friction[lane])
	var sliding, twisting [4]float64
	var load, mostTwist float64
	for i, points := 0, batch.Points(kind); i < len(points) && points[i].Gap[lane] < kernels.Absent/2; i++ {
		p := &points[i]
		impulse := float64(p.Impulse[lane])
		add(direct.Jacobian{Linear: c.normal, AngularA: kernels.Get(&p.LeverA, lane), AngularB: kernels.Get(&p.LeverB, lane)},
			jointdef.Term{Law: jointdef.Lower, Error: float64(p.Gap[lane])}, impulse/manifold.LastPass)
		sliding[i], twisting[i] = friction, float64(friction*float64(p.Reach[lane]))+rolling
		c.points, load, mostTwist = c.points+1, load+impulse, mostTwist+float64(twisting[i]*impulse)
	}

	bound := func(weights [4]float64, disc bool, impulse, most float64) {
		c.sticks[int32(len(s.Frictions))-c.frictions] = impulse < 0.99*most
		s.Frictions = append(s.Frictions, direct.Friction{Row: int32(len(s.Rows)), Normal: c.normals, Disc: disc, Points: uint8(c.points), Weights: weights})
	}
	u, v := c.normal.Unit().Basis()
	if friction > 0 {
		bound(sliding, true, kernels.Get(&lanes.FrictionImpulse, lane).Len(), friction*load)
		for _, t := range [...]geom.Vec3{u, v} {
			add(direct.Jacobian{Linear: t, AngularA: armA.Cross(t), AngularB: armB.Cross(t)}, jointdef.Term{Law: jointdef.Friction}, 0)
		}
	}
	about := func(axis geom.Vec3) {
		add(direct.Jacobian{AngularA: axis, AngularB: axis}, jointdef.Term{Law: jointdef.Friction, Angular: true}, 0)
	}
	if twisting != [4]float64{} {
		c.turned = float64(batch.Patch().Slip[lane])
		bound(twisting, false, math.Abs(float64(batch.Patch().Impulse[lane])), mostTwist)
		about(c.normal)
	}
	if rolling > 0 {
		bound([4]float64{rolling, rolling, rolling, rolling}, true, kernels.Get(&batch.Rolling().Impulse, lane).Len(), rolling*load)
		about(u)
		about(v)
	}
	c.beyond = int32(len(s.Frictions))
	m.contacts = append(m.contacts, c)
	m.addConstraint(bodyA, bodyB, int(c.normals))
}

// rowsOf returns the one or two rows of a friction.
func rowsOf(s *direct.System, f *direct.Friction) []direct.Row {
	if f.Disc {
		return s.Rows[f.Row : f.Row+2]
	}
	return s.Rows[f.Row : f.Row+1]
}

// aim gives the rows of a friction their targets, closing the slip at the given rate. It reports whether they are as good as still.
func (c *contact) aim(s *direct.System, f *direct.Friction, rate float64) (still bool) {
	rows, wanted := rowsOf(s, f), c.surface.AddScaled(c.slip, rate).Neg()
	still = true
	for i := range rows {
		r := &rows[i]
		if r.Target = wanted.Dot(r.Linear); !f.Disc {
			r.Target = float64(-rate * c.turned)
		}
		r.Excess -= r.Target
		still = still && math.Abs(r.Excess) <= r.Tolerance
	}
	return still
}

// aimMove sets friction up for a step's move. Friction that is holding against a kick is allowed double there, as [clock.ration] explains.
func (c *contact) aimMove(s *direct.System, rate float64, kicked bool) {
	for i := range c.beyond - c.frictions {
		f := &s.Frictions[c.frictions+i]
		f.Allowance = 1
		if kicked && c.sticks[i] {
			f.Allowance = 2
		}
		still := c.aim(s, f, rate)
		f.Start(s.Rows, (c.sticks[i] || still) && c.isClosed(s))
	}
}

// isClosed reports whether any of the normal rows acts.
func (c *contact) isClosed(s *direct.System) bool {
	for k := c.normals; k < c.normals+c.points; k++ {
		if s.Rows[k].Side == direct.Within {
			return true
		}
	}
	return false
}

func (c *contact) aimEnd(s *direct.System) {
	for i := c.frictions; i < c.beyond; i++ {
		f := &s.Frictions[i]
		f.Allowance = 1
		c.aim(s, f, 0)
		r := &s.Rows[f.Row]
		f.Start(s.Rows, r.Side == direct.Within || r.Impulse*r.Excess > 0)
	}
}

// trackGaps adds to the gaps what the rows' speeds come to in a time h.
func (c *contact) trackGaps(m *Model, h float64) {
	for k := c.normals; k < c.normals+c.points; k++ {
		r := &m.system.Rows[k]
		m.terms[k].Error += float64(h * (r.Excess + r.Target))
	}
}

// track follows a step's move. What friction cannot hold, it forgets.
func (c *contact) track(m *Model, h float64) {
	s := &m.system
	c.trackGaps(m, h)
	for i := c.frictions; i < c.beyond; i++ {
		f := &s.Frictions[i]
		rows := rowsOf(s, f)
		switch r := &rows[0]; {
		case !f.Disc && r.Side == direct.Within:
			c.turned += float64(h * (r.Excess + r.Target))
		case !f.Disc:
			c.turned = 0
		case m.terms[f.Row].Angular:
		case r.Side == direct.Within:
			for k := range rows {
				c.slip = c.slip.AddScaled(rows[k].Linear, h*(rows[k].Excess+rows[k].Target+c.surface.Dot(rows[k].Linear)))
			}
		default:
			c.slip = geom.Vec3{}
		}
	}
}

// tally takes note of what friction has done in a step.
func (c *contact) tally(s *direct.System) {
	for i := range c.beyond - c.frictions {
		rows := rowsOf(s, &s.Frictions[c.frictions+i])
		c.sticks[i] = rows[0].Side == direct.Within
		for k := range rows {
			if r := &rows[k]; r.Linear != (geom.Vec3{}) {
				c.impulse.Linear = c.impulse.Linear.AddScaled(r.Linear, r.Impulse)
			} else {
				c.impulse.Angular = c.impulse.Angular.AddScaled(r.AngularB, r.Impulse)
			}
		}
	}
}

// StoreContacts writes each contact's impulses and slip to its lane. The gaps are left for whoever knows how far the bodies really move.
func (a *Assembly) StoreContacts() {
	share := 1 / float64(a.clock.passes)
	for i := range a.Model.contacts {
		c := &a.Model.contacts[i]
		lanes, points := c.Batch.Contact(), c.Batch.Points(c.Kind)
		for k := range c.points {
			points[k].Impulse[c.Lane] = float32(max(a.Model.states[c.normals+k].spent, 0) * share)
		}
		kernels.Put(&lanes.FrictionImpulse, c.Lane, c.impulse.Linear.Scale(share))
		kernels.Put(&lanes.Slip, c.Lane, c.slip)
		if c.Kind != kernels.Point {
			patch := c.Batch.Patch()
			patch.Slip[c.Lane], patch.Impulse[c.Lane] = float32(c.turned), float32(c.impulse.Angular.Dot(c.normal)*share)
		}
		if c.Kind == kernels.Rolling {
			kernels.Put(&c.Batch.Rolling().Impulse, c.Lane, c.impulse.Angular.Reject(c.normal).Scale(share))
		}
	}
}

// TrackGaps brings the gaps in a lane up to date with its bodies' moves. It returns the least, and whether the contact bears a load.
func TrackGaps(kind kernels.Kind, batch kernels.Batch, lane int, movedA, movedB *layout.Twist) (least float32, loaded bool) {
	widen := func(v *[4]float32) geom.Vec3 { return geom.Vec3{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])} }
	a, b := direct.Twist{Linear: widen(&movedA.Linear), Angular: widen(&movedA.Angular)}, direct.Twist{Linear: widen(&movedB.Linear), Angular: widen(&movedB.Angular)}
	least = kernels.Absent
	for i, points := 0, batch.Points(kind); i < len(points); i++ {
		p := &points[i]
		j := direct.Jacobian{Linear: kernels.Get(&batch.Contact().Normal, lane), AngularA: kernels.Get(&p.LeverA, lane), AngularB: kernels.Get(&p.LeverB, lane)}
		p.Gap[lane] += float32(j.Speed(&a, &b))
		least, loaded = min(least, p.Gap[lane]), loaded || p.Impulse[lane] > 0
	}
	return least, loaded
}

// LimitImpulses scales the impulses in a lane down, if those along its normal come to more than most.
func LimitImpulses(kind kernels.Kind, batch kernels.Batch, lane int, most float64) {
	points, load := batch.Points(kind), 0.0
	for i := range points {
		load += float64(points[i].Impulse[lane])
	}
	if load <= most {
		return
	}
	share := most / load
	for i := range points {
		points[i].Impulse[lane] *= float32(share)
	}
	kernels.Put(&batch.Contact().FrictionImpulse, lane, kernels.Get(&batch.Contact().FrictionImpulse, lane).Scale(share))
	if kind != kernels.Point {
		batch.Patch().Impulse[lane] *= float32(share)
	}
	if kind == kernels.Rolling {
		kernels.Put(&batch.Rolling().Impulse, lane, kernels.Get(&batch.Rolling().Impulse, lane).Scale(share))
	}
}
