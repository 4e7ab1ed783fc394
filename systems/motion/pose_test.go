package motion_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// movers are the kinds of entity that move, each at 3 m/s along X.
func movers() map[string][]any {
	going := components.Velocity{X: 3}
	return map[string][]any{
		"point mass": {components.Body{}, going}, "collider": {components.Body{}, sim.Ball(0.5), going},
		"kinematic": {kinematic, going}, "projectile": {components.Projectile{}, going},
	}
}

func TestPoseMovesEvenlyWithTheFrames(t *testing.T) {
	for name, kind := range movers() {
		sim.EachRate(t, func(t *testing.T, rate sim.Rate) {
			w := sim.New(t, world.Config{})
			e := w.Spawn(kind...)
			var early geom.Pose
			sim.Hook(w, schedule.PrePhysics, func(t *schedule.Tick) { early = physics.Pose(t, e) })
			for time := 0.0; time < 0.3; {
				frame, drawn := rate.Next(), physics.Pose(w, e)
				time += frame
				steps(t, w, frame)
				require.InDelta(t, 3*max(time-sim.Dt, 0), physics.Pose(w, e).Position.X, 1e-9, name)
				require.Equal(t, drawn, early, "%s: PrePhysics sees what was last drawn", name)
			}
		})
	}
}

func TestPoseTurnsBetweenSubsteps(t *testing.T) {
	w := sim.New(t, world.Config{})
	e := sim.Free.Spawn(w, 1, components.Spin{Y: 2})
	steps(t, w, 0.101)
	assert.InDelta(t, 2*(0.101-sim.Dt), physics.Pose(w, e).Rotation.RotationVector().Y, 1e-7)
}

func TestPoseIsNeverBetweenTheOldPlaceAndTheNew(t *testing.T) {
	kinds := movers()
	kinds["static"], kinds["plain"] = []any{sim.Ball(0.5)}, nil
	kinds["sleeper"] = []any{components.Body{}, sim.Ball(0.5), components.Asleep{}}
	kinds["seesaw"] = []any{sim.Box(1, 0.1, 1), components.Seesaw{Axis: geom.Vec3{Z: 1}, Speed: 1}}
	kinds["target"] = []any{kinematic, toX(100.1)}
	for name, kind := range kinds {
		t.Run(name, func(t *testing.T) {
			sim.EachRate(t, func(t *testing.T, rate sim.Rate) {
				for _, phase := range sim.Hooks() {
					w := sim.New(t, world.Config{})
					steps(t, w, 0.01)
					e, place := w.Spawn(append([]any{sim.At(100, 0, 0)}, kind...)...), 100.0
					check := func() {
						if x := physics.Pose(w, e).Position.X; !(x >= place && x < place+2) {
							t.Fatalf("drawn at %v after a jump to %v from %v", x, place, phase)
						}
					}
					calls := 0
					sim.Hook(w, phase, func(t *schedule.Tick) {
						calls++
						if calls%3 == 0 {
							place += 100
							ecs.Get[components.Position](t, e).X = place
						}
						check()
					})
					for range 20 {
						check()
						steps(t, w, rate.Next())
					}
				}
			})
		})
	}
}

func TestPoseRunsOnEvenlyThroughARebase(t *testing.T) {
	for name, kind := range movers() {
		sim.EachRate(t, func(t *testing.T, rate sim.Rate) {
			w := sim.New(t, world.Config{})
			e, post := w.Spawn(kind...), w.Spawn(sim.Ball(0.5), sim.At(0, 5, 0))
			ecs.Set(w, physics.Root(w), components.Bubble{Focus: w.Spawn(components.Body{}, components.Velocity{X: -200}), MaxDistance: 10})
			for time := 0.0; time < 0.4; {
				frame := rate.Next()
				time += frame
				if time > 0.2 {
					ecs.Get[components.Bubble](w, physics.Root(w)).MaxSpeed = 50
				}
				steps(t, w, frame)
				require.InDelta(t, 3*max(time-sim.Dt, 0), physics.Pose(w, e).Position.X-physics.Pose(w, post).Position.X, 1e-9, name)
			}
			assert.Greater(t, sim.Position(w, post).X, 30.0)
		})
	}
}
