package mirror

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/bridge/bubbles"
	"github.com/fulcrum/fulcrum/internal/bridge/hidden"
	"github.com/fulcrum/fulcrum/internal/bridge/schema"
	"github.com/fulcrum/fulcrum/internal/bridge/validate"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/sim/body"
)

func (m *Mirror) syncBodies() {
	for _, rows := range m.col.Writes.Traits.Take() {
		for _, entity := range rows.Entities() {
			m.syncTraits(entity)
		}
	}
	m.syncPoses()
	m.syncVelocities()
	m.Seesaws.sync()
}

// promote turns into a rigid body each particle that has become kinematic, and whatever a joint now holds.
func (m *Mirror) promote() {
	m.entities = m.entities[:0]
	for _, rows := range m.col.Writes.Particles.Take() {
		for i, body := range m.col.Body.PeekColumn(rows.Table)[rows.Lo:rows.Hi] {
			if body.Kinematic {
				m.entities = append(m.entities, rows.Table.Entities()[rows.Lo+i])
			}
		}
	}
	for _, link := range m.links {
		// One that cannot hold leaves its ends as they are, however often it is written.
		if p := m.checkJoint(link); !p.Found() && !m.col.Fault.Has(link) && !m.col.Gear.Has(link) {
			a, b := m.col.Ends(link)
			m.entities = append(m.entities, a, b)
		}
	}
	for _, entity := range m.entities {
		if !m.col.Proxy.Has(entity) && !m.col.Stowed.Has(entity) {
			m.col.Proxy.Set(entity, hidden.Proxy{})
		}
	}
}

// checkBody tests that the components of one body go together.
func (m *Mirror) checkBody(entity ecs.Entity, t *body.Traits) validate.Problem {
	p := validate.Problem{Component: "Projectile"}
	p.Reject(m.col.Projectile.Has(entity) && m.col.Proxy.Has(entity), "", "cannot also collide, turn or be joined; use a Body for that")
	if p.Found() {
		return p
	}
	p.Component = "Collider"
	if t.Kind == body.Dynamic && t.Shape != nil {
		solid, _ := collide.Prepare(t.Shape)
		p.Reject(solid.IsSurface() || shape.MassOf(t.Shape).Volume == 0, "Shape",
			"is a mesh or a height field, which has no inside; make the body kinematic, or give it a hull or a compound")
	}
	if !p.Found() && m.col.Fluid.Has(entity) {
		p.Component = "Fluid"
		solid, _ := collide.Prepare(t.Shape)
		p.Reject(!t.Sensor, "", "fills only a sensor; set Collider.Sensor")
		p.Reject(solid.IsSurface(), "", "cannot fill a mesh or a height field, which has no inside; give it a box, a hull or a compound")
	}
	if !p.Found() && t.HasPalette {
		return m.col.CheckMaterials(entity, schema.Or(m.col.Collider.Peek(entity), components.Collider{}).Shape)
	}
	return p
}

