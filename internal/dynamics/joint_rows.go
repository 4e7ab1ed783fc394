package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// rig writes the rows of one joint. The rider is the joint's A, and the base its B.
type rig struct {
	joint       *Joint
	rider, base Body
	rows        []layout.Row[kernels.Lanes]
	bounds      []layout.Bound[kernels.Lanes]
	lane        int

	h, rate, firm     float64
	crowd             float64   // the most joints that either body has
	armRider, armBase geom.Vec3 // from each centre of mass to its anchor
	apart             geom.Vec3 // from the base's anchor to the rider's
	// curve is the speed at which the anchors part in this pass because they move on arcs.
	// Allowing for it keeps the energy of a swinging body, as in Andersen's RATTLE (1983).
	curve geom.Vec3
}

var axes = [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}

func (s *Stepper) jointSoftness(j *Joint) (rate, firm float64) {
	effort := &efforts[s.contacts[j.id].effort]
	return softness(frequency(effort.jointHertz, s.h), effort.jointDamping, s.h)
}

// fillPin gives a plain ball joint its anchors. A static end has the ground's frame, so its anchor is its whole place.
func (s *Stepper) fillPin(j *Joint) {
	batch, lane := s.graph.Lane(j.id)
	pin, fixed := batch.Pin(), geom.Vec3{}
	anchor := func(b Body, local geom.Vec3, sign float64) geom.Vec3 {
		if b.Kind != Static {
			return local.Sub(b.centre)
		}
		high, low := split(b.Pose.Apply(local).Sub(s.ground.origin))
		fixed = high.Scale(sign)
		return low
	}
	put(&pin.AnchorA, lane, anchor(s.Body(j.B), j.AnchorB, -1))
	put(&pin.AnchorB, lane, anchor(s.Body(j.A), j.AnchorA, 1))
	put(&pin.Fixed, lane, fixed)
	rate, firm := s.jointSoftness(j)
	pin.Rate[lane], pin.Firm[lane] = float32(rate), float32(firm)
}

func (s *Stepper) fillJoint(j *Joint) {
	batch, lane := s.graph.Lane(j.id)
	r := rig{joint: j, rider: s.Body(j.A), base: s.Body(j.B), lane: lane & (layout.Width - 1), h: s.h}
	r.rows, r.bounds = batch.Rows(s.graph.Kind(j.id))
	r.rate, r.firm = s.jointSoftness(j)
	putMass(&batch.Head().A, lane, &r.base.answer)
	putMass(&batch.Head().B, lane, &r.rider.answer)
	batch.Joint().Firm[lane] = float32(r.firm)

	onRider, onBase := r.rider.Pose.Rotation.Rotate(j.AnchorA), r.base.Pose.Rotation.Rotate(j.AnchorB)
	r.armRider, r.armBase = onRider.Sub(r.rider.Arm), onBase.Sub(r.base.Arm)
	r.apart = r.rider.Pose.Position.Sub(r.base.Pose.Position).Sub(onBase).Add(onRider)
	inward := func(b Body, arm geom.Vec3) geom.Vec3 { return b.Spin.Cross(b.Spin.Cross(arm)) }
	r.curve = inward(r.rider, r.armRider).Sub(inward(r.base, r.armBase)).Scale(0.5 * s.h)
	if len(r.bounds) > 0 {
		r.crowd = float64(s.jointsOf.degree(j.A))
		if r.base.Kind == Dynamic {
			r.crowd = max(r.crowd, float64(s.jointsOf.degree(j.B)))
		}
	}

	switch j.Type {
	case BallJoint:
		r.pin()
		r.socket()
	case HingeJoint:
		r.pin()
		r.hinge()
	case SliderJoint:
		r.weld()
		r.slider()
	case WeldJoint:
		r.pin()
		r.weld()
	case DistanceJoint:
		r.distance()
	case LinkJoint:
		r.link(s.options.Springs)
	}
}

// at returns the row that moves the rider's anchor along a direction.
func (r *rig) at(direction geom.Vec3) row {
	return row{twist{direction, r.armBase.Cross(direction)}, twist{direction, r.armRider.Cross(direction)}}
}

// about returns the row that turns the rider about an axis.
func about(axis geom.Vec3) row { return row{twist{angular: axis}, twist{angular: axis}} }

// began returns the rotation that the rider would have if it had not turned relative to the base.
func (r *rig) began() geom.Quat { return r.base.Pose.Rotation.Mul(r.joint.Rest) }

func (r *rig) write(i int, direction row, bias float64) {
	to := &r.rows[i]
	put(&to.Linear, r.lane, direction.b.linear)
	put(&to.AngularA, r.lane, direction.a.angular)
	put(&to.AngularB, r.lane, direction.b.angular)
	to.Bias[r.lane] = float32(bias)
}

// pin locks the anchors together, with rows 0 to 2.
func (r *rig) pin() {
	bias := r.curve.AddScaled(r.apart, r.rate)
	for i, axis := range &axes {
		r.write(i, r.at(axis), bias.Dot(axis))
	}
}

// weld locks the rotation, with rows 3 to 5.
func (r *rig) weld() {
	bias := r.rider.Pose.Rotation.Mul(r.began().Inverse()).RotationVector().Scale(r.rate)
	for i, axis := range &axes {
		r.write(3+i, about(axis), bias.Dot(axis))
	}
}

