package projectile_test

import (
	"encoding/csv"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func TestG7MatchesThePublishedTable(t *testing.T) {
	for _, clock := range []schedule.Clock{nil, schedule.Fixed{Dt: 1.0 / 50}, schedule.SemiFixed{MaxDt: 1.0 / 52, MaxSubsteps: 4}} {
		sim.EachRate(t, func(t *testing.T, rate sim.Rate) {
			w := sim.New(t, world.Config{Clock: clock, Gravity: geom.Vec3{Y: -9.80665}, Air: physics.Air{Density: 1.21885, SpeedOfSound: 340.294}})
			sin, cos := math.Sincos(0.00181133)
			e := w.Spawn(components.Projectile{Drag: components.G7, Ballistic: 326.927}, sim.At(0, -0.08128, 0), components.Velocity{X: 975.36 * cos, Y: 975.36 * sin})
			var was, then shot
			sim.EachSubstep(w, func(t *schedule.Tick) {
				now := shot{t.Time, sim.Position(t, e), sim.Velocity(t, e)}
				if share := (914.4 - was.at.X) / (now.at.X - was.at.X); share > 0 && share <= 1 {
					then = shot{was.seen + share*t.Dt, was.at.Lerp(now.at, share), was.velocity.Lerp(now.velocity, share)}
				}
				was = now
			})
			rate.RunUntil(t, w, 1.2)
			assert.InDelta(t, -3.955, then.at.Y, 0.01)
			assert.InDelta(t, 675.2, then.velocity.Len(), 0.3)
			assert.InDelta(t, 1.127, then.seen, 0.001)
		})
	}
}

func TestDragFollowsTheReferenceCurves(t *testing.T) {
	file, err := os.Open("../../../shared/reference/drag.csv")
	if err != nil {
		t.Skip("the reference data is absent")
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	require.NoError(t, err)
	for _, row := range rows[1:] {
		mach, _ := strconv.ParseFloat(row[1], 64)
		cd, _ := strconv.ParseFloat(row[2], 64)
		w, speed := sim.New(t, world.Config{Clock: schedule.Locked{Dt: 1e-6}}), max(340.294*mach, 0.01)
		model := map[string]components.DragModel{"G1": components.G1, "G7": components.G7}[row[0]]
		e := w.Spawn(components.Projectile{Drag: model, Ballistic: 300}, components.Velocity{X: speed})
		require.NoError(t, w.Advance(1))
		assert.InEpsilon(t, math.Pi/8*1.225*cd*speed*speed/300, (speed-sim.Velocity(w, e).X)/1e-6, 1e-4, row)
	}
}

func TestWindIsOnlyAChangeOfFrame(t *testing.T) {
	fly := func(wind geom.Vec3) geom.Vec3 {
		w := sim.New(t, world.Config{Gravity: geom.Vec3{Y: -sim.G}, Air: physics.Air{Wind: wind}})
		e := w.Spawn(components.Projectile{Drag: components.G1, Ballistic: 100}, components.Velocity(wind.Add(geom.Vec3{X: 500})))
		sim.Run(t, w, 2)
		return sim.Position(w, e).AddScaled(wind, -2)
	}
	still := fly(geom.Vec3{})
	assert.Less(t, still.X, 700.0)
	assert.InDelta(t, 0, fly(geom.Vec3{X: -20, Z: 15}).Sub(still).Len(), 1e-9)
}

func TestFeatherSettlesAtItsTerminalSpeedAndNeverTurnsBack(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		w := sim.New(t, world.Config{Clock: clock, Gravity: geom.Vec3{Y: -sim.G}})
		e := w.Spawn(components.Projectile{Drag: components.G7, Ballistic: 1e-3}, components.Velocity{X: 1000})
		sim.EachSubstep(w, func(*schedule.Tick) { require.GreaterOrEqual(t, sim.Velocity(w, e).X, 0.0) })
		rate.RunUntil(t, w, 1)
		assert.InEpsilon(t, -math.Sqrt(sim.G*1e-3/(math.Pi/8*1.225*0.1198)), sim.Velocity(w, e).Y, 1e-3)
	})
}

// impacts runs a world for a time, and returns the impacts in it.
func impacts(t *testing.T, w *world.World, rate sim.Rate, seconds float64) []components.Impact {
	t.Helper()
	reader := ecs.Watch[components.Impact](w)
	defer reader.Close()
	rate.RunUntil(t, w, seconds)
	return slices.Collect(reader.Read())
}

