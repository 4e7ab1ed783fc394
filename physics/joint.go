package physics

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

// JointAt returns the joint that pins a to b at a point of their bubble, as they stand now. A zero b is the
// ground. Spawn it on an entity of its own, with a Hinge or the like beside it.
func JointAt(h ecs.Host, a, b ecs.Entity, point geom.Vec3) components.Joint {
	return components.Joint{A: a, B: b, AnchorA: CurrentPose(h, a).Local(point), AnchorB: CurrentPose(h, b).Local(point)}
}
