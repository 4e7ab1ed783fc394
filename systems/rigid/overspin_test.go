package rigid_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/passive"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// fastestJointed is the spin, in rad/s, to which a jointed body is held back.
const fastestJointed = 10_000

// blamed returns the entities that an error from Step names.
func blamed(err error) (all []ecs.Entity) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			all = append(all, blamed(err)...)
		}
	} else if bad, ok := errors.AsType[*schedule.EntityError](err); ok {
		all = append(all, bad.Entity)
	}
	return all
}

// assertHeldBack steps a world for a second. The body has to be named in an error, and to end no frame past the limit.
func assertHeldBack(t *testing.T, w *world.World, body ecs.Entity) {
	t.Helper()
	var named []ecs.Entity
	var fastest passive.Peak
	for range 60 {
		named = append(named, blamed(w.Step(1.0/60))...)
		fastest.Note(sim.Spin(w, body).Len(), w.Time())
	}
	assert.Contains(t, named, body, "the entities that Step names")
	assert.Less(t, fastest.Value, 1.001*fastestJointed)
}

func TestJointedBodySpunTooFastIsHeldBackAndReported(t *testing.T) {
	for _, spin := range []float64{1.1e4, 1e5, 1e7} {
		t.Run(fmt.Sprint("a disc at ", spin), func(t *testing.T) {
			w := sim.New(t, sim.Earth())
			disc, _, _ := slantedDisc(w, unscaled, spin)
			r := passive.Watch(w, 0.4)
			assertHeldBack(t, w, disc)
			assertNoGain(t, r)
			assert.InEpsilon(t, fastestJointed, sim.Spin(w, disc).Dot(slantedAxis), 0.01, "it is held back, not stopped")
			assert.Less(t, r.WidestGap().Value, 1e-3)
		})
		for name, kind := range map[string][]any{"a weld": {components.Weld{}}, "a hinge": {aboutZ}, "a ball joint": nil} {
			t.Run(fmt.Sprint("two cubes on ", name, " at ", spin), func(t *testing.T) {
				w := sim.New(t, world.Config{})
				half := func(x float64) ecs.Entity {
					return w.Spawn(append(turningAboutZ(spin, geom.Vec3{X: x}), components.Body{Mass: 1}, sim.Box(0.05, 0.05, 0.05))...)
				}
				a, b := half(-0.05), half(0.05)
				w.Spawn(append([]any{physics.JointAt(w, a, b, geom.Vec3{})}, kind...)...)
				r := passive.Watch(w, 0)
				assertHeldBack(t, w, a)
				assertNoGain(t, r)
				assert.Less(t, r.Gap(), 0.01, "they are still joined")
			})
		}
	}
}

func TestMotorCannotDriveABodyPastTheFastestSpin(t *testing.T) {
	w := sim.New(t, sim.Earth())
	disc, hinge, moment := slantedDisc(w, unscaled, 0)
	ecs.Set(w, hinge, components.Motor{Speed: 5 * fastestJointed, MaxForce: 5 * fastestJointed * moment})
	assertHeldBack(t, w, disc)
	assert.InEpsilon(t, fastestJointed, sim.Spin(w, disc).Dot(slantedAxis), 0.01)
	assert.Less(t, sim.Position(w, disc).Len(), 1e-3)
}
