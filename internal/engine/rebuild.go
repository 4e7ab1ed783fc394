package engine

import (
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/dynamics"
	"github.com/fulcrum/fulcrum/schedule"
)

// outline is what a scene knows that the components do not, in a form that every release reads.
// A bubble has one only in a save, and from a rebuild until the next Sync.
type outline struct {
	Ground   geom.Vec3 // its velocity
	Touching []touching
	Pending  bool // the scene has been rebuilt, and has yet to be told
}

// touching is a contact that has begun and not ended.
type touching struct {
	A, B   ecs.Entity
	Sensor bool
}

// Saving calls write while every bubble has its outline.
func (e *Engine) Saving(write func()) {
	defer e.dropOutlines()
	for i := range e.Bubbles {
		if b := &e.Bubbles[i]; b.Scene != nil && !b.outline.Pending {
			b.outline.Ground, b.outline.Touching = b.Scene.GroundVelocity(), b.touching()
		}
	}
	write()
}

func (b *Bubble) touching() (all []touching) {
	b.Scene.Touching(func(x, y dynamics.Slot, sensor bool) {
		all = append(all, touching{b.Scene.Body(x).Entity, b.Scene.Body(y).Entity, sensor})
	})
	return all
}

func (e *Engine) dropOutlines() {
	for i := range e.Bubbles {
		if b := &e.Bubbles[i]; !b.outline.Pending {
			b.outline = outline{}
		}
	}
}

// Loaded follows Restored when the state has come from a file. If the scenes
// were left out, it makes empty ones, which the next Sync fills from the components.
func (e *Engine) Loaded() {
	if e.Root().Scene != nil {
		e.dropOutlines()
		for i := range e.Bubbles {
			if scene := e.Bubbles[i].Scene; scene != nil {
				scene.SettleStatics()
			}
		}
		return
	}
	e.gone, e.cut, e.waiting = e.gone[:0], e.cut[:0], e.waiting[:0]
	for _, list := range e.heldForces() {
		*list = slices.DeleteFunc(*list, func(h held) bool { return !e.Store.Alive(h.entity) })
	}
	for _, t := range ecs.Select(e.Store).Tables() {
		e.forgetPlaces(t)
	}
	for i := range e.Bubbles {
		b := &e.Bubbles[i]
		if h := e.home.Peek(b.Entity); h != nil {
			h.index = int32(i)
		} else if i > 0 {
			// It has been despawned since the last substep, and what was in it is now in the root.
			root := &e.Root().outline
			root.Touching, *b = append(root.Touching, b.outline.Touching...), Bubble{}
			continue
		}
		b.index, b.Scene, b.outline.Pending = int32(i), dynamics.NewScene(b.Entity), true
		b.Scene.Rebase(geom.Vec3{}, b.outline.Ground.Neg(), e.Timeline.Dt)
	}
}

// forgetPlaces takes a table's entities out of scenes that are no more. A joint keeps its rest rotation.
func (e *Engine) forgetPlaces(t *ecs.Table) {
	proxies, links := e.Proxy.PeekColumn(t), e.Link.PeekColumn(t)
	for i, s := range e.Seesaw.PeekColumn(t) {
		if proxies[i].Slot != 0 {
			e.sync.tilts.PeekColumn(t)[i] = tilt{e.Rotation.PeekColumn(t)[i].Quat(), geom.AxisAngle(s.Axis, -s.Angle)}
		}
	}
	for i := range links {
		links[i].Bubble, links[i].Index, links[i].Waiting = 0, 0, false
	}
	clear(proxies)
	clear(e.home.PeekColumn(t))
}

// resume tells each scene that has just been rebuilt what was touching and what was asleep.
func (e *Engine) resume(t *schedule.Tick) {
	for i := range e.Bubbles {
		b := &e.Bubbles[i]
		if !b.outline.Pending {
			continue
		}
		e.stepping.wide.Resume(b.Scene, t.Dt, dynamics.Options{Veto: e.Veto})
		var parted []dynamics.Slot
		for _, pair := range b.outline.Touching {
			x, y := e.slotIn(b, pair.A), e.slotIn(b, pair.B)
			if x == dynamics.Ground || y == dynamics.Ground || !b.Scene.Rejoin(x, y) {
				parted = append(parted, x, y)
				b.Scene.Events = append(b.Scene.Events, components.Contact{
					A: pair.A, B: pair.B, Bubble: b.Entity, Sensor: pair.Sensor, Time: t.Time, Point: b.Scene.Body(max(x, y)).Centre(),
				})
			}
		}
		b.Scene.Lull(slices.Clone(b.Scene.Dozed)) // Sync has listed there those that are marked Asleep
		for _, slot := range parted {
			b.Scene.Wake(slot)
		}
		b.outline = outline{}
	}
}

// slotIn returns an entity's slot in a bubble's scene, or the ground's if it has none.
func (e *Engine) slotIn(b *Bubble, entity ecs.Entity) dynamics.Slot {
	if p := e.Proxy.Peek(entity); e.BodyOf(entity, p).Exists() && p.Bubble == b.index {
		return p.Slot
	}
	return dynamics.Ground
}
