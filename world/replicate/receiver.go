package replicate

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
)

// remembered is how many states of each body a receiver keeps: enough to draw 100 ms in the past at 60 packets a second.
const remembered = 8

// A Receiver holds the recent states of the bodies that one [Sender] sends. It needs no world.
type Receiver struct {
	format Format
	codec  codec
	time   float64
	tracks []track // by ID
	mirror mirror

	packet packet
	merged []track
}

// track is what is known of one body.
type track struct {
	id      ID
	count   int
	applied bool               // the newest state has been written to a world
	states  [remembered]sample // the newest first
}

type sample struct {
	Body
	time float64
}

// NewReceiver returns a receiver that knows of no bodies yet.
func NewReceiver(format Format) (*Receiver, error) {
	format, g, err := format.resolved()
	if err != nil {
		return nil, err
	}
	return &Receiver{format: format, codec: newCodec(g), time: math.Inf(-1)}, nil
}

// Receive takes in a packet, which it does not keep. One that is older than
// [Receiver.Time] is ignored. One that is damaged is an error, and changes nothing.
//
// A body that the server no longer sends is forgotten with the next packet that would have held it.
func (r *Receiver) Receive(bytes []byte) error {
	p := &r.packet
	if err := r.codec.decode(bytes, p); err != nil {
		return err
	}
	if p.time < r.time {
		return nil
	}
	r.time = p.time
	tracks := r.tracksOf(p)
	for i := range tracks {
		tracks[i].push(sample{r.codec.body(&p.bodies[i]), p.time})
	}
	return nil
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

func (t *track) push(s sample) {
	if t.count > 0 && t.states[0] == s {
		return
	}
	if t.count == 0 || t.states[0].time < s.time {
		copy(t.states[1:], t.states[:])
		t.count = min(t.count+1, remembered)
	}
	t.states[0], t.applied = s, false
}

// Time returns the server's time in the newest packet, or −Inf before the first.
func (r *Receiver) Time() float64 { return r.time }

// Len returns the number of bodies.
func (r *Receiver) Len() int { return len(r.tracks) }

// Body returns a body's state at a time of the server's, or false if it is not known.
// The state is interpolated between the last eight that arrived. Past the newest it
// coasts, and before the oldest it stands still. For smooth motion, draw two or three
// sending intervals before the server's present.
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

func (t *track) at(time float64) Body {
	if newest := &t.states[0]; time >= newest.time {
		return newest.after(time-newest.time, geom.Vec3{})
	}
	for i := 1; i < t.count; i++ {
		if from, to := &t.states[i], &t.states[i-1]; time >= from.time {
			k := (time - from.time) / (to.time - from.time)
			return Body{t.id, from.Pose.Lerp(to.Pose, k), from.Velocity.Lerp(to.Velocity, k), from.Spin.Lerp(to.Spin, k)}
		}
	}
	return t.states[t.count-1].Body
}
