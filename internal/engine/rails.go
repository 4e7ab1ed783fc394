package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// Stowed is the component that holds what an entity had before it went on rails.
// With those components gone, no stage of physics visits its table.
type Stowed struct {
	Path     space.Path // the last valid one that the rails system has seen
	Ticket   uint64     // of its place in that system's queue; 0: it has not been seen
	Body     components.Body
	Collider components.Collider
	Centre   geom.Vec3
	Rotation geom.Quat // in the path's axes, at Epoch
	Spin     geom.Vec3
	Epoch    float64

	HasBody, HasCollider, Turns bool
}

// far reaches the components of large worlds.
type far struct {
	Rails     ecs.Accessor[components.Rails]
	Stowed    ecs.Accessor[Stowed]
	Chunk     ecs.Accessor[components.Chunk]
	ChunkCopy ecs.Accessor[components.ChunkCopy]
	emitter   ecs.Accessor[components.Emitter]

	unstowed [4]*ecs.Selection // entities on rails that physics would visit
}

func (e *Engine) initFar() {
	access(e.Store, &e.Rails)
	access(e.Store, &e.Stowed)
	access(e.Store, &e.Chunk)
	access(e.Store, &e.ChunkCopy)
	access(e.Store, &e.emitter)
	for i, f := range [...]ecs.Filter{ecs.Without[Stowed](), ecs.With[components.Body](), ecs.With[components.Collider](), ecs.With[Proxy]()} {
		e.unstowed[i] = ecs.Select(e.Store, f, ecs.With[components.Rails](), ecs.Without[components.Fault]())
	}
}

// WatchChunks returns a function that appends the chunks which may have been written since it was last called.
func (e *Engine) WatchChunks() func(to []ecs.Entity) []ecs.Entity {
	c := newChanges(e.Store, ecs.With[components.Chunk](), ecs.Without[components.Fault]())
	watch(c, e.Chunk)
	watch(c, e.Material)
	watch(c, e.Layers)
	return c.entities
}

// Emits reports whether an entity is an emitter.
func (e *Engine) Emits(entity ecs.Entity) bool { return e.emitter.Has(entity) }

// railsProblem finds what an entity on rails has that cannot do without a bubble.
func (e *Engine) railsProblem(entity ecs.Entity) problem {
	p := problem{component: "Rails"}
	p.say(e.Rails.Has(entity) && (e.Emits(entity) || e.Projectile.Has(entity) || e.Seesaw.Has(entity) || e.Bubble.Has(entity)), "",
		"cannot be on an Emitter, a Projectile, a Seesaw or a Bubble; remove one or the other")
	p.say(e.Rails.Has(entity) && e.Stowed.Has(entity) && e.Position.Has(entity), "",
		"cannot be beside a component that brings a Position, such as a character's; remove Rails")
	return p
}

// pack adds to s what an entity's components say.
func (e *Engine) pack(entity ecs.Entity, s *Stowed, time float64) {
	if r := e.Rotation.Peek(entity); r != nil && !s.Turns {
		s.Rotation, s.Spin, s.Epoch, s.Turns = r.Quat().Unit(), or(e.Spin.Peek(entity), components.Spin{}).Vec(), time, true
	}
	if b := e.Body.Peek(entity); b != nil {
		s.Body, s.HasBody = *b, true
	}
	if c := e.Collider.Peek(entity); c != nil {
		if s.Collider, s.HasCollider = *c, true; e.Body.Has(entity) {
			s.Centre = e.CentreOf(entity)
		}
	}
}

