package space

import (
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/fulcrum/fulcrum/geom"
)

// maxNesting is far more centres than any real path has, so only a loop reaches it.
const maxNesting = 100

// Validate returns an error that names the first bad field of p or of its
// centres: one that is NaN or infinite, a place past [Range], a GM or period that
// is not positive, or an orbit from its own centre. A nil path is valid. A game's
// own path is valid unless it has a method Validate() error that says otherwise.
func Validate(p Path) error {
	for depth := 0; p != nil; depth++ {
		if depth == maxNesting {
			return errors.New("fulcrum: a path is its own Center, directly or through others; end the chain with nil")
		}
		center, err := check(p)
		if err != nil {
			if depth > 0 {
				err = fmt.Errorf("%w (in the Center at depth %d)", err, depth)
			}
			return err
		}
		p = center
	}
	return nil
}

// check validates p's own fields, and returns its centre.
func check(p Path) (center Path, err error) {
	if v := reflect.ValueOf(p); v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, fmt.Errorf("fulcrum: the path is a nil %T; give a value, or a plain nil for the origin", p)
	}
	// The types are listed because a game's path that embeds one has its check method too.
	switch p := p.(type) {
	case Drift, Orbit, Surface, Circle, SpinUp, Oscillation, Offset, *Drift, *Orbit, *Surface, *Circle, *SpinUp, *Oscillation, *Offset:
		return p.(interface{ check() (Path, error) }).check()
	case interface{ Validate() error }:
		return nil, p.Validate()
	}
	return nil, nil
}

func (d Drift) check() (Path, error) { //nolint:unparam // the other paths have a centre
	return nil, first(
		demand(d.Position.Valid(), "Drift.Position", d.Position, "free of NaN, and within 998,000 light years on each axis"),
		vector("Drift.Velocity", d.Velocity), vector("Drift.Acceleration", d.Acceleration), number("Drift.Epoch", d.Epoch))
}

func (o Orbit) check() (Path, error) {
	return o.Center, first(
		positive("Orbit.GM", o.GM), reach("Orbit.Position", o.Position),
		demand(o.Position.Len() > 0, "Orbit.Position", o.Position, "away from the centre, where gravity is infinite"),
		vector("Orbit.Velocity", o.Velocity), number("Orbit.Epoch", o.Epoch))
}

func (p Surface) check() (Path, error) {
	return p.Center, first(
		reach("Surface.Position", p.Position), vector("Surface.Spin", p.Spin),
		rotation("Surface.Rotation", p.Rotation), number("Surface.Epoch", p.Epoch))
}

func (p Circle) check() (Path, error) {
	return p.Center, first(reach("Circle.Position", p.Position), vector("Circle.Spin", p.Spin), number("Circle.Epoch", p.Epoch))
}

func (p SpinUp) check() (Path, error) {
	return p.Center, first(
		reach("SpinUp.Position", p.Position),
		demand(p.Axis.IsFinite() && p.Axis != geom.Vec3{}, "SpinUp.Axis", p.Axis, "finite and not zero"),
		number("SpinUp.Spin", p.Spin), number("SpinUp.SpinRate", p.SpinRate),
		rotation("SpinUp.Rotation", p.Rotation), number("SpinUp.Epoch", p.Epoch))
}

func (p Oscillation) check() (Path, error) {
	return p.Center, first(
		reach("Oscillation.Amplitude", p.Amplitude), positive("Oscillation.Period", p.Period),
		number("Oscillation.Phase", p.Phase), number("Oscillation.Epoch", p.Epoch))
}

func (p Offset) check() (Path, error) {
	_, err := p.Motion.check()
	return p.Base, first(err, rotation("Offset.Rotation", p.Rotation))
}

func first(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// demand returns an error unless the field is ok.
func demand[T any](ok bool, field string, value T, want string) error {
	if ok {
		return nil
	}
	return fmt.Errorf("fulcrum: %s is %v; it must be %s", field, value, want)
}

func number(field string, x float64) error   { return demand(finite(x), field, x, "finite") }
func vector(field string, v geom.Vec3) error { return demand(v.IsFinite(), field, v, "finite") }

func positive(field string, x float64) error {
	return demand(x > 0 && finite(x), field, x, "positive and finite")
}

func reach(field string, v geom.Vec3) error {
	return demand(At(v).Valid(), field, v, "finite, and within 998,000 light years on each axis")
}

func rotation(field string, q geom.Quat) error { return demand(finiteQuat(q), field, q, "finite") }

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func finiteQuat(q geom.Quat) bool { return finite(q.X) && finite(q.Y) && finite(q.Z) && finite(q.W) }
