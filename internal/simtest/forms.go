package simtest

import (
	"maps"
	"slices"
	"testing"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// A Form is one of the paths that a body can take through the engine. In the plane Y = 0 all behave alike.
type Form string

// The forms of a body.
const (
	PointMass Form = "point mass"
	Free      Form = "free collider"
	OnIce     Form = "collider on ice"
)

// EachForm runs a subtest for each form.
func EachForm(t *testing.T, test func(*testing.T, Form)) {
	t.Helper()
	for _, form := range []Form{PointMass, Free, OnIce} {
		t.Run(string(form), func(t *testing.T) { test(t, form) })
	}
}

// World returns a world for bodies of this form. Only that of [OnIce] has gravity.
func (f Form) World(t testing.TB, clock schedule.Clock) *world.World {
	t.Helper()
	if f != OnIce {
		return New(t, world.Config{Clock: clock})
	}
	w := New(t, world.Config{Clock: clock, Gravity: geom.Vec3{Y: -G}})
	w.Spawn(Box(1000, 1, 1000), At(0, -1.5, 0), components.Material{})
	return w
}

// Spawn spawns a body of this form.
func (f Form) Spawn(w *world.World, mass float64, more ...any) ecs.Entity {
	if f != PointMass {
		more = append([]any{Ball(0.5)}, more...)
	}
	return w.Spawn(append([]any{components.Body{Mass: mass}}, more...)...)
}

// EachRate runs a subtest for each of [Rates].
func EachRate(t *testing.T, test func(*testing.T, Rate)) {
	t.Helper()
	for _, rate := range Rates() {
		t.Run(rate.Name, func(t *testing.T) { test(t, rate) })
	}
}

// EachClock runs a subtest for each of [Clocks] at each of [Rates].
func EachClock(t *testing.T, test func(*testing.T, schedule.Clock, Rate)) {
	t.Helper()
	clocks := Clocks()
	for _, name := range slices.Sorted(maps.Keys(clocks)) {
		t.Run(name, func(t *testing.T) {
			EachRate(t, func(t *testing.T, rate Rate) { test(t, clocks[name], rate) })
		})
	}
}

// Hooks are the phases in which a game does its work.
func Hooks() []schedule.Phase {
	return []schedule.Phase{schedule.PrePhysics, schedule.Substep, schedule.PostSubstep, schedule.PostPhysics}
}

// Hook adds a system, named after the phase, that calls f in it.
func Hook(w *world.World, phase schedule.Phase, f func(*schedule.Tick)) {
	s := schedule.System{Name: phase.String()}
	*[...]*func(*schedule.Tick){&s.PrePhysics, &s.Substep, &s.Physics, &s.PostSubstep, &s.PostPhysics}[phase] = f
	w.Add(s)
}
