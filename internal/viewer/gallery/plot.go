package gallery

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/scenes"
	"github.com/fulcrum/fulcrum/internal/viewer/wire"
	"github.com/fulcrum/fulcrum/schedule"
)

// A plot is the quantity that tells a scene from its naive variant.
type plot struct {
	label     string
	low, high float64
	dots      bool
	// probe returns what reads the quantity after a substep. NaN is no reading.
	probe func(*scenes.Instance) func() float64
}

// A trace is a plot's readings of one instance.
type trace struct {
	in     *scenes.Instance
	points [][2]wire.Number
}

func newTrace(in *scenes.Instance, p *plot) *trace {
	const mostPoints = 800
	t, read := &trace{in: in}, p.probe(in)
	gap := (in.Scene.Duration + encore) / mostPoints
	in.Add(schedule.System{Name: "plot", PostSubstep: func(tick *schedule.Tick) {
		t.points = t.upTo(tick.Time - float64(tick.Dt/2)) // time may have been scrubbed back
		if n := len(t.points); !p.dots && n > 0 && tick.Time < float64(t.points[n-1][0])+gap {
			return
		}
		if value := read(); !math.IsNaN(value) {
			t.points = append(t.points[max(len(t.points)-mostPoints, 0):], [2]wire.Number{wire.Number(tick.Time), wire.Number(value)})
		}
	}})
	return t
}

func (t *trace) upTo(time float64) [][2]wire.Number {
	n := len(t.points)
	for n > 0 && float64(t.points[n-1][0]) > time {
		n--
	}
	return t.points[:n]
}

func (t *trace) report() [][2]wire.Number { return append([][2]wire.Number{}, t.upTo(t.in.Time())...) }

// alongX reads the X of a vector component of the first actor.
func alongX[T ~struct{ X, Y, Z float64 }](in *scenes.Instance) func() float64 {
	return func() float64 {
		v, _ := ecs.Peek[T](in, in.Actors[0].Entity)
		return struct{ X, Y, Z float64 }(v).X
	}
}

// shotGap reads the distance between the two latest shots, once for each that is fired.
func shotGap(in *scenes.Instance) func() float64 {
	shots := ecs.NewQuery1[components.Position](in, ecs.With[components.Projectile](), ecs.Reads[components.Position]())
	var along []float64
	last := math.Inf(1)
	return func() float64 {
		along = along[:0]
		shots.Each(func(_ ecs.Entity, p *components.Position) { along = append(along, p.X) })
		slices.Sort(along)
		if len(along) < 2 {
			return math.NaN()
		}
		fired := along[0] <= last
		last = along[0]
		if !fired {
			return math.NaN()
		}
		return along[1] - along[0]
	}
}

// figure reads one of the scene's own figures.
func figure(index int) func(*scenes.Instance) func() float64 {
	return func(in *scenes.Instance) func() float64 {
		return func() float64 { return in.Outcome()[index].Value }
	}
}
