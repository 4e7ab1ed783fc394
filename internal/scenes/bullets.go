package scenes

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/schedule"
)

func bulletsScene() Scene {
	return Scene{
		Name:     "bullets",
		About:    "A gun at 700 rounds a minute spaces its shots evenly, wherever the frames fall.",
		Naive:    "spawns the shots that are owed at the muzzle, once a frame",
		Controls: "Primary fires",
		Duration: 4,
		Camera:   Camera{Target: geom.Vec3{X: 10}, Distance: 20},
		build:    buildBullets,
	}
}

// magazine counts a gun's shots.
type magazine struct {
	Hits int
	Wait float64 // the naive gun's time to its next shot
}

func buildBullets(in *Instance) error {
	const interval, speed, reach = 60.0 / 700, 10, 20
	shot := components.Projectile{Mass: 0.01, Radius: 0.05}
	gun := in.Spawn(box(0.3, 0.1, 0.1), at(-0.4, 0, 0),
		components.Emitter{Interval: interval, Muzzle: geom.Vec3{X: 0.4}, Launch: geom.Vec3{X: speed}, Shot: shot})
	in.Spawn(box(0.0005, 1, 1), at(reach, 0, 0))

	state := ecs.SetResource(in, magazine{})
	player := in.playable(func(uint64) Input { return Input{Buttons: Primary} })
	firing := func() bool { return (player.Buttons|player.Pressed)&Primary != 0 }
	if in.Options.Naive {
		in.Add(schedule.System{Name: "trigger", PostPhysics: func(t *schedule.Tick) {
			for state.Wait -= t.Dt; firing() && state.Wait < 0; state.Wait += interval {
				t.Spawn(shot, components.Velocity{X: speed})
			}
			state.Wait = max(state.Wait, 0)
		}})
	} else {
		in.Add(schedule.System{Name: "trigger", Substep: func(t *schedule.Tick) {
			ecs.Get[components.Emitter](t, gun).Firing = firing()
		}})
	}

	impacts := ecs.NewReader[components.Impact](in, "measure")
	in.Add(schedule.System{Name: "measure", PostSubstep: func(*schedule.Tick) {
		for range impacts.Read() {
			state.Hits++
		}
	}})
	flying := ecs.NewQuery1[components.Position](in, ecs.With[components.Projectile](), ecs.Reads[components.Position]())
	in.report(func() []Figure {
		var along []float64
		flying.Each(func(_ ecs.Entity, p *components.Position) { along = append(along, p.X) })
		least, most := gaps(along)
		return []Figure{
			figure("shots", "", float64(state.Hits+len(along))).want(math.Ceil(in.Time()/interval-1e-9), 0),
			figure("least gap", "m", least).want(speed*interval, 1e-9),
			figure("greatest gap", "m", most).want(speed*interval, 1e-9),
		}
	})
	return nil
}

// gaps sorts places on a line, and returns the least and greatest distance between neighbours.
func gaps(places []float64) (least, most float64) {
	if len(places) < 2 {
		return math.NaN(), math.NaN()
	}
	slices.Sort(places)
	least = math.Inf(1)
	for i, next := range places[1:] {
		least, most = min(least, next-places[i]), max(most, next-places[i])
	}
	return least, most
}
