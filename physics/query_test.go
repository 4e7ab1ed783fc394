package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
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

// clutter is a world of assorted colliders, which it can also search by brute force.
type clutter struct {
	*world.World
	random *rand.Rand
	all    []ecs.Entity
}

func (c *clutter) vector(reach float64) geom.Vec3 {
	return geom.Vec3{X: 2*c.random.Float64() - 1, Y: 2*c.random.Float64() - 1, Z: 2*c.random.Float64() - 1}.Scale(reach)
}

func (c *clutter) solid() shape.Shape {
	size := c.vector(1).Abs().Add(geom.Vec3{X: 0.1, Y: 0.1, Z: 0.1})
	return []shape.Shape{
		shape.Sphere{Radius: size.X}, shape.Box{Half: size},
		shape.Capsule{Radius: size.X, HalfHeight: size.Y}, shape.Cylinder{Radius: size.X, HalfHeight: size.Y},
	}[c.random.IntN(4)]
}

func (c *clutter) add() {
	parts := []any{components.Collider{Shape: c.solid()}, components.Position(c.vector(9)), components.Rotation(geom.FromRotationVector(c.vector(3)))}
	switch c.random.IntN(4) {
	case 0:
		parts = append(parts, components.Body{}, components.Velocity(c.vector(9)), components.Spin(c.vector(3)))
	case 1:
		parts = append(parts, components.Body{Kinematic: true}, components.Velocity(c.vector(9)), components.Spin(c.vector(3)))
	case 2:
		parts = append(parts, components.Body{}, components.Asleep{})
	}
	c.all = append(c.all, c.Spawn(parts...))
}

func newClutter(t *testing.T, seed uint64) *clutter {
	c := &clutter{World: sim.New(t, world.Config{Workers: 4}), random: rand.New(rand.NewPCG(seed, 1))}
	for range 150 {
		c.add()
	}
	return c
}

// meddle spawns, moves, turns, reshapes, strips or despawns a collider.
func (c *clutter) meddle() ecs.Entity {
	e := c.all[c.random.IntN(len(c.all))]
	switch c.random.IntN(7) {
	case 0, 1:
		c.add()
		return c.all[len(c.all)-1]
	case 2:
		ecs.Set(c, e, components.Position(c.vector(9)))
	case 3:
		ecs.Set(c, e, components.Rotation(geom.FromRotationVector(c.vector(3))))
	case 4:
		ecs.Set(c, e, components.Collider{Shape: c.solid()})
	case 5:
		ecs.Remove[components.Collider](c, e)
	case 6:
		c.Despawn(e)
	}
	return e
}

// signedDistance is that of a point from an entity's collider, by the textbook formulas; +Inf if it has none.
func signedDistance(h ecs.Host, e ecs.Entity, point geom.Vec3) float64 {
	collider, ok := ecs.Peek[components.Collider](h, e)
	if !ok {
		return math.Inf(1)
	}
	p := sim.Rotation(h, e).Unit().Unrotate(point.Sub(sim.Position(h, e))).Abs()
	outside := func(d geom.Vec3, inside float64) float64 { return d.Max(geom.Vec3{}).Len() + min(inside, 0) }
	switch s := collider.Shape.(type) {
	case shape.Sphere:
		return p.Len() - s.Radius
	case shape.Capsule:
		return geom.Vec3{X: p.X, Y: max(p.Y-s.HalfHeight, 0), Z: p.Z}.Len() - s.Radius
	case shape.Cylinder:
		d := geom.Vec3{X: math.Hypot(p.X, p.Z) - s.Radius, Y: p.Y - s.HalfHeight}
		return outside(d, max(d.X, d.Y))
	case shape.Box:
		d := p.Sub(s.Half)
		return outside(d, max(d.X, d.Y, d.Z))
	}
	panic("no formula for this shape")
}

// march returns how far a ball gets along a ray, stepping by its distance from each collider that it starts outside.
func (c *clutter) march(r physics.Ray, radius float64, skip func(ecs.Entity) bool) (first ecs.Entity, distance float64) {
	distance = r.Length
	for _, e := range c.all {
		for way, steps := 0.0, 0; way < distance && !skip(e) && steps < 1e5; steps++ {
			gap := signedDistance(c, e, r.Origin.AddScaled(r.Direction.Unit(), way)) - radius
			if gap < 1e-10 {
				first, distance = e, way
			}
			way += max(gap, 1e-10)
		}
	}
	return first, distance
}

