package threaded

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

// frame is a copy of how things moved through one frame. Once posted it is only read.
type frame struct {
	began, ended float64 // simulated seconds
	step         uint64
	shownFrom    time.Time
	period       float64 // real seconds
	dropped      float64

	rows    []row
	places  []int32 // by Entity.Index; an entry that does not lead back to its entity is stale
	origins []origin
	columns []any // a *column[T] for each Mirror
}

// row is one entity's motion, in the axes that its bubble has at the frame's end.
type row struct {
	entity   ecs.Entity
	origin   int32
	from, to geom.Pose
	velocity geom.Vec3
}

// origin is the motion of a bubble, and where that path was at the frame's two ends.
type origin struct {
	bubble       ecs.Entity
	path         space.Path
	began, ended space.State
}

// find returns the number of an entity's row, or false.
func (f *frame) find(e ecs.Entity) (int, bool) {
	if uint(e.Index()) >= uint(len(f.places)) {
		return 0, false
	}
	at := int(f.places[e.Index()])
	return at, at < len(f.rows) && f.rows[at].entity == e
}

func (f *frame) add(r *row) {
	if short := int(r.entity.Index()) + 1 - len(f.places); short > 0 {
		f.places = slices.Grow(f.places, short)[:len(f.places)+short]
	}
	f.places[r.entity.Index()] = int32(len(f.rows))
	f.rows = append(f.rows, *r)
}

func (f *frame) findOrigin(bubble ecs.Entity) int {
	return slices.IndexFunc(f.origins, func(o origin) bool { return o.bubble == bubble })
}

// camera copies a world into frames.
type camera struct {
	world   *world.World
	tables  *ecs.Selection
	jump    float64
	last    *frame
	mirrors []func(*frame, []*ecs.Table)
}

func newCamera(w *world.World, jump float64, filters []ecs.Filter) camera {
	return camera{world: w, jump: jump, tables: ecs.Select(w, append([]ecs.Filter{ecs.With[components.Position]()}, filters...)...)}
}

func (c *camera) capture(f *frame) {
	w := c.world
	if c.last == nil {
		c.last = &frame{ended: w.Time()}
	}
	f.began, f.ended, f.step = c.last.ended, w.Time(), w.Steps()
	f.rows, f.origins = f.rows[:0], f.origins[:0]
	c.originOf(f, physics.Root(w))
	for _, t := range c.tables.Tables() {
		if t.Len() > 0 {
			c.captureTable(f, t)
		}
	}
	for _, mirror := range c.mirrors {
		mirror(f, c.tables.Tables())
	}
	c.last = f
}

// originOf returns a bubble's place among the frame's origins, and adds it if need be.
func (c *camera) originOf(f *frame, bubble ecs.Entity) int32 {
	at := f.findOrigin(bubble)
	if at < 0 {
		b, _ := ecs.Peek[components.Bubble](c.world, bubble)
		if b.Path == nil || ecs.Has[components.Fault](c.world, bubble) {
			b.Path = (*still)(nil)
		}
		at, f.origins = len(f.origins), append(f.origins, origin{bubble, b.Path, b.Path.At(f.began), b.Path.At(f.ended)})
	}
	return int32(at)
}

// still is the path that rests at the absolute origin.
type still struct{}

func (*still) At(float64) space.State { return space.State{Rotation: geom.Quat{W: 1}} }

func (c *camera) captureTable(f *frame, t *ecs.Table) {
	w := c.world
	r := row{origin: c.originOf(f, cmp.Or(ecs.Access[components.In](w).Target(t), physics.Root(w)))}
	positions := ecs.Access[components.Position](w).PeekColumn(t)
	rotations := ecs.Access[components.Rotation](w).PeekColumn(t)
	velocities := ecs.Access[components.Velocity](w).PeekColumn(t)
	ground := physics.GroundVelocity(w, f.origins[r.origin].bubble)
	for i, e := range t.Entities() {
		r.entity, r.to, r.velocity = e, geom.Pose{Position: positions[i].Vec(), Rotation: geom.Quat{W: 1}}, ground
		if rotations != nil {
			r.to.Rotation = rotations[i].Quat().Unit()
		}
		if velocities != nil {
			r.velocity = velocities[i].Vec()
		}
		r.from = c.start(f, &r)
		f.add(&r)
	}
}

// start returns where a row's entity was when the frame began. For one that has been spawned or
// teleported since, that is where it is now.
func (c *camera) start(f *frame, r *row) geom.Pose {
	at, found := c.last.find(r.entity)
	if !found {
		return r.to
	}
	was := &c.last.rows[at]
	pose, velocity := was.to, was.velocity
	// A rebase or a transfer has changed the axes if two origins differ at the one moment.
	if old, now := &c.last.origins[was.origin].ended, &f.origins[r.origin].began; *old != *now {
		s := now.Local(old.Carry(space.State{Position: space.At(pose.Position), Rotation: pose.Rotation, Velocity: velocity}))
		pose, velocity = geom.Pose{Position: s.Position.Sub(space.Coord{}), Rotation: s.Rotation}, s.Velocity
	}
	// Twice the distance leaves room for a bounce that came and went within the frame.
	explained := float64(2 * (f.ended - f.began) * math.Sqrt(max(velocity.LenSq(), r.velocity.LenSq())))
	if reach := explained + c.jump; r.to.Position.Sub(pose.Position).LenSq() <= reach*reach {
		return pose
	}
	return r.to
}
