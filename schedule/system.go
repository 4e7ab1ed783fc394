package schedule

import (
	"fmt"

	"github.com/fulcrum/fulcrum/ecs"
)

// A System fills in the hooks it wants. One frame runs
//
//	PrePhysics, then Count × (Substep, Physics, PostSubstep), then PostPhysics.
//
// Hooks run one at a time on the goroutine that called Step, under no lock.
type System struct {
	Name                                          string
	PrePhysics, Substep, PostSubstep, PostPhysics func(*Tick)
	Physics                                       func(*Tick) // the engine's stages; games rarely need it
	Before, After                                 []string    // names, for every phase; otherwise, the order of adding
}

// hooks returns the system's hooks by phase.
func (s *System) hooks() [phases]func(*Tick) {
	return [...]func(*Tick){s.PrePhysics, s.Substep, s.Physics, s.PostSubstep, s.PostPhysics}
}

// Phase is a part of the frame, named after its hook in [System].
type Phase uint8

// The phases, in the order that they run.
const (
	PrePhysics Phase = iota
	Substep
	Physics
	PostSubstep
	PostPhysics

	phases = iota
)

// String returns the phase's name.
func (p Phase) String() string {
	if p >= phases {
		return fmt.Sprintf("Phase(%d)", uint8(p))
	}
	return [...]string{"PrePhysics", "Substep", "Physics", "PostSubstep", "PostPhysics"}[p]
}

// Tick gives a hook the store and the time. It is an [ecs.Host], and is valid until the hook returns.
//
// A frame's time is the scaled elapsed time less what was dropped; under
// [Locked] and [Scheduler.Advance], Count·Dt.
type Tick struct {
	*ecs.Store
	Dt           float64 // of the substep; in PrePhysics and PostPhysics, of the frame
	Time         float64 // simulated seconds: the state that this hook sees is the state at Time
	Frame, Step  uint64  // frames and substeps finished so far
	Index, Count int     // this substep's place in its frame; Index is 0 in PrePhysics and Count in PostPhysics

	// Resimulating says that a rollback is running this frame again. Change the world as usual, but leave
	// out effects outside it: sound, particles, messages.
	Resimulating bool

	scheduler *Scheduler
}

// An Observer lets the engine that hosts a scheduler act between the hooks of a frame. Nil fields are skipped. They
// may call [Tick.Fail]. After a panic that cuts a frame short, only Abandon is called until the next BeginFrame.
type Observer struct {
	BeginFrame func(*Tick) // before the first PrePhysics hook

	// AfterHook follows each hook, once the store has settled.
	AfterHook func(t *Tick, system string, phase Phase)

	// BeforeSubsteps follows the last PrePhysics hook, and AfterSubsteps precedes the
	// first PostPhysics hook, even if there is no substep. EndFrame follows the last.
	BeforeSubsteps, AfterSubsteps, EndFrame func(*Tick)

	// BeforePhysics and AfterPhysics enclose the Physics hooks of each substep.
	BeforePhysics, AfterPhysics func(*Tick)

	// Moved reports whether the Physics hooks have moved anything yet in this substep. From
	// then on the substep cannot be left out, so a panic in one of them waits for the frame's end.
	Moved func() bool

	// Abandon ends a frame that a panic has cut short in the given phase.
	Abandon func(Phase)
}

// Observe adds an observer, to be called after those added earlier. It panics inside a frame.
func (s *Scheduler) Observe(o Observer) {
	if s.running {
		panic("fulcrum: Observe inside a frame; call it before the first Step")
	}
	s.observers = append(s.observers, o)
}
