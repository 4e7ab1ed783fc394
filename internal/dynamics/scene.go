// Package dynamics steps the rigid bodies of one bubble.
//
// It knows entities only as names for events. The engine keeps a [Scene] in step
// with the components: [Scene.Add], [Scene.Configure], [Scene.Place] and
// [Scene.Remove] for bodies, and their like for joints and seesaws. A [Stepper]
// then advances it; step.go lists the stages of a pass.
//
// Work is done only when something has moved enough to need it. A body keeps its
// box until it outruns it, a pair keeps its manifold until it has moved by the
// margin, and a constraint keeps its lane in the solver until it ends.
package dynamics

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/broadphase"
	"github.com/fulcrum/fulcrum/internal/field"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/joint"
	"github.com/fulcrum/fulcrum/internal/solver"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/state"
)

// Slot is a body's index in its scene.
type Slot = int32

// Ground is the slot of the body that stands for the ground.
const Ground Slot = 0

// A Scene is the whole state of a bubble's rigid bodies, in flat slices linked by index.
type Scene struct {
	Bubble ecs.Entity
	Field  field.Field
	Time   float64

	// What has happened since the engine last emptied these.
	Events   []components.Contact
	Dozed    []Slot // bodies that may have fallen asleep or woken
	Broken   []components.JointBroken
	Orphans  []ecs.Entity // joints removed along with a body, or that have ceased to carry anything
	Wild     []Slot       // bodies whose motion is no longer finite
	HeldBack []Slot       // jointed bodies that have been kept to the fastest spin that joints can follow
	Jammed   []Slot       // bodies that have been jammed in a way that the game should hear of

	motions    []motion      `state:"partlyJournaled"`
	details    []detail      `state:"partlyJournaled"`
	forms      shared[build] `state:"unhashed"` // the components say the same
	influences pool[Influence]
	Pivots     pool[Pivot]
	awake      []Slot // every body that is not static or asleep
	search     []Slot // bodies whose boxes are new
	jam        []Slot // bodies that meet only a few of those that they overlap
	// movingLayers are all that a body which is not static has been on. Debris that meets none of them need not search them.
	movingLayers uint32
	screened     int // bodies whose contacts the game may veto

	// The boxes of what keeps to the ground are kept in the ground's frame. Those
	// of the awake bodies are in a frame that drifts along with them, so that a
	// group costs no more for going fast.
	ground, drift frame
	overrun       bool   // the drifting frame is passing over new ground
	mayLack       bool   // a body that can move may have no Influence
	staticsPut    uint64 `state:"unhashed"`
	uncommitted   bool   // a tree has been changed

	active    [2][]watch      // solid and sensor pairs with an awake body
	disorder  solver.Disorder // of the solid ones
	travel    []layout.Travel `state:"partlyJournaled"` // by slot
	bouncy    int             // contacts with restitution
	bound     []Slot          // the awake bodies that have constraints
	adrift    []Slot          // those of them whose islands hold on to no static
	bonds     []layout.Bond   `state:"partlyJournaled"` // by slot
	islands   []island
	unsettled []int32        // pairs that may have begun or ceased to touch
	frames    []layout.Frame `state:"partlyJournaled"` // by slot, as far as the last jointed body
	stale     []int32        // joints whose lanes must be filled again

	sinceEpoch, lastPass                          float64
	lastDt                                        float64
	groundShift                                   geom.Vec3
	regroupDue, regroupSoon, hadSprings, underWay bool
	graph                                         solver.Graph
	groups                                        groups

	// A substep of a scene at rest reads nothing from here on.
	pairs                     pool[pair]
	pairsOf, jointsOf         adjacency
	contacts                  []contact // by solver.ID
	anchors                   pool[anchors]
	Joints                    pool[Joint]
	rigs                      shared[joint.Settings]
	rests                     []rest // of the first so many awake bodies
	extras                    pool[Extras]
	vacant                    []Slot
	still                     state.Journal // see still.go
	statics, sleepers, movers broadphase.Set
}

// frame is an origin that moves through the bubble.
type frame struct {
	origin, velocity geom.Vec3
	previous         geom.Vec3 // the origin when the substep began
}

// NewScene returns a scene that holds only the ground.
func NewScene(bubble ecs.Entity) *Scene {
	s := &Scene{Bubble: bubble, sinceEpoch: epoch}
	s.forms.All = []counted[build]{{value: build{margin: largestMargin}}}
	s.influences.All, s.rigs.All = make([]Influence, 1), make([]counted[joint.Settings], 1)
	s.Add(ecs.Entity{}, geom.Pose{})
	return s
}

// GroundVelocity returns the velocity of statics, sleepers and anchors.
func (s *Scene) GroundVelocity() geom.Vec3 { return s.ground.velocity }

// HasScreened reports whether stepping may call the game's veto.
func (s *Scene) HasScreened() bool { return s.screened > 0 }

// HasNews reports whether the last substep has done more than move the awake bodies.
func (s *Scene) HasNews() bool {
	return len(s.Events)+len(s.Dozed)+len(s.Broken)+len(s.Wild)+len(s.HeldBack)+len(s.Jammed)+s.Pivots.Len() > 0 || s.groundShift != (geom.Vec3{})
}

// Awake returns the number of bodies that are neither static nor asleep.
func (s *Scene) Awake() int { return len(s.awake) }

// pool is a slice whose elements keep their index. Index 0 is never handed out.
type pool[T any] struct {
	All    []T
	vacant []int32
}

func (p *pool[T]) add(value T) int32 {
	if n := len(p.vacant); n > 0 {
		i := p.vacant[n-1]
		p.vacant, p.All[i] = p.vacant[:n-1], value
		return i
	}
	if len(p.All) == 0 {
		p.All = append(p.All, *new(T))
	}
	p.All = room.Append(p.All, value)
	return int32(len(p.All) - 1)
}

func (p *pool[T]) remove(i int32) {
	p.All[i], p.vacant = *new(T), append(p.vacant, i)
}

// Len returns the number of elements in use.
func (p *pool[T]) Len() int { return max(len(p.All)-1, 0) - len(p.vacant) }
