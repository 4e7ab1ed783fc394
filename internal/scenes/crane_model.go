package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
)

// A craneDesign is the sizes of a tower crane, in metres, and its masses, in kilograms.
type craneDesign struct {
	height, reach               float64 // of the jib's tip, from the foot of the mast
	crate                       float64 // half the load's width
	jibMass, hookMass, loadMass float64
}

// A crane is a static mast, a jib that slews on it with a counterweight welded on, a hook on a
// winched rope, and a load on four slings. The jib starts along X, and the load on the floor.
type crane struct {
	jib, load   ecs.Entity
	slew, winch ecs.Entity // the joints that have a Motor
	rope        float64    // metres between jib and hook at the start
}

// hoistedWeight returns the newtons that hang from the winch's rope.
func (d craneDesign) hoistedWeight() float64 { return float64((d.hookMass + d.loadMass) * gravity) }

// spawnCrane stands a crane at a point of the floor, with its motors holding still.
func (in *Instance) spawnCrane(d craneDesign, foot geom.Vec3) crane {
	const (
		beam, tail       = 0.25, 3 // half the thickness of mast and jib; how far the jib reaches back
		slewAcceleration = 0.5     // rad/s² that the motor could give the load at the jib's tip
	)
	point := func(x, y float64) geom.Vec3 { return foot.Add(geom.Vec3{X: x, Y: y}) }
	part := func(mass float64, collider components.Collider, x, y float64) ecs.Entity {
		return in.Spawn(components.Body{Mass: mass}, collider, components.Position(point(x, y)))
	}
	lid := geom.Vec3{X: d.crate, Y: float64(0.6 * d.crate), Z: d.crate} // a top corner of the load
	hookHeight := float64(3 * d.crate)
	c := crane{rope: d.height - hookHeight}

	mast := in.Spawn(box(beam, d.height/2, beam), components.Position(point(0, float64(d.height/2))))
	c.jib = part(d.jibMass, box((d.reach+tail)/2, beam, beam), float64((d.reach-tail)/2), d.height+beam)
	c.slew = in.Spawn(physics.JointAt(in, c.jib, mast, point(0, d.height)), components.Hinge{Axis: geom.Vec3{Y: 1}},
		components.Motor{MaxForce: slewAcceleration * d.loadMass * d.reach * d.reach})
	counterweight := part(d.loadMass, box(0.5, 0.5, 0.5), 0.5-tail, d.height-0.5)
	in.Spawn(physics.JointAt(in, counterweight, c.jib, point(0.5-tail, d.height)), components.Weld{})

	hook := part(d.hookMass, ball(0.15), d.reach, hookHeight)
	c.winch = in.Spawn(components.Joint{A: hook, B: c.jib, AnchorB: poseOf(in, c.jib).Local(point(d.reach, d.height))},
		components.Rope{Length: c.rope}, components.Motor{MaxForce: 2 * d.hoistedWeight()})
	c.load = part(d.loadMass, box(lid.X, lid.Y, lid.Z), d.reach, lid.Y)
	for i := range 4 {
		corner := lid.Mul(geom.Vec3{X: centred(i%2, 2, 2), Y: 1, Z: centred(i/2, 2, 2)})
		sling := in.Spawn(components.Joint{A: c.load, B: hook, AnchorA: corner})
		ecs.Set(in, sling, components.Rope{Length: anchorDistance(in, sling)})
	}
	return c
}

// drive eases the motors toward slewing at that many rad/s, anticlockwise from above, and
// hoisting at that many m/s. The winch stops before the hook reaches the jib.
func (c crane) drive(t *schedule.Tick, slew, hoist float64) {
	const shortestRope = 1.5
	if anchorDistance(t, c.winch) < shortestRope {
		hoist = min(hoist, 0)
	}
	easeMotor(t, c.slew, slew, 0.3)
	easeMotor(t, c.winch, -hoist, 1)
}

// easeMotor brings a motor's speed toward the one given, at that acceleration.
// It leaves a motor that is there unwritten, so that its bodies can sleep.
func easeMotor(t *schedule.Tick, joint ecs.Entity, speed, acceleration float64) {
	if now, most := peek[components.Motor](t, joint).Speed, float64(acceleration*t.Dt); now != speed {
		ecs.Get[components.Motor](t, joint).Speed = min(max(speed, now-most), now+most)
	}
}

// hoisted returns how many metres of rope the winch has taken in.
func (c crane) hoisted(h ecs.Host) float64 { return c.rope - anchorDistance(h, c.winch) }

// slewed returns the jib's angle from where it started, from −π to π.
func (c crane) slewed(h ecs.Host) float64 {
	along := poseOf(h, c.jib).Rotation.Rotate(geom.Vec3{X: 1})
	return geom.Atan2(-along.Z, along.X)
}
