package cluster_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/cluster"
	"github.com/fulcrum/fulcrum/cluster/internal/scenes"
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

func TestWhatIsOnRailsOrInTheRootMeetsWhatIsOnAnotherNode(t *testing.T) {
	t.Parallel()
	ball := components.Collider{Shape: shape.Sphere{Radius: 1}}
	seeds := map[string]func(b *scenes.Builder){
		"rails": func(b *scenes.Builder) {
			b.Add(components.In{Bubble: b.Spawn(components.Bubble{Reach: 50})}, components.Body{}, ball, scenes.Diary{})
			b.Add(components.Rails{Path: space.Drift{Position: space.At(geom.Vec3{X: -4000, Y: 1}), Velocity: geom.Vec3{X: 1000}}}, components.Body{}, ball, scenes.Diary{})
		},
		"ground": func(b *scenes.Builder) {
			for i, path := range []space.Drift{{}, {Position: space.At(geom.Vec3{X: -400, Y: 1}), Velocity: geom.Vec3{X: 100}}} {
				e := b.Add(components.In{Bubble: b.Spawn(components.Bubble{Path: path, Reach: 10, Auto: true})}, ball, scenes.Diary{})
				if i == 1 {
					ecs.Set(b, e, components.Body{})
				}
			}
		},
	}
	for name, spawn := range seeds {
		t.Run(name, func(t *testing.T) {
			cfg := Game{Dir: t.TempDir(), Speed: 0.01}.config()
			cfg.Seed = func(w *world.World) error { spawn(scenes.New(w, 0)); return nil }
			a, b := join(t, cfg, "a"), join(t, cfg, "b")
			require.NoError(t, a.HandOver(limited(t), thingsOn(t, a)[1].ID, "b"))
			require.Len(t, thingsOn(t, a), 1)
			cfg.Speed = math.Inf(1)
			c := join(t, cfg, "c")
			awaitTime(t, a, 5)
			require.NoError(t, c.Leave(limited(t)))

			w, err := cfg.World()
			require.NoError(t, err)
			defer w.Close()
			spawn(scenes.New(w, 0))
			require.NoError(t, w.Advance(5*240))
			want, found := things(w, ""), thingsOn(t, a, b)
			require.Len(t, found, 2)
			for _, thing := range want {
				last := len(thing.Places) - 1
				assert.Less(t, thing.Places[last].Sub(found[thing.Tag].Places[last]).Len(), 1e-3)
				if thing.Tag == 1 {
					assert.Greater(t, thing.Places[last].Sub(space.Coord{}).Y, 2.0, "it has glanced off")
				}
			}
		})
	}
	t.Run("root", func(t *testing.T) {
		cfg := Game{Dir: t.TempDir()}.config()
		nodes := []*cluster.Node{join(t, cfg, "a"), join(t, cfg, "b"), join(t, cfg, "c")}
		for i, node := range nodes {
			do(t, node, func(w *world.World) {
				w.Spawn(scenes.Tag{N: i}, components.Body{}, ball, components.Position{X: 1e3 * float64(i)})
			})
		}
		await(t, "they are on one node", func() bool {
			return slices.ContainsFunc(nodes, func(n *cluster.Node) bool { return len(thingsOn(t, n)) == 3 })
		})
	})
}

// A Gun launches a ball at a substep.
type Gun struct {
	Step     uint64
	Velocity geom.Vec3
}

func TestABodyThatIsLaunchedAtAnotherNodesBubbleHitsIt(t *testing.T) {
	t.Parallel()
	ball := components.Collider{Shape: shape.Sphere{Radius: 1}}
	for _, seed := range []uint64{*first, *first + 1} {
		cfg := with(Game{Dir: t.TempDir(), Speed: 0.001}.config(), func(w *world.World) {
			ecs.Register[Gun](w, "test.Gun")
			guns := ecs.NewQuery2[Gun, components.In](w, ecs.Reads[components.In]())
			w.Add(schedule.System{Name: "guns", Substep: func(t *schedule.Tick) {
				guns.Each(func(_ ecs.Entity, g *Gun, in *components.In) {
					if t.Step == g.Step {
						t.Spawn(*in, components.Body{Mass: 1}, ball, components.Position(g.Velocity.Unit().Scale(3)), components.Velocity(g.Velocity))
					}
				})
			}})
		})
		// The shot takes three frames, and leaves just after a survey, so it has arrived before the next.
		b := scenes.New(nil, seed)
		velocity := b.Direction().Scale(b.Spread(500, 5000))
		cfg.Seed = func(w *world.World) error {
			for n, at := range []geom.Vec3{{}, velocity.Scale(0.05)} {
				in := components.In{Bubble: w.Spawn(components.Bubble{Path: space.Drift{Position: space.At(at)}, Reach: velocity.Len() / 100, Auto: true})}
				w.Spawn(in, scenes.Tag{N: n}, components.Body{Mass: 1}, ball, Gun{Step: math.MaxUint64, Velocity: velocity})
			}
			return nil
		}
		target := join(t, cfg, "target")
		cfg.Speed = 1 // the gunner sets the pace, so the target's node is never ahead
		gunner := join(t, cfg, "gunner")
		require.NoError(t, target.HandOver(limited(t), thingsOn(t, target)[0].ID, "gunner"))
		do(t, gunner, func(w *world.World) {
			ecs.NewQuery1[Gun](w).Each(func(_ ecs.Entity, g *Gun) { g.Step = w.Steps()/24*24 + 49 })
		})
		awaitTime(t, gunner, gunner.Metrics().Time+0.8)
		await(t, "the target is found", func() (isFound bool) {
			for _, node := range []*cluster.Node{gunner, target} {
				do(t, node, func(w *world.World) {
					ecs.NewQuery1[scenes.Tag](w).Each(func(e ecs.Entity, tag *scenes.Tag) {
						if tag.N == 1 {
							isFound = true
							assert.InEpsilon(t, velocity.Len()/2, physics.Absolute(w, e).Velocity.Len(), 0.01, "equal masses that do not bounce share the speed")
						}
					})
				})
			}
			return isFound
		})
	}
}
