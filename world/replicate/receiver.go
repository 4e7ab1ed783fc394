package replicate

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// A Receiver holds the recent states of the bodies that one [Sender] sends. It needs no world.
type Receiver struct {
	format  Format
	codec   codec
	newest  moment
	heard   time.Time // when that arrived
	rewinds int
	tracks  []track // by ID
	mirror  mirror

	packet packet
	merged []track
}

// NewReceiver returns a receiver that knows of no bodies yet.
func NewReceiver(format Format) (*Receiver, error) {
	format, g, err := format.resolved()
	if err != nil {
		return nil, err
	}
	return &Receiver{format: format, codec: newCodec(g), newest: moment{time: math.Inf(-1)}}, nil
}

// Receive takes in a packet, which it does not keep. One that was sent before
// the newest is ignored. One that is damaged is an error, and changes nothing.
//
// A body that the server no longer sends is forgotten with the next packet that would have held it.
func (r *Receiver) Receive(bytes []byte) error {
	p := &r.packet
	if err := r.codec.decode(bytes, p); err != nil {
		return err
	}
	if r.isLate(p.moment) {
		return nil
	}
	if p.epoch != r.newest.epoch && !r.heard.IsZero() {
		r.rewind()
	}
	r.newest, r.heard = p.moment, time.Now()
	tracks := r.tracksOf(p)
	for i := range tracks {
		tracks[i].push(r.codec.body(&p.bodies[i]), p.time, &r.codec.grid)
	}
	return nil
}

func (r *Receiver) isLate(m moment) bool {
	if m.epoch == r.newest.epoch {
		return m.time < r.newest.time
	}
	return m.epoch < r.newest.epoch && time.Since(r.heard) < patience
}

// rewind follows the server into another epoch.
func (r *Receiver) rewind() {
	r.rewinds++
	for i := range r.tracks {
		r.tracks[i].outdated, r.tracks[i].applied = true, true
	}
}

// tracksOf makes the tracks in p's range of IDs those of its bodies, and returns them.
func (r *Receiver) tracksOf(p *packet) []track {
	lo, _ := r.find(p.first)
	hi, found := r.find(p.last)
	if found {
		hi++
	}
	same := hi-lo == len(p.bodies)
	for i := 0; same && i < len(p.bodies); i++ {
		same = r.tracks[lo+i].id == p.bodies[i].id
	}
	if !same {
		r.merged = r.merged[:0]
		for i := range p.bodies {
			if at, known := r.find(p.bodies[i].id); known {
				r.merged = append(r.merged, r.tracks[at])
			} else {
				r.merged = append(r.merged, track{id: p.bodies[i].id})
			}
		}
		r.tracks = slices.Replace(r.tracks, lo, hi, r.merged...)
	}
	return r.tracks[lo : lo+len(p.bodies)]
}

// find returns where the track of an ID is, or would be.
func (r *Receiver) find(id ID) (at int, found bool) {
	return sort.Find(len(r.tracks), func(i int) int { return cmp.Compare(id, r.tracks[i].id) })
}

// Time returns the server's time in the newest packet, or −Inf before the first.
func (r *Receiver) Time() float64 { return r.newest.time }

// Rewinds counts the times that the server has gone back to a checkpoint or a save, or been started again.
// The receiver follows it from the first packet. When the count changes, set any clock of your own by [Receiver.Time].
func (r *Receiver) Rewinds() int { return r.rewinds }

// Len returns the number of bodies.
func (r *Receiver) Len() int { return len(r.tracks) }

// Body returns a body's state at a time of the server's, or false if it is not known. The state is
// interpolated between the last eight that arrived. Past the newest it is extrapolated, and before the
// oldest it stands still. A body that was teleported is extrapolated up to its first state in the new
// place. For smooth motion, draw two or three sending intervals before the server's present.
func (r *Receiver) Body(id ID, time float64) (Body, bool) {
	at, found := r.find(id)
	if !found {
		return Body{}, false
	}
	return r.tracks[at].at(time), true
}

// Bodies yields [Receiver.Body] for every body, in the order of their IDs.
func (r *Receiver) Bodies(time float64) iter.Seq[Body] {
	return func(yield func(Body) bool) {
		for i := range r.tracks {
			if !yield(r.tracks[i].at(time)) {
				return
			}
		}
	}
}

// Absolute returns a body's state in the absolute axes, given the time that it is of.
func (r *Receiver) Absolute(b Body, time float64) space.State {
	s := r.format.Origin.At(time).Carry(space.State{Position: space.At(b.Pose.Position), Rotation: b.Pose.Rotation, Velocity: b.Velocity, Spin: b.Spin})
	s.Acceleration, s.SpinRate = geom.Vec3{}, geom.Vec3{} // they are not sent
	return s
}
