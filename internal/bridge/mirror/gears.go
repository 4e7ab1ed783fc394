package mirror

import (
	"slices"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge/hidden"
	"github.com/fulcrum/fulcrum/internal/bridge/validate"
)

func (m *Mirror) checkGear(entity ecs.Entity) validate.Problem {
	p := m.col.CheckGear(entity)
	a, b := m.col.Ends(entity)
	inBubble := func(e ecs.Entity) bool { return m.col.Store.Alive(e) && !m.col.Rails.Has(e) }
	p.Reject(inBubble(a) && inBubble(b) && m.bubbles.Of(a) != m.bubbles.Of(b), "B", "is not in A's bubble")
	return p
}

// syncGears follows the joints. It takes up the gears that a change to a joint has just removed from a scene, and then those among some links.
func (m *Mirror) syncGears(links []ecs.Entity) {
	take := func(entity ecs.Entity) {
		if m.col.Gear.Has(entity) {
			if l := m.col.Link.Peek(entity); l != nil && !l.Waiting {
				m.syncGear(entity, l)
			}
		}
	}
	for i := range m.bubbles.All() {
		if scene := m.bubbles.All()[i].Scene; scene != nil && len(scene.Joints.Orphans) > 0 {
			m.dropped = append(m.dropped[:0], scene.Joints.Orphans...)
			scene.Joints.Orphans = slices.DeleteFunc(scene.Joints.Orphans, m.col.Gear.Has)
			for _, entity := range m.dropped {
				take(entity)
			}
		}
	}
	for _, entity := range links {
		take(entity)
	}
}

func (m *Mirror) syncGear(entity ecs.Entity, l *hidden.Link) {
	gear := *m.col.Gear.Peek(entity)
	unfit := m.col.Fault.Has(entity) || m.NoteOrphan(entity) || m.validator.Report(entity, m.checkGear(entity))
	a, b := m.col.Link.Peek(gear.A), m.col.Link.Peek(gear.B)
	ready := !unfit && m.bubbles.JointOf(gear.A, a) != nil && m.bubbles.JointOf(gear.B, b) != nil && a.Bubble == b.Bubble
	if existing := m.bubbles.JointOf(entity, l); existing != nil {
		scene := m.bubbles.All()[l.Bubble].Scene
		if was := scene.Joints.GearingOf(existing); ready && was != nil && l.Bubble == a.Bubble && was.Joints == [2]int32{a.Index, b.Index} && was.Ratio == gear.Ratio {
			return
		}
		scene.RemoveJoint(l.Index)
	}
	*l = hidden.Link{}
	isLosingJoint := !m.deadEnd(gear.A).IsZero() || !m.deadEnd(gear.B).IsZero()
	if end, _ := m.col.Ends(entity); unfit || m.col.Stowed.Has(end) && !isLosingJoint {
		return
	}
	if !ready { // a joint is quarantined, is waiting for a body, or is about to be despawned
		*m.queues.Waiting, l.Waiting = append(*m.queues.Waiting, entity), true
		return
	}
	scene := m.bubbles.All()[a.Bubble].Scene
	index := scene.AddGear(entity, [2]int32{a.Index, b.Index}, gear.Ratio, &m.spec)
	*l = hidden.Link{Bubble: a.Bubble, Index: index, A: scene.Body(m.spec.A).Entity, B: scene.Body(m.spec.B).Entity}
	m.col.Gear.Get(entity) // this counts as a write: its joints may have other bodies, which makes it another connection
}
