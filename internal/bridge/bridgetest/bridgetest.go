// Package bridgetest gives the tests of the bridge's parts a store with a bridge and a scheduler, but no built-in systems.
package bridgetest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/bridge"
	"github.com/fulcrum/fulcrum/internal/bridge/persist"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/workers"
	"github.com/fulcrum/fulcrum/schedule"
)

// Dt is the length of a substep, which is exact in binary.
const Dt = 1.0 / 64

// A Rig is a bridge and the scheduler that drives it.
type Rig struct {
	*bridge.Bridge
	Scheduler *schedule.Scheduler

	t    testing.TB
	hook func(*schedule.Tick)
}

// New returns a rig with no gravity.
func New(t testing.TB) *Rig {
	t.Helper()
	store, pool := ecs.NewStore(), workers.New(1)
	t.Cleanup(pool.Close)
	scheduler, err := schedule.New(store, schedule.Fixed{Dt: Dt})
	require.NoError(t, err)
	scheduler.Observe(bridge.Install(store, pool, persist.State{Air: persist.Air{SpeedOfSound: 340}}))
	r := &Rig{Bridge: bridge.Of(store), Scheduler: scheduler, t: t}
	scheduler.Add(schedule.System{Name: "test", Physics: func(tick *schedule.Tick) {
		if r.hook != nil {
			r.hook(tick)
		}
	}})
	return r
}

// Try runs a frame of one substep, with hook as its only Physics hook. That may be nil.
func (r *Rig) Try(hook func(*schedule.Tick)) error {
	r.hook = hook
	return r.Scheduler.Advance(1)
}

// Run is Try for a frame that must return no error.
func (r *Rig) Run(hook func(*schedule.Tick)) {
	r.t.Helper()
	require.NoError(r.t, r.Try(hook))
}

// Ball spawns a dynamic ball of 1 m radius and 2 kg, at x along the X axis.
func (r *Rig) Ball(x float64, more ...any) ecs.Entity {
	ball := []any{components.Body{Mass: 2}, components.Collider{Shape: shape.Sphere{Radius: 1}}, components.Position{X: x}}
	return r.Store.Spawn(append(ball, more...)...)
}

// RigidBody returns an entity's body in its scene.
func (r *Rig) RigidBody(e ecs.Entity) body.Body { return r.Bubbles.BodyOf(e, r.Proxy.Peek(e)) }
