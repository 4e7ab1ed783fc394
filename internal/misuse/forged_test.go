package misuse

import (
	"bytes"
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/scenes"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

var forgeFor = flag.Duration("forge", 0, "go on to new forged saves for this long")

// An original is an honest save, and a world that can load it.
type original struct {
	*player
	name  string
	draft *draft
}

// sceneOriginal is a small scene some frames in. Its own hooks are then switched off, and the player may pick on any of its entities.
func sceneOriginal(scene scenes.Scene, seed uint64, frames int) *original {
	in, err := scene.Build(scenes.Options{Count: min((scene.Count+31)/32, 30), Workers: 1})
	must(err)
	for range frames {
		must(in.Step(1.0 / 53))
	}
	own := in.Systems()
	p := playerOf(in.World, seed, new(script))
	p.style.actors, p.style.switches = false, false
	p.idle = slices.DeleteFunc(own, func(name string) bool { return slices.Contains(fulcrumsSystems(), name) })
	var all []ecs.Entity
	each(p.w, nil, func(e ecs.Entity) { all = append(all, e) })
	for _, e := range all {
		if e != physics.Root(p.w) {
			ecs.Set(p.w, e, toy{mix(seed, e.Bits())})
		}
	}
	return &original{p, fmt.Sprintf("%s at frame %d", scene.Name, frames), draftOf(p.w, p.save().Bytes())}
}

func fulcrumsSystems() []string {
	w, err := world.New(world.Config{Workers: 1})
	must(err)
	defer w.Close()
	addOptionalSystems(w)
	return w.Systems()
}

// gameOriginal is a game of the random player's, some frames in and with writes that physics has not seen.
func gameOriginal(seed uint64, frames int) *original {
	p := playerOf(emptyWorld(1+int(seed%2)), seed, new(script))
	p.style.crowd, p.style.actors, p.style.far = 12, true, seed%4 != 0
	addOptionalSystems(p.w)
	p.furnish()
	for range frames {
		_ = p.playFrame() // the player writes bad data too
	}
	p.turn("before the save", 0, 0.7)
	return &original{p, fmt.Sprintf("game %d at frame %d", seed, frames), draftOf(p.w, p.save().Bytes())}
}

func originalOf(n uint64) *original {
	d, all := dice{Random: ecs.Random{State: mix(n)}}, scenes.All()
	if n%2 == 0 {
		return gameOriginal(n/2, 10+d.IntN(60))
	}
	return sceneOriginal(all[n/2%uint64(len(all))], n, oneOf(&d, 3, 20, 60))
}

// tryForgery loads a forged copy. If that is not refused the game must go on, whatever errors Step reports.
func (o *original) tryForgery(f *forger) (loaded bool, failure *breach) {
	defer func() {
		if value := recover(); value != nil {
			failure = breachOf(value)
		}
	}()
	file := f.forge(o.draft)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	defer func() {
		runtime.ReadMemStats(&after)
		demand(after.TotalAlloc-before.TotalAlloc < 256<<20, "memory is bounded", "%d bytes were allocated", after.TotalAlloc-before.TotalAlloc)
	}()
	if o.w.Load(bytes.NewReader(file)) != nil {
		return false, nil
	}
	o.seed, o.frame = f.Uint64(), 0
	for frame := range 4 {
		o.lookAround(&f.dice)
		if frame < 2 || f.chance(0.3) {
			o.settle()
			_ = o.w.Step(1.0 / 90)
		} else {
			_ = o.playFrame()
		}
	}
	must(o.verify())
	if f.chance(0.8) {
		return true, nil
	}
	hash := o.w.Hash()
	must(o.w.Restore(o.w.Snapshot(nil)))
	must(o.w.Load(o.save()))
	demand(o.w.Hash() == hash, "it can be rewound and saved", "the hash has changed")
	return true, nil
}

// lookAround asks one question of each sort about a few entities.
func (p *player) lookAround(d *dice) {
	var all []ecs.Entity
	each(p.w, nil, func(e ecs.Entity) { all = append(all, e) })
	for range 2 {
		e := oneOf(d, all...)
		at, bubble := peek[c.Position](p.w, e).Vec(), physics.BubbleOf(p.w, e)
		ray := physics.Ray{Bubble: bubble, Origin: at.Add(geom.Vec3{Y: 3}), Direction: geom.Vec3{Y: -3}.Add(d.direction()), Length: 20}
		physics.Raycast(p.w, ray)
		physics.ShapeCast(p.w, d.convex(), geom.Quat{W: 1}, ray)
		physics.Overlaps(p.w, physics.Region{Bubble: bubble, Shape: shape.Sphere{Radius: 1}, Pose: geom.Pose{Position: at}}, nil)
		physics.Closest(p.w, physics.Vicinity{Bubble: bubble, Point: at, Radius: 5})
		physics.Pose(p.w, e)
		physics.Absolute(p.w, e)
		physics.MassOf(p.w, e)
		physics.VelocityAt(p.w, e, at)
		physics.GravityAt(p.w, bubble, at)
		_ = slices.Collect(physics.Touches(p.w, e))
	}
}

func TestForgedSavesAreRefusedOrGoOn(t *testing.T) {
	const triesAnOriginal, longest = 100, time.Minute
	seed, last, stride := uint64(1), uint64(8*triesAnOriginal), uint64(10)
	if *firstSeed != 0 || *forgeFor > 0 {
		seed, last, stride = *firstSeed, *firstSeed, 1
	}
	debug.SetTraceback("all") // for a hang
	var o *original
	tries, loads, began := 0, 0, time.Now()
	for n := uint64(0); seed <= last || time.Since(began) < *forgeFor; seed += stride {
		if o == nil || n != seed/triesAnOriginal {
			n = seed / triesAnOriginal
			o = originalOf(n)
		}
		f := &forger{dice: dice{Random: ecs.Random{State: mix(seed)}}}
		report := func() string {
			return fmt.Sprintf("-seed %d, %s, with %s", seed, o.name, strings.Join(f.changes, "; "))
		}
		watchdog := time.AfterFunc(longest, func() { panic(report() + ": it hangs") })
		loaded, failure := o.tryForgery(f)
		watchdog.Stop()
		tries++
		if loaded {
			loads++
		}
		if failure != nil {
			t.Errorf("%s: %v", report(), failure)
		}
		if failure != nil || n != (seed+stride)/triesAnOriginal {
			o.w.Close()
			o = nil
		}
	}
	t.Logf("%d forged saves in %v, up to seed %d, of which %d loaded", tries, time.Since(began), seed-stride, loads)
	assert.True(t, tries == 1 || loads > tries/10 && loads < tries, "both outcomes must be tried")
}