// agrees checks every kind of query from a point near an entity against brute force.
func (c *clutter) agrees(t *testing.T, h ecs.Host, near ecs.Entity) {
	const radius, margin = 0.3, 1.5
	at, _ := ecs.Peek[components.Position](c, near)
	ray := physics.Ray{Origin: at.Vec().Add(c.vector(2)), Length: 12}
	ray.Direction = at.Vec().Sub(ray.Origin).Add(c.vector(0.3))

	for _, r := range []float64{0, radius} {
		skip := func(e ecs.Entity) bool { return signedDistance(c, e, ray.Origin) < r }
		hit, ok := physics.Raycast(h, ray)
		if r > 0 {
			cast := ray
			cast.Filter.Accept = func(e ecs.Entity) bool { return !skip(e) }
			hit, ok = physics.ShapeCast(h, shape.Sphere{Radius: r}, geom.Quat{}, cast)
		}
		first, distance := c.march(ray, r, skip)
		require.Equal(t, first, hit.Entity)
		require.Equal(t, !first.IsZero(), ok)
		if ok {
			require.InDelta(t, distance, hit.Distance, 1e-5)
			require.InDelta(t, 0, signedDistance(c, first, hit.Point), 1e-5)
			require.InDelta(t, 0.01, signedDistance(c, first, hit.Point.AddScaled(hit.Normal, 0.01)), 1e-5)
		}
	}

	hits := physics.Overlaps(h, physics.Region{Shape: shape.Sphere{Radius: radius}, Pose: geom.Pose{Position: ray.Origin}, Margin: margin}, nil)
	count, least := 0, math.Inf(1)
	for _, e := range c.all {
		distance := signedDistance(c, e, ray.Origin)
		least = min(least, max(distance, 0))
		if distance <= radius+margin {
			count++
			i := slices.IndexFunc(hits, func(h physics.Hit) bool { return h.Entity == e })
			require.GreaterOrEqual(t, i, 0)
			require.InDelta(t, distance-radius, hits[i].Distance, 1e-9)
			require.InDelta(t, 0, hits[i].Point.AddScaled(hits[i].Normal, distance).Sub(ray.Origin).Len(), 1e-9)
		}
	}
	require.Len(t, hits, count)
	found := physics.Overlapping(h, physics.Region{Shape: shape.Sphere{Radius: radius}, Pose: geom.Pose{Position: ray.Origin}, Margin: margin}, nil)
	require.True(t, slices.EqualFunc(found, hits, func(e ecs.Entity, h physics.Hit) bool { return e == h.Entity }))
	closest, _ := physics.Closest(h, physics.Vicinity{Point: ray.Origin, Radius: math.Inf(1)})
	require.InDelta(t, least, closest.Distance, 1e-9)
}

func TestQueriesAgreeWithBruteForceInEveryHook(t *testing.T) {
	for name, bubble := range map[string]components.Bubble{"still": {}, "rebased": {MaxDistance: 0.5, MaxSpeed: 1}} {
		t.Run(name, func(t *testing.T) {
			c := newClutter(t, 1)
			bubble.Focus = c.Spawn(components.Body{Kinematic: true}, components.Velocity{X: 30})
			ecs.Set(c, physics.Root(c), bubble)
			probe := func(h ecs.Host) {
				c.agrees(t, h, c.all[c.random.IntN(len(c.all))])
				c.agrees(t, h, c.meddle())
			}
			hook := func(tick *schedule.Tick) { probe(tick) }
			c.Add(schedule.System{Name: "early", Physics: hook, Before: []string{"spring"}},
				schedule.System{Name: "late", PrePhysics: hook, Substep: hook, Physics: hook, PostSubstep: hook, PostPhysics: hook})
			for range 25 {
				probe(c)
				require.NoError(t, c.Step(0.012*c.random.Float64()))
			}
		})
	}
}

// answers returns what each kind of query finds from a point.
func answers(h ecs.Host, from geom.Vec3) (all [4]physics.Hit) {
	ray := physics.Ray{Origin: from, Direction: from.Neg(), Length: 20}
	all[0], _ = physics.Raycast(h, ray)
	all[1], _ = physics.ShapeCast(h, shape.Box{Half: geom.Vec3{X: 0.1, Y: 0.2, Z: 0.3}}, geom.Quat{}, ray)
	all[2], _ = physics.Closest(h, physics.Vicinity{Point: from, Radius: 5})
	var room [64]physics.Hit
	if hits := physics.Overlaps(h, physics.Region{Shape: shape.Sphere{Radius: 2}, Pose: geom.Pose{Position: from}}, room[:0]); len(hits) > 0 {
		all[3] = hits[0]
	}
	return all
}

