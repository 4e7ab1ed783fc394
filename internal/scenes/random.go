package scenes

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

// random is a source that can also draw points. A scene that draws while it runs keeps one in a resource.
type random ecs.Random

// random returns a source that starts from the options' seed.
func (in *Instance) random() random { return random{State: in.Options.Seed} }

func (r *random) between(lo, hi float64) float64 { return (*ecs.Random)(r).Between(lo, hi) }

// count returns a whole number from lo to hi, both included.
func (r *random) count(lo, hi int) int { return lo + (*ecs.Random)(r).IntN(hi-lo+1) }

// within returns a point of the box from lo to hi.
func (r *random) within(lo, hi geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: r.between(lo.X, hi.X), Y: r.between(lo.Y, hi.Y), Z: r.between(lo.Z, hi.Z)}
}

// around returns a point of the cube that reaches that far from the origin along each axis.
func (r *random) around(reach float64) geom.Vec3 {
	corner := geom.Vec3{X: reach, Y: reach, Z: reach}
	return r.within(corner.Neg(), corner)
}
