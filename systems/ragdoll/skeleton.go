package ragdoll

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

// Skeleton is a figure in its rest pose. The first bone is the root, and every other comes after its parent.
type Skeleton []Bone

// Bone is a capsule, and the joint to its parent. All its vectors are in the skeleton's axes, at rest.
type Bone struct {
	Name, Parent string
	From, To     geom.Vec3 // the centres of the capsule's caps
	Radius       float64   // metres
	Mass         float64   // kg; 0: that of as much water

	Pivot geom.Vec3 // where it is joined to its parent
	// Hinge, if not zero, is the one axis that it turns about, from Min to Max radians.
	// Otherwise it leans by up to Swing from Aim, and twists about itself from Min to Max.
	// With Min and Max both zero it turns or twists freely; a Swing of π leans freely.
	Hinge           geom.Vec3
	Aim             geom.Vec3 // the middle of its reach; zero: From to To
	Swing, Min, Max float64
	Friction        float64 // N·m that the joint resists with while it is limp
}

// Index returns the place of the bone of that name, or −1.
func (s Skeleton) Index(name string) int {
	return slices.IndexFunc(s, func(b Bone) bool { return b.Name == name })
}

// Validate returns an error that names the first bone at fault, or nil.
func (s Skeleton) Validate() error {
	if len(s) == 0 {
		return errors.New("ragdoll: the skeleton has no bones")
	}
	for i := range s {
		if err := s.validate(i); err != nil {
			return fmt.Errorf("ragdoll: bone %d, %q, %w", i, s[i].Name, err)
		}
	}
	return nil
}

func (s Skeleton) validate(i int) error {
	b := &s[i]
	parent, isSize := s.Index(b.Parent), func(x float64) bool { return x >= 0 && x <= math.MaxFloat64 }
	switch {
	case b.Name == "" || s.Index(b.Name) != i:
		return errors.New("needs a name of its own")
	case i == 0 && b.Parent != "":
		return errors.New("has a parent, but the first bone must be the root")
	case i > 0 && b.Parent == "":
		return errors.New("has no parent; only the first bone may be without one")
	case i > 0 && parent < 0:
		return fmt.Errorf("has no parent: no bone is called %q", b.Parent)
	case i > 0 && parent >= i:
		return fmt.Errorf("must come after its parent, %q", b.Parent)
	case !b.From.Add(b.To).Add(b.Pivot).Add(b.Hinge).Add(b.Aim).IsFinite():
		return errors.New("has a From, To, Pivot, Hinge or Aim that is not finite")
	case b.From == b.To:
		return errors.New("is a capsule of zero height; set From and To apart")
	case !isSize(b.Mass):
		return fmt.Errorf("has a Mass of %v, which must be finite and not negative", b.Mass)
	case !isSize(b.Friction):
		return fmt.Errorf("has a Friction of %v, which must be finite and not negative", b.Friction)
	case !(b.Swing >= 0 && b.Swing <= math.Pi):
		return fmt.Errorf("has a Swing of %v, which must be from 0 to π radians", b.Swing)
	case !(-math.Pi <= b.Min && b.Min <= b.Max && b.Max <= math.Pi):
		return fmt.Errorf("has a Min of %v and a Max of %v, which must be in order and within ±π radians", b.Min, b.Max)
	}
	if err := shape.Validate(b.capsule().Shape); err != nil {
		return fmt.Errorf("has no valid shape: %w", err)
	}
	return nil
}

// capsule returns the bone's shape, and the pose of its body in the skeleton's axes at rest.
func (b *Bone) capsule() shape.Part { return shape.CapsuleBetween(b.From, b.To, b.Radius) }

// weigh returns the bone's mass, and the moment of inertia that it is given about every axis: a capsule's
// across its length. A joint's limit is stiff in proportion to the inertia that it stops, and
// a thin limb has so little about its own length that it would twist through its limits.
func (b *Bone) weigh() (mass, moment float64) {
	const water = 1000
	own := shape.MassOf(b.capsule().Shape)
	mass = cmp.Or(b.Mass, water*own.Volume)
	return mass, float64(mass * own.Inertia.X.X)
}

func (b *Bone) isHinged() bool { return b.Hinge != geom.Vec3{} }

// middle returns the turn from which the joint's limits count.
func (b *Bone) middle() geom.Quat {
	if b.isHinged() || b.Aim == (geom.Vec3{}) {
		return geom.Quat{W: 1}
	}
	return geom.RotationBetween(b.To.Sub(b.From), b.Aim)
}

// carried returns the moment of inertia that each bone's joint has to turn: that
// of the bone and all its descendants about the pivot, at rest.
func (s Skeleton) carried() []float64 {
	moments := make([]float64, len(s))
	for i := range s {
		mass, own := s[i].weigh()
		centre := s[i].capsule().Pose.Position
		for at := i; at > 0; at = s.Index(s[at].Parent) {
			moments[at] += own + float64(mass*centre.Sub(s[at].Pivot).LenSq())
		}
	}
	return moments
}
