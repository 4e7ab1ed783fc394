package engine

import (
	"reflect"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/broadphase"
	"github.com/fulcrum/fulcrum/internal/collide"
)

// overlay lets queries see colliders that have been spawned, moved or changed
// since the scenes were last brought into step. Taking those writes into the scenes
// early would make the simulation depend on who had asked what, so they are kept
// here instead, where they hide the scenes' own copies.
type overlay struct {
	entries []Target
	byIndex []int32 // by entity, its entry plus one
	boxes   broadphase.Set

	written *changes
	version uint64

	scratch   Scratch
	searching bool // scratch is in use
	spares    spares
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
	o.written = newChanges(e.Store, ecs.With[Proxy]())
	watch(o.written, e.Proxy)
	watchLent(e, e.Position)
	watchLent(e, e.Rotation)
	watchLent(e, e.Collider)
	watchLent(e, e.Layers)
	e.host.BeforeParallel(e.refreshOverlay)
}

// watchLent follows a component of colliders, also where it is written through a pointer that is older than the last query.
func watchLent[T any](e *Engine, column ecs.Accessor[T]) {
	watch(e.overlay.written, column)
	e.host.WatchLoans(reflect.TypeFor[T](), reflect.TypeFor[Proxy]())
}

func (o *overlay) clear() {
	for i := range o.entries {
		o.byIndex[o.entries[i].Entity.Index()] = 0
	}
	clear(o.entries)
	o.entries = o.entries[:0]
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
	e.host.ReviewLoans()
	if o.version != e.Store.Version() {
		spans := o.written.take()
		o.version = e.Store.Version()
		e.overlayRows(spans)
	}
	if len(o.entries) > 0 {
		o.boxes.Commit()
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
