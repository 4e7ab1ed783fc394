package rigid_test

import (
	"cmp"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/passive"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
)

func TestCrankedFourBarKeepsItsPinsTogether(t *testing.T) {
	eachScaling(t, "size mass speed", func(t *testing.T, k scaling) {
		w, speed := sim.New(t, sim.Earth()), 30*k.speed
		// A crank of 0.3, a coupler of 1.04 and a rocker of 0.7, on pins 1 apart. By Grashof's rule the crank can go right round.
		pins := []geom.Vec3{{}, k.point(0, 0.3, 0), k.point(0.96, 0.7, 0), k.point(1, 0, 0)}
		var crank, last ecs.Entity
		for i, from := range pins[:3] {
			span := pins[i+1].Sub(from)
			bar := w.Spawn(components.Body{Mass: k.mass}, sim.Box(span.Len()/2, 0.02*k.size, 0.02*k.size),
				components.Position(from.AddScaled(span, 0.5)), components.Rotation(geom.AxisAngle(aboutZ.Axis, math.Atan2(span.Y, span.X))),
				components.Layers{}) // the bars pass each other
			crank, last = cmp.Or(crank, w.Spawn(physics.JointAt(w, bar, last, from), aboutZ)), bar
		}
		w.Spawn(physics.JointAt(w, last, ecs.Entity{}, pins[3]), aboutZ)

		ample := 10 * k.mass * k.size * (k.size*speed*speed + sim.G)
		sim.EachSubstep(w, func(tick *schedule.Tick) { // it comes up to speed in a second
			ecs.Set(w, crank, components.Motor{Speed: speed * min(1, tick.Time), MaxForce: ample})
		})
		r := passive.Watch(w, 0)
		sim.Run(t, w, 5)
		t.Logf("the widest gap is %.3f mm", 1000*r.WidestGap().Value)
		assert.Less(t, r.WidestGap().Value, k.bound(0.12e-3, 0.001*k.size), "the widest gap")
		assert.InEpsilon(t, 4.5*speed, readout(w, crank).Travel, 0.01, "the crank's angle")
	})
}
