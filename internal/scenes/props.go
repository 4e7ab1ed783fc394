package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/world"
)

// gravity is that of [earth], in m/s².
const gravity = 9.81

// earth is a world with gravity.
func earth() world.Config { return world.Config{Gravity: geom.Vec3{Y: -gravity}} }

// sleepless is [earth] with sleeping off, as the benchmarks ask.
func sleepless() world.Config { return world.Config{Gravity: geom.Vec3{Y: -gravity}, NoSleep: true} }

func at(x, y, z float64) components.Position { return components.Position{X: x, Y: y, Z: z} }

func ball(radius float64) components.Collider {
	return components.Collider{Shape: shape.Sphere{Radius: radius}}
}

// box returns the collider of a box with the given half sides.
func box(x, y, z float64) components.Collider {
	return components.Collider{Shape: shape.Box{Half: geom.Vec3{X: x, Y: y, Z: z}}}
}

// floor spawns a static box that reaches that far from the origin, with its top at Y = 0.
func (in *Instance) floor(reach float64) { in.Spawn(box(reach, 1, reach), at(0, -1, 0)) }

// peek returns an entity's T, or the zero T, without marking it as written.
func peek[T any](h ecs.Host, e ecs.Entity) T {
	value, _ := ecs.Peek[T](h, e)
	return value
}

func positionOf(h ecs.Host, e ecs.Entity) geom.Vec3 { return peek[components.Position](h, e).Vec() }

func velocityOf(h ecs.Host, e ecs.Entity) geom.Vec3 { return peek[components.Velocity](h, e).Vec() }
