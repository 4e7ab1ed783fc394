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

// A planet small enough to reach orbit round in a minute, and the flight plan.
const (
	moonletRadius, moonletSpin = 10e3, 1e-3
	moonletGM                  = gravity * moonletRadius * moonletRadius
	stagingTime, orbitHeight   = 6, 1000
	boosterMass, upperMass     = 8000, 2000
	boosterHalf                = 4 // half its height
)

func launchScene() Scene {
	return Scene{
		Name:     "launch",
		About:    "A booster lands back on a small spinning planet while its upper stage, in a bubble of its own, reaches orbit.",
		Duration: 45,
		Camera:   Camera{Distance: 60},
		build:    buildLaunch,
	}
}

// mission is the state of the flight.
type mission struct {
	Booster, Upper, Coupling, Pad ecs.Entity

	Landed, Orbiting bool
	Touchdown        float64 // m/s
	Changes          int     // of bubbles
}

func buildLaunch(in *Instance) error {
	site := equator(moonletRadius, moonletSpin)
	planet := in.Spawn(components.Attractor{GM: moonletGM, Path: space.Surface{Spin: site.Spin}, Radius: moonletRadius, Ceiling: 500})
	m := ecs.SetResource(in, mission{
		Pad:     in.Spawn(components.Chunk{Shape: box(30, 1, 30).Shape, Planet: planet, Position: space.At(geom.Vec3{X: moonletRadius - 1}), Rotation: site.Rotation}),
		Booster: in.name("booster", in.Spawn(components.Body{Mass: boosterMass}, box(1.5, boosterHalf, 1.5), at(0, boosterHalf, 0))),
		Upper:   in.name("upper stage", in.Spawn(components.Body{Mass: upperMass}, box(1, 2, 1), at(0, 2*boosterHalf+2.5, 0))),
	})
	m.Coupling = in.Spawn(components.Joint{A: m.Upper, B: m.Booster, AnchorA: geom.Vec3{Y: -2.5}, AnchorB: geom.Vec3{Y: boosterHalf}}, components.Weld{})
	ecs.Set(in, physics.Root(in), components.Bubble{Path: site, Focus: m.Booster, MaxDistance: 100, MaxSpeed: 100, Reach: 100, Auto: true})
	in.Camera.Follow = m.Booster

	contacts, changes := ecs.NewReader[components.Contact](in, "guidance"), ecs.NewReader[components.Regrouped](in, "guidance")
	in.Add(schedule.System{Name: "guidance", Substep: func(t *schedule.Tick) {
		for range changes.Read() {
			m.Changes++
		}
		for contact := range contacts.Read() {
			if other, ok := contact.Other(m.Booster); ok && t.Time > stagingTime && contact.Began && !m.Landed && ecs.Has[components.ChunkCopy](t, other) {
				m.Landed, m.Touchdown = true, contact.Speed
			}
		}
		if t.Time < stagingTime {
			ecs.Get[components.Force](t, m.Booster).Y += 2 * gravity * (boosterMass + upperMass)
			return
		}
		t.Despawn(m.Coupling)
		if !m.Landed {
			m.land(t)
		}
		if !m.Orbiting {
			m.climb(t)
		}
	}})
	in.report(func() []Figure {
		upper := physics.Absolute(in, m.Upper)
		elements, _ := space.Orbit{GM: moonletGM, Position: upper.Position.Sub(space.Coord{}), Velocity: upper.Velocity}.Elements()
		return []Figure{
			figure("booster from its place on the pad", "m", m.overPad(in).Position.Sub(space.At(geom.Vec3{Y: 1 + boosterHalf})).Len()).want(0, 0.5),
			figure("touchdown speed", "m/s", once(m.Landed, m.Touchdown)).want(1, 0.5),
			figure("upper stage's periapsis", "m", elements.Periapsis-moonletRadius).want(orbitHeight, 50),
			figure("changes of bubble", "", float64(m.Changes)).want(2, 0),
		}
	})
	return nil
}

// overPad returns the booster's state in the pad's axes.
func (m *mission) overPad(h ecs.Host) space.State {
	return physics.Absolute(h, m.Pad).Local(physics.Absolute(h, m.Booster))
}

// land lets the booster fall until it meets a curve of steady braking that ends at 1 m/s, and flies it down that.
func (m *mission) land(t *schedule.Tick) {
	const braking, gain = 8, 4
	s := m.overPad(t)
	off := s.Position.Sub(space.At(geom.Vec3{Y: 1 + boosterHalf}))
	sink := math.Sqrt(1 + float64(2*braking*max(off.Y-0.5, 0)))
	push := geom.Vec3{X: -off.X, Y: -sink, Z: -off.Z}.Sub(s.Velocity).Scale(gain)
	push.Y += gravity
	if off.Y > 0.5 {
		push.Y -= braking * s.Velocity.Y / sink
	}
	push.Y = max(push.Y, 0)
	thrust(t, m.Booster, physics.Absolute(t, m.Pad).Rotation.Rotate(push), boosterMass)
}

// climb steers the upper stage toward a circular orbit, and cuts its engine once it is there.
func (m *mission) climb(t *schedule.Tick) {
	s := physics.Absolute(t, m.Upper)
	from := s.Position.Sub(space.Coord{})
	r, up := from.Len(), from.Unit()
	short := moonletRadius + orbitHeight - r
	lack := geom.Vec3{Y: 1}.Cross(up).Scale(math.Sqrt(moonletGM/r)).AddScaled(up, 0.25*short).Sub(s.Velocity)
	weight := moonletGM/(r*r) - s.Velocity.Reject(up).LenSq()/r
	thrust(t, m.Upper, lack.Scale(1.5).AddScaled(up, weight), upperMass)
	m.Orbiting = math.Abs(short) < 2 && lack.Len() < 0.2
}

// thrust gives a body an acceleration of at most 4 g. That is in the absolute axes, whichever bubble it is in by now.
func thrust(t *schedule.Tick, e ecs.Entity, acceleration geom.Vec3, mass float64) {
	axes := physics.Absolute(t, physics.BubbleOf(t, e)).Rotation
	ecs.Get[components.Force](t, e).Add(axes.Unrotate(acceleration.Unit()).Scale(mass * min(acceleration.Len(), 4*gravity)))
}
