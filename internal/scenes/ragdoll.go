package scenes

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/ragdoll"
)

func ragdollScene() Scene {
	return Scene{
		Name:     "ragdoll",
		About:    "One ragdoll tumbles limp down the stairs while another, hung by its hips, runs on its motors.",
		Duration: 8,
		Config:   earth(),
		Camera:   Camera{Target: geom.Vec3{Y: 1.5, Z: -1.5}, Distance: 8},
		build:    buildRagdoll,
	}
}

func ragdollsScene() Scene {
	return Scene{
		Name:     "ragdolls",
		About:    "Ragdolls of 14 capsules rain on a triangle mesh, and no joint comes apart.",
		Duration: 4,
		Count:    16,
		Counts:   "ragdolls",
		Config:   sleepless(),
		Camera:   Camera{Distance: 15},
		build:    buildRagdolls,
	}
}

func buildRagdoll(in *Instance) error {
	const steps, rise, tread = 12, 0.2, 0.28
	in.floor(20)
	for i := range steps {
		top := float64(rise * float64(steps-i))
		in.Spawn(box(1, top/2, tread/2), at(-1.5, top/2, -tread*float64(i)))
	}
	skeleton := ragdoll.Humanoid(1.8, 75)
	limp, err := ragdoll.Spawn(in, skeleton, ragdoll.Start{
		At: geom.Pose{Position: geom.Vec3{X: -1.5, Y: steps * rise}}, Velocity: geom.Vec3{Z: -1}, Spin: geom.Vec3{X: -2},
	})
	if err != nil {
		return err
	}
	runner, err := ragdoll.Spawn(in, skeleton, ragdoll.Start{At: geom.Pose{Position: geom.Vec3{X: 1.5, Y: 0.3, Z: -2}}})
	if err != nil {
		return err
	}
	hips := in.name("limp", peek[ragdoll.Ragdoll](in, limp).Bones[0])
	ecs.Set(in, peek[ragdoll.Ragdoll](in, runner).Bones[0], components.Body{Kinematic: true})
	ecs.Get[ragdoll.Ragdoll](in, runner).Strength = 8

	// Each of these bones swings about X, by its reach from its middle, at its share of a stride.
	gait := [...]struct {
		bone                 int
		middle, reach, phase float64
	}{
		{skeleton.Index("left thigh"), 0.4, 0.6, 0}, {skeleton.Index("right thigh"), 0.4, 0.6, 0.5},
		{skeleton.Index("left shin"), -0.9, 0.7, 0.75}, {skeleton.Index("right shin"), -0.9, 0.7, 0.25},
		{skeleton.Index("left upper arm"), 0.2, 0.5, 0.5}, {skeleton.Index("right upper arm"), 0.2, 0.5, 0},
		{skeleton.Index("left forearm"), 1.3, 0.2, 0.5}, {skeleton.Index("right forearm"), 1.3, 0.2, 0},
	}
	in.Add(schedule.System{Name: "stride", Substep: func(t *schedule.Tick) {
		pose := ecs.Get[ragdoll.Ragdoll](t, runner).Pose
		for _, g := range &gait {
			pose[g.bone] = geom.AxisAngle(geom.Vec3{X: 1}, g.middle+float64(g.reach*geom.Sin(2*math.Pi*(t.Time+g.phase))))
		}
	}}, ragdoll.System(in))

	widest := widestJoint(in)
	in.report(func() []Figure {
		thigh := gait[0].bone
		behind := ragdoll.Turns(in, runner, nil)[thigh].Mul(peek[ragdoll.Ragdoll](in, runner).Pose[thigh].Inverse())
		return []Figure{
			figure("widest joint", "m", widest()).want(0, 0.02),
			figure("height of the limp one", "m", positionOf(in, hips).Y),
			figure("thigh behind its pose", "rad", behind.RotationVector().Len()),
		}
	})
	return nil
}

// knolls returns a mesh of 1 m cells that reaches that many of them from the origin, with slopes of up to 20°.
func knolls(reach int) (*shape.Mesh, error) {
	side := 2*reach + 1
	var vertices []geom.Vec3
	var triangles [][3]int
	for i := range side * side {
		p := gridPoint(i, side, 1)
		p.Y = 0.5 * geom.Sin(0.7*p.X) * geom.Cos(0.6*p.Z)
		vertices = append(vertices, p)
		if i%side < side-1 && i/side < side-1 {
			triangles = append(triangles, [3]int{i, i + side, i + 1}, [3]int{i + 1, i + side, i + side + 1})
		}
	}
	return shape.NewMesh(vertices, triangles)
}

func buildRagdolls(in *Instance) error {
	const spacing = 3
	side := gridSide(in.Options.Count)
	ground, err := knolls(side*spacing/2 + spacing)
	if err != nil {
		return err
	}
	in.Spawn(components.Collider{Shape: ground})
	in.Camera.Distance = float64(spacing * (side + 1))

	skeleton, r := ragdoll.Humanoid(1.8, 75), in.random()
	for i := range in.Options.Count {
		hips, turn := gridPoint(i, side, spacing), geom.FromRotationVector(r.around(2))
		hips.Y = r.between(2, 4)
		start := ragdoll.Start{At: geom.Pose{Position: hips.Sub(turn.Rotate(geom.Vec3{Y: 1})), Rotation: turn}}
		if _, err := ragdoll.Spawn(in, skeleton, start); err != nil {
			return err
		}
	}

	in.Add(ragdoll.System(in))

	widest, bones := widestJoint(in), bodies(in)
	in.report(func() []Figure {
		under := 0.0
		bones.Each(func(_ ecs.Entity, p *components.Position) {
			if p.Y < -0.5 {
				under++
			}
		})
		return []Figure{figure("widest joint", "m", widest()).want(0, 0.02), figure("bones under the ground", "", under).want(0, 0)}
	})
	return nil
}
