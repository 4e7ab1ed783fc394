package engine

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// transfers holds what changes of bubble need.
type transfers struct {
	converters []func(*components.Transferred)
	sent       ecs.Sender[components.Transferred]
	graph      tieGraph
	moving     marks

	orders []order // those that wait for a loop to end
	obey   func()
}

// An order is a transfer or a teleport.
type order struct {
	entity, bubble ecs.Entity
	teleports      bool
	pose           geom.Pose
}

func (e *Engine) initTransfers() {
	e.transfers.sent, e.transfers.obey = ecs.NewSender[components.Transferred](e.Store), e.obeyOrders
	e.initTieGraph()
	Convert(e, func(s *components.Spring, t components.Transferred) { s.Anchor = t.Point(s.Anchor) })
	convertVector[components.Force](e)
	convertVector[components.Torque](e)
	convertVector[components.FrictionForce](e)
}

// Convert has convert called with the T of each entity that changes bubbles.
func Convert[T any](e *Engine, convert func(*T, components.Transferred)) {
	column := ecs.Access[T](e.Store)
	e.transfers.converters = append(e.transfers.converters, func(t *components.Transferred) {
		if value := column.Get(t.Entity); value != nil {
			convert(value, *t)
		}
	})
}

func convertVector[T ~struct{ X, Y, Z float64 }](e *Engine) {
	Convert(e, func(v *T, t components.Transferred) { *v = T(t.Vector(geom.Vec3(*v))) })
}

// Transfer moves an entity, and all that is jointed to it, into a bubble. Inside a
// loop it waits, for the rows could not change tables along with their coordinates.
func (e *Engine) Transfer(entity, bubble ecs.Entity) error {
	if e.Store.InParallel() {
		return errors.New("fulcrum: Transfer inside a parallel loop; note the entity in a component, and transfer it after the loop")
	}
	err := e.checkTraveller(entity, "transferred")
	if err == nil && !e.isUnborn(bubble) {
		err = e.checkDestination(bubble)
	}
	if err != nil {
		return fmt.Errorf("fulcrum: %w", err)
	}
	e.order(order{entity: entity, bubble: bubble})
	return nil
}

// isUnborn reports whether an entity may have been spawned inside the loop under way, and so has no components to check yet.
func (e *Engine) isUnborn(entity ecs.Entity) bool {
	return e.Store.Iterating() && e.Store.Alive(entity) && !e.Bubble.Has(entity) && !e.Position.Has(entity) && len(e.Store.Components(entity)) == 0
}

// order has o carried out once no loop is under way.
func (e *Engine) order(o order) {
	s := &e.transfers
	s.orders = append(s.orders, o)
	if len(s.orders) == 1 {
		e.host.AfterLoops(s.obey)
	}
}

func (e *Engine) checkTraveller(entity ecs.Entity, moved string) error {
	why := ""
	switch {
	case !e.Store.Alive(entity):
		why = "is dead"
	case e.Bubble.Has(entity):
		why = "is a bubble; write its Path to move it"
	case e.Rails.Has(entity):
		why = "is on rails; remove its Rails and step first"
	case e.Chunk.Has(entity) || e.ChunkCopy.Has(entity):
		why = "is scenery, which the world places in each bubble itself"
	default:
		return nil
	}
	return fmt.Errorf("entity %v cannot be %s: it %s", entity, moved, why)
}

func (e *Engine) checkDestination(bubble ecs.Entity) error {
	if bubble.IsZero() || bubble == e.Root().Entity {
		return nil
	}
	b := e.Bubble.Peek(bubble)
	if b == nil {
		return fmt.Errorf("nothing can be transferred to entity %v: it is dead or has no Bubble; the zero entity is the root", bubble)
	}
	if err := e.validatePath(b.Path); err != nil {
		return fmt.Errorf("nothing can be transferred to bubble %v until its Path is mended (%w)", bubble, err)
	}
	if !isOnCourse(e.Origin(bubble)) {
		return fmt.Errorf("nothing can be transferred to bubble %v: its Path %s", bubble, offCourse)
	}
	return nil
}

func (e *Engine) obeyOrders() {
	s := &e.transfers
	defer func() { s.orders = s.orders[:0] }()
	for i := 0; i < len(s.orders); i++ { //nolint:intrange // observers may add orders
		var err error
		switch o := s.orders[i]; {
		case !e.Store.Alive(o.entity):
		case o.teleports:
			err = e.teleport(o.entity, o.pose)
		default:
			err = e.transfer(o.entity, cmp.Or(o.bubble, e.Root().Entity))
		}
		if err != nil {
			e.audit.complaints = append(e.audit.complaints, err)
		}
	}
}

func (e *Engine) transfer(entity, to ecs.Entity) (err error) {
	var by crossing
	known := e.Answered(func() {
		err = errors.Join(e.checkTraveller(entity, "transferred"), e.checkDestination(to))
		if err == nil {
			by = e.crossing(e.Home(entity), to)
		}
	})
	if !known {
		return nil // a path has panicked, which is the report
	}
	if err == nil && by.now.From != to {
		e.updateTieGraph()
		group, _ := e.jointedTo(entity)
		sortByIndex(group[1:])
		e.cross(group, by)
	}
	return err
}

// A crossing is the change of axes between two bubbles, now and a substep ago.
type crossing struct{ now, before components.Transferred }

