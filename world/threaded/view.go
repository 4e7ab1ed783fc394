package threaded

import (
	"iter"
	"slices"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// A View is the world at one moment, interpolated between two frames. Poses are in the axes of each
// entity's bubble, and stay smooth across a rebase or a transfer.
type View struct {
	Time    float64 // simulated seconds
	Step    uint64  // substeps finished by the later of the two frames
	Dropped float64 // simulated seconds given up so far, because frames took too long

	frame *frame
	share float64 // of the way through it
}

// Len returns the number of entities.
func (v *View) Len() int { return len(v.frame.rows) }

// Pose returns where to draw an entity, or false if the view does not hold it.
func (v *View) Pose(e ecs.Entity) (geom.Pose, bool) {
	at, found := v.frame.find(e)
	if !found {
		return geom.Pose{}, false
	}
	return v.pose(&v.frame.rows[at]), true
}

// All yields every entity with its pose.
func (v *View) All() iter.Seq2[ecs.Entity, geom.Pose] {
	return func(yield func(ecs.Entity, geom.Pose) bool) {
		for i := range v.frame.rows {
			if r := &v.frame.rows[i]; !yield(r.entity, v.pose(r)) {
				return
			}
		}
	}
}

func (v *View) pose(r *row) geom.Pose {
	if v.share == 1 || r.from == r.to {
		return r.to
	}
	return r.from.Lerp(r.to, v.share)
}

// Bubble returns the bubble that an entity is in, or zero if the view does not hold the entity.
func (v *View) Bubble(e ecs.Entity) ecs.Entity {
	at, found := v.frame.find(e)
	if !found {
		return ecs.Entity{}
	}
	return v.frame.origins[v.frame.rows[at].origin].bubble
}

// Origin returns the absolute state of a bubble's origin (zero: the root's), or false
// if it is not the root and the view holds nothing that is in it.
func (v *View) Origin(bubble ecs.Entity) (space.State, bool) {
	at := 0
	if !bubble.IsZero() {
		at = v.frame.findOrigin(bubble)
		if at < 0 {
			return space.State{}, false
		}
	}
	return v.frame.origins[at].path.At(v.Time), true
}

// A Column finds copies of one component in the views of the runner that made it.
type Column[T any] struct{ index int }

// column is a component for each row of a frame.
type column[T any] struct {
	values []T
	has    []bool
}

// Mirror has the component T copied into every view, for its entities. The copy is
// shallow, so hooks must not change what a T points to. It panics after Start.
func Mirror[T, I any](r *Runner[I]) *Column[T] {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requireNew("Mirror")
	index, access := len(r.camera.mirrors), ecs.Access[T](r.world)
	r.camera.mirrors = append(r.camera.mirrors, func(f *frame, tables []*ecs.Table) {
		if len(f.columns) == index {
			f.columns = append(f.columns, new(column[T]))
		}
		c := f.columns[index].(*column[T])
		c.values = slices.Grow(c.values[:0], len(f.rows))[:len(f.rows)]
		c.has = c.has[:0]
		for _, t := range tables {
			values := access.PeekColumn(t)
			copy(c.values[len(c.has):], values)
			for range t.Len() {
				c.has = append(c.has, values != nil)
			}
		}
	})
	return &Column[T]{index}
}

// Get returns an entity's T as it was at [View.Step], or false if it had none or the view does not hold it.
func (c *Column[T]) Get(v *View, e ecs.Entity) (value T, ok bool) {
	copies := v.frame.columns[c.index].(*column[T])
	if at, found := v.frame.find(e); found && copies.has[at] {
		return copies.values[at], true
	}
	return value, false
}