func TestBulletHitsAThinWallOnceAndOnTime(t *testing.T) {
	wall := sim.Box(0.0005, 1, 1)
	upright := components.Rotation(geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2))
	walls := map[string]struct {
		components []any
		time       float64
	}{
		"static":   {[]any{wall}, 123.4555 / 1000},
		"mesh":     {[]any{components.Collider{Shape: sim.Grid(t, 2, 2, 4, 4)}, upright}, 123.456 / 1000},
		"dynamic":  {[]any{wall, components.Body{Mass: 5}}, 123.4555 / 1000},
		"sleeping": {[]any{wall, components.Body{Mass: 5}, components.Asleep{}}, 123.4555 / 1000},
		"oncoming": {[]any{wall, components.Body{Kinematic: true}, components.Velocity{X: -300}}, 123.4555 / 1300},
		"fleeing":  {[]any{wall, components.Body{Kinematic: true}, components.Velocity{X: 300}}, 123.4555 / 700},
		"crossing": {[]any{wall, components.Body{Kinematic: true}, components.Velocity{Z: -500}, sim.At(123.456, 0, 61.7)}, 123.4555 / 1000},
	}
	for name, c := range walls {
		t.Run(name, func(t *testing.T) {
			sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
				w := sim.New(t, world.Config{Clock: clock})
				w.Spawn(wall, sim.At(250, 0, 0))
				target := w.Spawn(c.components...)
				ecs.Get[components.Position](w, target).X = 123.456
				bullet := w.Spawn(components.Projectile{Mass: 0.01}, components.Velocity{X: 1000})
				hits := impacts(t, w, rate, 0.3)
				require.Len(t, hits, 1)
				hit := hits[0]
				assert.Equal(t, [3]ecs.Entity{bullet, target, physics.Root(w)}, [3]ecs.Entity{hit.Projectile, hit.Target, hit.Bubble})
				assert.InDelta(t, c.time, hit.Time, 1e-6)
				assert.InDelta(t, 0, hit.Point.Sub(geom.Vec3{X: 1000 * c.time}).Len(), 1e-3)
				assert.InDelta(t, -1, hit.Normal.X, 1e-9)
				assert.Equal(t, geom.Vec3{X: 1000}, hit.Velocity)
				assert.False(t, w.Alive(bullet))
				if body, _ := ecs.Peek[components.Body](w, target); body.Mass > 0 {
					assert.InDelta(t, 2, sim.Velocity(w, target).X, 1e-9)
				}
			})
		})
	}
}

func TestBodyOrSeesawThatIsHitTakesTheMomentum(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		w := sim.New(t, world.Config{Clock: clock})
		ball := w.Spawn(components.Body{Mass: 5}, sim.Ball(0.5), sim.At(10, 0, 0))
		plank := w.Spawn(sim.Box(2, 0.0005, 1), components.Seesaw{Axis: geom.Vec3{Z: 1}, Sensitivity: 0.1}, sim.At(0, -10, 0))
		w.Spawn(components.Projectile{Mass: 0.01}, sim.At(0, 0.3, 0), components.Velocity{X: 1000})
		w.Spawn(components.Projectile{Mass: 0.01}, sim.At(0.5, 0, 0), components.Velocity{X: 100, Y: -1000})
		require.Len(t, impacts(t, w, rate, 0.2), 2)
		assert.InDelta(t, 2, sim.Velocity(w, ball).X, 1e-9)
		assert.InDelta(t, -10*0.3/(0.4*5*0.25), sim.Spin(w, ball).Z, 1e-6)
		assert.InEpsilon(t, -0.1*1.5*10, ecs.Get[components.Seesaw](w, plank).Speed, 1e-4)
	})
}

func TestFallingShotLandsOnTime(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		w := sim.New(t, world.Config{Clock: clock, Gravity: geom.Vec3{Y: -sim.G}})
		sim.Floor(w)
		w.Spawn(components.Projectile{Radius: 0.25}, sim.At(0, 2.25, 0), components.Velocity{X: 5})
		hits := impacts(t, w, rate, 1)
		require.Len(t, hits, 1)
		assert.InDelta(t, math.Sqrt(4/sim.G), hits[0].Time, 1e-6)
		assert.InDelta(t, -math.Sqrt(4*sim.G), hits[0].Velocity.Y, 1e-4)
		assert.InDelta(t, 0, hits[0].Point.Y, 1e-6)
	})
}

func TestRadiusCatchesWhatAPointWouldMiss(t *testing.T) {
	w := sim.New(t, world.Config{})
	w.Spawn(sim.Ball(0.3), sim.At(10, 0.4, 0))
	thin, fat := w.Spawn(components.Projectile{Radius: 0.09}, components.Velocity{X: 100}), w.Spawn(components.Projectile{Radius: 0.2}, components.Velocity{X: 100})
	hits := impacts(t, w, sim.Steady(60), 0.2)
	require.Len(t, hits, 1)
	assert.Equal(t, fat, hits[0].Projectile)
	assert.InDelta(t, 9.7/100, hits[0].Time, 1e-6)
	assert.InDelta(t, 0, hits[0].Normal.Sub(geom.Vec3{X: -0.6, Y: -0.8}).Len(), 1e-4)
	assert.True(t, w.Alive(thin))
}