// Stow puts away the components of the entities that have gone on rails.
func (e *Engine) Stow() {
	count := 0
	for _, tables := range e.unstowed {
		count += tables.Count()
	}
	if count == 0 {
		return
	}
	for _, t := range e.unstowed[0].Tables() {
		for i := 0; i < t.Len() && e.blame(t.Entities()[i], e.railsProblem(t.Entities()[i])); {
			i++ // the rest of the table is alike
		}
	}
	railed, sound := ecs.With[components.Rails](), ecs.Without[components.Fault]()
	fit := []ecs.Filter{
		railed, sound, ecs.Without[components.Emitter](), ecs.Without[components.Projectile](),
		ecs.Without[components.Seesaw](), ecs.Without[components.Bubble](),
	}
	ecs.SetAll(e.Store, Stowed{}, append(fit, ecs.Without[Stowed]())...)
	placed := ecs.Select(e.Store, append(fit, ecs.With[components.Position]())...)
	for _, t := range placed.Tables() {
		stowed := e.Stowed.Column(t)
		for i, entity := range t.Entities() {
			e.pack(entity, &stowed[i], e.Now())
			stowed[i].Ticket = 0
			// A Proxy that something else brings is only reset below, which no observer hears of.
			if p := e.Proxy.Peek(entity); e.BodyOf(entity, p).Exists() {
				e.gone, *p = append(e.gone, *p), Proxy{}
			}
		}
	}
	// Those that bring others go first.
	for _, remove := range [...]func(ecs.Host, ...ecs.Filter){
		ecs.RemoveAll[components.In], ecs.RemoveAll[components.Body], ecs.RemoveAll[components.Collider], ecs.RemoveAll[Proxy],
		ecs.RemoveAll[components.Position], ecs.RemoveAll[components.Rotation], ecs.RemoveAll[components.Velocity],
		ecs.RemoveAll[components.Spin], ecs.RemoveAll[components.Force], ecs.RemoveAll[components.Torque],
		ecs.RemoveAll[components.Asleep], ecs.RemoveAll[Trail],
	} {
		remove(e.Store, fit...)
	}
	for _, t := range placed.Tables() {
		for _, entity := range t.Entities() {
			e.blame(entity, e.railsProblem(entity))
		}
	}
}

// onRails returns the state at a time of an entity that is on rails, or has yet to come off them.
func (e *Engine) onRails(entity ecs.Entity, time float64) (space.State, bool) {
	rails, stowed := e.Rails.Peek(entity), e.Stowed.Peek(entity)
	if rails == nil && stowed == nil {
		return space.State{}, false
	}
	s := or(stowed, Stowed{})
	if stowed == nil {
		e.pack(entity, &s, e.Now())
	}
	if rails != nil && !e.Fault.Has(entity) {
		s.Path = rails.Path
	}
	return e.stowedAt(&s, time), true
}

// stowedAt returns the absolute state of the shape's origin, with the velocity of the centre of mass.
func (e *Engine) stowedAt(s *Stowed, time float64) space.State {
	state := e.StateAt(s.Path, time)
	if s.Turns {
		own := geom.FromRotationVector(s.Spin.Scale(time - s.Epoch)).Mul(s.Rotation)
		state.Spin, state.Rotation = state.Spin.Add(state.Rotation.Rotate(s.Spin)), state.Rotation.Mul(own)
	}
	if s.Centre != (geom.Vec3{}) {
		state.Position = state.Position.Add(state.Rotation.Rotate(s.Centre.Neg()))
	}
	return state
}

// Unstow takes an entity off the rails, and gives it back its components in the axes of a bubble.
// It reports false, and changes nothing, if a path has panicked and left its place unknown.
func (e *Engine) Unstow(entity, bubble ecs.Entity) bool {
	s, time := *e.Stowed.Peek(entity), e.Now()
	var origin, local space.State
	var from geom.Vec3
	known := e.Answered(func() {
		earlier := time - e.Timeline.Dt
		origin = e.OriginAt(bubble, time)
		local = origin.Local(e.stowedAt(&s, time))
		from = PoseIn(e.OriginAt(bubble, earlier).Local(e.stowedAt(&s, earlier))).Position
	})
	if !known {
		return false
	}
	pose := PoseIn(local)
	// Local has allowed for the axes' turning at the shape's origin, but the velocity is that of the centre.
	velocity := local.Velocity.Sub(origin.Rotation.Unrotate(origin.Spin).Cross(pose.Rotation.Rotate(s.Centre)))

	e.Rails.Remove(entity)
	e.Stowed.Remove(entity)
	e.SetHome(entity, bubble)
	e.Position.Set(entity, components.Position(pose.Position))
	if s.Turns {
		e.Rotation.Set(entity, components.Rotation(pose.Rotation))
	}
	if s.HasCollider {
		e.Collider.Set(entity, s.Collider)
	}
	if s.HasBody {
		e.Velocity.Set(entity, components.Velocity(velocity))
		if s.HasCollider || s.Spin != (geom.Vec3{}) || e.Inertia.Has(entity) {
			e.Spin.Set(entity, components.Spin(local.Spin))
		}
		e.Trail.Set(entity, Trail{From: from, To: pose.Position})
		e.Body.Set(entity, s.Body)
	}
	return true
}
