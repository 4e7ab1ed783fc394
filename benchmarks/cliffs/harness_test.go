package cliffs

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/benchmarks/internal/suite"
	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

// The frames that settle a subject, and those of one turn, which is long enough to fill the caches.
const warmFrames, turnFrames = 20, 5

// compare steps two subjects in alternate turns. It reports the median time of a frame of each, and the median of the turns' ratios.
func compare(b *testing.B, off, on stepper) {
	run := func(s stepper, frames int) (milliseconds float64) {
		began := now()
		for range frames {
			require.NoError(b, s.Step(suite.Frame))
		}
		return 1e3 * (now() - began).Seconds() / float64(frames)
	}
	run(off, warmFrames)
	run(on, warmFrames)
	runtime.GC()
	var without, with, ratios []float64
	for b.Loop() {
		x, y := run(off, turnFrames), run(on, turnFrames)
		without, with, ratios = append(without, x), append(with, y), append(ratios, y/x)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(without), "ms/off")
	b.ReportMetric(median(with), "ms/on")
	b.ReportMetric(median(ratios), "ratio")
}

type stepper interface{ Step(elapsed float64) error }

func median(all []float64) float64 {
	slices.Sort(all)
	return all[len(all)/2]
}

// A crowd is many like bodies.
type crowd struct {
	name  string
	count int
	floor bool
	// body returns the components of one, given a place on a level grid whose points are 2 m apart.
	body func(at geom.Vec3, r *rand.Rand) []any
}

// A choice is what is done to every body of a crowd. Either part may be nil.
type choice struct {
	name string
	with func(at geom.Vec3, r *rand.Rand) []any // more components
	hook func(*world.World)
}

// having returns the choice of some components that are the same for every body.
func having(name string, components ...any) choice {
	return choice{name: name, with: func(geom.Vec3, *rand.Rand) []any { return components }}
}

// build returns a world with one worker, in which nothing sleeps.
func (k crowd) build(b *testing.B, choices ...choice) *world.World {
	w := sim.New(b, world.Config{Gravity: geom.Vec3{Y: -sim.G}, Workers: 1, NoSleep: true})
	if k.floor {
		w.Spawn(sim.Box(5000, 1, 5000), sim.At(0, -1, 0))
	}
	side, r := int(math.Ceil(math.Sqrt(float64(k.count)))), rand.New(rand.NewPCG(1, 2))
	for i := range k.count {
		at := geom.Vec3{X: float64(2*(i%side) - side), Y: 0.5, Z: float64(2*(i/side) - side)}
		components := k.body(at, r)
		for _, each := range choices {
			if each.with != nil {
				components = append(components, each.with(at, r)...)
			}
		}
		w.Spawn(components...)
	}
	for _, each := range choices {
		if each.hook != nil {
			each.hook(w)
		}
	}
	return w
}

// try compares the crowd as it is with the crowd under each choice.
func (k crowd) try(b *testing.B, choices ...choice) {
	for _, each := range choices {
		b.Run(k.name+"/"+each.name, func(b *testing.B) { compare(b, k.build(b), k.build(b, each)) })
	}
}

func (k crowd) of(count int) crowd {
	k.count = count
	return k
}

func randomVector(r *rand.Rand, size float64) geom.Vec3 {
	return geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64(), Z: r.NormFloat64()}.Scale(size)
}

func cube() c.Collider { return sim.Box(0.5, 0.5, 0.5) }

var (
	points = crowd{"points", 100_000, false, func(at geom.Vec3, r *rand.Rand) []any {
		return []any{c.Body{Mass: 1 + r.Float64()}, c.Position(at), c.Velocity(randomVector(r, 1))}
	}}
	resting = crowd{"resting", 10_000, true, func(at geom.Vec3, _ *rand.Rand) []any {
		return []any{c.Body{Mass: 10}, cube(), c.Position(at)}
	}}
	// Each of these has its own mass, and unlike moments of inertia.
	assorted = crowd{"assorted", 10_000, true, func(at geom.Vec3, r *rand.Rand) []any {
		return []any{c.Body{Mass: 10 + 10*r.Float64()}, sim.Box(0.3+0.3*r.Float64(), 0.5, 0.4), c.Position(at)}
	}}
	rolling = crowd{"rolling", 10_000, true, func(at geom.Vec3, _ *rand.Rand) []any {
		return []any{c.Body{Mass: 10}, sim.Ball(0.5), c.Position(at), c.Velocity{X: 1}, c.Spin{Z: -2}}
	}}
	flying = crowd{"flying", 10_000, false, func(at geom.Vec3, _ *rand.Rand) []any {
		return []any{c.Body{Mass: 10}, cube(), c.Position(at), c.Velocity{X: 1}, c.Spin{X: 0.5, Y: 0.2, Z: 1}}
	}}
)
