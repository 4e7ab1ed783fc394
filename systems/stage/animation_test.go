package stage_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/systems/stage"
)

// slide goes 4 m along X in 2 s.
func slide(repeat stage.Repeat, eased bool) stage.Animation {
	return stage.Animation{Repeat: repeat, Keys: []stage.Key{{}, {Time: 2, Pose: geom.Pose{Position: geom.Vec3{X: 4}}, Eased: eased}}}
}

func TestPlatformIsWhereItsKeysSayInItsOwnAxes(t *testing.T) {
	for _, c := range []struct {
		animation stage.Animation
		want      []float64 // every half second
	}{
		{slide(stage.Once, false), []float64{1, 2, 3, 4, 4, 4}},
		{slide(stage.Once, true), []float64{0.625, 2, 3.375, 4}},
		{slide(stage.PingPong, false), []float64{1, 2, 3, 4, 3, 2, 1, 0, 1}},
	} {
		w := arcade(t)
		e := w.Spawn(c.animation, sim.At(0, 7, 0), components.Rotation(geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2)))
		for _, want := range c.want {
			sim.Run(t, w, 0.5)
			assert.Less(t, sim.Position(w, e).Sub(geom.Vec3{Y: 7 + want}).Len(), 1e-9)
		}
	}
}

func TestLoopKeepsToItsTrackForTenMinutesOnAnyClock(t *testing.T) {
	orbit := stage.Animation{Repeat: stage.Loop}
	for i := range 5 {
		turn := geom.AxisAngle(geom.Vec3{X: 1, Y: 2}, float64(i)*math.Pi/2)
		orbit.Keys = append(orbit.Keys, stage.Key{Time: 0.7 * float64(i), Pose: geom.Pose{Position: turn.Rotate(geom.Vec3{Z: 5}), Rotation: turn}})
	}
	for name, clock := range sim.Clocks() {
		w, seconds := arcade(t), 600.0
		if clock != nil {
			assert.NoError(t, w.SetClock(clock))
			seconds = 10
		}
		e := w.Spawn(orbit)
		sim.Steady(7).RunUntil(t, w, seconds)
		assert.Less(t, sim.Position(w, e).Sub(orbit.At(w.Time()).Position).Len(), 1e-7, name)
		want := geom.AxisAngle(geom.Vec3{X: 1, Y: 2}, w.Time()/0.7*math.Pi/2)
		assert.Less(t, sim.Rotation(w, e).Mul(want.Inverse()).RotationVector().Len(), 1e-7, name)
	}
}

func TestMovingMeshCarriesACrate(t *testing.T) {
	w := arcade(t)
	track := slide(stage.Once, true)
	track.Keys[1].Time, track.Keys[1].Pose.Position.Y = 3, 2
	w.Spawn(track, components.Collider{Shape: sim.Grid(t, 4, 4, 3, 3)})
	crate := w.Spawn(components.Body{}, sim.Box(0.5, 0.25, 0.5), sim.At(0, 0.25, 0))
	sim.Run(t, w, 4)
	assert.Less(t, sim.Position(w, crate).Sub(geom.Vec3{X: 4, Y: 2.25}).Len(), 0.005)
	assert.True(t, ecs.Has[components.Asleep](w, crate))
}

func TestPlatformsCanBePausedScrubbedMovedAndReleased(t *testing.T) {
	w := arcade(t)
	track := slide(stage.PingPong, false)
	track.Time = 1
	e := w.Spawn(track)
	expect := func(seconds float64, at geom.Vec3, speed float64) {
		t.Helper()
		sim.Run(t, w, seconds)
		assert.Less(t, sim.Position(w, e).Sub(at).Len(), 1e-9)
		assert.InDelta(t, speed, sim.Velocity(w, e).X, 1e-9)
	}
	expect(sim.Dt, geom.Vec3{X: 2 + 2*sim.Dt}, 2)
	a := ecs.Get[stage.Animation](w, e)
	a.Paused, a.Time = true, 3.5
	expect(sim.Dt, geom.Vec3{X: 1}, 0)
	ecs.Get[stage.Animation](w, e).Paused = false
	ecs.Get[components.Position](w, e).Y = 9
	expect(0.25, geom.Vec3{X: 0.5, Y: 9}, -2)
	ecs.Remove[stage.Animation](w, e)
	expect(1, geom.Vec3{X: 0.5, Y: 9}, 0)
	ecs.Set(w, e, slide(stage.Once, false))
	expect(1, geom.Vec3{X: 2.5, Y: 9}, 2)
	w.Despawn(e)
	sim.Run(t, w, 0.1)
}

func TestBadAnimationsAreReportedOnceByName(t *testing.T) {
	for want, parts := range map[string][]any{
		"Animation.Keys is empty":     {stage.Animation{}},
		"Animation.Keys[1].Time is 0": {stage.Animation{Keys: []stage.Key{{}, {}}}},
		"Animation.Keys[0].Pose":      {stage.Animation{Keys: []stage.Key{{Pose: geom.Pose{Rotation: geom.Quat{W: math.NaN()}}}}}},
		"Animation.Repeat is 9":       {slide(9, false)},
		"must end in the pose":        {slide(stage.Loop, false)},
		"needs a kinematic Body":      {slide(stage.Once, false), components.Body{}},
	} {
		w := arcade(t)
		requireOneFailure(t, w, w.Spawn(parts...), want)
	}
}
