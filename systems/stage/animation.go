package stage

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
)

// Animation moves its entity through keyframes. It brings a kinematic Body along, so
// the entity carries and pushes what it touches, and its collider may be a mesh.
//
// The keys' poses count from the pose that the entity is given. Teleporting it takes
// the whole track along. Writing Time or Keys makes it jump, with no velocity.
type Animation struct {
	Keys   []Key // by rising Time; only read, so entities can share them
	Repeat Repeat
	Paused bool
	Time   float64 // live state: seconds into the track, or into its round trip
}

// Key is a pose at a time. The entity goes there from the key before in a
// straight line, turning the short way round: by less than half a turn.
type Key struct {
	Time  float64 // seconds into the track
	Pose  geom.Pose
	Eased bool // it starts and arrives at rest, rather than going at an even speed
}

// Repeat is what an animation does after its last key.
type Repeat uint8

// The ways to repeat.
const (
	Once     Repeat = iota // stay there
	Loop                   // start again; the last key must have the pose of the first
	PingPong               // go back the same way, and so on
)

// Validate returns an error that names the first field at fault, or nil.
func (a *Animation) Validate() error {
	switch {
	case len(a.Keys) == 0:
		return errors.New("Animation.Keys is empty; give it at least one key")
	case a.Repeat > PingPong:
		return fmt.Errorf("Animation.Repeat is %d but must be Once, Loop or PingPong", a.Repeat)
	case !isFinite(a.Time):
		return fmt.Errorf("Animation.Time is %v but must be finite", a.Time)
	}
	for i, key := range a.Keys {
		q := key.Pose.Rotation
		switch {
		case !isFinite(key.Time) || key.Time < 0:
			return fmt.Errorf("Animation.Keys[%d].Time is %v but must be finite and not negative", i, key.Time)
		case i > 0 && key.Time <= a.Keys[i-1].Time:
			return fmt.Errorf("Animation.Keys[%d].Time is %v but must be later than the key before", i, key.Time)
		case !key.Pose.Position.IsFinite() || !q.IsFinite():
			return fmt.Errorf("Animation.Keys[%d].Pose is %v but must be finite", i, key.Pose)
		}
	}
	if a.Repeat == Loop {
		const hair = 1e-6 // metres and half radians: keys that were typed in or computed need not close to the bit
		gap := a.Keys[0].pose().Relative(a.Keys[len(a.Keys)-1].pose())
		if turn := gap.Rotation; gap.Position.Len() > hair || (geom.Vec3{X: turn.X, Y: turn.Y, Z: turn.Z}).Len() > hair {
			return errors.New("Animation.Keys must end in the pose that they begin in, to Loop; add a key, or use PingPong")
		}
	}
	return nil
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func (k *Key) pose() geom.Pose {
	return geom.Pose{Position: k.Pose.Position, Rotation: k.Pose.Rotation.Unit()}
}

// wrap brings a time into the first round.
func (a *Animation) wrap(time float64) float64 {
	period := a.Keys[len(a.Keys)-1].Time
	if a.Repeat == Once || period == 0 {
		return min(time, period)
	}
	if a.Repeat == PingPong {
		period += period
	}
	time = math.Mod(time, period)
	if time < 0 {
		time += period
	}
	return time
}

// At returns the pose at any time, relative to the pose that the entity was given. The animation must be valid.
func (a *Animation) At(time float64) geom.Pose {
	end := a.Keys[len(a.Keys)-1].Time
	time = a.wrap(time)
	if time > end {
		time = end - (time - end)
	}
	i, exact := slices.BinarySearchFunc(a.Keys, time, func(k Key, time float64) int { return cmp.Compare(k.Time, time) })
	if exact || i == 0 {
		return a.Keys[i].pose()
	}
	from, to := &a.Keys[i-1], &a.Keys[i]
	share := (time - from.Time) / (to.Time - from.Time)
	if to.Eased {
		share = float64(share * share * (3 - float64(2*share)))
	}
	return from.pose().Lerp(to.pose(), share)
}
