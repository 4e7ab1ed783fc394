package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/dynamics"
	"github.com/fulcrum/fulcrum/schedule"
)

// syncer holds what Sync needs to find the game's writes.
type syncer struct {
	version                        uint64
	particles                      *changes
	traits, poses, motions, joints *changes
	places, bubbles, strays        *changes
	parts                          []jointPart
	seesaws                        *ecs.Selection
	tilts                          ecs.Accessor[tilt]
	entities, links, orphans       []ecs.Entity
}

func (e *Engine) initSync() {
	s, proxied := &e.sync, ecs.With[Proxy]()
	s.particles = newChanges(e.Store, ecs.Without[Proxy]())
	watch(s.particles, e.Body)
	s.places = newChanges(e.Store, ecs.Without[components.Fault]())
	watch(s.places, e.In)

	// A change of structure stamps every column, so Proxy stands for the marks that hold no data.
	s.traits = newChanges(e.Store, proxied)
	watch(s.traits, e.Proxy)
	watch(s.traits, e.Body)
	watch(s.traits, e.Collider)
	watch(s.traits, e.Material)
	watch(s.traits, e.Layers)
	watch(s.traits, e.Surface)
	watch(s.traits, e.GravityScale)
	watch(s.traits, e.Density)
	watch(s.traits, e.CenterOfMass)
	watch(s.traits, e.Inertia)
	watch(s.traits, e.Damping)
	watch(s.traits, e.Locks)
	watch(s.traits, e.Spring)
	watch(s.traits, e.Friction)

	sound := []ecs.Filter{proxied, ecs.Without[components.Fault](), ecs.Without[components.Seesaw]()}
	s.poses, s.motions = newChanges(e.Store, sound...), newChanges(e.Store, sound...)
	watch(s.poses, e.Position)
	watch(s.poses, e.Rotation)
	watch(s.motions, e.Velocity)
	watch(s.motions, e.Spin)
	e.watchSeesaws()
	e.watchJoints()

	ecs.OnRemove(e.Store, func(entity ecs.Entity, p *Proxy) {
		if e.BodyOf(entity, p).Exists() {
			e.gone = append(e.gone, *p)
		}
	})
}

// Sync carries the game's writes into the scenes. It runs only in the Physics
// phase, so what it does cannot depend on where the frames fall.
func (e *Engine) Sync(t *schedule.Tick) {
	// Both steps call observers, which may despawn more.
	for e.sync.version != e.Store.Version() || len(e.gone)+len(e.cut) > 0 {
		e.syncOnce(t)
		e.dropOrphans(t)
	}
}

func (e *Engine) syncOnce(t *schedule.Tick) {
	s := &e.sync
	e.Stow()
	e.removeGone()
	e.syncBubbles()
	s.entities = s.places.entities(s.entities[:0])
	for _, entity := range s.entities {
		e.blame(entity, e.placeProblem(entity))
	}
	s.entities = s.strays.entities(s.entities[:0])
	for _, entity := range s.entities {
		e.blame(entity, e.strayProblem(entity))
	}
	e.setAside(t, "")

	// An entity that is set aside changes tables, and so comes round again to have its body and its joint removed.
	for again := true; again; again = e.setAside(t, "") {
		s.links = s.joints.entities(s.links[:0])
		e.promote()
		for e.syncBodies(); e.setAside(t, ""); {
			e.syncBodies()
		}
		e.syncJoints()
	}
	e.resume(t)
	e.forces.gather()
	e.retireBubbles()

	for i := range e.Bubbles {
		if scene := e.Bubbles[i].Scene; scene != nil {
			scene.Commit()
		}
	}
	e.overlay.clear()
	s.version = e.Store.Version()
}

func (e *Engine) syncBodies() {
	for _, rows := range e.sync.traits.take() {
		for _, entity := range rows.table.Entities()[rows.lo:rows.hi] {
			e.syncTraits(entity)
		}
	}
	e.syncPoses()
	e.syncMotions()
	e.syncSeesaws()
}

// BodyOf returns the body that a proxy finds, or none if it finds another entity's.
func (s *State) BodyOf(entity ecs.Entity, p *Proxy) dynamics.Body {
	if p == nil || p.Slot == 0 || int(p.Bubble) >= len(s.Bubbles) {
		return dynamics.Body{}
	}
	scene := s.Bubbles[p.Bubble].Scene
	if scene == nil || int(p.Slot) >= scene.Slots() || scene.Body(p.Slot).Entity != entity {
		return dynamics.Body{}
	}
	return scene.Body(p.Slot)
}

func (e *Engine) removeGone() {
	for _, l := range e.cut {
		if scene := e.Bubbles[l.bubble].Scene; scene != nil && scene.Joints.All[l.index].Entity == l.entity {
			scene.RemoveJoint(l.index)
		}
	}
	for _, p := range e.gone {
		if scene := e.Bubbles[p.Bubble].Scene; scene != nil {
			scene.Remove(p.Slot)
		}
	}
	e.cut, e.gone = e.cut[:0], e.gone[:0]
}

