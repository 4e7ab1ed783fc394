package gallery

import (
	"math/rand/v2"
	"time"

	"github.com/fulcrum/fulcrum/internal/viewer/wire"
)

// hitchEvery is the seconds between hitches.
const hitchEvery = 1.5

// pacer plays the part of a game loop at the frame rate, jitter and hitches of a [wire.Lab]. The frames have the
// lengths that it asks for whatever this machine does; if it cannot keep up, the scene runs slowly.
type pacer struct {
	lab    wire.Lab
	random *rand.Rand
	calm   float64 // seconds since the last hitch

	next float64   // the length of the frame under way,
	due  time.Time // and when it ends; zero while at rest

	// Over the last second or so: the frames' lengths, and the time that they took.
	asked, taken float64
	last         time.Time
}

func newPacer() pacer {
	return pacer{lab: wire.Lab{FPS: 60}, random: rand.New(rand.NewPCG(1, 2))}
}

// rest abandons the frame under way.
func (p *pacer) rest() { p.due = time.Time{} }

// draw returns the length of another frame.
func (p *pacer) draw() float64 {
	length := (1 + float64(p.lab.Jitter*(float64(2*float64(p.random.Float64()))-1))) / p.lab.FPS
	p.calm += length
	if p.calm >= hitchEvery {
		p.calm, length = 0, length+p.lab.Hitch
	}
	return length
}

// take returns the length of the frame that has ended, if one has.
func (p *pacer) take(now time.Time) (elapsed float64, due bool) {
	const slack, memory = 50 * time.Millisecond, 0.95
	switch {
	case p.due.IsZero():
		p.due = now
	case now.Before(p.due):
		return 0, false
	default:
		elapsed, due = p.next, true
		p.asked, p.taken = float64(p.asked*memory)+elapsed, float64(p.taken*memory)+now.Sub(p.last).Seconds()
		if now.Sub(p.due) > slack {
			p.due = now.Add(-slack)
		}
	}
	p.next, p.last = p.draw(), now
	p.due = p.due.Add(time.Duration(p.next * float64(time.Second)))
	return elapsed, due
}

// pace returns the share of real time that is being kept up with.
func (p *pacer) pace() float64 {
	if p.taken == 0 {
		return 1
	}
	return p.asked / p.taken
}