func TestLifetimeEndsAtItsInstantAndSendsNothing(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		w := sim.New(t, world.Config{Clock: clock})
		w.Spawn(sim.Box(1, 1, 1), sim.At(13.34, 0, 0))
		going := components.Velocity{X: 100}
		short, long := w.Spawn(components.Projectile{Lifetime: 0.12339}, going), w.Spawn(components.Projectile{Lifetime: 0.12341}, going)
		lasting := w.Spawn(components.Projectile{Lifetime: 5})
		hits := impacts(t, w, rate, 0.2)
		require.Len(t, hits, 1)
		assert.Equal(t, long, hits[0].Projectile)
		assert.False(t, w.Alive(short))
		assert.InDelta(t, 5-w.Time(), ecs.Get[components.Projectile](w, lasting).Lifetime, 1e-9)
	})
}

func TestShotPassesItsOwnerSensorsAndOtherLayers(t *testing.T) {
	w := sim.New(t, world.Config{})
	owner := w.Spawn(sim.Ball(1))
	w.Spawn(components.Collider{Shape: shape.Sphere{Radius: 1}, Sensor: true}, sim.At(3, 0, 0))
	w.Spawn(sim.Ball(1), sim.At(6, 0, 0), components.Layers{Member: 2, Mask: components.AllLayers})
	target, m := w.Spawn(sim.Ball(1), sim.At(9, 0, 0)), gun(10)
	m.Shot.Owner = owner
	emitter := w.Spawn(m, components.Layers{Member: 1, Mask: 1})
	hits := impacts(t, w, sim.Steady(60), 1)
	require.Len(t, hits, 1)
	assert.Equal(t, [3]ecs.Entity{target, owner, emitter}, [3]ecs.Entity{hits[0].Target, hits[0].Owner, hits[0].Emitter})
	assert.InDelta(t, 0.8, hits[0].Time, 1e-6)
}

func TestImpactsComeInOrderOfTimeWithAnyNumberOfWorkers(t *testing.T) {
	run := func(workers int) []components.Impact {
		w := sim.New(t, world.Config{Workers: workers})
		w.Spawn(sim.Box(1, 1, 1), sim.At(20, 0, 0))
		for i := range 1000 {
			w.Spawn(components.Projectile{}, components.Velocity{X: 500 + float64(i)})
		}
		return impacts(t, w, sim.Steady(60), 0.1)
	}
	hits := run(1)
	require.Len(t, hits, 1000)
	for i, hit := range hits {
		require.InDelta(t, 19/float64(1499-i), hit.Time, 1e-9)
	}
	assert.Equal(t, hits, run(3))
}

func TestShotMeetsATurningBladeWhereItThenIs(t *testing.T) {
	sim.EachClock(t, func(t *testing.T, clock schedule.Clock, rate sim.Rate) {
		for _, spin := range []float64{5, 50} {
			w := sim.New(t, world.Config{Clock: clock})
			const arrival = 0.137
			level := components.Rotation(geom.AxisAngle(geom.Vec3{Z: 1}, -spin*arrival))
			w.Spawn(components.Body{Kinematic: true}, sim.Box(2, 0.05, 0.001), level, components.Spin{Z: spin}, sim.At(0, 0, 0.001))
			for _, at := range []geom.Vec3{{X: 1.9}, {X: 1.9, Y: 0.1}, {X: 1.9, Y: -0.1}} {
				w.Spawn(components.Projectile{}, sim.At(at.X, at.Y, -1000*arrival), components.Velocity{Z: 1000})
			}
			hits := impacts(t, w, rate, 0.3)
			require.Len(t, hits, 1, "at %v rad/s", spin)
			assert.InDelta(t, 0, hits[0].Point.Sub(geom.Vec3{X: 1.9}).Len(), 0.01)
		}
	})
}

func TestShotIgnoresTheWayThatATargetWasTeleported(t *testing.T) {
	for _, kind := range [][]any{nil, {components.Body{}}, {components.Body{Kinematic: true}}} {
		w := sim.New(t, world.Config{})
		e := w.Spawn(append(kind, sim.Ball(1), sim.At(0, 5, 0))...)
		w.Spawn(components.Projectile{Radius: 0.1})
		sim.Hook(w, schedule.Substep, func(t *schedule.Tick) { ecs.Get[components.Position](t, e).Y *= -1 })
		assert.Empty(t, impacts(t, w, sim.Steady(60), 0.1))
	}
}

func TestShotFromASurfaceHitsItOnlyIfAimedIntoIt(t *testing.T) {
	w := sim.New(t, world.Config{})
	w.Spawn(sim.Box(1, 1, 1))
	w.Spawn(components.Projectile{Radius: 0.1}, sim.At(1.05, 0, 0), components.Velocity{X: 100})
	inward := w.Spawn(components.Projectile{Radius: 0.1}, sim.At(1.05, 0, 0), components.Velocity{X: -100})
	hits := impacts(t, w, sim.Steady(60), 0.1)
	require.Len(t, hits, 1)
	assert.Equal(t, inward, hits[0].Projectile)
	assert.Zero(t, hits[0].Time)
}
