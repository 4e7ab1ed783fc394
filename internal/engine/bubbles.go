package engine

import (
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/dynamics"
)

// Bubble is the engine's side of a Bubble component.
type Bubble struct {
	Entity ecs.Entity
	Scene  *dynamics.Scene
	Path   space.Path // the last valid one
	index  int32
	shaken bool // its sleepers are to wake
	// restingUnder is the fall, and restingSpin the spin, that the sleepers came to rest with.
	restingUnder, restingSpin geom.Vec3
}

// home is the component that finds a bubble's place in State.Bubbles.
type home struct{ index int32 }

func (e *Engine) initBubbles() {
	root := e.Store.Spawn(components.Bubble{})
	e.Bubbles = []Bubble{{Entity: root, Scene: dynamics.NewScene(root)}}
	e.sync.bubbles = newChanges(e.Store, ecs.Without[components.Fault]())
	watch(e.sync.bubbles, e.Bubble)
	e.stepping.attractors = ecs.Select(e.Store, ecs.With[components.Attractor](), ecs.Without[components.Fault]())

	// The world cannot be without its root, and a game that despawns everything does not mean to lose its place.
	ecs.OnRemove(e.Store, func(entity ecs.Entity, b *components.Bubble) {
		if root := &e.Bubbles[0]; entity == root.Entity {
			root.Entity = e.Store.Spawn(*b)
			root.Scene.Bubble = root.Entity
		}
	})
}

// Root returns the root bubble.
func (e *Engine) Root() *Bubble { return &e.Bubbles[0] }

// Find returns the bubble that an entity is, the root for the zero entity, and otherwise nil.
// A bubble that has just been spawned is not found until the next substep.
// The pointer is valid until then too.
func (e *Engine) Find(bubble ecs.Entity) *Bubble {
	if bubble.IsZero() {
		return e.Root()
	}
	if h := e.home.Peek(bubble); h != nil && int(h.index) < len(e.Bubbles) && e.Bubbles[h.index].Entity == bubble {
		return &e.Bubbles[h.index]
	}
	return nil
}

// Home returns the entity of the bubble that an entity is in.
func (e *Engine) Home(entity ecs.Entity) ecs.Entity {
	if in := e.In.Peek(entity); in != nil && !in.Bubble.IsZero() {
		return in.Bubble
	}
	return e.Root().Entity
}

// BubbleOf returns the bubble that an entity is in; the root, if that is not yet known or not a bubble.
func (e *Engine) BubbleOf(entity ecs.Entity) *Bubble { return e.findOrRoot(e.Home(entity)) }

// BubbleOfTable is BubbleOf for all the entities of a table.
func (e *Engine) BubbleOfTable(t *ecs.Table) *Bubble { return e.findOrRoot(e.In.Target(t)) }

func (e *Engine) findOrRoot(bubble ecs.Entity) *Bubble {
	if b := e.Find(bubble); b != nil {
		return b
	}
	return e.Root()
}

func (e *Engine) placeProblem(entity ecs.Entity) problem {
	p := problem{component: "In"}
	p.say(!e.Bubble.Has(e.Home(entity)), "Bubble", "is not a bubble")
	return p
}

// syncBubbles gives each new bubble a scene, and takes up the paths of all that were written.
func (e *Engine) syncBubbles() {
	for _, entity := range e.sync.bubbles.entities(e.sync.entities[:0]) {
		b := e.Find(entity)
		if b == nil {
			at := slices.IndexFunc(e.Bubbles, func(b Bubble) bool { return b.Scene == nil })
			if at < 0 {
				at, e.Bubbles = len(e.Bubbles), append(e.Bubbles, Bubble{})
			}
			b, *e.home.Peek(entity) = &e.Bubbles[at], home{int32(at)}
			*b = Bubble{Entity: entity, Scene: dynamics.NewScene(entity), index: int32(at)}
		}
		b.Path = e.Bubble.Peek(entity).Path
	}
}

// retireBubbles frees the scenes of despawned bubbles, which their bodies have left by now.
func (e *Engine) retireBubbles() {
	for i := range e.Bubbles[1:] {
		if b := &e.Bubbles[i+1]; b.Scene != nil && !e.Store.Alive(b.Entity) {
			e.flushEvents(b.Scene)
			*b = Bubble{}
		}
	}
}

// StateAt returns the motion of a path's origin. No path is at rest at the absolute origin.
func StateAt(path space.Path, time float64) space.State {
	if path == nil {
		return space.State{Rotation: geom.Quat{W: 1}}
	}
	return path.At(time)
}
