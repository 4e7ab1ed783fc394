package misuse

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/ragdoll"
	"github.com/fulcrum/fulcrum/systems/vehicle"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/replay"
	"github.com/fulcrum/fulcrum/world/replicate"
	"github.com/fulcrum/fulcrum/world/rollback"
)

// A call is a function with good arguments. A bench among them stays as it is.
type call struct {
	name      string
	function  any
	arguments []any
}

func callOf(name string, function any, arguments ...any) call { return call{name, function, arguments} }

// eachVariant makes the call with one argument extreme at a time, and has its results checked.
// A panic is allowed only if it is one that tells the programmer what to do.
func (f call) eachVariant(t *testing.T, entities []ecs.Entity, before func(), check func(v variant, results []reflect.Value)) {
	function := reflect.ValueOf(f.function)
	var good []reflect.Value
	for i, argument := range f.arguments {
		good = append(good, reflect.ValueOf(argument).Convert(function.Type().In(i)))
	}
	for i, argument := range f.arguments {
		if _, isBench := argument.(*bench); isBench {
			continue
		}
		for _, v := range variantsOf(good[i], entities...) {
			before()
			err := attempt(func() { check(v, function.Call(slices.Replace(slices.Clone(good), i, i+1, v.Value))) })
			if err != nil && !strings.HasPrefix(err.Error(), "nothing panics: fulcrum: ") {
				t.Errorf("%s, with argument %d %v: %v", f.name, i, v, err)
			}
		}
	}
}

func refused(results []reflect.Value) bool {
	err, _ := results[len(results)-1].Interface().(error)
	return err != nil
}

// yard returns a bench with a collider of each kind about the origin.
func yard(t *testing.T) *bench {
	b := newBench(t, world.Config{Gravity: earth, Workers: 1})
	hull, err := shape.NewHull(tetrahedron)
	require.NoError(t, err)
	compound, err := shape.NewCompound(shape.Part{Shape: hull}, shape.Part{Shape: crate.Shape, Pose: geom.Pose{Position: up}})
	require.NoError(t, err)
	for i, s := range []shape.Shape{sim.Grid(t, 4, 4, 3, 3), compound, shape.Capsule{Radius: 0.2, HalfHeight: 1}, shape.Cylinder{Radius: 1, HalfHeight: 0.1}} {
		b.Spawn(c.Collider{Shape: s}, sim.At(-0.5*float64(i), 0.1, 0))
	}
	b.Spawn(c.Attractor{GM: 1, Path: space.Drift{Position: space.At(up.Scale(100))}})
	require.NoError(t, b.Advance(2))
	return b
}

var tetrahedron = []geom.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}}

func TestExtremeValuesInEveryQuery(t *testing.T) {
	b := yard(t)
	hash, root, turn := b.Hash(), physics.Root(b), geom.AxisAngle(up, 1)
	ray := physics.Ray{Origin: geom.Vec3{X: 0.3, Y: 3, Z: 0.1}, Direction: geom.Vec3{X: -0.2, Y: -1}, Length: 5}
	for _, query := range []call{
		callOf("Raycast", physics.Raycast, b, ray),
		callOf("ShapeCast of a ball", physics.ShapeCast, b, shape.Sphere{Radius: 0.3}, turn, ray),
		callOf("ShapeCast of a box", physics.ShapeCast, b, crate.Shape, turn, ray),
		callOf("Overlaps", physics.Overlaps, b, physics.Region{Shape: shape.Capsule{Radius: 0.5, HalfHeight: 1}, Margin: 0.1}, []physics.Hit(nil)),
		callOf("Closest", physics.Closest, b, physics.Vicinity{Point: ray.Origin, Radius: 5}),
		callOf("VelocityAt", physics.VelocityAt, b, b.ball, up), callOf("Fall", physics.Fall, b, root, up, up, 1.0, 0.001),
		callOf("GravityAt", physics.GravityAt, b, root, up), callOf("ApparentGravityAt", physics.ApparentGravityAt, b, root, up),
		callOf("Dominant", physics.Dominant, b, space.At(up)), callOf("Seen", physics.Seen, b, physics.Eye{}, b.ball),
		callOf("JointAt", physics.JointAt, b, b.ball, b.floor, up), callOf("MassOf", physics.MassOf, b, b.ball),
		callOf("Pose", physics.Pose, b, b.ball), callOf("Absolute", physics.Absolute, b, b.ball), callOf("ResponseOf", physics.ResponseOf, b, b.ball),
		callOf("FilterFor", physics.FilterFor, b, b.ball), callOf("GroundVelocity", physics.GroundVelocity, b, root),
		callOf("WheelPose", vehicle.WheelPose, b, b.ball, 0),
	} {
		query.eachVariant(t, []ecs.Entity{b.ball, b.floor, b.dead, root}, func() {}, func(_ variant, results []reflect.Value) {
			switch found := results[0].Interface().(type) {
			case physics.Hit:
				demandFinite("hits are finite", found.Entity, found)
			case []physics.Hit:
				for _, hit := range found {
					demandFinite("hits are finite", hit.Entity, hit)
				}
			}
		})
		require.Equal(t, hash, b.Hash(), query.name)
	}
}

