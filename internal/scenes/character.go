package scenes

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/camera"
	"github.com/fulcrum/fulcrum/systems/character"
)

func characterScene() Scene {
	return Scene{
		Name:     "character",
		About:    "A character jumps, climbs stairs, tips a seesaw, pushes a crate aside and rides a turntable.",
		Controls: "X and Y walk; Primary jumps",
		Duration: 16,
		Config:   earth(),
		Camera:   Camera{Distance: 8},
		build:    buildCharacter,
	}
}

// outing is what has been seen of the character.
type outing struct {
	TakeOff, Jump, Top float64 // heights: where it last stood, of its highest jump, and of the highest ground
	Tip                float64 // the seesaw's greatest angle

	Seat           geom.Vec3 // where it came to rest on the turntable, in that one's axes
	Settling, Ride float64   // seconds spent coming to rest there, and at rest
	Slip           float64
}

// tourScript jumps, and then walks the course to the turntable.
func tourScript(step uint64) Input {
	switch {
	case step >= 60 && step < 70:
		return Input{Buttons: Primary}
	case step >= 360 && step < 1900:
		return Input{Y: 1}
	}
	return Input{}
}

func buildCharacter(in *Instance) error {
	const pace, stairs, rise, tread = 4, 6, 0.18, 0.3
	in.floor(60)
	for i := range stairs {
		half := float64(tread * (stairs - float64(i)) / 2)
		in.Spawn(box(1.5, rise/2, half+1), at(0, rise*(float64(i)+0.5), half-6))
	}
	ramp := geom.AxisAngle(geom.Vec3{X: 1}, -geom.Asin(stairs*rise/4))
	in.Spawn(box(1.5, 0.05, 2), components.Rotation(ramp), components.Position(geom.Vec3{Y: stairs * rise, Z: -7}.Add(ramp.Rotate(geom.Vec3{Y: -0.05, Z: -2}))))
	plank := in.Spawn(box(0.8, 0.03, 2), at(0, 0.15, -15),
		components.Seesaw{Axis: geom.Vec3{X: 1}, Spring: 20, Friction: 4, Sensitivity: 0.004, Min: -0.06, Max: 0.06})
	crate := in.Spawn(components.Body{Mass: 15}, box(0.4, 0.4, 0.4), at(0.55, 0.4, -19))
	table := in.Spawn(components.Body{Kinematic: true}, components.Collider{Shape: shape.Cylinder{Radius: 4, HalfHeight: 0.1}},
		at(0, 0.1, -26), components.Spin{Y: 0.5})
	in.Spawn(box(4, 1.5, 0.2), at(-6, 1.5, -4))
	in.Spawn(box(1, 0.05, 5), at(5, 0.05, -8), components.SurfaceVelocity{Z: 2})

	build := character.Person()
	hero := in.name("character", in.Spawn(build, at(0, 0.91, 0)))
	in.name("camera", in.Spawn(camera.Arm{
		Target: hero, Pivot: geom.Vec3{Y: 0.6}, Aim: geom.AxisAngle(geom.Vec3{X: 1}, -0.3), Length: 6, Lag: 0.2, Radius: 0.2, Recover: 0.4,
	}))
	in.Camera.Follow = hero

	pad := in.playable(tourScript)
	in.Add(character.System(in), camera.System(in), schedule.System{Name: "steer", Substep: func(t *schedule.Tick) {
		stick := geom.Vec3{X: pad.X, Z: -pad.Y}
		ecs.Set(t, hero, character.Controls{Move: stick.Scale(pace / max(stick.Len(), 1)), Jump: pad.Pressed&Primary != 0})
	}})

	seen := ecs.SetResource(in, outing{})
	in.Add(schedule.System{Name: "measure", PostSubstep: func(t *schedule.Tick) {
		footing, position := peek[character.Footing](t, hero), positionOf(t, hero)
		if footing.Grounded() {
			seen.TakeOff, seen.Top = position.Y, max(seen.Top, position.Y-0.91)
		} else {
			seen.Jump = max(seen.Jump, position.Y-seen.TakeOff)
		}
		seen.Tip = max(seen.Tip, math.Abs(peek[components.Seesaw](t, plank).Angle))
		switch seat := poseOf(t, table).Local(position); {
		case footing.Ground != table || pad.Input != Input{}:
			seen.Seat, seen.Settling = geom.Vec3{}, 0
		case seen.Settling < 0.5:
			seen.Seat, seen.Settling = seat, seen.Settling+t.Dt
		default:
			seen.Ride, seen.Slip = seen.Ride+t.Dt, max(seen.Slip, seat.Sub(seen.Seat).Len())
		}
	}})
	in.report(func() []Figure {
		slip := math.NaN()
		if seen.Ride > 0 {
			slip = seen.Slip
		}
		return []Figure{
			figure("highest jump", "m", seen.Jump).want(build.JumpHeight, 0.01),
			figure("highest ground", "m", seen.Top).want(stairs*rise, 0.005),
			figure("seesaw's tilt", "rad", seen.Tip).want(0.06, 0.001),
			figure("crate pushed", "m", positionOf(in, crate).Sub(geom.Vec3{X: 0.55, Y: 0.4, Z: -19}).Len()),
			figure("slip on the turntable", "m", slip).want(0, 0.02),
		}
	})
	return nil
}
