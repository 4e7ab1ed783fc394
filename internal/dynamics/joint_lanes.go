package dynamics

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/joint"
)

// A joint's lane holds what stays the same from pass to pass. The kernels work out its rows from that and the bodies' frames.

// makeStale has a joint's lane filled again before it is next solved.
func (s *Scene) makeStale(i int32) {
	if j := &s.Joints.All[i]; !j.stale {
		j.stale, s.stale = true, append(s.stale, i)
	}
}

func (s *Scene) makeAllStale() {
	for i := range int32(len(s.Joints.All)) {
		if s.Joints.All[i].id != 0 {
			s.makeStale(i)
		}
	}
}

// TurnJoints turns the warm-start impulses of the joints whose A is a body, which is about
// to be turned along with all that is joined to it. Left as they are, they would jolt it.
func TurnJoints(s *Scene, slot Slot, turn geom.Quat) {
	for i := range s.jointsOf.at(slot) {
		if j := &s.Joints.All[i]; j.A == slot && j.id != 0 {
			batch, lane := s.graph.Lane(j.id)
			batch.TurnImpulses(s.graph.Kind(j.id), lane, turn)
		}
	}
}

// prepareJoints fills the lanes of the joints that have been changed, or of all if so told.
// One that is asleep is made stale again when it wakes.
func (s *Stepper) prepareJoints(all bool) {
	if all && len(s.frames) > 0 {
		s.eachAwakeJoint(s.makeStale)
	}
	if len(s.stale) == 0 {
		return
	}
	for _, i := range s.stale {
		j := &s.Joints.All[i]
		if j.stale = false; j.id != 0 && s.graph.IsSwept(j.id) {
			s.fillJoint(j, s.Reading(i).Travel)
		}
	}
	// Filling a lane brings its bodies' frames up to date, so their other joints are factored too.
	// To any other, factoring again makes no difference.
	if len(s.stale)*fewStale > s.Joints.Len() {
		s.sweeper.Sweep(kernels.Factor, false)
	} else {
		for _, i := range s.stale {
			s.factorAround(s.Joints.All[i].A)
			s.factorAround(s.Joints.All[i].B)
		}
	}
	s.stale = s.stale[:0]
}

// fewStale is about how many joints are in the batches around one.
const fewStale = 32

func (s *Stepper) factorAround(slot Slot) {
	if s.Body(slot).Kind == Static {
		return
	}
	for j := range s.jointsOf.at(slot) {
		if id := s.Joints.All[j].id; id != 0 && s.graph.IsSwept(id) {
			s.sweeper.Factor(&s.graph, id)
		}
	}
}

func (s *Stepper) eachAwakeJoint(visit func(int32)) {
	for _, run := range s.sweeper.Runs() {
		for i := 0; i < len(run.IDs) && run.Kind.IsJoint(); i++ {
			visit(s.contacts[run.IDs[i]].pair)
		}
	}
}

// writeCrowd is writeAnswer, and tells the joints how many of them share the body.
func (s *Scene) writeCrowd(slot Slot) {
	f := s.writeAnswer(slot)
	if f.Linear[3] = 0; s.motions[slot].IsDynamic {
		f.Linear[3] = float32(s.jointsOf.degree(slot))
	}
}

// bounded narrows a number that may be infinite.
func bounded(x float64) float32 { return float32(min(max(x, -layout.Unlimited), layout.Unlimited)) }

// orNone narrows a limit whose zero means none.
func orNone(x float64) float32 {
	if x == 0 {
		return layout.Unlimited
	}
	return bounded(x)
}

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}

func (s *Stepper) fillJoint(j *Joint, travel float64) {
	batch, lane := s.graph.Lane(j.id)
	to, fixed := batch.Joint(), geom.Vec3{}
	// A static end has the ground's frame, so its anchor is its whole place.
	anchor := func(slot Slot, local geom.Vec3, sign float64) geom.Vec3 {
		b := s.Body(slot)
		if b.Kind != Static {
			s.writeFrame(slot, b.Arm)
			s.writeCrowd(slot)
			return local.Sub(b.centre)
		}
		high, low := split(b.Pose.Apply(local).Sub(s.ground.origin))
		fixed = high.Scale(sign)
		return low
	}
	onBase, onRider := anchor(j.B, j.AnchorB, -1), anchor(j.A, j.AnchorA, 1)
	kernels.Put(&to.AnchorA, lane, onBase)
	kernels.Put(&to.AnchorB, lane, onRider)
	kernels.Put(&to.Fixed, lane, fixed)
	effort := &efforts[s.contacts[j.id].effort]
	rate, firm := softness(frequency(effort.jointHertz, s.h), effort.jointDamping, s.h)
	to.Rate[lane], to.Firm[lane], to.LeverA[lane], to.LeverB[lane] = float32(rate), float32(firm), float32(onBase.Len()), float32(onRider.Len())
	j.filled = true
	putEntity(to, lane, j.Entity)
	if j.rig != 0 {
		s.fillRig(&j.Mount, &s.rigs.All[j.rig].value, travel, batch, lane)
	}
}

func (s *Stepper) fillRig(mount *Mount, j *joint.Settings, travel float64, batch kernels.Batch, lane int) {
	to, axes := batch.Rig(), geom.Quat{W: 1}
	if j.Axis != (geom.Vec3{}) {
		axes = geom.RotationBetween(geom.Vec3{X: 1}, j.Axis)
	}
	on := func(b Body, own geom.Quat) geom.Quat {
		if b.Kind == Static {
			return b.Pose.Rotation.Mul(own)
		}
		return own
	}
	putQuat(&to.AxesA, lane, on(s.Body(mount.B), j.Rest.Mul(axes)))
	putQuat(&to.AxesB, lane, on(s.Body(mount.A), axes))
	if j.Type == joint.Hinge {
		turns := math.Round(travel / (2 * math.Pi))
		to.Travel[lane], to.Turns[lane] = float32(travel-float64(2*math.Pi*turns)), float32(turns)
	}
	spring := j.Spring
	if j.Type == joint.Link && !s.options.Springs {
		spring.Stiffness, spring.Damping = 0, 0
	}
	to.Limited[lane], to.Min[lane], to.Max[lane] = flag(j.Limited), bounded(j.Min), bounded(j.Max)
	to.Speed[lane], to.MaxForce[lane] = bounded(j.Motor.Speed), bounded(j.Motor.MaxForce)
	to.Stiffness[lane], to.Damping[lane], to.Rest[lane] = bounded(spring.Stiffness), bounded(spring.Damping), bounded(spring.Rest)
	if j.Type != joint.Ball {
		return
	}
	socket := batch.Socket()
	if socket.Swing[lane], socket.Driven[lane] = math.Pi, flag(j.Driven); j.HasCone {
		socket.Swing[lane] = bounded(j.Swing)
	}
	if d := &j.Drive; j.Driven {
		to.Stiffness[lane], to.Damping[lane], to.MaxForce[lane] = bounded(d.Stiffness), bounded(d.Damping), orNone(d.MaxTorque)
		putQuat(&socket.Rotation, lane, axes.Inverse().Mul(d.Rotation).Mul(axes))
		kernels.Put(&socket.Spin, lane, axes.Unrotate(d.Spin))
	}
}

func putQuat(to *layout.Quat[kernels.Lanes], lane int, q geom.Quat) {
	kernels.Put(&to.Axis, lane, geom.Vec3{X: q.X, Y: q.Y, Z: q.Z})
	to.W[lane] = float32(q.W)
}
