// Package relocate moves entities other than by simulating them: a teleport within a bubble, a transfer into
// another bubble's reference frame, and the return from rails. All that is jointed to an entity goes with it.
//
// It writes components, and package mirror later takes those writes into the scenes.
package relocate

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/bridge/bubbles"
	"github.com/fulcrum/fulcrum/internal/bridge/forces"
	"github.com/fulcrum/fulcrum/internal/bridge/frames"
	"github.com/fulcrum/fulcrum/internal/bridge/hidden"
	"github.com/fulcrum/fulcrum/internal/bridge/mirror"
	"github.com/fulcrum/fulcrum/internal/bridge/paths"
	"github.com/fulcrum/fulcrum/internal/bridge/progress"
	"github.com/fulcrum/fulcrum/internal/bridge/schema"
	"github.com/fulcrum/fulcrum/internal/bridge/validate"
	"github.com/fulcrum/fulcrum/internal/hosting"
)

// Parts is what a [Mover] works with.
type Parts struct {
	Columns   *schema.Columns
	Bubbles   *bubbles.Directory
	Frames    *frames.Frames
	Paths     *paths.Evaluator
	Substep   *progress.Substep
	Validator *validate.Validator
	Seesaws   *mirror.Seesaws
	Forces    forces.Saved
}

// A Mover teleports and transfers entities.
type Mover struct {
	col       *schema.Columns
	bubbles   *bubbles.Directory
	frames    *frames.Frames
	paths     *paths.Evaluator
	substep   *progress.Substep
	validator *validate.Validator
	seesaws   *mirror.Seesaws
	forces    forces.Saved
	host      *hosting.Controls

	boarding *ecs.Selection // bodies that have been given Rails
	parts    []ecs.Entity

	graph      jointGraph
	converters []func(*components.Transferred)
	byType     map[reflect.Type][]func(any, *components.Transferred) // the same, by the type of a pointer to the component
	sent       ecs.Sender[components.Transferred]
	moving     entityMap
	requests   []request // those that wait for a loop to end
	run        func()    // runRequests, bound once
}

// A request is a transfer or a teleport.
type request struct {
	entity, bubble ecs.Entity
	teleports      bool
	pose           geom.Pose
}

// New returns a mover that can convert the built-in components.
func New(p Parts) *Mover {
	store := p.Columns.Store
	m := &Mover{
		col: p.Columns, bubbles: p.Bubbles, frames: p.Frames, paths: p.Paths, substep: p.Substep, validator: p.Validator,
		seesaws: p.Seesaws, forces: p.Forces, host: ecs.Resource[hosting.Controls](store),
		graph: jointGraph{col: p.Columns, bubbles: p.Bubbles}, sent: ecs.NewSender[components.Transferred](store),
		byType: map[reflect.Type][]func(any, *components.Transferred){},
	}
	m.run = m.runRequests
	Convert(m, func(s *components.Spring, t components.Transferred) { s.Anchor = t.Point(s.Anchor) })
	convertVector[components.Force](m)
	convertVector[components.Torque](m)
	convertVector[components.FrictionForce](m)
	convertVector[components.FrictionTorque](m)
	convertVector[components.Flow](m)
	m.boarding = ecs.Select(m.col.Store, ecs.With[components.Rails](), ecs.With[components.Body](), ecs.Without[hidden.Stowed](), ecs.Without[components.Fault]())
	ecs.OnRemove(m.col.Store, m.handOverLead)
	ecs.OnRemove(m.col.Store, m.losePart)
	ecs.OnRemove(m.col.Store, m.loseLink)
	return m
}

// Restored forgets what was known of a state that has been replaced.
func (m *Mover) Restored() { m.graph.built = 0 }

// IsPending reports whether an entity may have been spawned inside the loop under way, and so has no components to check yet.
func (m *Mover) IsPending(entity ecs.Entity) bool {
	return m.col.Store.Iterating() && m.col.Store.Alive(entity) && !m.col.Bubble.Has(entity) && !m.col.Position.Has(entity) && len(m.col.Store.Components(entity)) == 0
}

// Connections returns a function that yields the connections of which an entity is an end, in no fixed order.
// Until the world next changes, any number of goroutines may call it.
func (m *Mover) Connections() func(ecs.Entity) iter.Seq[schema.Connection] {
	m.graph.update()
	return m.graph.at
}

// enqueue has a request carried out once no loop is under way.
func (m *Mover) enqueue(r request) {
	m.requests = append(m.requests, r)
	if len(m.requests) == 1 {
		m.host.AfterLoops(m.run)
	}
}

func (m *Mover) runRequests() {
	defer func() { m.requests = m.requests[:0] }()
	for i := 0; i < len(m.requests); i++ { //nolint:intrange // observers may add requests
		var err error
		switch r := m.requests[i]; {
		case !m.col.Store.Alive(r.entity):
		case r.teleports:
			err = m.teleport(r.entity, r.pose)
		default:
			err = m.transfer(r.entity, cmp.Or(r.bubble, m.bubbles.Root().Entity))
		}
		if err != nil {
			m.validator.ReportIgnored(err)
		}
	}
}

// checkMovable returns why an entity can be neither teleported nor transferred, or nil. moved is the verb to use.
func (m *Mover) checkMovable(entity ecs.Entity, moved string) error {
	why := ""
	switch {
	case !m.col.Store.Alive(entity):
		why = "is dead"
	case m.col.Bubble.Has(entity):
		why = "is a bubble; write its Path to move it"
	case m.col.Rails.Has(entity):
		why = "is on rails; remove its Rails and step first"
	case m.col.Chunk.Has(entity) || m.col.ChunkCopy.Has(entity):
		why = "is scenery, which the world places in each bubble itself"
	default:
		return nil
	}
	return fmt.Errorf("entity %v cannot be %s: it %s", entity, moved, why)
}

// moveGroundEnd converts the anchor and the rest rotation of a joint or a link whose B is the ground.
func (m *Mover) moveGroundEnd(entity ecs.Entity, point func(geom.Vec3) geom.Vec3, rotation func(geom.Quat) geom.Quat) {
	if j := m.col.Joint.Peek(entity); j != nil {
		j.AnchorB = point(j.AnchorB)
	} else {
		l := m.col.SpringLink.Peek(entity)
		l.AnchorB = point(l.AnchorB)
	}
	if link := m.col.Link.Get(entity); link.Rest != (geom.Quat{}) { // Get counts as a write, so all three are synced
		link.Rest = rotation(link.Rest)
	}
	if rest := m.col.JointRest.Peek(entity); rest != nil {
		*rest = components.JointRest(rotation(geom.Quat(*rest)))
	}
}
