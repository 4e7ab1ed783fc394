package engine

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/dynamics"
	"github.com/fulcrum/fulcrum/schedule"
)

// A force component is a mailbox, emptied at each seam of the frame. What is in it
// when the substeps begin is the frame's force, which is held here and posted again
// before each substep's physics. What is in it when they end belongs to the next
// substep, and is put back before that begins.

// held is a force, or an impulse, on one entity.
type held struct {
	entity ecs.Entity
	value  geom.Vec3
}

// ledgerState is the part of a ledger that outlasts a frame.
type ledgerState struct {
	frame []held // the forces of the frame under way
	owed  []held // impulses of the time in the clock's remainder
	next  []held // forces for the next substep
}

// heldForces returns every list of forces and impulses that is held back.
func (s *State) heldForces() (lists [9]*[]held) {
	for i, l := range [...]*ledgerState{&s.forces, &s.torques, &s.capped} {
		lists[3*i], lists[3*i+1], lists[3*i+2] = &l.frame, &l.owed, &l.next
	}
	return lists
}

// ledger gives one of Force, Torque and FrictionForce its two lifetimes.
type ledger[T ~struct{ X, Y, Z float64 }] struct {
	*ledgerState
	engine  *Engine
	column  ecs.Accessor[T]
	written *changes
	onBody  func(dynamics.Body) *geom.Vec3
	loaded  map[*ecs.Table]bool // the tables of particles in which any is not zero
	index   []int32             // scratch: by entity, its place in owed plus one
}

type forces struct {
	force  ledger[components.Force]
	torque ledger[components.Torque]
	capped ledger[components.FrictionForce]
}

func (l *ledger[T]) init(e *Engine, state *ledgerState, column ecs.Accessor[T], onBody func(dynamics.Body) *geom.Vec3) {
	*l = ledger[T]{ledgerState: state, engine: e, column: column, written: newChanges(e.Store), onBody: onBody, loaded: map[*ecs.Table]bool{}}
	watch(l.written, column)
}

func (e *Engine) initForces() {
	e.forces.force.init(e, &e.State.forces, e.Force, func(b dynamics.Body) *geom.Vec3 { return &b.Force })
	e.forces.torque.init(e, &e.torques, e.Torque, func(b dynamics.Body) *geom.Vec3 { return &b.Torque })
	e.forces.capped.init(e, &e.capped, e.FrictionForce, func(b dynamics.Body) *geom.Vec3 { return &b.Capped })
}

func (f *forces) beginSubsteps() {
	f.force.beginSubsteps()
	f.torque.beginSubsteps()
	f.capped.beginSubsteps()
}

func (f *forces) release() {
	f.force.release()
	f.torque.release()
	f.capped.release()
}

func (f *forces) gather() {
	f.force.gather(true)
	f.torque.gather(false)
	f.capped.gather(true)
}

func (f *forces) endSubsteps() {
	f.force.endSubsteps()
	f.torque.endSubsteps()
	f.capped.endSubsteps()
}

// abandon deals with the forces of a frame that was cut short. Those for the frame or the substep
// that is lost go with it, and those for the next stay, so that none acts for longer than it was meant to.
func (l *ledger[T]) abandon(phase schedule.Phase) {
	switch l.frame = l.frame[:0]; phase {
	case schedule.PostPhysics:
	case schedule.PostSubstep:
		l.next = l.collect(l.next)
	default:
		l.collect(nil)
		l.drop()
		for i := range l.engine.Bubbles {
			for scene, slot := l.engine.Bubbles[i].Scene, 0; scene != nil && slot < scene.Slots(); slot++ {
				*l.onBody(scene.Body(dynamics.Slot(slot))) = geom.Vec3{}
			}
		}
	}
}

// collect empties the mailboxes into a list. A bad value stays, to be seen and mended.
func (l *ledger[T]) collect(into []held) []held {
	for _, rows := range l.written.take() {
		column, entities := l.column.PeekColumn(rows.table), rows.table.Entities()
		for i := rows.lo; i < rows.hi; i++ {
			if v := geom.Vec3(column[i]); v != (geom.Vec3{}) && isModest(v) {
				into, column[i] = append(into, held{entities[i], v}), T{}
			}
		}
	}
	return into
}

