package scenes

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/swing"
)

func swingScene() Scene {
	return Scene{
		Name:     "swing",
		About:    "A sword that is posed once a frame hits each thin post once a stroke, at any frame rate.",
		Naive:    "looks for overlaps once a frame, where the sword then is",
		PerFrame: true,
		Duration: 3.9,
		Camera:   Camera{Distance: 3},
		build:    buildSwing,
	}
}

// The sword goes through its arc in the first fifth of each second, there and back in turn.
const (
	swordArc, swordTime = 150 * math.Pi / 180, 0.2
	swordRadius         = 0.005
	postRadius, postsAt = 0.01, 0.8
	postCount           = 5
)

// swordAt returns the stroke that is under way at a time, and the sword's angle.
func swordAt(time float64) (stroke uint32, angle float64) {
	whole := math.Floor(time)
	share := min((time-whole)/swordTime, 1)
	stroke = uint32(whole) + 1
	if stroke%2 == 0 {
		share = 1 - share
	}
	return stroke, float64(share * swordArc)
}

// fencing is the sword's clock, and what has been seen of it.
type fencing struct {
	Clock, Late float64 // Late is the farthest that a hit has been from its right time
	Hits        int
	Struck      [postCount]uint32 // the last stroke to hit each post
}

func postAngle(i int) float64 { return float64(swordArc * (float64(i) + 0.7) / (postCount + 0.5)) }

// note counts a post's first hit in a stroke.
func (f *fencing) note(post int, stroke uint32, time float64) {
	if f.Struck[post] == stroke {
		return
	}
	way := postAngle(post)
	if stroke%2 == 0 {
		way = swordArc - way
	}
	right := float64(stroke-1) + (way-geom.Asin((postRadius+swordRadius)/postsAt))/(swordArc/swordTime)
	f.Struck[post], f.Hits, f.Late = stroke, f.Hits+1, max(f.Late, math.Abs(time-right))
}

func buildSwing(in *Instance) error {
	yaw := func(angle float64) geom.Quat { return geom.AxisAngle(geom.Vec3{Y: 1}, angle) }
	var posts [postCount]ecs.Entity
	for i := range posts {
		posts[i] = in.Spawn(components.Collider{Shape: shape.Cylinder{Radius: postRadius, HalfHeight: 0.5}},
			components.Position(yaw(postAngle(i)).Rotate(geom.Vec3{X: postsAt})))
	}
	steel, err := shape.NewCompound(shape.Part{
		Shape: shape.Capsule{Radius: swordRadius, HalfHeight: 0.5},
		Pose:  geom.Pose{Position: geom.Vec3{X: 0.5}, Rotation: geom.AxisAngle(geom.Vec3{Z: 1}, math.Pi/2)},
	})
	if err != nil {
		return err
	}
	sword := in.name("sword", in.Spawn(swing.Blade{To: geom.Vec3{X: 1}, Radius: swordRadius}, components.Collider{Shape: steel},
		components.Body{Kinematic: true}, components.Target{}))

	seen := ecs.SetResource(in, fencing{})
	in.Add(schedule.System{Name: "animate", PrePhysics: func(t *schedule.Tick) {
		// A frame belongs to the stroke that it ends in, unless it ends just as that begins.
		seen.Clock += t.Dt
		stroke, angle := swordAt(max(seen.Clock-1e-9, 0))
		ecs.Get[components.Target](t, sword).Rotation, ecs.Get[swing.Blade](t, sword).Stroke = yaw(angle), stroke
	}})

	if in.Options.Naive {
		var touched []physics.Hit
		in.Add(schedule.System{Name: "measure", PostPhysics: func(t *schedule.Tick) {
			touched = physics.Overlaps(t, physics.Region{Shape: steel, Pose: poseOf(t, sword), Filter: physics.Filter{Ignore: sword}}, touched[:0])
			for _, hit := range touched {
				seen.note(slices.Index(posts[:], hit.Entity), peek[swing.Blade](t, sword).Stroke, t.Time)
			}
		}})
	} else {
		hits := ecs.NewReader[swing.Hit](in, "measure")
		in.Add(swing.System(in), schedule.System{Name: "measure", PostSubstep: func(*schedule.Tick) {
			for hit := range hits.Read() {
				seen.note(slices.Index(posts[:], hit.Target), hit.Stroke, hit.Time)
			}
		}})
	}
	in.Marked = func() (struck []ecs.Entity) {
		for i, stroke := range seen.Struck {
			if stroke != 0 && stroke == peek[swing.Blade](in, sword).Stroke {
				struck = append(struck, posts[i])
			}
		}
		return struck
	}
	in.report(func() []Figure {
		return []Figure{
			figure("hits", "", float64(seen.Hits)).want(postCount*math.Ceil(in.Time()), 0),
			figure("worst error in a hit's time", "s", seen.Late),
		}
	})
	return nil
}
