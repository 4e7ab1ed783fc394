package projectile_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// shot is a projectile as it was first seen, traced back to nothing but a straight flight.
type shot struct {
	seen         float64
	at, velocity geom.Vec3
}

// from returns where the shot was at a time.
func (s shot) from(time float64) geom.Vec3 { return s.at.AddScaled(s.velocity, time-s.seen) }

// watchShots lists the shots in the order of firing.
func watchShots(w *world.World) *[]shot {
	var shots []shot
	var fresh []ecs.Entity
	ecs.OnAdd(w, func(e ecs.Entity, _ *components.Projectile) { fresh = append(fresh, e) })
	sim.EachSubstep(w, func(t *schedule.Tick) {
		for _, e := range fresh {
			shots = append(shots, shot{t.Time, sim.Position(t, e), sim.Velocity(t, e)})
		}
		fresh = fresh[:0]
	})
	return &shots
}

func gun(interval float64) components.Emitter {
	return components.Emitter{Interval: interval, Firing: true, Launch: geom.Vec3{X: 10}}
}

func evenlySpaced(t *testing.T, clock schedule.Clock, rate sim.Rate) {
	for _, mount := range [][]any{nil, {components.Body{}}, {components.Body{}, sim.Ball(0.5)}, {sim.Ball(0.5)}} {
		w := sim.New(t, world.Config{Clock: clock})
		w.Spawn(append(mount, gun(0.2))...)
		rate.RunUntil(t, w, 2.05)
		var places []float64
		ecs.NewQuery1[components.Position](w, ecs.With[components.Projectile]()).Each(func(_ ecs.Entity, p *components.Position) {
			places = append(places, p.X)
		})
		require.Len(t, places, int(math.Ceil(w.Time()/0.2-1e-9)))
		for i, x := range places {
			require.InDelta(t, 10*w.Time()-2*float64(i), x, 1e-10)
		}
	}
}

func TestShotsAreEvenlySpacedUnderAnyClock(t *testing.T) { sim.EachClock(t, evenlySpaced) }

func TestOneStepCanOweSeveralShots(t *testing.T) {
	evenlySpaced(t, schedule.Variable{MaxDt: 1}, sim.Steady(1/0.9))
}

func TestSevenHundredAMinuteIsSeventyInSixSeconds(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		w := sim.New(t, world.Config{Clock: clock})
		m := gun(60.0 / 700)
		m.Shot.Lifetime = 0.2
		w.Spawn(m)
		shots := watchShots(w)
		rate.RunUntil(t, w, 5.99)
		assert.Len(t, slices.DeleteFunc(*shots, func(s shot) bool { return s.from(5.99).X < 0 }), 70)
	})
}

func TestEachShotLeavesFromThePoseOfItsOwnInstant(t *testing.T) {
	up, drift := geom.Vec3{Y: 1}, geom.Vec3{X: 3, Z: 1}
	moving, turning := components.Velocity(drift), components.Spin{Y: 2}
	mounts := map[string]struct {
		components  []any
		drift, fall geom.Vec3
		spin        float64
	}{
		"kinematic":  {[]any{components.Body{Kinematic: true}, moving, turning}, drift, geom.Vec3{}, 2},
		"collider":   {[]any{components.Body{}, sim.Ball(0.5), moving, turning}, drift, geom.Vec3{Y: -sim.G}, 2},
		"point mass": {[]any{components.Body{}, moving}, drift, geom.Vec3{Y: -sim.G}, 0},
		"projectile": {[]any{components.Projectile{}, moving}, drift, geom.Vec3{Y: -sim.G}, 0},
		"seesaw":     {[]any{sim.Box(1, 0.1, 1), components.Seesaw{Axis: up, Speed: 2}}, geom.Vec3{}, geom.Vec3{}, 2},
	}
	for name, mount := range mounts {
		t.Run(name, func(t *testing.T) {
			sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
				w := sim.New(t, world.Config{Clock: clock, Gravity: mount.fall})
				m := gun(0.07)
				m.Muzzle = geom.Vec3{X: 1.5}
				w.Spawn(append([]any{m}, mount.components...)...)
				shots := watchShots(w)
				rate.RunUntil(t, w, 0.5)
				require.GreaterOrEqual(t, len(*shots), 8)
				for i, s := range *shots {
					fired := 0.07 * float64(i)
					turn := geom.AxisAngle(up, mount.spin*fired)
					muzzle := turn.Rotate(m.Muzzle)
					// The gun and the shot fall alike.
					launch := turn.Rotate(m.Launch).Add(up.Scale(mount.spin).Cross(muzzle))
					want := mount.drift.AddScaled(mount.fall, s.seen/2).Scale(s.seen).Add(muzzle).AddScaled(launch, s.seen-fired)
					require.InDelta(t, 0, s.at.Sub(want).Len(), 1e-9, "shot %d", i)
					require.InDelta(t, 0, s.velocity.Sub(launch.Add(mount.drift).AddScaled(mount.fall, s.seen)).Len(), 1e-9, "shot %d", i)
				}
			})
		})
	}
}

