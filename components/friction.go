package components

import "github.com/fulcrum/fulcrum/geom"

// Friction resists a body's motion over the ground with
// Dry + Viscous·|v| + Quadratic·|v|² newtons. It can stop the body, never reverse it.
type Friction struct{ Dry, Viscous, Quadratic float64 }

// FrictionForce is a [Force] whose sum is capped: it can stop a body's motion
// along its own line, never reverse it. Give it to the bodies that need it.
type FrictionForce geom.Vec3

// Vec returns f as a vector.
func (f FrictionForce) Vec() geom.Vec3 { return geom.Vec3(f) }

// Add adds a force to f.
func (f *FrictionForce) Add(newtons geom.Vec3) { *f = FrictionForce(f.Vec().Add(newtons)) }
