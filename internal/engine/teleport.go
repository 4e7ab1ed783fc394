package engine

import (
	"errors"
	"fmt"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/dynamics"
)

// Teleport puts an entity at a pose, and moves all that is jointed to it as if they were one rigid body.
// Inside a loop it waits, for a joint that was spawned there has no components yet.
func (e *Engine) Teleport(entity ecs.Entity, to geom.Pose) error {
	if e.Store.InParallel() {
		return errors.New("fulcrum: Teleport inside a parallel loop; note the entity in a component, and teleport it after the loop")
	}
	if p := poseProblem("the pose", to); p.found() {
		return fmt.Errorf("fulcrum: entity %v cannot be teleported: %w", entity, p.error())
	}
	if err := e.checkJumper(entity); err != nil && !e.isUnborn(entity) {
		return fmt.Errorf("fulcrum: %w", err)
	}
	e.order(order{entity: entity, teleports: true, pose: geom.Pose{Position: to.Position, Rotation: to.Rotation.Unit()}})
	return nil
}

func poseProblem(name string, pose geom.Pose) problem {
	p := problem{component: name}
	p.vector("Position", pose.Position)
	p.rotation("Rotation", pose.Rotation)
	return p
}

func (e *Engine) checkJumper(entity ecs.Entity) error {
	if err := e.checkTraveller(entity, "teleported"); err != nil {
		return err
	}
	position := e.Position.Peek(entity)
	if position == nil {
		return fmt.Errorf("entity %v cannot be teleported: it has no Position; for a joint or a ragdoll, pass one of its bodies", entity)
	}
	from := geom.Pose{Position: position.Vec(), Rotation: or(e.Rotation.Peek(entity), components.Rotation{}).Quat()}
	if p := poseProblem("its pose", from); p.found() {
		return fmt.Errorf("entity %v cannot be teleported: %w; set that, or pass another of the bodies joined to it", entity, p.error())
	}
	return nil
}

// A jump is the rigid motion from one pose to another.
type jump struct {
	from, to geom.Vec3
	turn     geom.Quat
	turns    bool // if not, directions and rotations keep their bits
}

func (j *jump) vector(v geom.Vec3) geom.Vec3 {
	if !j.turns {
		return v
	}
	return j.turn.Rotate(v)
}

func (j *jump) point(p geom.Vec3) geom.Vec3 { return j.to.Add(j.vector(p.Sub(j.from))) }

func (j *jump) rotation(q geom.Quat) geom.Quat {
	if !j.turns {
		return q
	}
	return j.turn.Mul(q.Unit()).Unit()
}

func (e *Engine) teleport(entity ecs.Entity, to geom.Pose) error {
	if err := e.checkJumper(entity); err != nil {
		return err
	}
	from := e.PoseOf(entity)
	j := jump{from.Position, to.Position, to.Rotation.Mul(from.Rotation.Inverse()), to.Rotation != from.Rotation}
	e.updateTieGraph()
	group, grounded := e.jointedTo(entity)
	for _, joint := range grounded {
		e.moveGroundEnd(joint, j.point, j.rotation)
	}
	unturned := group[:0]
	for _, member := range group {
		e.carry(member, &j)
		if j.turns && !e.Rotation.Has(member) {
			unturned = append(unturned, member)
		}
	}
	// The anchors on a point mass, and its aim, must turn too.
	sortByIndex(unturned)
	for _, member := range unturned {
		e.Rotation.Set(member, components.Rotation(j.turn))
	}
	return nil
}

// carry takes one entity through a jump. It keeps its motion over the ground, as seen in its own axes.
func (e *Engine) carry(entity ecs.Entity, j *jump) {
	if p := e.Position.Peek(entity); p != nil {
		e.Position.Set(entity, components.Position(j.point(p.Vec())))
	}
	if s := e.Spring.Get(entity); s != nil {
		s.Anchor = j.point(s.Anchor)
	}
	if !j.turns {
		return
	}
	if proxy := e.Proxy.Peek(entity); e.BodyOf(entity, proxy).Exists() {
		dynamics.TurnJoints(e.Bubbles[proxy.Bubble].Scene, proxy.Slot, j.turn)
	}
	if r := e.Rotation.Peek(entity); r != nil {
		turned := j.rotation(r.Quat())
		e.turnSeesaw(entity, turned)
		e.Rotation.Set(entity, components.Rotation(turned))
	}
	if v := e.Velocity.Get(entity); v != nil {
		ground := e.BubbleOf(entity).Scene.GroundVelocity()
		*v = components.Velocity(ground.Add(j.vector(v.Vec().Sub(ground))))
	}
	if w := e.Spin.Get(entity); w != nil {
		*w = components.Spin(j.vector(w.Vec()))
	}
}
