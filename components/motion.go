package components

import "github.com/fulcrum/fulcrum/geom"

// Position is where the origin of the entity's shape is, in metres. Writing it
// is a teleport: no velocity is gained and no streak is drawn. To take along
// what is joined to the entity, call physics.Teleport.
type Position geom.Vec3

// Rotation turns the entity's own axes into the bubble's. It need not be of unit length.
type Rotation geom.Quat

// Velocity is that of the centre of mass, in m/s.
type Velocity geom.Vec3

// Spin is the angular velocity, in rad/s.
type Spin geom.Vec3

// Force acts on the centre of mass, in newtons. Add to it; physics clears it.
//
// What a Substep hook adds acts for that substep, and what PostSubstep adds for
// the next. What PrePhysics adds acts for that frame, and what is added after it
// for the next frame. A substep gets the time-weighted mean of the frame forces
// that it covers, so force × frame time arrives even if a frame has no substep.
type Force geom.Vec3

// Torque is in newton-metres, and lasts as a [Force] does.
type Torque geom.Vec3

// Target is where a kinematic body is at the end of this frame's time, the
// clock's remainder included; written from a Substep hook, at the end of this
// substep. Substeps interpolate between targets by time. The body stops on
// reaching it, and a teleport cancels it. While there is nowhere to go, Target
// follows the body's pose.
type Target geom.Pose

// Vec returns p as a vector.
func (p Position) Vec() geom.Vec3 { return geom.Vec3(p) }

// Quat returns r as a quaternion.
func (r Rotation) Quat() geom.Quat { return geom.Quat(r) }

// Vec returns v as a vector.
func (v Velocity) Vec() geom.Vec3 { return geom.Vec3(v) }

// Vec returns s as a vector.
func (s Spin) Vec() geom.Vec3 { return geom.Vec3(s) }

// Vec returns f as a vector.
func (f Force) Vec() geom.Vec3 { return geom.Vec3(f) }

// Vec returns t as a vector.
func (t Torque) Vec() geom.Vec3 { return geom.Vec3(t) }

// Add adds a force to f.
func (f *Force) Add(newtons geom.Vec3) { *f = Force(f.Vec().Add(newtons)) }

// Add adds a torque to t.
func (t *Torque) Add(newtonMetres geom.Vec3) { *t = Torque(t.Vec().Add(newtonMetres)) }
