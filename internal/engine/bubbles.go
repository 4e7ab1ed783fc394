package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/dynamics"
)

// Bubble is the engine's side of a Bubble component.
type Bubble struct {
	Entity   ecs.Entity
	Scene    *dynamics.Scene `state:"inner"`
	Path     space.Path      // the last valid one
	Dominant ecs.Entity      // the attractor whose sphere of influence it is in, while there are several
	index    int32
	shaken   bool // its sleepers are to wake
	// The sleepers came to rest with the spin restingSpin, and the weight restingUnder at the ground's point restingAt.
	restingAt, restingUnder, restingSpin geom.Vec3

	outline outline `state:"unhashed"`
}

// home is the component that finds a bubble's place in State.Bubbles.
type home struct{ index int32 }

func (e *Engine) initBubbles() {
	root := e.Store.Spawn(components.Bubble{})
	e.Bubbles = []Bubble{{Entity: root, Scene: dynamics.NewScene(root)}}
	e.sync.bubbles = newChanges(e.Store)
	watch(e.sync.bubbles, e.Bubble)
	e.stepping.attractors = ecs.Select(e.Store, ecs.With[components.Attractor](), ecs.Without[components.Fault]())
	ecs.OnRemove(e.Store, e.burst)
	e.initFar()
	e.initTransfers()
}

// burst hands what is in a bubble that is going over to the root.
func (e *Engine) burst(bubble ecs.Entity, b *components.Bubble) {
	root := e.Root()
	var members []ecs.Entity
	for _, t := range ecs.Select(e.Store, ecs.Related[components.In](bubble)).Tables() {
		for _, entity := range t.Entities() {
			if e.ChunkCopy.Has(entity) {
				e.Store.Despawn(entity)
			} else {
				members = append(members, entity)
			}
		}
	}
	if bubble != root.Entity {
		e.Move(members, bubble, root.Entity)
		return
	}
	// The world cannot be without its root, and a game that despawns everything does not mean to lose its place.
	root.Path = e.PathOf(bubble)
	e.fieldsChange()
	root.Entity = e.Store.Spawn(*b)
	root.Scene.Bubble = root.Entity
	e.overlay.rename(bubble, root.Entity)
	for _, entity := range members {
		e.In.Remove(entity)
	}
}

// Root returns the root bubble.
func (e *Engine) Root() *Bubble { return &e.Bubbles[0] }

// Find returns the bubble that an entity is, the root for the zero entity, and otherwise nil.
// A bubble that has just been spawned is not found until the next substep.
// The pointer is valid until then too.
func (e *Engine) Find(bubble ecs.Entity) *Bubble {
	if bubble.IsZero() || bubble == e.Root().Entity {
		return e.Root()
	}
	if h := e.home.Peek(bubble); h != nil && int(h.index) < len(e.Bubbles) && e.Bubbles[h.index].Entity == bubble {
		return &e.Bubbles[h.index]
	}
	return nil
}

// Index returns the bubble's place in State.Bubbles.
func (b *Bubble) Index() int { return int(b.index) }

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

// FocusOf returns a bubble's focus, if it has one that is in it and fit to be followed.
func (e *Engine) FocusOf(bubble ecs.Entity) (ecs.Entity, bool) {
	b := e.Bubble.Peek(bubble)
	if b == nil || !e.Position.Has(b.Focus) || e.Fault.Has(b.Focus) || e.Rails.Has(b.Focus) || e.Home(b.Focus) != bubble {
		return ecs.Entity{}, false
	}
	return b.Focus, true
}

func (e *Engine) placeProblem(entity ecs.Entity) problem {
	if p := e.railsProblem(entity); p.found() {
		return p
	}
	p := problem{component: "In"}
	p.say(!e.Bubble.Has(e.Home(entity)), "Bubble", "is not a bubble")
	return p
}

// syncBubbles gives each new bubble a scene, and takes up the paths of all that were
// written. One that has been set aside has a scene too, or its bodies would meet the root's.
func (e *Engine) syncBubbles() {
	vacant := 0
	e.sync.entities = e.sync.bubbles.entities(e.sync.entities[:0])
	for _, entity := range e.sync.entities {
		b := e.Find(entity)
		if b == nil {
			for vacant < len(e.Bubbles) && e.Bubbles[vacant].Scene != nil {
				vacant++
			}
			if vacant == len(e.Bubbles) {
				e.Bubbles = append(e.Bubbles, Bubble{})
			}
			b, *e.home.Peek(entity) = &e.Bubbles[vacant], home{int32(vacant)}
			*b = Bubble{Entity: entity, Scene: dynamics.NewScene(entity), index: int32(vacant)}
		}
		b.Path = e.PathOf(entity)
		e.fieldsChange()
	}
}

// retireBubbles frees the scenes of the bubbles that have gone, which their bodies have left by now.
func (e *Engine) retireBubbles() {
	for i := range e.Bubbles[1:] {
		if b := &e.Bubbles[i+1]; b.Scene != nil && !e.Bubble.Has(b.Entity) {
			e.flushEvents(b.Scene)
			*b = Bubble{}
		}
	}
}