// syncTraits creates, configures or destroys an entity's body, and wakes it if Asleep has been removed.
func (m *Mirror) syncTraits(entity ecs.Entity) {
	proxy, bubble := m.col.Proxy.Peek(entity), m.bubbles.Of(entity)
	own := m.bubbles.BodyOf(entity, proxy)
	if hasNone := m.col.Fault.Has(entity) || !m.col.HasOwnBody(entity); hasNone || !own.Exists() || proxy.Bubble != bubble.Index {
		if own.Exists() {
			m.Seesaws.keepTilt(entity, proxy)
			m.bubbles.All()[proxy.Bubble].Scene.Remove(proxy.Slot)
		}
		*proxy, own = (hidden.Proxy{}), (body.Body{})
		if hasNone {
			return
		}
	}
	scene := bubble.Scene
	traits, extras := m.col.Describe(entity)
	m.fixtures = m.col.AppendFixtures(m.fixtures[:0], entity)
	var whole shape.Shape
	carriesSame := own.Exists() && scene.Bodies.HasFixtures(proxy.Slot, m.fixtures)
	if carriesSame || own.Exists() && scene.Bodies.HasSolids(proxy.Slot, m.fixtures) {
		whole = own.Shape
	}
	if m.validator.Report(entity, load(&traits, m.fixtures, whole)) {
		return
	}
	changed := !carriesSame || own.Traits != traits || *scene.Bodies.ExtrasOf(scene.Body(proxy.Slot)) != extras
	if (changed || traits.HasPalette || m.col.Projectile.Has(entity)) && m.validator.Report(entity, m.checkBody(entity, &traits)) {
		return
	}
	if !own.Exists() {
		*proxy = hidden.Proxy{Bubble: bubble.Index, Slot: scene.Bodies.Add(entity, m.col.PoseOf(entity))}
		own = scene.Body(proxy.Slot)
		m.col.Position.Get(entity) // has syncPoses look at it, as after a restore, since normalising twice can change a rotation's last bit
	}
	if changed {
		var solid collide.Solid
		if traits.Shape != nil {
			solid, _ = collide.Prepare(traits.Shape)
		}
		v, centre := m.col.Velocity.Peek(entity), own.Centre()
		isReloaded := v != nil && v.Vec() == own.Velocity && own.IsDynamic && (own.Cargo.HasSolids || traits.Cargo.HasSolids)
		if v != nil && traits.Kind != body.Static {
			own.Velocity, own.Spin = v.Vec(), schema.Or(m.col.Spin.Peek(entity), components.Spin{}).Vec()
		}
		scene.Configure(proxy.Slot, &traits, &extras, solid, m.fixtures...)
		m.showStopped(entity, scene.Body(proxy.Slot))
		// A part that comes or goes moves the centre of mass, which Velocity is that of. The parts that stay keep theirs.
		if now := scene.Body(proxy.Slot); isReloaded && now.IsDynamic && now.Centre() != centre {
			*m.col.Velocity.Get(entity) = components.Velocity(now.Velocity.Add(now.Spin.Cross(now.Centre().Sub(centre))))
		}
	}
	if traits.Kind != body.Seesaw && m.col.Remote.Has(entity) && scene.Bodies.IsMoving(scene.Body(proxy.Slot)) { // its Velocity is only for the game to read
		scene.SetMotion(proxy.Slot, scene.Bodies.Ground.Velocity, geom.Vec3{})
	}
	if traits.HasPalette {
		scene.SetPalette(proxy.Slot, m.col.Materials.Peek(entity))
	}
	switch marked := m.col.Asleep.Has(entity); {
	case own.Asleep && !marked:
		scene.Sleep.Wake(proxy.Slot)
	case marked && !own.Asleep:
		scene.Sleep.Changed = append(scene.Sleep.Changed, proxy.Slot)
	}
}

// showStopped clears a Spin of which locks have left nothing. A substep does not write that of a body which is not turning.
func (m *Mirror) showStopped(entity ecs.Entity, b body.Body) {
	if b.IsDynamic && b.Spin == (geom.Vec3{}) && b.Locks.Angular != (components.Axes{}) && schema.Or(m.col.Spin.Peek(entity), components.Spin{}) != (components.Spin{}) {
		*m.col.Spin.Get(entity) = components.Spin{}
	}
}

func (m *Mirror) syncPoses() {
	for _, rows := range m.col.Writes.Poses.Take() {
		t := rows.Table
		scene, proxies, positions, rotations := m.bubbles.OfTable(t).Scene, m.col.Proxy.PeekColumn(t), m.col.Position.PeekColumn(t), m.col.Rotation.PeekColumn(t)
		for i := rows.Lo; i < rows.Hi; i++ {
			slot := proxies[i].Slot
			pose := geom.Pose{Position: positions[i].Vec(), Rotation: scene.Body(slot).Pose.Rotation}
			if rotations != nil {
				pose.Rotation = rotations[i].Quat()
			}
			if slot != 0 && !bubbles.IsAt(scene.Body(slot), pose.Position, pose.Rotation) {
				scene.Place(slot, pose)
			}
		}
	}
}

func (m *Mirror) syncVelocities() {
	for _, rows := range m.col.Writes.Velocities.Take() {
		t := rows.Table
		if m.col.Remote.Has(t.Entities()[rows.Lo]) {
			continue
		}
		scene, proxies, velocities, spins := m.bubbles.OfTable(t).Scene, m.col.Proxy.PeekColumn(t), m.col.Velocity.PeekColumn(t), m.col.Spin.PeekColumn(t)
		for i := rows.Lo; i < rows.Hi && velocities != nil; i++ {
			b := scene.Body(proxies[i].Slot)
			velocity, spin := velocities[i].Vec(), geom.Vec3{}
			if spins != nil {
				spin = spins[i].Vec()
			}
			if b.Kind != body.Static && (velocity != b.Velocity || spin != b.Spin) {
				scene.SetMotion(proxies[i].Slot, velocity, spin)
				m.showStopped(t.Entities()[i], b)
			}
		}
	}
}
