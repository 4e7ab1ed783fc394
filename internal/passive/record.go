package passive

import (
	"math"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// Tolerance is the share of a scene's scale by which its energy may rise.
const Tolerance = 0.01

// A Peak is the greatest value so far, and the simulated time at which it came.
type Peak struct{ Value, Time float64 }

// Note raises the peak to value if that is greater. A NaN counts as infinite.
func (p *Peak) Note(value, time float64) {
	if math.IsNaN(value) {
		value = math.Inf(1)
	}
	if value > p.Value {
		*p = Peak{value, time}
	}
}

// A Record keeps the worst that a meter has read.
type Record struct {
	*Meter
	Start, Now Energy

	lowest              float64 // total energy
	fall                float64 // the joules that a fall through the scene's height releases
	rise, rebound, loss Peak    // in joules
	widest              Peak    // in metres
}

// NewRecord starts a record of a world that is so many metres high. Call [Record.Read] to add to it.
func NewRecord(h ecs.Host, height float64) *Record {
	m := NewMeter(h)
	start := m.Energy()
	return &Record{Meter: m, Start: start, Now: start, lowest: start.Total(), fall: m.Weight() * height}
}

// Watch starts a record that takes a reading after every substep. A world can have only one.
func Watch(w *world.World, height float64) *Record {
	r := NewRecord(w, height)
	w.Add(schedule.System{Name: "energy meter", PostSubstep: func(t *schedule.Tick) { r.Read(t.Time) }})
	return r
}

// Read takes a reading.
func (r *Record) Read(time float64) {
	r.Now = r.Energy()
	total := r.Now.Total()
	r.rise.Note(total-r.Start.Total(), time)
	r.loss.Note(r.Start.Total()-total, time)
	r.rebound.Note(total-r.lowest, time)
	r.widest.Note(r.Gap(), time)
	r.lowest = min(r.lowest, total)
	if released := -r.Now.Gravitational; released > r.fall {
		r.fall = released
	}
}

// Scale returns the scene's scale, in joules: the kinetic and spring energy that it began with, and a fall through its
// height. A chain that is let go level has next to no height, so if a scene has fallen farther, that fall counts instead.
func (r *Record) Scale() float64 { return r.Start.Kinetic + r.Start.Spring + r.fall }

func (r *Record) share(p Peak) Peak {
	if p.Value > 0 && !math.IsInf(p.Value, 1) {
		p.Value /= r.Scale()
	}
	return p
}

// Rise returns the worst rise above the starting energy, as a share of the scale.
func (r *Record) Rise() Peak { return r.share(r.rise) }

// Rebound returns the worst rise above the lowest energy before it, as a share of the scale.
func (r *Record) Rebound() Peak { return r.share(r.rebound) }

// Loss returns the worst drop below the starting energy, as a share of the scale.
func (r *Record) Loss() Peak { return r.share(r.loss) }

// WidestGap returns the worst of [Meter.Gap], in metres.
func (r *Record) WidestGap() Peak { return r.widest }
