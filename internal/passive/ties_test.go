package passive_test

import (
	"fmt"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
)

type jointKind string

const (
	ball         jointKind = "ball"
	cone         jointKind = "cone"
	frictionBall jointKind = "frictionBall"
	hinge        jointKind = "hinge"
	slider       jointKind = "slider"
	weld         jointKind = "weld"
	rod          jointKind = "rod"
	ranged       jointKind = "range"
	rope         jointKind = "rope"
	springLink   jointKind = "link"
)

var jointKinds = []jointKind{ball, cone, frictionBall, hinge, slider, weld, rod, ranged, rope, springLink}

// isTether reports whether the joint has a length, so that its anchors start apart.
func (k jointKind) isTether() bool { return k == rod || k == ranged || k == rope || k == springLink }

// A jointStyle says what the joints of a scene are drawn from.
type jointStyle struct {
	kinds                     []jointKind
	limits, springs, friction bool    // most joints that can take one have it
	damped                    bool    // the springs are
	skew                      bool    // axes point anywhere
	slack                     bool    // ropes start slack
	inset                     float64 // how far a tether is fastened from the centre of a part, as a share of the way to its end
	frequency                 float64 // of the springs, in rad/s
}

func (d *dice) jointStyle() jointStyle {
	style := jointStyle{
		limits: d.chance(0.35), springs: d.chance(0.3), friction: d.chance(0.1), damped: d.chance(0.4), skew: d.chance(0.3),
		slack: d.chance(0.4), inset: oneOf(d, 0, 0.7), frequency: d.decades(1, 1000),
	}
	for range oneOf(d, 1, 1, 1, 2, 3, 20) {
		style.kinds = append(style.kinds, oneOf(d, jointKinds...))
	}
	return style
}

// pose returns the zero pose for the ground.
func (s *scene) pose(i int) geom.Pose {
	if i == ground {
		return geom.Pose{}
	}
	return s.parts[i].Pose
}

func (s *scene) isPoint(i int) bool { return i != ground && s.parts[i].shape == nil }

// fasten adds a joint whose anchors are at two points of the scene.
func (s *scene) fasten(kind jointKind, a, b int, onA, onB geom.Vec3, more ...any) *tie {
	s.used[string(kind)] = true
	s.ties = append(s.ties, tie{a: a, b: b, anchorA: s.pose(a).Local(onA), anchorB: s.pose(b).Local(onB), more: more})
	return &s.ties[len(s.ties)-1]
}

// join adds a joint in the scene's style, at a point between two parts. It is satisfied as they stand, and its spring is at rest.
func (s *scene) join(a, b int, at, axis geom.Vec3) {
	kind := oneOf(s.dice, s.style.kinds...)
	switch { // a point mass cannot turn, so it is held by its centre
	case kind.isTether():
	case s.isPoint(a) && (b == ground || s.isPoint(b)):
		kind = rod
	case s.isPoint(a):
		kind, at = ball, s.parts[a].Position
	case s.isPoint(b):
		kind, at = ball, s.parts[b].Position
	}
	if s.style.skew {
		axis = s.direction()
		if kind == hinge || kind == slider {
			s.used["with skew axes"] = true
		}
	}
	if kind.isTether() {
		s.tether(kind, a, b, at)
	} else {
		s.pivot(kind, a, b, at, s.pose(a).Rotation.Unrotate(axis))
	}
}

// pivot adds a joint whose anchors coincide. The axis is in a's axes.
func (s *scene) pivot(kind jointKind, a, b int, at, axis geom.Vec3) {
	mass := s.lesserMass(a, b)
	var more []any
	switch kind {
	case cone:
		twist := oneOf(s.dice, 0, s.Between(0.1, 1.5))
		more = []any{components.Cone{Axis: unitY, Swing: s.Between(0.1, 2), MinTwist: -twist, MaxTwist: twist}}
	case frictionBall:
		more = []any{s.friction(mass * s.size)}
	case hinge:
		more = append(s.extras(mass*s.size*s.size/4, mass*s.size, 0), components.Hinge{Axis: axis})
		more = append(more, s.limit(1.5)...)
	case slider:
		more = append(s.extras(mass, mass, 0), components.Slider{Axis: oneOf(s.dice, axis, unitY)})
		more = append(more, s.limit(s.size/2)...)
	case weld:
		more = []any{components.Weld{}}
	default:
	}
	s.fasten(kind, a, b, at, at, more...)
}

// tether adds a joint that has a length. Its anchors are drawn back from a point, into each part.
func (s *scene) tether(kind jointKind, a, b int, at geom.Vec3) {
	anchor := func(i int) geom.Vec3 {
		if i == ground {
			return at
		}
		if s.isPoint(i) {
			return s.parts[i].Position
		}
		return s.parts[i].Position.Lerp(at, s.style.inset)
	}
	onA, onB, mass := anchor(a), anchor(b), s.lesserMass(a, b)
	length := onA.Sub(onB).Len()
	t := s.fasten(kind, a, b, onA, onB)
	switch kind {
	case ranged:
		least := length * oneOf(s.dice, 0, s.Between(0.3, 1))
		t.more = append(s.extras(mass, mass, length), components.Distance{Min: least, Max: length * s.Between(1, 1.5)})
	case rope:
		t.more = s.extras(mass, mass, length)
		if s.style.slack {
			length *= s.Between(1, 1.5)
		}
		t.more = append(t.more, components.Rope{Length: length})
	case springLink:
		spring := s.spring(mass, length)
		t.link = &components.SpringLink{Stiffness: spring.Stiffness, Damping: spring.Damping, RestLength: length}
	default:
		t.more = []any{components.Distance{Min: length, Max: length}}
	}
}

func (s *scene) lesserMass(a, b int) float64 {
	if b == ground {
		return s.parts[a].mass
	}
	return min(s.parts[a].mass, s.parts[b].mass)
}

// extras returns the spring and the friction of a joint that moves an inertia and bears about load × g.
func (s *scene) extras(inertia, load, rest float64) (more []any) {
	if s.style.springs && s.chance(0.8) {
		more = append(more, s.spring(inertia, rest))
	}
	if s.style.friction && s.chance(0.8) {
		s.used["with friction"] = true
		more = append(more, s.friction(load))
	}
	return more
}

func (s *scene) limit(most float64) []any {
	if !s.style.limits || s.chance(0.2) {
		return nil
	}
	s.used["with limits"] = true
	return []any{components.Limit{Min: -most * oneOf(s.dice, 0, s.Float64(), s.Float64()), Max: most * s.Between(0.05, 1)}}
}

func (s *scene) spring(inertia, rest float64) components.JointSpring {
	s.used[fmt.Sprintf("with springs of %.3g rad/s, damped %t", s.style.frequency, s.style.damped)] = true
	omega := s.style.frequency * s.Between(0.7, 1.4)
	spring := components.JointSpring{Stiffness: inertia * omega * omega, Rest: rest}
	if s.style.damped {
		spring.Damping = 2 * inertia * omega * s.decades(0.01, 1)
	}
	return spring
}

func (s *scene) friction(load float64) components.JointFriction {
	return components.JointFriction(load * sim.G * s.decades(0.01, 3))
}
