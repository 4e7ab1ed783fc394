package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/broadphase"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/dynamics"
)

// A Search finds the colliders of one bubble, as the components have them now. Close it when done.
type Search struct {
	*Scratch
	engine *Engine
	bubble ecs.Entity
	scene  *dynamics.Scene // nil if the bubble is new
	pooled bool
}

// A Found is a collider that a search has come upon. It is good until the visit ends.
type Found struct {
	collide.Placed
	Entity ecs.Entity
	Layers components.Layers
	Sensor bool
	// Rank orders colliders that are equally near, the same way whatever the trees are like.
	Rank int64
}

// Open begins a search of a bubble; of the root, for the zero entity. It works in place,
// because a copy of what has just been written stalls the processor for a good part of a ray's time.
func (s *Search) Open(h ecs.Host, bubble ecs.Entity) {
	e := Of(h)
	e.refreshOverlay()
	s.engine, s.bubble, s.Scratch = e, bubble, &e.overlay.scratch
	if b := e.Find(bubble); b != nil {
		s.bubble, s.scene = b.Entity, b.Scene
	}
	if s.pooled = e.Store.InParallel() || e.overlay.searching; s.pooled {
		s.Scratch = e.overlay.spares.take()
	} else {
		e.overlay.searching = true
	}
}

// Close ends the search.
func (s *Search) Close() {
	if s.pooled {
		s.engine.overlay.spares.give(s.Scratch)
	} else {
		s.engine.overlay.searching = false
	}
}

// body makes a body the collider that has been come upon, and reports whether queries are to see it.
func (s *Search) body(slot dynamics.Slot) bool {
	b, f := s.scene.Body(slot), &s.current
	f.Pose = b.Pose
	f.Solid, f.Entity, f.Layers, f.Sensor, f.Rank = &b.Solid, b.Entity, b.Layers, b.Sensor, int64(slot)
	return s.engine.overlay.entry(b.Entity) < 0 && s.engine.Proxy.Has(b.Entity)
}

// entry is body for an entry of the overlay.
func (s *Search) entry(i int32) bool {
	t := &s.engine.overlay.entries[i]
	s.current = Found{collide.Placed{Solid: &t.Solid, Pose: t.Pose}, t.Entity, t.Layers, t.Sensor, 1<<32 + int64(t.Entity.Index())}
	return t.Bubble == s.bubble && s.engine.Proxy.Has(t.Entity)
}

// Along visits the colliders that a box may meet on its way by delta. visit returns the fraction of the way still of interest.
func (s *Search) Along(box *broadphase.Box, delta geom.Vec3, visit func(*Found) float64) {
	limit := 1.0
	offer := func(seen bool) float64 {
		if seen {
			limit = visit(&s.current)
		}
		return limit
	}
	if s.scene != nil {
		s.scene.Along(box, delta, 1, 1, func(slot dynamics.Slot) float64 { return offer(s.body(slot)) })
	}
	if boxes := &s.engine.overlay.boxes; boxes.Len() > 0 {
		cast := broadphase.Cast{Limit: limit}
		cast.Aim(box, geom.Vec3{}, delta)
		boxes.Along(&cast, func(i int32) float64 { return offer(s.entry(i)) })
	}
}

// Near visits the colliders that may be within a distance of p. visit returns the distance still of interest.
func (s *Search) Near(p geom.Vec3, within float64, visit func(*Found) float64) {
	offer := func(seen bool) float64 {
		if seen {
			within = visit(&s.current)
		}
		return within
	}
	if s.scene != nil {
		s.scene.Near(p, within, func(slot dynamics.Slot) float64 { return offer(s.body(slot)) })
	}
	s.engine.overlay.boxes.Near(p, within, func(i int32) float64 { return offer(s.entry(i)) })
}

// Within visits the colliders that may overlap a box, by rank.
func (s *Search) Within(box broadphase.Box, visit func(*Found)) {
	if s.scene != nil {
		s.found = s.scene.Overlapping(s.found[:0], box)
		slices.Sort(s.found)
		for _, slot := range s.found {
			if s.body(slot) {
				visit(&s.current)
			}
		}
	}
	entries := s.engine.overlay.entries
	s.found = s.engine.overlay.boxes.Overlapping(s.found[:0], &box)
	slices.SortFunc(s.found, func(a, b int32) int { return cmp.Compare(entries[a].Entity.Index(), entries[b].Entity.Index()) })
	for _, i := range s.found {
		if s.entry(i) {
			visit(&s.current)
		}
	}
}

// Hold makes a game's shape ready for the search, and returns it placed, with its bounds.
// It panics in the name of the caller if the shape cannot be searched with.
func (s *Search) Hold(caller string, held shape.Shape, pose geom.Pose) (placed collide.Placed, box broadphase.Box) {
	var err error
	if s.held, err = collide.Prepare(held); err != nil {
		panic(fmt.Sprintf("fulcrum: %s: %v", caller, err))
	}
	if s.held.IsSurface() {
		panic(fmt.Sprintf("fulcrum: %s with a mesh or a height field; use a hull or a compound of solids", caller))
	}
	pose.Rotation = pose.Rotation.Unit()
	box.Lo, box.Hi = s.held.Bounds(pose.Rotation)
	return collide.Placed{Solid: &s.held, Pose: pose}, box.Moved(pose.Position)
}
