package scenes

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
)

// The Earth, in m³/s², metres and rad/s.
const earthGM, earthRadius, earthSpin = 3.986004418e14, 6378137.0, 7.292115e-5

// equator returns a point on the equator of a planet that spins about Y. Its own X is east, and its Y up.
func equator(radius, spin float64) space.Surface {
	return space.Surface{
		Position: geom.Vec3{X: radius}, Spin: geom.Vec3{Y: spin},
		Rotation: geom.AxisAngle(geom.Vec3{X: 1}, math.Pi/2).Mul(geom.AxisAngle(geom.Vec3{Z: 1}, -math.Pi/2)),
	}
}

func coriolisScene() Scene {
	return Scene{
		Name:     "coriolis",
		About:    "A ball dropped 100 m at the equator lands 22 mm to the east, while a crate sleeps on ground that moves at 465 m/s.",
		Duration: 6,
		Camera:   Camera{Distance: 12},
		build:    buildCoriolis,
	}
}

// landfall is where the ball first touched the ground.
type landfall struct {
	East   float64
	Landed bool
}

func buildCoriolis(in *Instance) error {
	const height, radius = 100, 0.25
	in.Spawn(components.Attractor{GM: earthGM})
	ecs.Set(in, physics.Root(in), components.Bubble{Path: equator(earthRadius, earthSpin)})
	in.floor(20)
	dropped := in.name("ball", in.Spawn(components.Body{}, ball(radius), at(0, height+radius, 0), components.Material{Friction: 0.6, Restitution: 0.2}))
	crate := in.name("crate", in.Spawn(components.Body{}, box(0.5, 0.5, 0.5), at(-3, 0.5, 0)))
	in.Camera.Follow = dropped

	seen, contacts := ecs.SetResource(in, landfall{}), ecs.NewReader[components.Contact](in, "measure")
	in.Add(schedule.System{Name: "measure", PostSubstep: func(*schedule.Tick) {
		for contact := range contacts.Read() {
			if _, ok := contact.Other(dropped); ok && !seen.Landed {
				*seen = landfall{contact.Point.X, true}
			}
		}
	}})
	in.report(func() []Figure {
		return []Figure{
			figure("lands to the east by", "m", once(seen.Landed, seen.East)).want(0.022, 0.001),
			figure("crate's speed over the ground", "m/s", velocityOf(in, crate).Len()).want(0, 0),
			figure("crate's absolute speed", "m/s", physics.Absolute(in, crate).Velocity.Len()).want(earthSpin*earthRadius, 0.001),
		}
	})
	return nil
}