func (r *rig) hinge() {
	j, began := r.joint, r.began()
	axis := r.rider.Pose.Rotation.Rotate(j.Axis)
	u, v := j.Axis.Basis()
	for i, across := range [...]geom.Vec3{began.Rotate(u), began.Rotate(v)} {
		r.write(3+i, about(axis.Cross(across)), r.rate*axis.Dot(across))
	}
	// The angle counts whole turns, so it is taken on from the last one.
	angle := twistOf(began.Inverse().Mul(r.rider.Pose.Rotation), j.Axis)
	j.Travel = angle + float64(2*math.Pi*math.Round((j.Travel-angle)/(2*math.Pi)))
	r.travel(about(axis), 0)
}

// twistOf returns how far q turns about an axis, from −π to π.
func twistOf(q geom.Quat, axis geom.Vec3) float64 {
	along := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}.Dot(axis)
	if q.W < 0 {
		along = -along
	}
	return float64(2 * geom.Atan2(along, math.Abs(q.W)))
}

func (r *rig) slider() {
	j, began := r.joint, r.began()
	r.armBase = r.armBase.Add(r.apart) // the rail pushes where the rider is
	u, v := j.Axis.Basis()
	for i, across := range [...]geom.Vec3{began.Rotate(u), began.Rotate(v)} {
		r.write(i, r.at(across), r.rate*r.apart.Dot(across))
	}
	axis := began.Rotate(j.Axis)
	j.Travel = r.apart.Dot(axis)
	r.travel(r.at(axis), 0)
}

func (r *rig) distance() {
	line := r.line()
	r.joint.Travel = r.apart.Len()
	curve := r.curve.Dot(line)
	if r.joint.Travel > 0 {
		across := twist{r.rider.Velocity, r.rider.Spin}.at(r.armRider).Sub(twist{r.base.Velocity, r.base.Spin}.at(r.armBase)).Reject(line)
		curve += min(0.5*r.h*across.LenSq()/r.joint.Travel, across.Len())
	}
	r.travel(r.at(line), curve)
}

// line returns the direction between the anchors; upward if they coincide.
func (r *rig) line() geom.Vec3 {
	if r.apart == (geom.Vec3{}) {
		return axes[1]
	}
	return r.apart.Unit()
}

// link is a spring. With no rest length it pulls, and damps, along all three axes.
func (r *rig) link(on bool) {
	spring := r.joint.Spring
	if !on {
		spring.Stiffness, spring.Damping = 0, 0
	}
	for i, axis := range &axes {
		switch {
		case spring.Rest == 0:
			r.spring(i, r.at(axis), spring.Stiffness, spring.Damping, r.apart.Dot(axis), 0, unlimited)
		case i == 0:
			r.spring(i, r.at(r.line()), spring.Stiffness, spring.Damping, r.apart.Len()-spring.Rest, 0, unlimited)
		default:
			r.idle(i)
		}
	}
}

// travel writes the motor, spring and limit of a joint with one degree of freedom.
func (r *rig) travel(direction row, curve float64) {
	j := r.joint
	r.motor(0, direction, j.Motor.Speed, j.Motor.MaxForce)
	r.spring(1, direction, j.Spring.Stiffness, j.Spring.Damping, j.Travel-j.Spring.Rest, 0, unlimited)
	if j.Limited {
		r.limit(2, direction, j.Travel, j.Min, j.Max, curve)
	} else {
		r.idle(2)
	}
}

// socket writes the drive or friction of a ball joint, and its cone.
func (r *rig) socket() {
	j, began := r.joint, r.began()
	turn := began.Inverse().Mul(r.rider.Pose.Rotation)
	var off geom.Vec3
	if j.Driven {
		off = began.Rotate(turn.Mul(j.Drive.Rotation.Inverse()).RotationVector())
	}
	// Along the rider's own axes the three rows hardly disturb each other.
	own := r.rider.Pose.Rotation.Mat3()
	for i, axis := range [...]geom.Vec3{own.X, own.Y, own.Z} {
		if d := &j.Drive; j.Driven {
			r.spring(i, about(axis), d.Stiffness, d.Damping, off.Dot(axis), began.Rotate(d.Spin).Dot(axis), d.MaxTorque)
		} else {
			r.motor(i, about(axis), 0, j.Motor.MaxForce)
		}
	}
	from, to := began.Rotate(j.Axis), r.rider.Pose.Rotation.Rotate(j.Axis)
	lean, cos := from.Cross(to), from.Dot(to)
	if j.HasCone && j.Swing < math.Pi {
		r.limit(3, about(lean.Unit()), geom.Atan2(lean.Len(), cos), math.Inf(-1), j.Swing, 0)
	} else {
		r.idle(3)
	}
	// Twist has no meaning when the axis is turned right round, and its row grows without bound.
	const reversed = -0.9
	if j.Limited && cos > reversed {
		r.limit(4, about(from.Add(to).Scale(1/(1+cos))), twistOf(turn, j.Axis), j.Min, j.Max, 0)
	} else {
		r.idle(4)
	}
}
