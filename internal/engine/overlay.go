package engine

import (
	"reflect"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/broadphase"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/hosting"
)

// overlay lets queries see colliders that have been spawned, moved or changed
// since the scenes were last brought into step. Taking those writes into the scenes
// early would make the simulation depend on who had asked what, so they are kept
// here instead, where they hide the scenes' own copies.
type overlay struct {
	entries []Target
	byIndex []int32 // by entity, its entry plus one
	boxes   broadphase.Set

	// A pointer that a hook took before a query can still be written after it. So
	// those that were handed out last are looked at again by every query, and all
	// that a hook stamped are looked at again once it has ended.
	eager, settled *changes
	version        uint64
	positions      loans[components.Position]
	rotations      loans[components.Rotation]
	colliders      loans[components.Collider]
	layers         loans[components.Layers]
	used           bool // there has been a query in this hook

	scratch   Scratch
	searching bool // scratch is in use
	spares    spares
}

// loans is what the pointers of one type that were handed out last held at the last query.
type loans[T comparable] struct {
	record *hosting.Loans
	seen   []loan[T]
}

type loan[T comparable] struct {
	entity ecs.Entity
	value  T
}

// review enters those that have been written since.
func (l *loans[T]) review(e *Engine, column ecs.Accessor[T]) {
	if l.record == nil {
		l.record = e.host.Loans(reflect.TypeFor[T]())
	}
	for i, bits := range l.record.Entities() {
		if i == len(l.seen) {
			l.seen = append(l.seen, loan[T]{})
		}
		entity := ecs.EntityFromBits(bits)
		if value, seen := column.Peek(entity), &l.seen[i]; value != nil && (seen.entity != entity || seen.value != *value) {
			*seen = loan[T]{entity, *value}
			e.overlayOne(entity)
		}
	}
}

func (e *Engine) reviewLoans() {
	o := &e.overlay
	o.positions.review(e, e.Position)
	o.rotations.review(e, e.Rotation)
	o.colliders.review(e, e.Collider)
	o.layers.review(e, e.Layers)
}

func (o *overlay) forgetLoans() {
	o.positions.seen, o.rotations.seen = o.positions.seen[:0], o.rotations.seen[:0]
	o.colliders.seen, o.layers.seen = o.colliders.seen[:0], o.layers.seen[:0]
}

// A Target is a collider as queries see it.
type Target struct {
	Entity, Bubble ecs.Entity
	Solid          collide.Solid
	Pose           geom.Pose
	Layers         components.Layers
	Sensor         bool
	present        bool
}

func (e *Engine) initOverlay() {
	o := &e.overlay
	o.eager, o.settled = newChanges(e.Store, ecs.With[Proxy]()), newChanges(e.Store, ecs.With[Proxy]())
	for _, c := range [...]*changes{o.eager, o.settled} {
		watch(c, e.Proxy)
		watch(c, e.Position)
		watch(c, e.Rotation)
		watch(c, e.Collider)
		watch(c, e.Layers)
	}
	e.reviewLoans() // starts the record
	e.host.BeforeParallel(e.refreshOverlay)
}

func (o *overlay) clear() {
	for i := range o.entries {
		o.byIndex[o.entries[i].Entity.Index()] = 0
	}
	clear(o.entries)
	o.entries = o.entries[:0]
	o.forgetLoans()
	o.boxes.Clear()
}

// rename follows a bubble that has become another entity.
func (o *overlay) rename(was, is ecs.Entity) {
	for i := range o.entries {
		if t := &o.entries[i]; t.Bubble == was {
			t.Bubble = is
		}
	}
}

// entry returns the place in entries of an entity, or of the one that had its index before; −1 if none.
func (o *overlay) entry(entity ecs.Entity) int32 {
	if i := int(entity.Index()); i < len(o.byIndex) {
		return o.byIndex[i] - 1
	}
	return -1
}

// refreshOverlay makes the overlay current. Inside a parallel loop it is so already.
func (e *Engine) refreshOverlay() {
	o := &e.overlay
	if e.Store.InParallel() {
		return
	}
	o.used = true
	if o.version != e.Store.Version() {
		spans := o.eager.take()
		o.version = e.Store.Version()
		e.overlayRows(spans)
	}
	if !o.positions.record.IsEmpty() || !o.rotations.record.IsEmpty() || !o.colliders.record.IsEmpty() || !o.layers.record.IsEmpty() {
		e.reviewLoans()
	}
	if len(o.entries) > 0 {
		o.boxes.Commit()
	}
}

func (e *Engine) settleOverlay() {
	if o := &e.overlay; o.used {
		e.overlayRows(o.settled.take())
		o.used = false
		o.forgetLoans()
	}
}

func (e *Engine) overlayRows(spans []span) {
	for _, rows := range spans {
		for _, entity := range rows.table.Entities()[rows.lo:rows.hi] {
			e.overlayOne(entity)
		}
	}
}

// overlayOne enters an entity if its components differ from what queries would otherwise see.
func (e *Engine) overlayOne(entity ecs.Entity) {
	o, proxy := &e.overlay, e.Proxy.Peek(entity)
	if proxy == nil {
		return
	}
	collider := or(e.Collider.Peek(entity), components.Collider{})
	if e.Fault.Has(entity) || e.Rails.Has(entity) {
		collider = components.Collider{}
	}
	now := Target{Entity: entity, Bubble: e.Home(entity), Layers: e.LayersOf(entity), Sensor: collider.Sensor}
	position, rotation := e.Position.Peek(entity).Vec(), or(e.Rotation.Peek(entity), components.Rotation{}).Quat()
	at := o.entry(entity)
	if b := e.BodyOf(entity, proxy); !b.Exists() && collider.Shape == nil || b.Exists() && b.Shape == collider.Shape &&
		b.Sensor == now.Sensor && b.Layers == now.Layers && e.Bubbles[proxy.Bubble].Entity == now.Bubble && isAt(b, position, rotation) {
		// One that has been put back must rank as if nobody had seen it go.
		if at >= 0 {
			o.byIndex[entity.Index()] = 0
			o.boxes.Remove(at)
		}
		return
	}

	var bad problem
	bad.vector("", position)
	if bad.rotation("", rotation); collider.Shape != nil && !bad.found() {
		solid, err := collide.Prepare(collider.Shape)
		now.Solid, now.Pose, now.present = solid, geom.Pose{Position: position, Rotation: rotation.Unit()}, err == nil
	}
	if at >= 0 && o.entries[at] == now {
		return
	}
	if at < 0 {
		for int(entity.Index()) >= len(o.byIndex) {
			o.byIndex = append(o.byIndex, 0)
		}
		at, o.entries = int32(len(o.entries)), append(o.entries, Target{})
		o.byIndex[entity.Index()] = at + 1
	}
	if o.entries[at] = now; now.present {
		var box broadphase.Box
		box.Lo, box.Hi = now.Solid.Bounds(now.Pose.Rotation)
		o.boxes.Put(at, box.Moved(position).Padded(boxPadding))
	} else {
		o.boxes.Remove(at)
	}
}
