package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/schedule"
)

func craneScene() Scene {
	return Scene{
		Name:     "crane",
		About:    "A crane hoists five tonnes on a 5 kg hook, slews, and then holds the load without letting it sink.",
		Controls: "X slews, Y hoists and lowers",
		Duration: 20,
		Config:   earth(),
		Camera:   Camera{Target: geom.Vec3{Y: 6}, Distance: 26},
		build:    buildCrane,
	}
}

// lift is what has been seen of a crane's load.
type lift struct {
	Held   float64 // the rope that had been taken in when the script stopped the winch
	Widest float64 // the most that any joint has been open
}

func buildCrane(in *Instance) error {
	const (
		hoistSpeed, slewSpeed = 0.8, 0.2 // m/s and rad/s
		hoistTime, slewTime   = 4, 6     // seconds of the script, one after the other
		heldFrom              = hoistTime + 1
	)
	d := craneDesign{height: 12, reach: 8, crate: 1, jibMass: 1000, hookMass: 5, loadMass: 5000}
	in.floor(20)
	c := in.spawnCrane(d, geom.Vec3{})
	ecs.Set(in, in.name("load", c.load), components.Damping{Linear: 0.6, Angular: 0.6}) // as a rigger's tag line would

	player := in.playable(func(step uint64) Input {
		switch {
		case step < hoistTime*240:
			return Input{Y: 1}
		case step < (hoistTime+slewTime)*240:
			return Input{X: -1}
		}
		return Input{}
	})
	seen, widest := ecs.SetResource(in, lift{}), widestJoint(in)
	in.Add(schedule.System{
		Name:    "operator",
		Substep: func(t *schedule.Tick) { c.drive(t, -slewSpeed*player.X, hoistSpeed*player.Y) },
		PostSubstep: func(t *schedule.Tick) {
			seen.Widest = max(seen.Widest, widest())
			if t.Time <= heldFrom || player.Human {
				seen.Held = c.hoisted(t)
			}
		},
	})
	in.report(func() []Figure {
		// A motor slows down at the rate at which it sped up, and so makes up the way that it lost.
		weight := d.hoistedWeight()
		return []Figure{
			figure("hoisted", "m", c.hoisted(in)).want(hoistSpeed*hoistTime, 0.01),
			figure("slewed", "rad", c.slewed(in)).want(slewSpeed*slewTime, 0.01),
			figure("sunk while held", "m", seen.Held-c.hoisted(in)).want(0, 0.001),
			figure("force on the rope", "N", peek[components.Joint](in, c.winch).Force).want(weight, weight/100),
			figure("widest joint", "m", seen.Widest).want(0, 0.005),
		}
	})
	return nil
}
