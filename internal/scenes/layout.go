package scenes

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

// centred returns where the i-th of n things is, in a row that is centred on zero.
func centred(i, n int, spacing float64) float64 {
	return float64(float64(2*i-n+1) * float64(spacing/2))
}

// gridSide returns the side of the smallest square grid that holds count things.
func gridSide(count int) int { return int(math.Ceil(math.Sqrt(float64(count)))) }

// gridPoint returns the i-th point of a level square grid that is centred on the origin.
func gridPoint(i, side int, spacing float64) geom.Vec3 {
	return geom.Vec3{X: centred(i%side, side, spacing), Z: centred(i/side, side, spacing)}
}

// aloof returns the layers of colliders that meet everything but each other.
func aloof() components.Layers { return components.Layers{Member: 2, Mask: 1} }

// bodies returns a query that reads where every body is.
func bodies(h ecs.Host) *ecs.Query1[components.Position] {
	return ecs.NewQuery1[components.Position](h, ecs.With[components.Body](), ecs.Reads[components.Position]())
}

// poseOf returns an entity's live pose, where physics.Pose would interpolate.
func poseOf(h ecs.Host, e ecs.Entity) geom.Pose {
	return geom.Pose{Position: positionOf(h, e), Rotation: peek[components.Rotation](h, e).Quat()}
}

// place teleports a body with a collider, and leaves it upright and at rest.
func place(h ecs.Host, e ecs.Entity, p components.Position) {
	ecs.Set(h, e, p)
	ecs.Set(h, e, components.Rotation{W: 1})
	ecs.Set(h, e, components.Velocity{})
	ecs.Set(h, e, components.Spin{})
}
