package stage

import (
	"errors"
	"fmt"
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/systems/internal/complaint"
)

// Marble makes a dynamic body playable by tilting the stage.
//
// The stage does not move: the marble's gravity is turned the other way, which is the
// same as tilting the stage about the marble. So a far corner never flings it, the level
// stays static, and each marble has a tilt of its own. [View] gives the tilt to draw.
type Marble struct {
	Tilt
	MaxTilt  float64 // radians at full input, up to π/2
	TiltRate float64 // rad/s; 0: the stage tilts at once

	// Start is an entity with a Position, in the marble's bubble: where the marble
	// respawns. Its axes are the stage's, with Y up and −Z forward.
	Start ecs.Entity
	Drop  float64 // metres below Start at which the marble is lost; 0: never

	// Live state.
	Lean       geom.Vec3  // how the stage is tilted, as a rotation vector in its own axes
	Checkpoint ecs.Entity // the last one touched; zero: none
	Elapsed    float64    // seconds since the run began; it stops at the goal
	Falls      int        // in this run
	Finished   bool

	problem   complaint.Last
	respawned uint64 // the Step at which it was last put back, so that two hazards at once are one fall
}

// Tilt is what a player does.
type Tilt struct {
	Right, Forward float64 // the side that goes down; together they are capped at a length of 1
	Heading        float64 // radians about the stage's Y from its −Z to the player's forward
}

// Input is the event that sets a marble's tilt in the next substep or, sent with
// ecs.EmitAt, in a chosen one. It is ignored if the entity is not a marble.
type Input struct {
	Marble ecs.Entity
	Tilt
}

// Restart is the event that puts a marble back at its Start, for a new run.
type Restart struct{ Marble ecs.Entity }

// Goal marks a collider, usually a sensor, that ends a marble's run.
type Goal struct{}

// Checkpoint marks a collider, usually a sensor, at whose Position a marble respawns once it has touched it.
type Checkpoint struct{}

// Hazard marks a collider on which a marble is lost.
type Hazard struct{}

// Finished is the event of a marble reaching a goal. It is sent once a run.
type Finished struct {
	Marble, Goal  ecs.Entity
	Elapsed, Time float64 // of the run, and simulated seconds in all
	Falls         int
}

// Respawned is the event of a lost marble being put back.
type Respawned struct {
	Marble ecs.Entity
	At     ecs.Entity // its Start or a checkpoint
	Hazard ecs.Entity // zero if it fell
	Time   float64    // simulated seconds
}

// View returns the rotation by which to draw the stage turned about a marble, in the
// bubble's axes. Turning the camera about the marble by its inverse looks the same.
func View(h ecs.Host, marble ecs.Entity) geom.Quat {
	m := peek[Marble](h, marble)
	return m.view(h)
}

func (m *Marble) view(h ecs.Host) geom.Quat {
	return geom.FromRotationVector(physics.CurrentPose(h, m.Start).Rotation.Rotate(m.Lean))
}

// lean moves the stage toward the tilt that is asked for.
func (m *Marble) lean(dt float64) {
	wanted := geom.Vec3{X: -m.Forward, Z: -m.Right}
	wanted = geom.AxisAngle(geom.Vec3{Y: 1}, m.Heading).Rotate(wanted.Scale(m.MaxTilt / max(1, wanted.Len())))
	if way, most := wanted.Sub(m.Lean), m.TiltRate*dt; most > 0 && way.Len() > most {
		wanted = m.Lean.AddScaled(way.Unit(), most)
	}
	m.Lean = wanted
}

// check returns what is wrong with the marble of an entity, or nil.
func (m *Marble) check(h ecs.Host, e ecs.Entity) error {
	body, isBody := ecs.Peek[components.Body](h, e)
	switch {
	case !isBody || body.Kinematic:
		return errors.New("Marble needs a dynamic Body beside it")
	case !ecs.Has[components.Position](h, m.Start) || m.Start == e:
		return errors.New("Marble.Start must be another entity, alive and with a Position")
	case physics.BubbleOf(h, m.Start) != physics.BubbleOf(h, e):
		return errors.New("Marble.Start is not in the marble's bubble")
	case !isFinite(m.Right + m.Forward + m.Heading):
		return fmt.Errorf("Marble.Tilt is %+v but must be finite", m.Tilt)
	case !(m.MaxTilt >= 0 && m.MaxTilt <= math.Pi/2):
		return fmt.Errorf("Marble.MaxTilt is %v but must be from 0 to π/2 radians", m.MaxTilt)
	case !(m.TiltRate >= 0):
		return fmt.Errorf("Marble.TiltRate is %v but must not be negative", m.TiltRate)
	case !(m.Drop >= 0):
		return fmt.Errorf("Marble.Drop is %v but must not be negative", m.Drop)
	case !m.Lean.IsFinite():
		return fmt.Errorf("Marble.Lean is %v but must be finite", m.Lean)
	}
	return nil
}
