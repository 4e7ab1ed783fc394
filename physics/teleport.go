package physics

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/bridge"
)

// Teleport puts an entity at a pose in its bubble, and takes along all that is jointed or linked to it,
// as if they were one rigid body: seesaws too, and anchors on the ground. Their
// velocities and spins turn with them. As when Position is written, no streak is drawn and a Target is
// cancelled. What merely rests on them stays behind. A point mass that is turned gains a Rotation.
//
// It works between frames and in any hook. Inside a query's loop or an observer it waits, as a change of
// structure does. It returns an error, and changes nothing, inside a parallel loop, if either pose
// is not finite, or if e is dead, a bubble, a chunk or on rails, has no Position, or is a body that is
// joined to a static collider. To move those two together, teleport the collider.
func Teleport(h ecs.Host, e ecs.Entity, to geom.Pose) error {
	return bridge.Of(h).Mover.Teleport(e, to)
}
