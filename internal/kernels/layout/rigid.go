package layout

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/broadphase"
)

// Fastest is the greatest speed, and spin, that a body may have. It is above that
// of light, and its square is well within float32.
const Fastest = 1e9

// Motion is the four cache lines of a rigid body that every pass reads. They are kept
// apart from the rest so that a pass streams through memory.
type Motion struct {
	FormAt      int32 `state:"unhashed"`
	InfluenceAt int32
	Velocity    geom.Vec3
	Pose        geom.Pose // of the shape's origin
	Spin        geom.Vec3
	Moods

	Previous geom.Pose // when the last substep began
	Turned   float64   // radians turned in all, an odometer

	// The last line is seldom written.
	Reach     float32        // the most that a radian of turning moves its origin and its surface
	TurnLimit float64        // how far it may turn and keep its box
	Room      broadphase.Box // and where its origin may go, in the drifting frame
}

// Moods let a pass deal with most bodies without reading the rest of them.
type Moods struct {
	AwakeAt int32 // index in the list of awake bodies, plus one; 0: not there

	IsDynamic bool
	IsRound   bool // turning it changes nothing that a contact sees
	IsSimple  bool // dynamic, with no extras and ordinary gravity
	IsEven    bool // simple, and its mass is spread like a ball's about its origin
	IsBound   bool // it has constraints
	IsJointed bool

	Nudged    bool // it may have been given a force
	Plain     bool // in this substep it only falls, as every plain body does
	Supported bool // a constraint has acted on it since its last kick
	Eased     bool // its joints need it to have more inertia than it has
	Bounced   bool // it has a detour
	Outran    bool // it has a box that its tree has not
}

// Fall is how a body that is not plain moves through a substep, apart from what constraints do to it.
type Fall struct {
	// The fall of each pass adds Spread to the velocity. A body that no constraint
	// touches then moves by h·(Velocity − Lag), which is exact. A plain body has those of [Stepping] instead.
	Spread, Lag geom.Vec3
	Reaction    geom.Vec3 // velocity given by constraints in the last substep
	Late        geom.Vec3 // velocity to be gained after the substep's last move
}

// Travel is how far any point of a body has gone over the ground, at most: so far, and by the end of this pass.
type Travel struct{ Done, Ahead float64 }

// Gait says which kernel can move a body.
type Gait uint8

// The gaits.
const (
	OddGait      Gait = iota // none
	EvenGait                 // that for a body with no locks whose mass is spread like a ball's about its origin
	TumblingGait             // that for one whose own axes are its principal ones

	// Lone is added to a gait while the body has a [Fall] of its own and is not plain, or may be about not to be.
	Lone Gait = 4
	// Direct is added to a gait while the direct solver moves the body.
	Direct Gait = 8
)

// IsDirect reports whether [Direct] has been added.
func (g Gait) IsDirect() bool { return g&Direct != 0 }

// IsLone reports whether [Lone] has been added.
func (g Gait) IsLone() bool { return g&Lone != 0 }

// Bond is what it takes of a body to find its island and to choose its kernel. That is done
// without reading its Motion, which may be in another worker's cache or in none.
type Bond struct {
	InvMass float64 // 0 unless it is dynamic
	Island  int32
	Footing
}

// Footing is all that decides which kernel moves a body.
type Footing struct {
	Gait                        Gait
	IsAwake, IsBound, IsJointed bool
}

// Drift is how an island moves as a whole.
type Drift struct {
	Velocity geom.Vec3 // that the solver measures from
	Falling  bool      // nothing but gravity acts on it from outside in this pass
}

// Heft is what the kernels need of a body's build.
type Heft struct {
	LeastMoment float64
	Surprise    float64 // the change of course in a pass that calls for a sweep
	// About its own axes: the moments of inertia, their inverses, and the coefficients of Euler's equations.
	Moments, Inverses, Euler geom.Vec3
}

// An Entry is a body's velocity as the solver was given it. Its padding holds what it takes to tell
// whether the solver has surprised the body.
type Entry Twist

// Surprise is that of the body's [Heft].
func (e *Entry) Surprise() *float32 { return &e.Linear[3] }

// Reach is that of the body's [Motion].
func (e *Entry) Reach() *float32 { return &e.Angular[3] }

// Tables names the arrays that a kernel of rigid bodies may use.
type Tables[T any] struct {
	Motion, Travel, Bond, Body, Entry, Frame T // by slot
	Answer                                   T // by slot: a Mass
	Heft                                     T // by Motion.FormAt
	Fall                                     T // by Motion.InfluenceAt
	Drift                                    T // by Bond.Island
}

// Stepping holds what is common to all the rigid bodies in a pass.
type Stepping[F any] struct {
	H                            F
	Spread, Lag                  Vec[F] // of a plain body
	GroundOrigin, GroundVelocity Vec[F]
	DriftOrigin, DriftVelocity   Vec[F]
	Last                         F // 1 in a substep's last pass, and otherwise 0
	PerTension                   F // the moment of inertia that a unit of Body.Tension calls for
}
