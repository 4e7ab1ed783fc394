package replicate

import (
	"cmp"
	"fmt"
	"math"
	"reflect"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/state"
)

// ID is the component that marks an entity to be sent, and identifies it on every machine. No two in a
// bubble may be equal. Consecutive IDs cost one bit each.
type ID uint32

// A save may bring IDs to a world before it has a sender or a receiver.
func init() { state.NameEverywhere(reflect.TypeFor[ID](), "fulcrum.replicate.ID") }

// Body is the state of one entity, in the axes of [Format.Origin].
type Body struct {
	ID             ID
	Pose           geom.Pose
	Velocity, Spin geom.Vec3 // Velocity is the centre of mass's
	Center         geom.Vec3 // of mass, in its own axes
}

// Format is what a server and its clients must agree on. The zero Format is valid.
//
// A vector takes as many bits as its size needs, so nothing is ever clamped. At the
// default precision a body within 4 km, 10 m/s and 1.2 rad/s of the origin takes under 24 bytes.
type Format struct {
	// Origin is the path that states are relative to: as a rule, the one that the bubble
	// was given at first. Nil is at rest at the absolute origin.
	Origin space.Path

	// The largest errors that quantising may cause.
	Position float64 // m; 0: 0.001
	Rotation float64 // rad; 0: 0.002
	Velocity float64 // m/s; 0: 0.005
	Spin     float64 // rad/s; 0: 0.005

	// MaxBytes is the size of the largest packet, from 128 to 65,000. 0: 1,200, which no route fragments.
	MaxBytes int
}

// A body is five vectors on the wire: position, rotation vector, velocity, spin and centre of mass.
// The first four have a precision each, and the last has that of the position.
const vectors, precisions = 5, 4

// mostBodyBits is what the smallest packet has room for, with the longest IDs. The first four vectors always fit.
const mostBodyBits = 694

// grid is the spacing that each of those is rounded to. Half a space on each of three
// axes is an error of 0.87 spaces. Two rotations are never farther apart than their vectors.
type grid [precisions]float64

func vectorName(i int) string {
	return [...]string{"Position", "Rotation", "Velocity", "Spin"}[i%precisions]
}

// resolved checks f, and fills in its defaults.
func (f Format) resolved() (Format, grid, error) {
	g := grid{cmp.Or(f.Position, 0.001), cmp.Or(f.Rotation, 0.002), cmp.Or(f.Velocity, 0.005), cmp.Or(f.Spin, 0.005)}
	for i, spacing := range g {
		if !(spacing >= 1e-12 && spacing <= 1e12) {
			return f, g, fmt.Errorf("fulcrum: Format.%s is %v but must be from 1e-12 to 1e12, or 0 for the default", vectorName(i), spacing)
		}
	}
	f.MaxBytes = cmp.Or(f.MaxBytes, 1200)
	if f.MaxBytes < 128 || f.MaxBytes > 65000 {
		return f, g, fmt.Errorf("fulcrum: Format.MaxBytes is %d but must be from 128 to 65000, or 0 for 1200", f.MaxBytes)
	}
	if err := space.Validate(f.Origin); err != nil {
		return f, g, fmt.Errorf("%w (in Format.Origin)", err)
	}
	if f.Origin == nil {
		f.Origin = space.Drift{}
	}
	return f, g, nil
}

// quantised is a body in whole spaces of a grid.
type quantised struct {
	id      ID
	vectors [vectors][3]int64
}

// sent returns the vectors that go on the wire, which leave out a centre of mass at the origin.
func (q *quantised) sent() [][3]int64 {
	if q.vectors[vectors-1] == [3]int64{} {
		return q.vectors[:vectors-1]
	}
	return q.vectors[:]
}

// size returns the bits that a body takes, besides its ID.
func (q *quantised) size() int {
	bits := 1
	for _, v := range q.sent() {
		bits += vectorSize(v)
	}
	return bits
}

// quantise rounds b to the grid. If a vector is not finite or too long, bad is its name.
func (g *grid) quantise(b Body) (q quantised, bad string) {
	q.id = b.ID
	for i, v := range [vectors]geom.Vec3{b.Pose.Position, b.Pose.Rotation.RotationVector(), b.Velocity, b.Spin, b.Center} {
		for axis, x := range [3]float64{v.X, v.Y, v.Z} {
			spaces := math.Round(x / g[i%precisions])
			if !(math.Abs(spaces) < 1<<(widest-1)) {
				return q, vectorName(i)
			}
			q.vectors[i][axis] = int64(spaces)
		}
	}
	if q.size() > mostBodyBits {
		q.vectors[vectors-1] = [3]int64{} // the centre only refines the motion between states
	}
	return q, ""
}

func (g *grid) body(q *quantised) Body {
	var v [vectors]geom.Vec3
	for i, n := range q.vectors {
		v[i] = geom.Vec3{X: float64(n[0]), Y: float64(n[1]), Z: float64(n[2])}.Scale(g[i%precisions])
	}
	return Body{ID: q.id, Pose: geom.Pose{Position: v[0], Rotation: geom.FromRotationVector(v[1])}, Velocity: v[2], Spin: v[3], Center: v[4]}
}

// change returns what converts quantities in the axes of from into those of to.
func change(from, to space.State) components.Transferred {
	seen := to.Local(from)
	return components.Transferred{
		Origin:         geom.Pose{Position: seen.Position.Sub(space.Coord{}), Rotation: seen.Rotation},
		OriginVelocity: seen.Velocity,
		OriginSpin:     seen.Spin,
	}
}

// through returns b in other axes. Its centre of mass is at centre in the old ones.
func (b Body) through(c *components.Transferred, centre geom.Vec3) Body {
	return Body{ID: b.ID, Pose: c.Origin.Mul(b.Pose), Velocity: c.Velocity(centre, b.Velocity), Spin: c.Spin(b.Spin), Center: b.Center}
}

// toward interpolates from b to another state. It is the centre of mass that goes in a straight line.
func (b Body) toward(to Body, k float64) Body {
	pose, centre := b.Pose.Lerp(to.Pose, k), to.Center
	if centre != (geom.Vec3{}) {
		pose.Position = b.Pose.Apply(centre).Lerp(to.Pose.Apply(centre), k).Sub(pose.Rotation.Rotate(centre))
	}
	return Body{b.ID, pose, b.Velocity.Lerp(to.Velocity, k), b.Spin.Lerp(to.Spin, k), centre}
}

// after extrapolates b by that many seconds, turning it about a centre in its own axes.
func (b Body) after(seconds float64, centre geom.Vec3) Body {
	rotation := geom.FromRotationVector(b.Spin.Scale(seconds)).Mul(b.Pose.Rotation)
	swing := b.Pose.Rotation.Rotate(centre).Sub(rotation.Rotate(centre))
	b.Pose = geom.Pose{Position: b.Pose.Position.Add(swing.AddScaled(b.Velocity, seconds)), Rotation: rotation}
	return b
}
