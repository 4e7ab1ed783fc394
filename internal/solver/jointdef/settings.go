// Package jointdef declares the kinds of joint, and works out their rows in float64 for the direct solver.
//
// Over a step in which each body turns by a Cayley rotation, a vector r that is fixed in a body changes by exactly
// h·ω × (r₀ + r₁)/2. So Jacobians that are built from such mean vectors are discrete gradients (Gonzalez, 1996): a row's speed times h
// is the true change of what it measures, however far the bodies turn, and a row that holds does no work.
package jointdef

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
)

// Type is the freedom that a joint leaves.
type Type uint8

// The types of joint.
const (
	Ball Type = iota
	Hinge
	Slider
	Weld
	Distance
	Link // a SpringLink
)

// Settings are all that a joint has besides its anchors. The zero Settings are a plain ball joint's.
type Settings struct {
	Type                     Type
	Limited, Driven, HasCone bool
	Axis                     geom.Vec3        // of unit length, in the rider's own axes
	Min, Max, Swing          float64          // of the travel; for a cone, of the twist
	Motor                    components.Motor // friction is a motor with no speed
	Spring                   components.JointSpring
	Drive                    components.Drive
	Rest                     geom.Quat // the rider's rotation in the base's axes at no travel
}

// IsPlainBall reports whether the joint does nothing but hold its anchors together.
func (s *Settings) IsPlainBall() bool {
	return s.Type == Ball && !s.HasCone && !s.Driven && s.Motor.MaxForce == 0
}

// HasPin reports whether the joint holds its anchors together. It does that with a [direct.Pin], and all else with rows.
func (s *Settings) HasPin() bool {
	return s.Type == Ball || s.Type == Hinge || s.Type == Weld || s.Type == Distance && s.Max == 0
}

// IsDamped reports whether the joint resists the motion that it leaves free.
func (s *Settings) IsDamped() bool {
	return s.Motor.MaxForce > 0 && s.Motor.Speed == 0 || s.Spring.Damping > 0 || s.Driven && s.Drive.Damping > 0
}

// A Reading is what a joint carried in the last pass, and how far it has travelled.
type Reading struct{ Force, Torque, Travel float64 }

// MostRows is the most rows that a joint has.
const MostRows = 9

// Law is the way in which a row acts.
type Law uint8

// The laws.
const (
	Locked   Law = iota // it keeps its Error at zero
	Lower               // it keeps its Error from going below zero
	Upper               // or above
	Motor               // it keeps its Speed, with a force of up to Most
	Spring              // it has a Stiffness and a Damping, and a force of up to Most
	Friction            // a contact's normal rows bound it
)

// A Term says what a row is to do. For an Angular one the units are radians and newton-metres.
type Term struct {
	Law                Law
	Angular            bool
	Error, Speed, Most float64
	Stiffness, Damping float64
}
