// Package camera is an arm that follows a target with the same lag at any frame rate, and pulls in before walls.
//
//   - Add it to a world: [System]. Spawn one: an [Arm], in its target's bubble.
//   - Orbit it: write Arm.Aim. Draw from it: [Pose].
//
// A camera looks along its own −Z, with its own Y up.
package camera

import (
	"errors"
	"fmt"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
)

// Arm keeps its entity Length metres behind a focus, which trails a pivot on the target.
// It brings Position and Rotation along, and the system writes them after each substep.
type Arm struct {
	Target ecs.Entity // zero: the camera stays where it is
	Pivot  geom.Vec3  // from the target's origin
	Aim    geom.Quat  // which way the camera looks
	Length float64    // metres
	Turn   bool       // Pivot and Aim are in the target's own axes, not the bubble's

	// Lag is the seconds in which the focus makes up 63% of the way to the pivot,
	// and with Turn the camera as much of the target's turning. 0: at once.
	Lag    float64
	MaxLag float64 // metres that the focus may trail by; 0: any
	Cut    float64 // metres: a longer jump of the target, beyond its velocity, is followed at once; 0: none is

	// Radius is that of the ball, around the camera, that is kept out of whatever its Layers
	// meet, on a clear line from the pivot. 0: it goes through walls.
	Radius  float64
	Recover float64 // like Lag, for going back out once the way is clear
}

// state is what an arm remembers. Places count from the camera's own Position, which
// keeps to the ground and is shifted by a rebase, so that none of this has to be.
type state struct {
	Target ecs.Entity // that it is following
	Pivot  geom.Vec3
	Focus  geom.Vec3
	Axes   geom.Quat // the target's rotation, lagged
	Pulled float64   // metres by which walls have shortened the line

	Before   geom.Pose // where it was a substep ago
	Reported bool      // that it has bad data
}

// Pose returns where to draw from. Like physics.Pose, and in step with it, that is
// between the last two substeps under the Fixed clock. An entity with no Arm has its physics.Pose.
func Pose(h ecs.Host, e ecs.Entity) geom.Pose {
	st, ok := ecs.Peek[state](h, e)
	if !ok || st.Target.IsZero() || !ecs.Has[Arm](h, e) {
		return physics.Pose(h, e)
	}
	now, t := physics.CurrentPose(h, e), ecs.Resource[schedule.Timeline](h)
	if t.Lag() == 0 || t.Running && t.Phase != schedule.PrePhysics && t.Phase != schedule.PostPhysics {
		return now
	}
	st.Before.Position = now.Position.Add(st.Before.Position).AddScaled(physics.GroundVelocity(h, physics.BubbleOf(h, e)), -t.Dt)
	return now.Lerp(st.Before, t.Lag()/t.Dt)
}

const largest = 1e9

// check returns the first thing that is wrong with an arm.
func check(h ecs.Host, e ecs.Entity, a *Arm) error {
	for _, f := range [...]struct {
		name  string
		value float64
	}{
		{"Arm.Length", a.Length}, {"Arm.Lag", a.Lag}, {"Arm.MaxLag", a.MaxLag}, {"Arm.Cut", a.Cut}, {"Arm.Radius", a.Radius},
		{"Arm.Recover", a.Recover}, {"the length of Arm.Pivot", a.Pivot.Len()},
		{"the length of Arm.Aim", geom.Vec3{X: a.Aim.X, Y: a.Aim.Y, Z: geom.Vec3{X: a.Aim.Z, Y: a.Aim.W}.Len()}.Len()},
	} {
		if !(f.value >= 0 && f.value <= largest) {
			return fmt.Errorf("%s is %v but must be from 0 to 1e9", f.name, f.value)
		}
	}
	switch {
	case a.Target.IsZero():
	case a.Target == e:
		return errSelf
	case !ecs.Has[components.Position](h, a.Target):
		return errNowhere
	case physics.BubbleOf(h, a.Target) != physics.BubbleOf(h, e):
		return errElsewhere
	}
	return nil
}

var (
	errSelf      = errors.New("Arm.Target is the camera itself; give the Arm to an entity of its own")
	errNowhere   = errors.New("Arm.Target is dead or has no Position")
	errElsewhere = errors.New("Arm.Target is in another bubble; move the camera there with physics.Transfer")
)
