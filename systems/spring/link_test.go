package spring_test

import (
	"fmt"
	"math"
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

func TestSoftLinkSwingsWithTheReducedMass(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		for _, clock := range []schedule.Clock{nil, schedule.SemiFixed{MaxDt: 1.0 / 52, MaxSubsteps: 4}} {
			w := form.World(t, clock)
			a, b := form.Spawn(w, 1, components.Velocity{X: -6}), form.Spawn(w, 3, sim.At(3, 0, 0), components.Velocity{X: 4})
			w.Spawn(components.SpringLink{A: a, B: b, Stiffness: 75, RestLength: 3})
			s := watchSwing(w, 20, func() float64 { return sim.Position(w, b).X - sim.Position(w, a).X - 3 })
			sim.Steady(30).RunUntil(t, w, 23)
			assert.InEpsilon(t, 1, s.amplitude, 0.01)
			assert.InEpsilon(t, 2*math.Pi/10, s.period(), 0.01)
			assert.InDelta(t, 6, sim.Velocity(w, a).X+3*sim.Velocity(w, b).X, 1e-3, "momentum")
		}
	})
}

func TestLinkStaysBoundedAtAnyStiffness(t *testing.T) {
	for _, form := range []sim.Form{sim.PointMass, sim.Free} {
		for _, k := range []float64{100, 1e3, 1e4, 1e5, 1e6, 1e9, 1e12} {
			for _, rest := range []float64{0, 2} {
				t.Run(fmt.Sprint(form, " ", k, " ", rest), func(t *testing.T) {
					w := form.World(t, schedule.Variable{MaxDt: 0.1})
					ghost := components.Layers{}
					link := components.SpringLink{Stiffness: k, RestLength: rest}
					link.A = form.Spawn(w, 1, ghost, components.Velocity{X: -1, Z: 2})
					link.B = form.Spawn(w, 1, ghost, sim.At(rest, 0, 0), components.Velocity{X: 1, Z: -2})
					w.Spawn(link)
					var fastest, longest float64
					sim.EachSubstep(w, func(*schedule.Tick) {
						fastest = max(fastest, sim.Velocity(w, link.A).Len())
						longest = max(longest, math.Abs(sim.Position(w, link.A).Sub(sim.Position(w, link.B)).Len()-rest))
					})
					sim.Rates()[5].RunUntil(t, w, 10)
					assert.Less(t, fastest, 1.1*math.Sqrt(5))
					assert.Less(t, longest, 1.1*math.Sqrt(10/k)+1e-4)
					assert.InDelta(t, 0, sim.Velocity(w, link.A).Add(sim.Velocity(w, link.B)).Len(), 1e-4, "momentum")
				})
			}
		}
	}
}

func TestOffCentreLinkTurnsItsBodiesAndKeepsTheirAngularMomentum(t *testing.T) {
	for _, k := range []float64{10, 1e3, 1e5, 1e12} {
		t.Run(fmt.Sprint(k), func(t *testing.T) {
			w := sim.Free.World(t, nil)
			a := sim.Free.Spawn(w, 1, components.Velocity{X: -1, Z: 1})
			b := sim.Free.Spawn(w, 1, sim.At(3, 0, 0), components.Velocity{X: 1, Z: -1})
			w.Spawn(components.SpringLink{A: a, B: b, AnchorA: geom.Vec3{Z: 0.5}, AnchorB: geom.Vec3{Z: 0.5}, Stiffness: k, RestLength: 3})
			const inertia = 0.4 * 0.5 * 0.5
			var energy, spin float64
			sim.EachSubstep(w, func(*schedule.Tick) {
				spin = max(spin, sim.Spin(w, a).Len())
				energy = max(energy, 0.5*(sim.Velocity(w, a).LenSq()+sim.Velocity(w, b).LenSq()+inertia*(sim.Spin(w, a).LenSq()+sim.Spin(w, b).LenSq())))
			})
			sim.Run(t, w, 10)
			var momentum geom.Vec3
			for _, e := range []ecs.Entity{a, b} {
				momentum = momentum.Add(sim.Position(w, e).Cross(sim.Velocity(w, e))).AddScaled(sim.Spin(w, e), inertia)
			}
			assert.Greater(t, spin, 1.0)
			assert.Less(t, energy, 2*1.05)
			assert.InEpsilon(t, 3, momentum.Y, 0.01)
		})
	}
}

func TestChainOfLinksSagsByItsLoads(t *testing.T) {
	for _, k := range []float64{1e3, 1e5, 1e12} {
		t.Run(fmt.Sprint(k), func(t *testing.T) {
			for name, clock := range sim.Clocks() {
				w := sim.New(t, world.Config{Clock: clock, Gravity: geom.Vec3{Y: -sim.G}})
				upper, lower := sim.PointMass.Spawn(w, 1, sim.At(0, -2, 0)), sim.Free.Spawn(w, 2, sim.At(0, -4, 0))
				w.Spawn(components.SpringLink{A: upper, Stiffness: k, Damping: 50, RestLength: 2})
				w.Spawn(components.SpringLink{A: lower, B: upper, Stiffness: k, Damping: 50, RestLength: 2})
				sim.Steady(30).RunUntil(t, w, 5)
				assert.InDelta(t, -2-3*sim.G/k, sim.Position(w, upper).Y, 0.03*sim.G/k+1e-6, name)
				assert.InDelta(t, -4-5*sim.G/k, sim.Position(w, lower).Y, 0.05*sim.G/k+1e-6, name)
				assert.InDelta(t, 0, sim.Velocity(w, lower).Y, 1e-4, name)
			}
		})
	}
}

func TestLinkGoesWithADespawnedEndUnlessItIsGivenAnother(t *testing.T) {
	sim.EachForm(t, func(t *testing.T, form sim.Form) {
		for _, mended := range []bool{false, true} {
			w := form.World(t, nil)
			a, b := form.Spawn(w, 1), form.Spawn(w, 1, sim.At(5, 0, 0))
			link := w.Spawn(components.SpringLink{A: a, B: b, Stiffness: 10, Damping: 6})
			sim.Run(t, w, 0.1)
			w.Despawn(b)
			speed := sim.Velocity(w, a).X
			if mended {
				ecs.Get[components.SpringLink](w, link).B = ecs.Entity{}
			}
			sim.Run(t, w, 5)
			require.Equal(t, mended, w.Alive(link))
			if mended {
				assert.InDelta(t, 0, sim.Position(w, a).X, 0.01)
			} else {
				assert.InDelta(t, speed, sim.Velocity(w, a).X, 1e-6)
			}
		}
	})
}
