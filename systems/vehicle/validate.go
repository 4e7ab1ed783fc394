package vehicle

import (
	"errors"
	"fmt"
	"math"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/shape"
)

var errNoWheels = errors.New("Vehicle.Wheels is empty; give it at least one wheel")

// Validate returns an error that names the first field at fault, or nil.
func (v *Vehicle) Validate() error {
	if err := v.validateOwn(); err != nil {
		return err
	}
	for i := range v.Wheels {
		if err := v.Wheels[i].validate(i); err != nil {
			return err
		}
	}
	return nil
}

// rule is what a number must be.
type rule uint8

const (
	finite rule = iota
	notNegative
	positive
)

type field struct {
	name  string
	value float64
	rule  rule
}

// largest keeps every product of the fields finite.
const largest = 1e15

func (f field) isSound() bool {
	return math.Abs(f.value) <= largest && (f.rule == finite || f.value > 0 || f.value == 0 && f.rule == notNegative)
}

func (f field) error(owner string) error {
	must := [...]string{"finite", "finite and not negative", "finite and positive"}[f.rule]
	return fmt.Errorf("%s.%s is %v but must be %s", owner, f.name, f.value, must)
}

// validateOwn checks all but the wheels themselves.
func (v *Vehicle) validateOwn() error {
	if len(v.Wheels) == 0 {
		return errNoWheels
	}
	for _, f := range [...]field{
		{"Throttle", v.Throttle, finite}, {"Steer", v.Steer, finite}, {"Brake", v.Brake, finite}, {"Handbrake", v.Handbrake, finite},
		{"TopSpeed", v.TopSpeed, notNegative}, {"SteerRate", v.SteerRate, notNegative},
	} {
		if !f.isSound() {
			return f.error("Vehicle")
		}
	}
	return nil
}

func (w *Wheel) validate(index int) error {
	name := func() string { return fmt.Sprintf("Vehicle.Wheels[%d]", index) }
	for _, f := range [...]field{
		{"Mount.X", w.Mount.X, finite}, {"Mount.Y", w.Mount.Y, finite}, {"Mount.Z", w.Mount.Z, finite},
		{"Radius", w.Radius, positive}, {"Inertia", w.Inertia, notNegative},
		{"Travel", w.Travel, notNegative}, {"Stiffness", w.Stiffness, notNegative}, {"Damping", w.Damping, notNegative},
		{"Steering", w.Steering, finite}, {"Drive", w.Drive, finite}, {"Brake", w.Brake, notNegative}, {"Handbrake", w.Handbrake, notNegative},
		{"Friction", w.Friction, notNegative}, {"Grip", w.Grip, notNegative}, {"Rolling", w.Rolling, notNegative},
	} {
		if !f.isSound() {
			return f.error(name())
		}
	}
	switch w.Tyre.(type) {
	case nil:
	case *shape.Mesh, *shape.HeightField:
		return fmt.Errorf("%s.Tyre is a mesh or a height field; use a cylinder, a sphere or a hull", name())
	default:
		if err := shape.Validate(w.Tyre); err != nil {
			return fmt.Errorf("%s.Tyre: %w", name(), err)
		}
	}
	return nil
}

var errNoChassis = errors.New("Vehicle has no chassis; give its entity a dynamic Body, and a Collider or an Inertia")

// check finds what is wrong with a vehicle, and reports whether its controls or its wheels have been changed.
func (s *system) check(j job) (changed bool, err error) {
	v, state := j.vehicle, j.state
	if err := v.validateOwn(); err != nil {
		return false, err
	}
	if body := s.body.Peek(j.entity); body == nil || body.Kinematic || !s.force.Has(j.entity) || !s.torque.Has(j.entity) || s.seesaw.Has(j.entity) {
		return false, errNoChassis
	}
	changed = len(state.Wheels) != len(v.Wheels)
	if changed {
		wheels := make([]WheelState, len(v.Wheels))
		copy(wheels, state.Wheels)
		state.Wheels = wheels
	}
	for i := range v.Wheels {
		// No sound wheel has a radius of zero, so such a one has never been checked.
		if w, built := &v.Wheels[i], &state.Wheels[i].built; *w != *built || built.Radius == 0 {
			if err := w.validate(i); err != nil {
				return false, err
			}
			*built, changed = *w, true
		}
	}
	changed, state.controls = changed || v.Controls != state.controls, v.Controls
	return changed, nil
}

// distrustRestored checks again the wheels that a state which has been replaced says were found sound, since it may have come from a file.
func (s *system) distrustRestored() {
	if s.restores == s.bridge.Restores() {
		return
	}
	s.restores = s.bridge.Restores()
	s.states.Each(func(_ ecs.Entity, state *State) {
		for i := range state.Wheels {
			if built := &state.Wheels[i].built; built.Radius != 0 && built.validate(i) != nil {
				*built = Wheel{}
			}
		}
	})
}
