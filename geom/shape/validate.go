package shape

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/fulcrum/fulcrum/internal/geometry"
)

// Validate returns an error that names the type and field at fault if s cannot be collided with:
// if it is nil, was not made by its constructor, or has a size outside 1e-9 to 1e12 metres.
// It takes constant time, and allocates nothing for a good shape.
func Validate(s Shape) error {
	switch s := s.(type) {
	case nil:
		return errors.New("the Shape is nil; give it one, such as shape.Sphere{Radius: 1}")
	case Sphere:
		return s.validate()
	case Box:
		return s.validate()
	case Capsule:
		return s.validate()
	case Cylinder:
		return s.validate()
	case *Sphere:
		return validatePointer("Sphere", s, Sphere.validate)
	case *Box:
		return validatePointer("Box", s, Box.validate)
	case *Capsule:
		return validatePointer("Capsule", s, Capsule.validate)
	case *Cylinder:
		return validatePointer("Cylinder", s, Cylinder.validate)
	case *Hull:
		return checkBuilt("Hull", s == nil, s != nil && len(s.data().Vertices()) > 0)
	case *Mesh:
		return checkBuilt("Mesh", s == nil, s != nil && s.data().Len() > 0)
	case *HeightField:
		return checkBuilt("HeightField", s == nil, s != nil && s.data().Len() > 0)
	case *Compound:
		return checkBuilt("Compound", s == nil, s != nil && len(s.data().Parts()) > 0)
	}
	return fmt.Errorf("%T only embeds a shape; use the shape itself", s)
}

func (s Sphere) validate() error { return checkSize("Sphere.Radius", s.Radius) }

func (b Box) validate() error {
	return cmp.Or(checkSize("Box.Half.X", b.Half.X), checkSize("Box.Half.Y", b.Half.Y), checkSize("Box.Half.Z", b.Half.Z))
}

func (c Capsule) validate() error {
	if err := checkSize("Capsule.Radius", c.Radius); err != nil {
		return err
	}
	switch {
	case c.HalfHeight < 0:
		return fmt.Errorf("Capsule.HalfHeight is %g; it must be zero or positive", c.HalfHeight)
	case c.HalfHeight < geometry.MinSize:
		return nil
	}
	return checkSize("Capsule.HalfHeight", c.HalfHeight)
}

func (c Cylinder) validate() error {
	return cmp.Or(checkSize("Cylinder.Radius", c.Radius), checkSize("Cylinder.HalfHeight", c.HalfHeight))
}

func validatePointer[S Shape](name string, s *S, validate func(S) error) error {
	if s == nil {
		return fmt.Errorf("*%s is nil; use a shape.%s value", name, name)
	}
	return validate(*s)
}

func checkBuilt(name string, isNil, built bool) error {
	switch {
	case built:
		return nil
	case isNil:
		return fmt.Errorf("*%s is nil; make one with shape.New%s, and check its error", name, name)
	}
	return fmt.Errorf("%s is empty; make one with shape.New%s", name, name)
}

func checkSize(name string, size float64) error {
	switch {
	case size >= geometry.MinSize && size <= geometry.MaxSize:
		return nil
	case math.IsNaN(size) || math.IsInf(size, 0):
		return fmt.Errorf("%s is %g; it must be positive and finite", name, size)
	case size <= 0:
		return fmt.Errorf("%s is %g; it must be positive", name, size)
	}
	return fmt.Errorf("%s is %g; it must be from %g to %g m", name, size, geometry.MinSize, geometry.MaxSize)
}
