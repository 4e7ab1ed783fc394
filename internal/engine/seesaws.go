package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

// tilt is the component that keeps a seesaw's neutral pose while it is in no scene, or is being
// teleported. It holds only if Rotation is still Shown when the scene takes the seesaw up.
type tilt struct {
	Shown geom.Quat
	Back  geom.Quat // from there to neutral, in its own axes
}

func (e *Engine) watchSeesaws() {
	ecs.Brings[components.Seesaw](e.Store, tilt{})
	e.sync.tilts = ecs.Access[tilt](e.Store)
	e.sync.seesaws = ecs.Select(e.Store, ecs.With[components.Seesaw](), ecs.Without[components.Fault]())
}

// keepTilt notes how far a body is turned, if it is a seesaw, before it leaves its scene.
func (e *Engine) keepTilt(entity ecs.Entity, proxy *Proxy) {
	scene := e.Bubbles[proxy.Bubble].Scene
	if pivot := scene.Pivot(proxy.Slot); pivot != nil {
		kept := tilt{e.Rotation.Peek(entity).Quat(), geom.AxisAngle(pivot.Axis, -pivot.Angle)}
		if e.Fault.Has(entity) {
			kept.Shown = scene.Body(proxy.Slot).Pose.Rotation // Rotation may be the bad data
		}
		*e.sync.tilts.Peek(entity) = kept
	}
}

// turnSeesaw has the Rotation that an entity is about to be given, if it is a seesaw, count as tilted and not as a new neutral pose.
func (e *Engine) turnSeesaw(entity ecs.Entity, to geom.Quat) {
	kept, proxy := e.sync.tilts.Peek(entity), e.Proxy.Peek(entity)
	if kept == nil || !e.Seesaw.Has(entity) {
		return
	}
	rotation := e.Rotation.Peek(entity).Quat()
	if b := e.BodyOf(entity, proxy); b.Exists() && isAt(b, b.Pose.Position, rotation) {
		e.keepTilt(entity, proxy)
	}
	if *kept != (tilt{}) && kept.Shown == rotation {
		kept.Shown = to
	}
}

func (e *Engine) seesawProblem(entity ecs.Entity) problem {
	p := problem{component: "Seesaw"}
	if s := e.Seesaw.Peek(entity); s != nil && !s.Base.IsZero() {
		p.say(!e.Store.Alive(s.Base), "Base", "is a dead entity; give it another, or the zero entity for the ground")
		p.say(!or(e.Body.Peek(s.Base), components.Body{}).Kinematic || e.Seesaw.Has(s.Base), "Base", "is not a kinematic body")
		p.say(e.BubbleOf(s.Base) != e.BubbleOf(entity), "Base", "is in another bubble")
		p.say(e.Fault.Has(s.Base), "Base", "has been set aside")
	}
	return p
}

func (e *Engine) syncSeesaws() {
	for _, t := range e.sync.seesaws.Tables() {
		proxies := e.Proxy.PeekColumn(t)
		for i, entity := range t.Entities() {
			if proxies[i].Slot != 0 && !e.blame(entity, e.seesawProblem(entity)) {
				e.syncSeesaw(t, i)
			}
		}
	}
}

func (e *Engine) syncSeesaw(t *ecs.Table, row int) {
	seesaw, proxy, kept := e.Seesaw.PeekColumn(t)[row], e.Proxy.PeekColumn(t)[row], &e.sync.tilts.PeekColumn(t)[row]
	scene, base := e.Bubbles[proxy.Bubble].Scene, or(e.Proxy.Peek(seesaw.Base), Proxy{}).Slot
	b, pivot := scene.Body(proxy.Slot), scene.Pivot(proxy.Slot)
	position, rotation := e.Position.PeekColumn(t)[row].Vec(), e.Rotation.PeekColumn(t)[row].Quat()
	if *kept != (tilt{}) && rotation == kept.Shown {
		rotation = rotation.Mul(kept.Back)
	}
	*kept = tilt{}

	moved, turned := position != b.Pose.Position, !isAt(b, b.Pose.Position, rotation)
	if moved || turned {
		scene.Place(proxy.Slot, geom.Pose{Position: position, Rotation: rotation})
	}
	if moved || turned || pivot == nil || pivot.Seesaw != seesaw || pivot.Base != base {
		scene.SetPivot(proxy.Slot, base, seesaw, moved, turned)
		e.writePivot(scene, scene.Pivot(proxy.Slot))
	}
}