func (l *ledger[T]) post(list []held, scale float64) {
	for _, h := range list {
		if to := l.column.Get(h.entity); to != nil {
			*to = T(geom.Vec3(*to).AddScaled(h.value, scale))
		}
	}
}

func (l *ledger[T]) beginSubsteps() {
	l.frame = l.collect(l.frame[:0])
	if l.engine.Timeline.Count > 0 {
		l.post(l.next, 1)
		l.next = l.next[:0]
	}
}

// release posts the frame's forces for the share of this substep that lies in the
// frame. The rest is time that earlier frames left over, and comes with their impulse.
func (l *ledger[T]) release() {
	t := l.engine.Timeline
	l.post(l.frame, min(max(float64(t.Index+1)-t.CarryIn/t.Dt, 0), 1))
	l.post(l.owed, 1/t.Dt)
	l.owed = l.owed[:0]
}

func (l *ledger[T]) endSubsteps() {
	t := l.engine.Timeline
	l.next = l.collect(l.next)
	l.owe(min(t.Carry, t.FrameDt))
	l.frame = l.frame[:0]
}

// owe books the frame's forces for a time that no substep has covered yet. Each
// entity keeps one entry, however many frames pass without a substep.
func (l *ledger[T]) owe(time float64) {
	if time <= 0 || len(l.frame) == 0 {
		return
	}
	place := func(e ecs.Entity) *int32 {
		for int(e.Index()) >= len(l.index) {
			l.index = append(l.index, 0)
		}
		return &l.index[e.Index()]
	}
	for i, h := range l.owed {
		*place(h.entity) = int32(i + 1)
	}
	for _, h := range l.frame {
		if at := int(*place(h.entity)) - 1; at >= 0 && at < len(l.owed) && l.owed[at].entity == h.entity {
			l.owed[at].value = l.owed[at].value.AddScaled(h.value, time)
		} else {
			l.owed = append(l.owed, held{h.entity, h.value.Scale(time)})
		}
	}
}

// gather hands this substep's forces to the bodies. Those on particles stay in their columns, for the kernel.
func (l *ledger[T]) gather(movesParticles bool) {
	e := l.engine
	for _, rows := range l.written.take() {
		t := rows.table
		if movesParticles && e.isParticles(t) {
			l.loaded[t] = true
			continue
		}
		column, proxies, scene := l.column.PeekColumn(t), e.Proxy.PeekColumn(t), e.BubbleOfTable(t).Scene
		for i := rows.lo; i < rows.hi; i++ {
			v := geom.Vec3(column[i])
			if v == (geom.Vec3{}) || !isModest(v) {
				continue
			}
			if column[i] = (T{}); proxies == nil || scene.Body(proxies[i].Slot).Kind != dynamics.Dynamic {
				continue
			}
			sum := l.onBody(scene.Influence(proxies[i].Slot))
			if *sum = sum.Add(v); sum != &scene.Body(proxies[i].Slot).Capped {
				scene.WakeToForce(proxies[i].Slot)
			} else if scene.Body(proxies[i].Slot).Asleep {
				*sum = geom.Vec3{} // friction has nothing to stop
			}
		}
	}
}

// ParticleFilters select the bodies that are stepped straight in their columns.
func ParticleFilters() []ecs.Filter {
	return []ecs.Filter{ecs.With[components.Body](), ecs.Without[Proxy](), ecs.Without[components.Projectile](), ecs.Without[components.Fault]()}
}

func (e *Engine) isParticles(t *ecs.Table) bool {
	first := t.Entities()[0]
	return e.Body.Has(first) && !e.Proxy.Has(first) && !e.Projectile.Has(first) && !e.Fault.Has(first)
}

// TakeForces returns the forces on a table of particles, or nil where all are
// zero. The caller must clear them once it has applied them.
func (e *Engine) TakeForces(t *ecs.Table) ([]components.Force, []components.FrictionForce) {
	return e.forces.force.take(t), e.forces.capped.take(t)
}

func (l *ledger[T]) take(t *ecs.Table) []T {
	if !l.loaded[t] {
		return nil
	}
	delete(l.loaded, t)
	return l.column.PeekColumn(t)
}

func (l *ledger[T]) drop() {
	for t := range l.loaded {
		clear(l.take(t))
	}
}
