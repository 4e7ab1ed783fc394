// Package swing traces a blade along its arc in every substep, so that a sword which is posed
// once a frame hits the same things at the same times at any frame rate.
//
//   - Add it to a world: [System]. Spawn one: a [Blade], with a Position and a Rotation.
//   - Pose it: write its components.Target. Begin and end a swing: write Blade.Stroke.
//   - See what it met: [Hit].
package swing

import (
	"fmt"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
)

// Blade is a rod in its entity's own axes. It passes through things, and reports each once a stroke.
//
// An entity that has no Body is given a kinematic one and a Target. Poses are joined by the shortest
// turn about the entity's origin, so put that at the hilt and turn by less than half a circle a frame.
// On an entity that has a Body, the blade goes wherever that does. A teleport cuts nothing.
type Blade struct {
	From, To geom.Vec3 // the ends of its axis
	Radius   float64   // metres; may be 0

	// Stroke names the swing under way. Any new number lets the blade hit things
	// again that it has hit already. At 0 it hits nothing, and costs nothing.
	Stroke uint32

	Owner ecs.Entity // never hit; the blade's Layers choose among the rest
}

// Hit is the event of a blade first touching a collider in a stroke. Hits come in order of time.
type Hit struct {
	Blade, Owner, Target, Bubble ecs.Entity
	Stroke                       uint32

	Point, Normal geom.Vec3 // in the axes of Bubble; Normal points out of Target
	Velocity      geom.Vec3 // of the blade at Point, less that of Target
	Time          float64   // simulated seconds
}

// state is what a blade remembers.
type state struct {
	Stroke   uint32
	Struck   []ecs.Entity // in that stroke
	Reported bool         // that it has bad data
}

const largest = 1e6

// check returns the name of a field that is wrong and its size, or "".
func (b *Blade) check() (field string, size float64) {
	switch {
	case !(b.Radius >= 0 && b.Radius <= largest):
		return "Blade.Radius", b.Radius
	case !(b.From.Len() <= largest):
		return "the length of Blade.From", b.From.Len()
	case !(b.To.Len() <= largest):
		return "the length of Blade.To", b.To.Len()
	case b.From == b.To && b.Radius == 0:
		return "the distance from Blade.From to Blade.To", 0
	}
	return "", 0
}

func badField(field string, size float64) error {
	if size == 0 {
		return fmt.Errorf("%s is 0, as is Blade.Radius; give the blade a size", field)
	}
	return fmt.Errorf("%s is %v but must be from 0 to 1e6", field, size)
}
