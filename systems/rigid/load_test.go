package rigid_test

import (
	"cmp"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/passive"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func TestWeldedCantileverDoesNotDroop(t *testing.T) {
	eachScaling(t, "count size mass", func(t *testing.T, k scaling) {
		w, count, mass := sim.New(t, sim.Earth()), k.of(20), 200*k.mass
		var root, tip ecs.Entity
		for i := range count {
			next := w.Spawn(components.Body{Mass: mass}, k.box(0.5, 0.4, 0.4), k.at(float64(i)+0.5, 0))
			weld := w.Spawn(physics.JointAt(w, next, tip, k.point(float64(i), 0, 0)), components.Weld{})
			root, tip = cmp.Or(root, weld), next
		}
		var droop passive.Peak
		sim.EachSubstep(w, func(tick *schedule.Tick) { droop.Note(math.Abs(sim.Position(w, tip).Y), tick.Time) })
		sim.Run(t, w, 5)
		t.Logf("droops %.3f mm", 1000*droop.Value)
		assert.Less(t, droop.Value, k.bound(0.01e-3, k.allowance(0.005)), "the droop")
		weight, length := float64(count)*mass*sim.G, float64(count)*k.size
		assert.InEpsilon(t, weight, readout(w, root).Force, 0.01, "the force at the root")
		assert.InEpsilon(t, weight*length/2, readout(w, root).Torque, 0.01, "the torque at the root")
	})
}

func TestLightChainOfAHundredLinksHoldsATonne(t *testing.T) {
	eachScaling(t, "count size mass", func(t *testing.T, k scaling) {
		w, count, mass := sim.New(t, sim.Earth()), k.of(100), 1000*k.mass
		var top, last ecs.Entity
		for i := range count {
			y := -0.1 * float64(i)
			link := w.Spawn(components.Body{Mass: 0.2}, k.box(0.015, 0.045, 0.015), k.at(0, y-0.05))
			top, last = cmp.Or(top, w.Spawn(physics.JointAt(w, link, last, k.point(0, y, 0)))), link
		}
		length := 0.1 * float64(count)
		load := w.Spawn(components.Body{Mass: mass}, k.box(0.25, 0.25, 0.25), k.at(0, -length-0.25))
		w.Spawn(physics.JointAt(w, load, last, k.point(0, -length, 0)))

		var stretch passive.Peak
		sim.EachSubstep(w, func(tick *schedule.Tick) {
			stretch.Note(physics.CurrentPose(w, load).Apply(k.point(0, 0.25, 0)).Len()-length*k.size, tick.Time)
		})
		sim.Run(t, w, 2)
		t.Logf("stretches %.2f mm", 1000*stretch.Value)
		require.Less(t, stretch.Value, k.allowance(0.01), "the stretch")
		assert.InEpsilon(t, (mass+0.2*float64(count))*sim.G, readout(w, top).Force, 0.01, "the force at the top")

		ecs.Set(w, load, components.Velocity{X: math.Sqrt(k.size)})
		r := passive.Watch(w, (length+0.5)*k.size)
		sim.Run(t, w, k.seconds(8))
		assert.Less(t, stretch.Value, k.allowance(0.01), "the stretch as it swings")
		assertNoGain(t, r)
	})
}

// hoist hangs a load by slings from a 5 kg hook, and the hook from a rope that only its motor keeps from paying out.
func hoist(w *world.World, k scaling) (load, winch ecs.Entity, weight float64) {
	mass, slings := 5000*k.mass, k.of(4)
	weight = (mass + 5) * sim.G
	hook := w.Spawn(components.Body{Mass: 5}, sim.Ball(0.1*k.size), k.at(0, -5))
	load = w.Spawn(components.Body{Mass: mass}, k.box(1, 0.5, 1), k.at(0, -7.5))
	for i := range slings {
		eye := geom.AxisAngle(aboutY.Axis, 2*math.Pi*float64(i)/float64(slings)).Rotate(k.point(0.7, 0.5, 0.7))
		w.Spawn(components.Joint{A: load, B: hook, AnchorA: eye}, components.Rope{Length: eye.Sub(k.point(0, 2.5, 0)).Len()})
	}
	return load, w.Spawn(components.Joint{A: hook}, components.Rope{Length: 20 * k.size}, components.Motor{MaxForce: 2 * weight}), weight
}

func TestStoppedWinchHoldsFiveTonnesOnSlings(t *testing.T) {
	eachScaling(t, "count size mass", func(t *testing.T, k scaling) {
		w := sim.New(t, sim.Earth())
		load, winch, weight := hoist(w, k)
		sim.Run(t, w, 2)
		settled := sim.Position(w, load).Y
		var chatter passive.Peak
		sim.EachSubstep(w, func(tick *schedule.Tick) { chatter.Note(math.Abs(readout(w, winch).Force/weight-1), tick.Time) })
		sim.Run(t, w, k.seconds(60))
		assert.InDelta(t, -7.5*k.size, settled, 0.01*k.size, "the height once it has taken the load")
		assert.InDelta(t, settled, sim.Position(w, load).Y, 0.001*k.size, "the height at the end")
		assert.Less(t, chatter.Value, 0.01, "the error in the force")
	})
}

func TestSleepingWinchReadsItsLoad(t *testing.T) {
	eachScaling(t, "count size mass", func(t *testing.T, k scaling) {
		w := drowsy(t)
		load, winch, weight := hoist(w, k)
		runUntilAsleep(t, w, load, 5)
		sim.Run(t, w, 1)
		assert.True(t, asleep(w, load), "asleep")
		assert.InDelta(t, -7.5*k.size, sim.Position(w, load).Y, 0.01*k.size, "the height")
		assert.InEpsilon(t, weight, readout(w, winch).Force, 0.01, "the force")
	})
}
