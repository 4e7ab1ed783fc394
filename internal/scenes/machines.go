package scenes

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
)

func machinesScene() Scene {
	return Scene{
		Name:     "machines",
		About:    "Cranes slew and hoist, plank bridges take a crate and chains swing a weight, and no joint comes apart.",
		Duration: 5,
		Count:    4,
		Counts:   "sets of a crane, a bridge and a chain",
		Config:   sleepless(),
		Camera:   Camera{Target: geom.Vec3{Y: 4}},
		build:    buildMachines,
	}
}

// A busyCrane is a crane whose motors run at steady speeds, in rad/s and m/s.
type busyCrane struct {
	crane
	slewing, hoisting float64
}

func (in *Instance) spawnBusyCrane(r *random, foot geom.Vec3) busyCrane {
	d := craneDesign{
		height: r.between(12, 18), reach: r.between(6, 10), crate: r.between(0.6, 1),
		jibMass: r.between(400, 1000), hookMass: r.between(20, 60), loadMass: r.between(500, 3000),
	}
	c := busyCrane{in.spawnCrane(d, foot), r.between(0.1, 0.25), r.between(0.3, 0.6)}
	ecs.Get[components.Motor](in, c.slew).Speed = c.slewing
	ecs.Get[components.Motor](in, c.winch).Speed = -c.hoisting
	return c
}

// deckHeight is that of the bridges' banks, in metres. It keeps even a badly stretched deck off the floor.
const deckHeight = 8

// spawnLoadedBridge returns the crate, which starts just above the middle plank.
func (in *Instance) spawnLoadedBridge(r *random, under geom.Vec3) ecs.Entity {
	b := in.spawnBridge(bridgeDesign{
		planks: 2*r.count(7, 15) + 1, pitch: r.between(0.35, 0.5), width: r.between(0.8, 1.2),
		plankMass: r.between(4, 12), slope: r.between(0.2, 0.4), bank: 1, height: deckHeight,
	}, under)
	half := r.between(0.3, 0.45)
	above := geom.Vec3{X: r.between(-0.2, 0.2), Y: plankHalfThickness + 0.03 + half}
	return in.Spawn(components.Body{Mass: r.between(40, 200)}, box(half, half, half), components.Position(positionOf(in, b.middle()).Add(above)))
}

// spawnSwingingChain hangs a weight from a beam over a point of the floor, on a chain that is drawn aside, mostly along Z.
func (in *Instance) spawnSwingingChain(r *random, under geom.Vec3) {
	const thickness, clearance = 0.04, 1.5 // a link's radius; the height of the chain's end when it hangs straight
	links, pitch, linkMass := r.count(10, 30), r.between(0.2, 0.3), r.between(0.5, 2)
	turn := geom.AxisAngle(geom.Vec3{Y: 1}, r.between(-0.3, 0.3)).Mul(geom.AxisAngle(geom.Vec3{X: 1}, r.between(math.Pi/6, math.Pi/2.5)))
	down := turn.Rotate(geom.Vec3{Y: -1})

	end := under.Add(geom.Vec3{Y: float64(float64(links)*pitch) + clearance})
	above := in.Spawn(box(1, 0.1, 0.1), components.Position(end.Add(geom.Vec3{Y: 0.1})))
	add := func(mass float64, collider components.Collider, length float64) {
		e := in.Spawn(components.Body{Mass: mass}, collider, components.Position(end.AddScaled(down, length/2)), components.Rotation(turn))
		in.Spawn(physics.JointAt(in, e, above, end))
		above, end = e, end.AddScaled(down, length)
	}
	for range links {
		add(linkMass, components.Collider{Shape: shape.Capsule{Radius: thickness, HalfHeight: float64(pitch/2) - thickness}}, pitch)
	}
	radius := r.between(0.2, 0.4)
	add(r.between(20, 200), ball(radius), 2*radius)
}

func buildMachines(in *Instance) error {
	const spacing, aside = 36, 15 // between cranes; from each to its bridge and its chain, which its load never reaches
	count, r := in.Options.Count, in.random()
	side := gridSide(count)
	in.floor(float64(spacing / 2 * side))
	in.Camera.Distance = float64(spacing * side)

	cranes, crates := make([]busyCrane, count), make([]ecs.Entity, count)
	for i := range count {
		centre := gridPoint(i, side, spacing)
		cranes[i] = in.spawnBusyCrane(&r, centre)
		crates[i] = in.spawnLoadedBridge(&r, centre.Add(geom.Vec3{X: -aside}))
		in.spawnSwingingChain(&r, centre.Add(geom.Vec3{X: aside}))
	}
	in.Add(schedule.System{Name: "operators", Substep: func(t *schedule.Tick) {
		for _, c := range cranes {
			c.drive(t, c.slewing, c.hoisting)
		}
	}})

	widest, overlap := widestJoint(in), overlaps(in)
	in.report(func() []Figure {
		var hoisted, rightHoisted, slewed, rightSlewed, depth, fallen float64
		for i, c := range cranes {
			// A winch pulls with twice the weight, so the load takes v/g to reach its speed and loses v²/2g.
			rightHoisted += float64(c.hoisting * (in.Time() - c.hoisting/(2*gravity)))
			rightSlewed += float64(c.slewing * in.Time())
			hoisted, slewed = hoisted+c.hoisted(in), slewed+c.slewed(in)
			height := positionOf(in, crates[i]).Y
			depth += deckHeight - height
			if height < 1 {
				fallen++
			}
		}
		mean, worst := overlap()
		n := float64(count)
		return []Figure{
			figure("widest joint", "m", widest()).want(0, 0.005),
			figure("mean overlap", "m", mean).want(0, 0.005),
			figure("worst overlap", "m", worst).want(0, 0.01),
			figure("mean hoist", "m", hoisted/n).want(rightHoisted/n, 0.01),
			figure("mean slew", "rad", slewed/n).want(rightSlewed/n, 0.03),
			figure("crates off their bridges", "", fallen).want(0, 0),
			figure("crates' depth below the banks", "m", depth/n),
		}
	})
	return nil
}
