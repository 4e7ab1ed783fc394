package misuse

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// A ledger is what the player has done. A nil one keeps no count.
type ledger struct {
	living map[ecs.Entity]bool
	sunk   map[pair]int // colliders that lie deep in each other, and for how many substeps since the last move
}

func (l *ledger) spawned(e ecs.Entity) {
	if l != nil {
		l.living[e] = true
	}
}

func (l *ledger) despawned(e ecs.Entity) {
	if l != nil {
		delete(l.living, e)
	}
}

func (l *ledger) disturb() { clear(l.sunk) }

// A pair is two colliders of one bubble, in either order.
type pair struct{ a, b ecs.Entity }

func pairOf(a, b ecs.Entity) pair {
	if a.Bits() > b.Bits() {
		a, b = b, a
	}
	return pair{a, b}
}

// A judge holds a player's world to the engine's invariants.
type judge struct {
	*player
	contacts *ecs.Reader[c.Contact]
	impacts  *ecs.Reader[c.Impact]
	touching map[pair]int
	reported map[ecs.Entity]bool
	scratch  collide.Queries
}

func newJudge(p *player) *judge {
	p.ledger = &ledger{living: map[ecs.Entity]bool{}, sunk: map[pair]int{}}
	j := &judge{
		player: p, contacts: ecs.Watch[c.Contact](p.w), impacts: ecs.Watch[c.Impact](p.w),
		touching: map[pair]int{}, reported: map[ecs.Entity]bool{},
	}
	ecs.OnRemove(p.w, func(e ecs.Entity, _ *toy) {
		link, _ := ecs.Peek[c.SpringLink](p.w, e)
		isDead := func(end ecs.Entity) bool { return !end.IsZero() && !p.w.Alive(end) }
		mortal := isDead(link.A) || isDead(link.B) || ecs.Has[c.Projectile](p.w, e) || ecs.Has[c.Joint](p.w, e) || ecs.Has[c.Bubble](p.w, e) ||
			ecs.Has[c.Parent](p.w, e) || ecs.Has[c.Gear](p.w, e)
		demand(mortal || !p.ledger.living[e], "no entity is lost", "%v has been despawned", e)
		p.ledger.despawned(e)
	})
	p.engine.AfterBodies = slices.Insert(p.engine.AfterBodies, 0, j.afterBodies) // ahead of the characters, which may put one back
	p.w.Add(schedule.System{Name: "judge", After: []string{"random player"}, Substep: func(t *schedule.Tick) {
		if t.Step%8 == 0 {
			j.queriesAgreeWithBruteForce()
			demand(p.w.Restore(nil) != nil && p.w.Step(1) != nil, "frames do not nest", "in substep %d", t.Step)
		}
	}})
	return j
}

func each(w *world.World, filters []ecs.Filter, visit func(ecs.Entity)) {
	for _, t := range ecs.Select(w, filters...).Tables() {
		for _, e := range t.Entities() {
			visit(e)
		}
	}
}

func sound(filters ...ecs.Filter) []ecs.Filter { return append(filters, ecs.Without[c.Fault]()) }

// afterBodies runs as soon as the rigid bodies have moved, when nothing has been written since.
func (j *judge) afterBodies() {
	j.contactsPairUp()
	if j.isIdle() && j.engine.Timeline.Step%16 > 4 {
		return // to save time
	}
	componentsAgreeWithBodies(j.w)
	if j.style.crowd < 100 {
		j.noOverlapIsMissed()
	}
}

func (j *judge) afterFrame(err error) {
	if err != nil {
		all, ok := err.(interface{ Unwrap() []error })
		demand(ok, "Step fails only for bad data", "%v", err)
		for _, err := range all.Unwrap() {
			bad, _ := errors.AsType[*schedule.EntityError](err)
			j.reported[bad.Entity] = true
		}
	}
	for e := range j.ledger.living {
		demand(j.w.Alive(e), "no entity is lost", "%v is dead", e)
	}
	demand(ecs.Select(j.w).Count() == j.w.Len(), "every entity is in a table", "of %d", j.w.Len())
	j.contactsPairUp()
	j.allIsFiniteOrReported()
	j.queriesAgreeWithBruteForce()
}

// nonFinite returns the name of a number in v that is NaN or infinite, if there is one.
func nonFinite(v reflect.Value) (string, bool) {
	if v.CanFloat() {
		if x := v.Float(); math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Sprint(" is ", x), true
		}
	}
	for i := 0; v.Kind() == reflect.Struct && i < v.NumField(); i++ {
		if rest, found := nonFinite(v.Field(i)); found {
			return "." + v.Type().Field(i).Name + rest, true
		}
	}
	return "", false
}

func demandFinite(rule string, of ecs.Entity, values ...any) {
	for _, value := range values {
		if name, found := nonFinite(reflect.ValueOf(value)); found {
			demand(false, rule, "entity %v: %T%s", of, value, name)
		}
	}
}

func peek[T any](h ecs.Host, e ecs.Entity) T {
	value, _ := ecs.Peek[T](h, e)
	return value
}

