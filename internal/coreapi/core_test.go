package coreapi

import (
	"io"
	"iter"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// is compiles if its arguments can be assigned to a T, and have if they point at exactly a T.
func is[T any](...T)    {}
func have[T any](...*T) {}

// Package geom.
func _(a geom.Vec3, q geom.Quat, p geom.Pose) {
	_, _ = struct{ X, Y, Z float64 }(a), struct{ X, Y, Z, W float64 }(q)
	_ = struct {
		Position geom.Vec3
		Rotation geom.Quat
	}(p)
	is[func(geom.Vec3) geom.Vec3](a.Add, a.Sub, a.Cross, q.Rotate)
	is[func(float64) geom.Vec3](a.Scale)
	is[func(geom.Vec3) float64](a.Dot)
	is[func() float64](a.Len)
	is[func() geom.Vec3](a.Unit)
	is[func(geom.Vec3, float64) geom.Quat](geom.AxisAngle)
	is[func(geom.Quat) geom.Quat](q.Mul)
	is[func(float64) float64](geom.Sin, geom.Cos, geom.Exp, geom.Log)
	is[func(float64, float64) float64](geom.Atan2)
	is[func() mgl64.Vec3](a.MGL)
	is[func(mgl64.Vec3) geom.Vec3](geom.Vec3FromMGL)
	is[func() mgl32.Mat4](p.Mat4)
}

// Package shape.
func _(s shape.Shape, ball shape.Sphere, box shape.Box, capsule shape.Capsule, part shape.Part, mesh *shape.Mesh) {
	is[shape.Shape](ball, box, capsule, mesh, new(shape.Hull), new(shape.Compound))
	is[func() (lo, hi geom.Vec3)](s.Bounds)
	have[float64](&ball.Radius, &capsule.Radius, &capsule.HalfHeight)
	have[geom.Vec3](&box.Half)
	have[shape.Shape](&part.Shape)
	have[geom.Pose](&part.Pose)
	is[func([]geom.Vec3) (*shape.Hull, error)](shape.NewHull)
	is[func([]geom.Vec3, [][3]int) (*shape.Mesh, error)](shape.NewMesh)
	is[func(...shape.Part) (*shape.Compound, error)](shape.NewCompound)
	is[func(io.Reader) (*shape.Mesh, error)](shape.ReadOBJ)
	is[func() iter.Seq[[3]geom.Vec3]](mesh.Triangles)
}

// Package space.
func _(at space.Coord, s space.State, d space.Drift, o space.Orbit, f space.Surface, own interface{ At(float64) space.State }) {
	have[[3]int64](&at.Cell)
	is[func(geom.Vec3) space.Coord](space.At, at.Add)
	is[func(space.Coord) geom.Vec3](at.Sub)
	is[space.Path](d, o, f, own)
	have[space.Coord](&s.Position, &d.Position)
	have[geom.Vec3](&at.Offset, &s.Velocity, &s.Acceleration, &s.Spin, &s.SpinRate, &d.Velocity, &d.Acceleration)
	have[geom.Vec3](&o.Position, &o.Velocity, &f.Position, &f.Spin)
	have[geom.Quat](&s.Rotation, &f.Rotation)
	have[float64](&d.Epoch, &o.GM, &o.Epoch, &f.Epoch)
	have[space.Path](&o.Center, &f.Center)
}

// Package ecs.
func _[A, B, C, D any](s *ecs.Store, q1 *ecs.Query1[A], q2 *ecs.Query2[A, B], q4 *ecs.Query4[A, B, C, D], t ecs.Table2[A, B], r *ecs.Reader[A]) {
	is[map[ecs.Entity]bool](nil)
	is[ecs.Host](s, new(world.World), new(schedule.Tick))
	is[func(...any) ecs.Entity](s.Spawn)
	is[func(int, ...any) []ecs.Entity](s.SpawnBatch)
	is[func(ecs.Entity)](s.Despawn)
	is[func(ecs.Entity) bool](s.Alive)
	is[func() int](s.Len)
	is[func(ecs.Host, ecs.Entity) *A](ecs.Get[A])
	is[func(ecs.Host, ecs.Entity, A)](ecs.Set[A])
	is[func(ecs.Host, ecs.Entity)](ecs.Remove[A])

	is[func() ecs.Filter](ecs.With[A], ecs.Without[A])
	is[func(ecs.Host, ...ecs.Filter) *ecs.Query1[A]](ecs.NewQuery1[A])
	is[func(ecs.Host, ...ecs.Filter) *ecs.Query2[A, B]](ecs.NewQuery2[A, B])
	is[func(ecs.Host, ...ecs.Filter) *ecs.Query4[A, B, C, D]](ecs.NewQuery4[A, B, C, D])
	is[func(func(ecs.Entity, *A))](q1.Each)
	is[func(func(ecs.Entity, *A, *B))](q2.Each)
	is[func(func(ecs.Entity, *A, *B, *C, *D))](q4.Each)
	is[func() iter.Seq[ecs.Table2[A, B]]](q2.Tables)
	have[[]ecs.Entity](&t.Entities)
	have[[]A](&t.A)
	have[[]B](&t.B)

	is[func(ecs.Host, A)](ecs.Emit[A])
	is[func(ecs.Host, uint64, A)](ecs.EmitAt[A])
	is[func(ecs.Host, string) *ecs.Reader[A]](ecs.NewReader[A])
	is[func(ecs.Host) *ecs.Reader[A]](ecs.Watch[A])
	is[func() iter.Seq[A]](r.Read)
	is[func()](r.Close)
	is[func(ecs.Host, string)](ecs.Register[A])
}

// Package schedule.
func _(s schedule.System, t *schedule.Tick, p schedule.Plan, own interface {
	Plan(elapsed, carry float64) schedule.Plan
}, fixed schedule.Fixed, semi schedule.SemiFixed, variable schedule.Variable, locked schedule.Locked) {
	have[string](&s.Name)
	have[func(*schedule.Tick)](&s.PrePhysics, &s.Substep, &s.Physics, &s.PostSubstep, &s.PostPhysics)
	have[[]string](&s.Before, &s.After)
	have[*ecs.Store](&t.Store)
	have[uint64](&t.Frame, &t.Step)
	is[func(ecs.Entity, error)](t.Fail)
	is[schedule.Clock](fixed, semi, variable, locked, own)
	have[float64](&t.Dt, &t.Time, &p.Dt, &p.Carry, &p.Dropped, &fixed.Dt, &fixed.MaxFrame, &semi.MaxDt, &semi.MaxFrame, &variable.MaxDt, &locked.Dt)
	have[int](&t.Index, &t.Count, &p.Count, &semi.MaxSubsteps, &locked.Count)
	have[bool](&semi.Stretch)
}

// The components of bodies.
func _(b c.Body, k c.Collider, m c.Material, s c.Spring, l c.SpringLink, f c.Friction) {
	var v geom.Vec3
	is[func() geom.Vec3](c.Position(v).Vec, c.Velocity(v).Vec, c.Spin(v).Vec, c.Force(v).Vec, c.Torque(v).Vec, c.FrictionForce(v).Vec)
	is[func() geom.Quat](c.Rotation(geom.Quat{}).Quat)
	_, _ = c.Target(geom.Pose{}), (*float64)(new(c.GravityScale))
	have[float64](&b.Mass, &m.Friction, &m.Restitution, &m.Rolling, &f.Dry, &f.Viscous, &f.Quadratic)
	have[float64](&s.Stiffness, &s.Damping, &s.RestLength, &l.Stiffness, &l.Damping, &l.RestLength)
	have[bool](&b.Kinematic, &k.Sensor)
	have[shape.Shape](&k.Shape)
	have[geom.Vec3](&s.Anchor, &l.AnchorA, &l.AnchorB)
	have[ecs.Entity](&l.A, &l.B)
}

// Those of shots, seesaws and joints.
func _(e c.Emitter, p c.Projectile, s c.Seesaw, j c.Joint, hinge c.Hinge, slider c.Slider, _ c.Weld) {
	have[float64](&e.Interval, &p.Mass, &p.Radius, &p.Lifetime, &p.Ballistic, &j.BreakForce, &j.Force)
	have[float64](&s.Spring, &s.Friction, &s.Sensitivity, &s.Min, &s.Max, &s.Angle, &s.Speed)
	have[bool](&e.Firing)
	have[geom.Vec3](&e.Muzzle, &e.Launch, &s.Axis, &j.AnchorA, &j.AnchorB, &hinge.Axis, &slider.Axis)
	have[ecs.Entity](&p.Owner, &s.Base, &j.A, &j.B)
	have[c.Projectile](&e.Shot)
	have[c.DragModel](&p.Drag)
	_ = (*uint8)(&p.Drag)
	is[[3][0]bool]([...][0]bool{c.NoDrag: {}, c.G1: {}, c.G7: {}})
	_, _ = [1]bool{c.NoDrag: true}, [2]bool{c.G1: true}
}

// Those of bubbles, and the events.
func _(b c.Bubble, in c.In, a c.Attractor, k c.Contact, i c.Impact, r c.Rebased) {
	have[space.Path](&b.Path, &a.Path)
	have[ecs.Entity](&b.Focus, &in.Bubble, &k.A, &k.B, &k.Bubble, &i.Projectile, &i.Target, &i.Owner, &i.Emitter, &i.Bubble, &r.Bubble)
	have[float64](&b.MaxDistance, &b.MaxSpeed, &a.GM, &k.Speed, &k.Impulse, &k.Time, &i.Time, &r.Time)
	have[geom.Vec3](&k.Point, &k.Normal, &i.Point, &i.Normal, &i.Velocity, &r.Shift, &r.Boost)
	have[bool](&k.Began)
}

// Package physics.
func _(a physics.Air, r physics.Ray, h physics.Hit) {
	have[float64](&a.Density, &a.SpeedOfSound, &r.Length, &h.Distance)
	have[geom.Vec3](&a.Wind, &r.Origin, &r.Direction, &h.Point, &h.Normal)
	have[ecs.Entity](&r.Bubble, &h.Entity)
	is[func(ecs.Host, physics.Ray) (physics.Hit, bool)](physics.Raycast)
	is[func(ecs.Host, ecs.Entity) geom.Pose](physics.Pose)
	is[func(ecs.Host, geom.Vec3)](physics.SetGravity)
	is[func(ecs.Host) ecs.Entity](physics.Root)
	is[func(ecs.Host, ecs.Entity) space.State](physics.Absolute)
	is[func(ecs.Host, ecs.Entity, ecs.Entity) error](physics.Transfer)
}

// Package world.
func _(cfg world.Config, w *world.World) {
	have[schedule.Clock](&cfg.Clock)
	have[geom.Vec3](&cfg.Gravity)
	have[physics.Air](&cfg.Air)
	have[int](&cfg.Workers)
	have[bool](&cfg.NoSleep)
	have[*ecs.Store](&w.Store)
	is[func(world.Config) (*world.World, error)](world.New)
	is[func()](w.Close)
	is[func(...schedule.System)](w.Add)
	is[func() float64](w.Time)
	is[func(float64) error](w.Step)
	is[func(int) error](w.Advance)
	is[func() uint64](w.Hash)
	is[func(*world.Snapshot) *world.Snapshot](w.Snapshot)
	is[func(*world.Snapshot) error](w.Restore)
	is[func(io.Writer) error](w.Save)
	is[func(io.Reader) error](w.Load)
}