func (e *Engine) crossing(from, to ecs.Entity) crossing {
	e.renewStandIn(e.PathOf(to), e.Now()) // it may be new, and what goes in must be able to come out
	return crossing{e.passage(from, to, e.Now()), e.passage(from, to, e.Now()-e.Timeline.Dt)}
}

// passage returns the change of axes between two bubbles at a time. If
// either's place is unknown there is no change, since a NaN would lose all.
func (e *Engine) passage(from, to ecs.Entity, time float64) components.Transferred {
	seen := e.OriginAt(to, time).Local(e.OriginAt(from, time))
	if !seen.Valid() {
		seen = space.State{Rotation: geom.Quat{W: 1}}
	}
	return components.Transferred{
		From: from, To: to, Origin: PoseIn(seen), OriginVelocity: seen.Velocity, OriginSpin: seen.Spin, Time: time,
	}
}

// Move takes entities of one bubble into another, keeping their absolute state.
// Any joint must have both its ends among them, or neither.
func (e *Engine) Move(entities []ecs.Entity, from, to ecs.Entity) {
	e.cross(entities, e.crossing(from, to))
}

func (e *Engine) cross(entities []ecs.Entity, by crossing) {
	s, now, before, to := &e.transfers, by.now, by.before, by.now.To
	s.moving.reset()
	for _, entity := range entities {
		s.moving.set(entity, 0)
		now.Entity = entity
		e.convertMotion(&now, &before)
		for _, convert := range s.converters {
			convert(&now)
		}
		s.sent.Emit(now)
	}
	for _, list := range e.heldForces() {
		if now.Origin.Rotation == (geom.Quat{W: 1}) {
			break
		}
		for i, h := range *list {
			if _, moves := s.moving.get(h.entity); moves {
				(*list)[i].value = now.Vector(h.value)
			}
		}
	}
	joints := e.convertJoints(entities, &now)

	// Observers of these changes find every coordinate converted already.
	for _, entity := range entities {
		e.Asleep.Remove(entity)
		if e.Emits(entity) && !e.Rotation.Has(entity) {
			e.Rotation.Set(entity, components.Rotation(now.Origin.Rotation)) // or its aim would turn with the axes
		}
		e.SetHome(entity, to)
	}
	for _, joint := range joints {
		e.SetHome(joint, to)
	}
}

// SetHome says which bubble an entity is in, and converts nothing.
func (e *Engine) SetHome(entity, bubble ecs.Entity) {
	if bubble == e.Root().Entity {
		e.In.Remove(entity)
	} else {
		e.In.Set(entity, components.In{Bubble: bubble})
	}
}

func (e *Engine) convertMotion(now, before *components.Transferred) {
	entity := now.Entity
	if !e.Position.Has(entity) {
		return
	}
	pose, from := e.PoseOf(entity), e.CourseOf(entity).From.Position
	to := now.Point(pose.Position)
	if v := e.Velocity.Get(entity); v != nil {
		*v = components.Velocity(now.Velocity(pose.Apply(e.CentreOf(entity)), v.Vec()))
	}
	if w := e.Spin.Get(entity); w != nil {
		*w = components.Spin(now.Spin(w.Vec()))
	}
	if r := e.Rotation.Get(entity); r != nil {
		*r = components.Rotation(now.Rotation(pose.Rotation))
	}
	if trail := e.Trail.Peek(entity); trail != nil {
		*trail = Trail{From: before.Point(from), To: to}
	}
	*e.Position.Get(entity) = components.Position(to)
}

// convertJoints takes along the ground's end of each joint whose body is moving.
// It returns the moving joints that have an In of their own.
func (e *Engine) convertJoints(moving []ecs.Entity, t *components.Transferred) (housed []ecs.Entity) {
	e.updateTieGraph()
	for _, entity := range moving {
		for tie := range e.tiesAt(entity) {
			if tie.A != entity || tie.Joint.IsZero() {
				continue
			}
			if e.In.Has(tie.Joint) {
				housed = append(housed, tie.Joint)
			}
			if tie.B.IsZero() {
				e.moveGroundEnd(tie.Joint, t.Point, t.Rotation)
			}
		}
	}
	sortByIndex(housed)
	return housed
}

// moveGroundEnd converts the anchor and the rest rotation of a joint or a link whose B is the ground.
func (e *Engine) moveGroundEnd(entity ecs.Entity, point func(geom.Vec3) geom.Vec3, rotation func(geom.Quat) geom.Quat) {
	if j := e.Joint.Peek(entity); j != nil {
		j.AnchorB = point(j.AnchorB)
	} else {
		l := e.SpringLink.Peek(entity)
		l.AnchorB = point(l.AnchorB)
	}
	if link := e.Link.Get(entity); link.Rest != (geom.Quat{}) { // the stamp has all three taken up
		link.Rest = rotation(link.Rest)
	}
	if rest := e.JointRest.Peek(entity); rest != nil {
		*rest = components.JointRest(rotation(geom.Quat(*rest)))
	}
}

// Members appends the entities of a bubble, but for its copies of chunks.
func (e *Engine) Members(to []ecs.Entity, bubble ecs.Entity) []ecs.Entity {
	tables := e.placed
	if bubble != e.Root().Entity {
		tables = ecs.Select(e.Store, ecs.Related[components.In](bubble))
	}
	for _, t := range tables.Tables() {
		if t.Len() > 0 && e.Home(t.Entities()[0]) == bubble && !e.ChunkCopy.Has(t.Entities()[0]) {
			to = append(to, t.Entities()...)
		}
	}
	return to
}