func demandFiniteMotion(w *world.World) {
	for _, t := range ecs.Select(w, sound()...).Tables() {
		for _, e := range t.Entities() {
			joint := peek[c.Joint](w, e)
			demandFinite("all is finite or set aside", e, peek[c.Position](w, e), peek[c.Rotation](w, e), peek[c.Velocity](w, e), peek[c.Spin](w, e),
				c.Joint{Force: joint.Force, Torque: joint.Torque, Travel: joint.Travel}, peek[c.Seesaw](w, e).Angle, physics.Pose(w, e))
		}
	}
}

func (j *judge) allIsFiniteOrReported() {
	w := j.w
	each(w, []ecs.Filter{ecs.With[c.Fault]()}, func(e ecs.Entity) {
		demand(j.reported[e] || peek[c.Fault](w, e).Reason == "", "every fault is reported", "%v: %v", e, peek[c.Fault](w, e))
	})
	if !j.stepped {
		return
	}
	demandFiniteMotion(w)
	for impact := range j.impacts.Read() {
		demandFinite("events are finite", impact.Projectile, impact)
	}
}

func (j *judge) contactsPairUp() {
	for contact := range j.contacts.Read() {
		demandFinite("events are finite", contact.A, contact)
		p := pairOf(contact.A, contact.B)
		if contact.Began {
			j.touching[p]++
		} else {
			j.touching[p]--
		}
		// Two that change bubbles together may begin in one before they are heard to end in the other.
		demand(j.touching[p] >= 0 && (j.touching[p] <= 1 || j.style.far && j.touching[p] == 2), "every begin has one end", "%+v", contact)
		if j.touching[p] == 0 {
			delete(j.touching, p)
		}
	}
}

func componentsAgreeWithBodies(w *world.World) {
	const rule = "components agree with bodies"
	e, bodies := bridge.Of(w), 0
	each(w, nil, func(entity ecs.Entity) {
		b := e.Bubbles.BodyOf(entity, e.Proxy.Peek(entity))
		demand(b.Exists() == (e.Proxy.Has(entity) && !e.Fault.Has(entity) && e.HasOwnBody(entity)), rule, "%v has a body: %v", entity, b.Exists())
		if !b.Exists() {
			return
		}
		bodies++
		if !w.Alive(e.Bubbles.All()[e.Proxy.Peek(entity).Bubble].Entity) {
			return // its bubble was also a joint, and has just broken; it is taken up in the next substep, as after any despawn
		}
		traits, _ := e.Describe(entity)
		demand(b.Traits == traits || b.Cargo.Carries, rule, "%v is %+v, not %+v", entity, b.Traits, traits)
		demand(int(e.Proxy.Peek(entity).Bubble) == int(e.Bubbles.Of(entity).Index), rule, "%v is in the wrong scene", entity)
		demand(b.Asleep == e.Asleep.Has(entity), rule, "%v is asleep: %v", entity, b.Asleep)
		way := b.Pose.Position.Sub(b.Previous.Position)
		leap := min(way.Len(), way.Sub(e.Bubbles.Of(entity).Scene.Bodies.GroundShift).Len()) // a body that has been stopped keeps to the ground, however fast that is
		demand(b.Kind != body.Dynamic || b.Asleep || leap < 10*body.Fastest*e.Timeline.Dt+1e-6*b.Pose.Position.Len(), rule, "%v has leapt %v m", entity, leap)
		pose := e.PoseOf(entity)
		turn := pose.Rotation.Mul(b.Pose.Rotation.Inverse()).RotationVector().Len()
		demand(pose.Position == b.Pose.Position && (turn < 1e-7 || !e.Rotation.Has(entity)), rule, "%v is at %v, not %v", entity, b.Pose, pose)
		if (b.Kind == body.Dynamic || b.Kind == body.Kinematic) && !e.Remote.Has(entity) {
			v := e.Velocity.Peek(entity).Vec()
			demand(v == b.Velocity, rule, "%v moves at %v, not %v", entity, b.Velocity, v)
		}
		for touch := range physics.Touches(w, entity) {
			demandFinite("touches are finite", entity, touch)
		}
	})
	for i := range e.Bubbles.All() {
		for scene, slot := e.Bubbles.All()[i].Scene, 1; scene != nil && slot < scene.Bodies.Slots(); slot++ {
			if owner := scene.Body(body.Slot(slot)).Entity; !owner.IsZero() && w.Alive(owner) {
				bodies--
			}
		}
	}
	demand(bodies == 0, rule, "%d bodies have no entity", -bodies)
}

// clearUp despawns everything, which must end every contact.
func (j *judge) clearUp() {
	clear(j.ledger.living)
	must(j.w.Remove("meddler"))
	must(j.w.Replace(schedule.System{Name: "random player"}))
	j.w.DespawnAll()
	must(j.w.SetClock(nil))
	for _, name := range j.w.Systems() {
		must(j.w.SetEnabled(name, true))
	}
	j.stepped = true
	j.afterFrame(j.w.Advance(2))
	demand(len(j.touching) == 0, "every begin has one end", "%v are left", j.touching)
	demand(j.w.Len() == 1, "only the root is left", "of %d entities", j.w.Len())
}
