package physics

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge"
	"github.com/fulcrum/fulcrum/schedule"
)

// An Eye is where a camera is. With no Rotation, what it sees keeps its bubble's
// axes; with the camera's, the matrices below are model-view matrices.
type Eye struct {
	Bubble ecs.Entity // zero: the root
	Pose   geom.Pose  // in that bubble, as [Pose] gives it
}

// Seen returns where to draw an entity, in the eye's own axes. The entity may be in
// any bubble or on rails, or be a bubble, an attractor or a chunk. Like [Pose], it
// is between the last two substeps. A dead entity has the zero pose.
func Seen(h ecs.Host, eye Eye, e ecs.Entity) geom.Pose {
	v := newView(h, eye)
	return v.see(e)
}

// Matrix is [Seen] as a matrix. All the large distances have cancelled before it is rounded to float32.
func Matrix(h ecs.Host, eye Eye, e ecs.Entity) mgl32.Mat4 { return Seen(h, eye, e).Mat4() }

// AppendMatrices appends the [Matrix] of each entity to an instance buffer. It is
// quickest when those of one bubble come together, as the entities of a query's table do.
func AppendMatrices(h ecs.Host, eye Eye, buffer []mgl32.Mat4, entities []ecs.Entity) []mgl32.Mat4 {
	v := newView(h, eye)
	for _, e := range entities {
		buffer = append(buffer, v.see(e).Mat4())
	}
	return buffer
}

// view is an eye at the time that is being drawn.
type view struct {
	engine *bridge.Bridge
	eye    Eye
	time   float64
	origin space.State // of the eye's bubble

	// The last other bubble that was met, and where its origin is in the eye's.
	other  ecs.Entity
	within geom.Pose
}

func newView(h ecs.Host, eye Eye) view {
	eng := bridge.Of(h)
	eye.Pose.Rotation = eye.Pose.Rotation.Unit()
	if eye.Bubble.IsZero() {
		eye.Bubble = eng.Bubbles.Root().Entity
	}
	time := eng.Substep.Now()
	if t := eng.Timeline; !t.Running || t.Phase == schedule.PrePhysics || t.Phase == schedule.PostPhysics {
		time -= t.Lag()
	}
	return view{engine: eng, eye: eye, time: time, origin: eng.Frames.OriginAt(eye.Bubble, time)}
}

func (v *view) see(e ecs.Entity) geom.Pose {
	eng := v.engine
	if !eng.Store.Alive(e) {
		return geom.Pose{}
	}
	if s, ok := eng.Frames.OnPath(e, v.time); ok {
		return v.eye.Pose.Relative(v.local(s))
	}
	pose := Pose(eng.Store, e)
	if home := eng.Bubbles.Home(e); home != v.eye.Bubble {
		if home != v.other {
			v.other, v.within = home, v.local(eng.Frames.OriginAt(home, v.time))
		}
		pose = v.within.Mul(pose)
	}
	return v.eye.Pose.Relative(pose)
}

// local returns an absolute pose in the axes of the eye's bubble.
func (v *view) local(s space.State) geom.Pose {
	back := v.origin.Rotation.Inverse()
	return geom.Pose{Position: back.Rotate(s.Position.Sub(v.origin.Position)), Rotation: back.Mul(s.Rotation)}
}