func TestShotFromAGunThatIsTurningFasterHasThatInstantsAim(t *testing.T) {
	w := sim.New(t, world.Config{Clock: schedule.Fixed{Dt: 0.1}})
	w.Spawn(gun(0.07), components.Seesaw{Axis: geom.Vec3{Z: 1}, Spring: 4, Speed: 1})
	shots := watchShots(w)
	sim.Steady(10).RunUntil(t, w, 1)
	for i, s := range *shots {
		assert.InDelta(t, 0.5*math.Sin(2*0.07*float64(i)), math.Atan2(s.velocity.Y, s.velocity.X), 2e-4)
	}
}

func TestTappingNeverFiresFasterThanInterval(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		w := sim.New(t, world.Config{Clock: clock})
		e, shots := w.Spawn(gun(0.2)), watchShots(w)
		sim.Hook(w, schedule.PrePhysics, func(t *schedule.Tick) { ecs.Get[components.Emitter](t, e).Firing = t.Frame%2 == 0 })
		rate.RunUntil(t, w, 2)
		require.GreaterOrEqual(t, len(*shots), 7)
		for i, s := range (*shots)[1:] {
			assert.GreaterOrEqual(t, (*shots)[i].from(3).X-s.from(3).X, 2-1e-9)
		}
	})
}

func TestTapShorterThanASubstepFiresOnce(t *testing.T) {
	w := sim.New(t, world.Config{})
	e, shots := w.Spawn(gun(0.2)), watchShots(w)
	require.NoError(t, w.Step(0.001))
	ecs.Get[components.Emitter](w, e).Firing = false
	sim.Run(t, w, 1)
	assert.Len(t, *shots, 1)

	ecs.Get[components.Emitter](w, e).Firing = true
	sim.Run(t, w, 0.1)
	require.Len(t, *shots, 2, "an idle gun saves no shots up")
	assert.InDelta(t, 0, (*shots)[1].from(1).X, 1e-9)
}

func TestNewIntervalHoldsAtOnce(t *testing.T) {
	w := sim.New(t, world.Config{})
	e, shots := w.Spawn(gun(math.Inf(1))), watchShots(w)
	sim.Run(t, w, 1)
	ecs.Get[components.Emitter](w, e).Interval = 0.1
	sim.Run(t, w, 0.05)
	ecs.Get[components.Emitter](w, e).Interval = 0.5
	sim.Run(t, w, 0.7)
	require.Len(t, *shots, 3)
	for i, fired := range []float64{0, 1, 1.5} {
		assert.InDelta(t, 0, (*shots)[i].from(fired).X, 1e-9)
	}
}

func TestTeleportedGunFiresFromItsNewPlaceWithNoVelocityGained(t *testing.T) {
	for _, mount := range [][]any{nil, {components.Body{}}, {components.Body{Kinematic: true}}, {sim.Ball(0.5)}} {
		w := sim.New(t, world.Config{})
		e, shots := w.Spawn(append(mount, gun(0.001))...), watchShots(w)
		sim.Hook(w, schedule.Substep, func(t *schedule.Tick) { ecs.Get[components.Position](t, e).Y += 10 })
		sim.Run(t, w, 0.05)
		require.Len(t, *shots, 50)
		for _, s := range *shots {
			assert.Equal(t, geom.Vec3{X: 10}, s.velocity)
			assert.InDelta(t, 10*s.seen/sim.Dt, s.at.Y, 1e-9)
		}
	}
}
