package schema

import (
	"reflect"
	"strings"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge/validate"
	"github.com/fulcrum/fulcrum/internal/solver/jointdef"
)

// A jointPart is a type of component that means something only beside a Joint.
type jointPart struct {
	name string
	has  func(ecs.Entity) bool
}

// A jointKind is a part that chooses which degrees of freedom the joint leaves.
type jointKind struct {
	jointPart
	takes   takes
	convert func(*jointdef.Settings, ecs.Entity) bool // false if the entity is not of this kind
}

// takes is the set of other parts that a kind of joint allows.
type takes uint8

const (
	takesLimit takes = 1 << iota
	takesMotor       // and a JointSpring
)

// declarePart is declare for a component that goes beside a Joint.
func declarePart[T any](c *Columns, d declarer, name string, rule validate.Rule[T]) ecs.Accessor[T] {
	column := declare(d, name, rule, d.Joints, d.StrayParts)
	c.parts = append(c.parts, jointPart{reflect.TypeFor[T]().Name(), column.Has})
	return column
}

// declareKind is declarePart for a kind of joint, with the parts that it allows and its conversion for the solver.
func declareKind[T any](c *Columns, d declarer, name string, takes takes, rule validate.Rule[T], convert func(*jointdef.Settings, *T)) {
	column := declarePart(c, d, name, rule)
	c.kinds = append(c.kinds, jointKind{c.parts[len(c.parts)-1], takes, func(s *jointdef.Settings, entity ecs.Entity) bool {
		value := column.Peek(entity)
		if value != nil {
			convert(s, value)
		}
		return value != nil
	}})
}

// kindNames lists the kinds that allow all of the given parts.
func (c *Columns) kindNames(with takes, separator string) string {
	var names []string
	for _, k := range c.kinds {
		if k.takes&with == with {
			names = append(names, k.name)
		}
	}
	return strings.Join(names, separator)
}

// CheckParts tests that the parts of a joint or a spring link go together.
func (c *Columns) CheckParts(p *validate.Problem, entity ecs.Entity) {
	kinds, allowed := 0, takes(0)
	for i := range c.kinds {
		if k := &c.kinds[i]; k.has(entity) {
			kinds, allowed = kinds+1, k.takes
		}
	}
	p.Reject(kinds > 1 || c.Joint.Has(entity) && c.SpringLink.Has(entity), "", c.tooManyKinds)
	p.Reject(allowed&takesLimit == 0 && c.Limit.Has(entity), "", c.limitNeeds)
	p.Reject(allowed&takesMotor == 0 && (c.Motor.Has(entity) || c.JointSpring.Has(entity)), "",
		"has a Motor or a JointSpring but no travel; a ball joint takes a Drive")
	p.Reject(kinds > 0 && (c.Cone.Has(entity) || c.Drive.Has(entity)), "", "has a Cone or a Drive, which only a ball joint takes")
}

// CheckStrayParts finds a part on an entity that has never been a joint. One whose Joint has been removed may keep them.
func (c *Columns) CheckStrayParts(entity ecs.Entity) (p validate.Problem) {
	for i := 0; i < len(c.parts) && !c.Link.Has(entity) && !p.Found(); i++ {
		p.Component = c.parts[i].name
		p.Reject(c.parts[i].has(entity), "", "has no Joint beside it; spawn the two on an entity of their own, with the body as Joint.A")
	}
	return p
}