type question struct {
	From    geom.Vec3
	Answers [4]physics.Hit
}

func TestParallelQueriesAgreeWithSerialOnes(t *testing.T) {
	c := newClutter(t, 2)
	for range 400 {
		c.Spawn(question{From: c.vector(9)})
	}
	questions := ecs.NewQuery1[question](c, ecs.Costly())
	c.Add(schedule.System{Name: "ask", Substep: func(tick *schedule.Tick) {
		for range 10 {
			c.meddle()
		}
		questions.Parallel(func(_ ecs.Entity, q *question) { q.Answers = answers(tick, q.From) })
		questions.Each(func(_ ecs.Entity, q *question) { require.Equal(t, answers(tick, q.From), q.Answers) })
	}})
	require.NoError(t, c.Advance(4))
}

func TestAskingChangesNoLaterResult(t *testing.T) {
	run := func(curious bool) (seen []any) {
		c := newClutter(t, 3)
		hook := func(tick *schedule.Tick) {
			e, from := c.meddle(), c.vector(9)
			if position := ecs.Get[components.Position](tick, c.all[c.random.IntN(len(c.all))]); position != nil {
				was := *position
				position.X += 5
				if curious {
					answers(tick, from)
				}
				*position, from = was, was.Vec().Add(geom.Vec3{Y: 1})
			}
			if curious {
				physics.MassOf(tick, e)
				physics.VelocityAt(tick, e, from)
			}
			if tick.Step%4 == 0 {
				seen = append(seen, answers(tick, from))
			}
		}
		c.Add(schedule.System{Name: "meddle", Substep: hook, PostSubstep: hook})
		sim.Run(t, c.World, 0.5)
		for _, e := range c.all {
			if c.Alive(e) {
				seen = append(seen, sim.Position(c, e), sim.Rotation(c, e))
			}
		}
		return seen
	}
	assert.Equal(t, run(false), run(true))
}

func TestWriteThroughAnOlderPointerIsSeen(t *testing.T) {
	down := physics.Ray{Origin: geom.Vec3{X: 100, Y: 10}, Direction: geom.Vec3{Y: -1}, Length: 20}
	check := func(h ecs.Host, e ecs.Entity, y float64) {
		position, rotation, collider := ecs.Get[components.Position](h, e), ecs.Get[components.Rotation](h, e), ecs.Get[components.Collider](h, e)
		for i, write := range []func(){
			func() {
				*position, *rotation, *collider = sim.At(100, y, 0), components.Rotation{W: 1}, sim.Box(3, 1, 1)
			},
			func() { position.Y++ },
			func() { *rotation = components.Rotation(geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2)) },
			func() { *collider = sim.Ball(0.5) },
		} {
			physics.Raycast(h, down)
			write()
			hit, _ := physics.Raycast(h, down)
			require.InDelta(t, y+[]float64{1, 2, 4, 1.5}[i], hit.Point.Y, 1e-9)
		}
		position.X = 0
	}
	c := newClutter(t, 4)
	check(c, c.all[0], 0)
	hook := func(tick *schedule.Tick) { check(tick, c.all[c.random.IntN(len(c.all))], c.random.Float64()) }
	c.Add(schedule.System{Name: "check", PrePhysics: hook, Substep: hook, Physics: hook, PostSubstep: hook, PostPhysics: hook})
	require.NoError(t, c.Advance(3))
}

func TestWritesOfALoopAreSeenOnceItEnds(t *testing.T) {
	c := newClutter(t, 5)
	sim.Run(t, c.World, 0.1)
	ecs.NewQuery1[components.Position](c).Each(func(_ ecs.Entity, p *components.Position) {
		answers(c, p.Vec())
		p.X += 3
	})
	for _, e := range c.all[:20] {
		c.agrees(t, c, e)
	}
}