func TestExtremeValuesInEveryCommand(t *testing.T) {
	b := yard(t)
	b.Spawn(resting, c.Emitter{Interval: 0.001, Firing: true, Launch: geom.Vec3{X: 100}, Shot: bullet})
	start := b.Snapshot(nil)
	dropped := func(s shape.Shape, err error) error {
		if err == nil {
			b.Spawn(c.Collider{Shape: s}, c.Body{Kinematic: shape.MassOf(s).Volume == 0}, resting)
		}
		return err
	}
	for _, command := range []call{
		callOf("AddForceAt", physics.AddForceAt, b, b.ball, up, up), callOf("AddImpulseAt", physics.AddImpulseAt, b, b.ball, up, up),
		callOf("SetGravity", physics.SetGravity, b, earth), callOf("Transfer", physics.Transfer, b, b.ball, physics.Root(b)),
		callOf("SetAir", physics.SetAir, b, physics.Air{Density: 1, SpeedOfSound: 300}),
		callOf("SetTimeScale", b.SetTimeScale, 1.0), callOf("Step", b.Step, 0.01),
		callOf("ragdoll.Spawn", ragdoll.Spawn, b, arm(), ragdoll.Start{Pose: make([]geom.Quat, 2)}),
		callOf("NewHull", func(points []geom.Vec3) error { return dropped(shape.NewHull(points)) }, tetrahedron),
		callOf("NewMesh", func(v []geom.Vec3, f [][3]int) error { return dropped(shape.NewMesh(v, f)) }, tetrahedron, [][3]int{{0, 1, 2}, {3, 1, 2}}),
		callOf("NewHeightField", func(h [][]float64, gap float64) error { return dropped(shape.NewHeightField(h, gap)) }, [][]float64{{0, 0}, {0, 1}}, 1.0),
		callOf("NewCompound", func(parts []shape.Part) error { return dropped(shape.NewCompound(parts...)) }, []shape.Part{{Shape: crate.Shape}}),
	} {
		command.eachVariant(t, []ecs.Entity{b.floor, b.dead}, func() {
			require.NoError(t, b.SetTimeScale(1))
			require.NoError(t, b.Restore(start))
		}, func(v variant, results []reflect.Value) {
			if len(results) > 0 && refused(results) {
				return
			}
			demand(len(b.survive()) > 0 || !v.isNaN(), "a NaN is reported", "nothing was")
			if strings.HasPrefix(command.name, "Set") { // a save must hold whatever was accepted
				must(b.Load(strings.NewReader(saved(b.World))))
				must(b.Load(sim.SaveOfOtherRelease(b.World)))
			}
		})
	}
}

func saved(w *world.World) string {
	var file strings.Builder
	must(w.Save(&file))
	return file.String()
}

func TestExtremeValuesInEveryConfig(t *testing.T) {
	b := newBench(t, world.Config{Gravity: earth, Workers: 1})
	b.Spawn(c.Body{}, c.Spring{Stiffness: 1}, resting, replicate.ID(1))
	b.Spawn(resting, c.Emitter{Interval: 0.1, Firing: true, Launch: geom.Vec3{X: 100}, Shot: bullet})
	b.Spawn(c.Joint{A: b.ball, AnchorB: resting.Vec(), AnchorA: geom.Vec3{X: -1}})
	start := b.Snapshot(nil)
	under := func(clock schedule.Clock, elapsed float64) error {
		if err := b.SetClock(clock); err != nil {
			return err
		}
		defer demandFiniteMotion(b.World)
		return b.Step(elapsed)
	}
	for _, setting := range []call{
		callOf("world.New", func(cfg world.Config) error {
			w, err := world.New(cfg)
			if err == nil {
				defer w.Close()
				other := bench{World: w}
				other.furnish()
				other.Spawn(bullet, resting, c.Velocity{X: 20})
				other.survive()
			}
			return err
		}, world.Config{Gravity: earth, Air: physics.Air{Density: 1, SpeedOfSound: 300}, Workers: 1}),
		callOf("Fixed", under, schedule.Fixed{Dt: sim.Dt}, 0.01),
		callOf("SemiFixed", under, schedule.SemiFixed{MaxDt: sim.Dt, MaxSubsteps: 2}, 0.01),
		callOf("SemiFixed, stretching", under, schedule.SemiFixed{MaxDt: sim.Dt, MaxSubsteps: 1, Stretch: true}, 0.01),
		callOf("Variable", under, schedule.Variable{MaxDt: 0.1}, 0.01),
		callOf("Locked", under, schedule.Locked{Dt: sim.Dt, Count: 1}, 0.01),
		callOf("Run", func(pacing schedule.Pacing) error {
			ctx, cancel := context.WithCancel(t.Context())
			cancel()
			if err := b.Run(ctx, pacing); err != ctx.Err() { //nolint:errorlint // it is returned as it is
				return err
			}
			return nil
		}, schedule.Pacing{}),
		callOf("replicate.NewSender", func(format replicate.Format) error {
			sender, err := replicate.NewSender(b.World, ecs.Entity{}, format)
			if err == nil {
				_, err = sender.Packets()
			}
			return err
		}, replicate.Format{Origin: space.Drift{}}),
		callOf("replay.Record", func(cfg replay.Config) (*replay.Recorder[bool], error) {
			return replay.Record[bool](b.World, io.Discard, cfg)
		}, replay.Config{}),
		callOf("rollback.New", func(cfg rollback.Config[bool]) (*rollback.Session[bool], error) { return rollback.New(b.World, cfg) },
			rollback.Config[bool]{Players: 2, Apply: func(uint64, []bool) {}}),
	} {
		setting.eachVariant(t, nil, func() {
			require.NoError(t, b.SetClock(nil))
			require.NoError(t, b.Restore(start))
		}, func(v variant, results []reflect.Value) {
			demand(!v.isNaN() || refused(results), "a NaN is refused", "%s", fmt.Sprint(results))
		})
	}
}
