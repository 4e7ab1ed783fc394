package rigid_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// chain hangs twenty links of half a metre from the origin, the last of the given mass.
func chain(w *world.World, link shape.Shape, load float64) (top, end ecs.Entity) {
	for i := range 20 {
		mass := 1.0
		if i == 19 {
			mass = load
		}
		next := w.Spawn(components.Body{Mass: mass}, components.Collider{Shape: link}, sim.At(0, -0.25-0.5*float64(i), 0))
		joint := components.Joint{A: next, B: end, AnchorA: geom.Vec3{Y: 0.25}}
		end = next
		if i == 0 {
			top = w.Spawn(joint)
		} else {
			joint.AnchorB.Y = -0.25
			w.Spawn(joint)
		}
	}
	return top, end
}

func TestChainHoldsAHeavyLoad(t *testing.T) {
	links := map[string]shape.Shape{"capsule": shape.Capsule{Radius: 0.05, HalfHeight: 0.2}, "ball": shape.Sphere{Radius: 0.1}}
	for name, link := range links {
		for _, load := range []float64{1, 7, 30, 100, 290, 1000} {
			t.Run(fmt.Sprint(name, " ", load), func(t *testing.T) {
				w := sim.New(t, sim.Earth())
				top, end := chain(w, link, load)
				sim.Run(t, w, 9)
				var stretch, worstForce, worstStretch, fastest float64
				weight := (19 + load) * sim.G
				sim.EachSubstep(w, func(*schedule.Tick) {
					now := sim.Position(w, end).Len() - 9.75
					stretch, worstStretch = stretch+now/240, max(worstStretch, now)
					worstForce = max(worstForce, math.Abs(ecs.Get[components.Joint](w, top).Force/weight-1))
					fastest = max(fastest, sim.Velocity(w, end).Len())
				})
				sim.Run(t, w, 1)
				t.Logf("stretch %.3f mm, force off by %.2f%%", 1000*stretch, 100*worstForce)
				assert.Less(t, stretch, 1e-5)
				assert.Less(t, worstForce, 0.02)

				ecs.Get[components.Velocity](w, end).X = 1
				sim.Run(t, w, 20)
				t.Logf("nudged: stretch %.3f mm, speed %.2f", 1000*worstStretch, fastest)
				assert.Less(t, worstStretch, 1.5e-5)
				assert.Less(t, fastest, 1.1)
			})
		}
	}
}

func TestPendulumIsTheSameAtAnyMass(t *testing.T) {
	const angle = 0.3
	var paths [][]geom.Vec3
	for _, mass := range []float64{1e-4, 1, 1e6} {
		w := sim.New(t, sim.Earth())
		at := geom.Vec3{X: math.Sin(angle), Y: -math.Cos(angle)}
		bob := w.Spawn(components.Body{Mass: mass}, sim.Ball(0.02), components.Position(at))
		w.Spawn(components.Joint{A: bob, AnchorA: at.Neg()})
		var path []geom.Vec3
		sim.EachSubstep(w, func(*schedule.Tick) { path = append(path, sim.Position(w, bob)) })
		sim.Run(t, w, 20)
		paths = append(paths, path)

		var crossings []float64
		reach := 0.0
		for i := 1; i < len(path); i++ {
			if a, b := path[i-1].X, path[i].X; a > 0 && b <= 0 {
				crossings = append(crossings, (float64(i)+a/(a-b))*sim.Dt)
			}
			if i > len(path)-500 {
				reach = max(reach, path[i].X)
			}
		}
		period := (crossings[len(crossings)-1] - crossings[0]) / float64(len(crossings)-1)
		want := 2 * math.Pi * math.Sqrt((1+0.4*0.02*0.02)/sim.G) * (1 + angle*angle/16 + 11*math.Pow(angle, 4)/3072)
		t.Logf("period %.5f for %.5f, reach %.5f of %.5f", period, want, reach, at.X)
		assert.InEpsilon(t, want, period, 0.005)
		assert.InEpsilon(t, at.X, reach, 0.01, "it keeps its energy")
	}
	for i := range paths[0] {
		if d := max(paths[0][i].Sub(paths[1][i]).Len(), paths[2][i].Sub(paths[1][i]).Len()); d > 1e-4 {
			t.Fatalf("the paths are %g m apart in substep %d", d, i)
		}
	}
}