// promote gives a proxy to each particle that has become kinematic, and to whatever a joint has taken hold of.
func (e *Engine) promote() {
	s := &e.sync
	s.entities = s.entities[:0]
	for _, rows := range s.particles.take() {
		for i, body := range e.Body.PeekColumn(rows.table)[rows.lo:rows.hi] {
			if body.Kinematic {
				s.entities = append(s.entities, rows.table.Entities()[rows.lo+i])
			}
		}
	}
	for _, link := range s.links {
		// One that cannot hold leaves its ends as they are, however often it is stamped.
		if p := e.jointProblem(link); !p.found() && !e.Fault.Has(link) {
			a, b := e.ends(link)
			s.entities = append(s.entities, a, b)
		}
	}
	for _, entity := range s.entities {
		if !e.Proxy.Has(entity) {
			e.Proxy.Set(entity, Proxy{})
		}
	}
}

// bodyProblem finds what is wrong between the components of one body.
func (e *Engine) bodyProblem(entity ecs.Entity, t *dynamics.Traits) problem {
	p := problem{component: "Projectile"}
	if p.say(e.Projectile.Has(entity) && e.Proxy.Has(entity), "", "cannot also collide, turn or be joined; use a Body for that"); p.found() {
		return p
	}
	p.component = "Collider"
	if t.Kind == dynamics.Dynamic && t.Shape != nil {
		solid, _ := collide.Prepare(t.Shape)
		p.say(solid.IsSurface() || shape.MassOf(t.Shape).Volume == 0, "Shape",
			"is a mesh or a height field, which has no inside; make the body kinematic, or give it a hull or a compound")
	}
	return p
}

// syncTraits makes, changes or removes an entity's body.
func (e *Engine) syncTraits(entity ecs.Entity) {
	proxy, bubble := e.Proxy.Peek(entity), e.BubbleOf(entity)
	body := e.BodyOf(entity, proxy)
	if aside := e.Fault.Has(entity); aside || !body.Exists() || proxy.Bubble != bubble.index {
		if body.Exists() {
			e.keepTilt(entity, proxy)
			e.Bubbles[proxy.Bubble].Scene.Remove(proxy.Slot)
		}
		if *proxy, body = (Proxy{}), (dynamics.Body{}); aside {
			return
		}
	}
	scene := bubble.Scene
	traits, extras := e.Describe(entity)
	changed := !body.Exists() || body.Traits != traits || scene.Extras(proxy.Slot) != extras
	if (changed || e.Projectile.Has(entity)) && e.blame(entity, e.bodyProblem(entity, &traits)) {
		return
	}
	if !body.Exists() {
		*proxy = Proxy{Bubble: bubble.index, Slot: scene.Add(entity, e.PoseOf(entity))}
		body = scene.Body(proxy.Slot)
	}
	if changed {
		var solid collide.Solid
		if traits.Shape != nil {
			solid, _ = collide.Prepare(traits.Shape)
		}
		if v := e.Velocity.Peek(entity); v != nil && traits.Kind != dynamics.Static {
			body.Velocity, body.Spin = v.Vec(), or(e.Spin.Peek(entity), components.Spin{}).Vec()
		}
		scene.Configure(proxy.Slot, &traits, &extras, solid)
	}
	switch marked := e.Asleep.Has(entity); {
	case body.Asleep && !marked:
		scene.Wake(proxy.Slot)
	case marked && !body.Asleep:
		scene.Dozed = append(scene.Dozed, proxy.Slot)
	}
}

// isAt reports whether components hold a body's pose. The body's rotation is theirs, scaled to unit length.
func isAt(b dynamics.Body, position geom.Vec3, rotation geom.Quat) bool {
	return position == b.Pose.Position && (rotation == b.Pose.Rotation || rotation.Unit() == b.Pose.Rotation)
}

func (e *Engine) syncPoses() {
	for _, rows := range e.sync.poses.take() {
		t := rows.table
		scene, proxies, positions, rotations := e.BubbleOfTable(t).Scene, e.Proxy.PeekColumn(t), e.Position.PeekColumn(t), e.Rotation.PeekColumn(t)
		for i := rows.lo; i < rows.hi; i++ {
			slot := proxies[i].Slot
			pose := geom.Pose{Position: positions[i].Vec(), Rotation: scene.Body(slot).Pose.Rotation}
			if rotations != nil {
				pose.Rotation = rotations[i].Quat()
			}
			if slot != 0 && !isAt(scene.Body(slot), pose.Position, pose.Rotation) {
				scene.Place(slot, pose)
			}
		}
	}
}

func (e *Engine) syncMotions() {
	for _, rows := range e.sync.motions.take() {
		t := rows.table
		scene, proxies, velocities, spins := e.BubbleOfTable(t).Scene, e.Proxy.PeekColumn(t), e.Velocity.PeekColumn(t), e.Spin.PeekColumn(t)
		for i := rows.lo; i < rows.hi && velocities != nil; i++ {
			b := scene.Body(proxies[i].Slot)
			velocity, spin := velocities[i].Vec(), geom.Vec3{}
			if spins != nil {
				spin = spins[i].Vec()
			}
			if b.Kind != dynamics.Static && (velocity != b.Velocity || spin != b.Spin) {
				scene.SetMotion(proxies[i].Slot, velocity, spin)
			}
		}
	}
}