func TestNewColliderIsStillSeenWhenTheRootIsDespawned(t *testing.T) {
	w := sim.New(t, sim.Earth())
	ball := w.Spawn(sim.Ball(1), sim.At(5, 0, 0))
	for range 2 {
		hit, ok := physics.Raycast(w, physics.Ray{Direction: geom.Vec3{X: 1}, Length: 10})
		require.True(t, ok)
		assert.Equal(t, ball, hit.Entity)
		assert.InDelta(t, 4, hit.Distance, 1e-12)
		w.Despawn(physics.Root(w))
	}
}

func TestBodyThatGravityWakesIsSeenBeforeItIsStepped(t *testing.T) {
	config := sim.Earth()
	config.NoSleep = false
	w := sim.New(t, config)
	sim.Floor(w)
	box := w.Spawn(components.Body{}, sim.Box(0.5, 0.5, 0.5), sim.At(0, 0.5, 0))
	sim.Run(t, w, 1)
	require.True(t, ecs.Has[components.Asleep](w, box))

	var seen ecs.Entity
	w.Add(schedule.System{Name: "look", Before: []string{"rigid"}, Physics: func(tick *schedule.Tick) {
		hit, _ := physics.Raycast(tick, physics.Ray{Origin: geom.Vec3{Y: 5}, Direction: geom.Vec3{Y: -1}, Length: 10})
		seen = hit.Entity
	}})
	physics.SetGravity(w, geom.Vec3{X: 3, Y: -sim.G})
	require.NoError(t, w.Advance(1))
	assert.False(t, ecs.Has[components.Asleep](w, box))
	assert.Equal(t, box, seen)
}

func TestABoxThatHasSettledOnLevelTerrainIsCastFreelyAlongIt(t *testing.T) {
	field, err := shape.NewHeightField(slices.Repeat([][]float64{make([]float64, 41)}, 41), 0.5)
	require.NoError(t, err)
	w, crate := sim.New(t, sim.Earth()), sim.Box(0.4, 0.3, 0.2)
	w.Spawn(components.Collider{Shape: field})
	e := w.Spawn(components.Body{Mass: 20}, crate, sim.At(0.13, 0.4, 0.21), components.Rotation(geom.FromRotationVector(geom.Vec3{X: 0.1, Y: 0.7})))
	sim.Run(t, w, 2)
	ray := physics.Ray{Origin: sim.Position(w, e), Length: 5, Filter: physics.FilterFor(w, e)}
	for i := range 80 {
		ray.Direction.X, ray.Direction.Z = math.Sincos(2 * math.Pi * float64(i) / 80)
		hit, ok := physics.ShapeCast(w, crate.Shape, sim.Rotation(w, e), ray)
		require.False(t, ok, "%v", hit)
	}
}

func TestQueriesAllocateNothing(t *testing.T) {
	c := newClutter(t, 6)
	c.Spawn(components.Collider{Shape: sim.Grid(t, 20, 20, 20, 20)})
	c.Spawn(question{From: geom.Vec3{Y: 1}})
	sim.Run(t, c.World, 0.1)
	ball, hits := &shape.Sphere{Radius: 2}, make([]physics.Hit, 0, 64)
	found := make([]ecs.Entity, 0, 64)
	ask := func(_ ecs.Entity, q *question) {
		found = physics.Overlapping(c, physics.Region{Shape: ball, Pose: geom.Pose{Position: q.From}}, found[:0])
		ray := physics.Ray{Origin: q.From, Direction: geom.Vec3{X: 1, Y: -0.1}, Length: 20, Filter: physics.FilterFor(c, c.all[0])}
		physics.Raycast(c, ray)
		physics.ShapeCast(c, ball, geom.Quat{}, ray)
		physics.Closest(c, physics.Vicinity{Point: q.From, Radius: 9})
		hits = physics.Overlaps(c, physics.Region{Shape: ball, Pose: geom.Pose{Position: q.From}}, hits[:0])
	}
	questions := ecs.NewQuery1[question](c)
	assert.Zero(t, testing.AllocsPerRun(50, func() {
		ecs.Get[components.Position](c, c.all[1]).X += 0.01
		questions.Each(ask)
		for _, e := range c.all[:10] {
			physics.AddImpulseAt(c, e, physics.VelocityAt(c, e, geom.Vec3{}).Scale(mobility(c, e, geom.Vec3{}, geom.Vec3{X: 1})), geom.Vec3{})
			physics.AddForceAt(c, e, geom.Vec3{X: 1}, geom.Vec3{})
		}
	}))
	assert.NotEmpty(t, hits)
}
