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
	"github.com/fulcrum/fulcrum/internal/solver"

	"github.com/fulcrum/fulcrum/components"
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

	motions  []motion
	details  []detail
	Joints   pool[Joint]
	Pivots   pool[Pivot]
	extras   pool[Extras]
	vacant   []Slot
	awake    []Slot // every body that is not static or asleep
	search   []Slot // bodies whose boxes are new
	screened int    // bodies whose contacts the game may veto

	// The boxes of what keeps to the ground are kept in the ground's frame. Those
	// of the awake bodies are in a frame that drifts along with them, so that a
	// group costs no more for going fast.
	statics, sleepers, movers broadphase.Set
	ground, drift             frame
	overrun                   bool // the drifting frame is passing over new ground

	pairs                   pool[pair]
	active                  [2][]watch // solid and sensor pairs with an awake body
	travel                  []travel   // by slot
	pairsOf                 adjacency
	jointsOf                adjacency
	graph                   solver.Graph
	contacts                []contact      // by solver.ID
	touches                 []touch        // by solver.ID
	bouncy                  int            // contacts with restitution
	entry                   []layout.Twist // each body's velocity before the solver
	bound                   []Slot         // the awake bodies that have constraints
	islands                 []island       // by slot
	roots                   []Slot
	livePins                int     // how many of them, from the first, are pins
	liveJoints              []int32 // the joints that are being solved
	unsettled               []int32 // pairs that may have begun or ceased to touch
	regroupDue, staleJoints bool

	sinceEpoch, lastPass float64
	lastDt               float64
	groundShift          geom.Vec3
	hadSprings, stepping bool

	// What has happened since the engine last emptied these.
	Events  []components.Contact
	Dozed   []Slot // bodies that may have fallen asleep or woken
	Broken  []components.JointBroken
	Orphans []ecs.Entity // joints removed along with a body
	Wild    []Slot       // bodies whose motion is no longer finite
}

// frame is an origin that moves through the bubble.
type frame struct {
	origin, velocity geom.Vec3
	previous         geom.Vec3 // the origin when the substep began
}

// NewScene returns a scene that holds only the ground.
func NewScene(bubble ecs.Entity) *Scene {
	s := &Scene{Bubble: bubble, sinceEpoch: epoch}
	s.Add(ecs.Entity{}, geom.Pose{})
	return s
}

// GroundVelocity returns the velocity of statics, sleepers and anchors.
func (s *Scene) GroundVelocity() geom.Vec3 { return s.ground.velocity }

// HasScreened reports whether stepping may call the game's veto.
func (s *Scene) HasScreened() bool { return s.screened > 0 }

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
	p.All = append(p.All, value)
	return int32(len(p.All) - 1)
}

func (p *pool[T]) remove(i int32) {
	p.All[i], p.vacant = *new(T), append(p.vacant, i)
}

// Len returns the number of elements in use.
func (p *pool[T]) Len() int { return max(len(p.All)-1, 0) - len(p.vacant) }
