package misuse

import (
	"math"
	"slices"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/passive"
	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/systems/character"
	"github.com/fulcrum/fulcrum/world"
)

// A lull is a stretch in which nothing drives the world, so that its energy may not rise.
//
// A game hardly ever has one of its own: there is nearly always a motor or a platform at work, or the player has just
// put one body inside another. So a lull branches off from the game, in a copy that has the solver's state too.
const framesALull, substepsALull = 50, 240

// lull leaves a copy of the world to itself, on the default clock, and demands that it gain no energy.
func (p *player) lull() {
	if physics.GroundVelocity(p.w, physics.Root(p.w)) != (geom.Vec3{}) {
		return // after a rebase the ground moves through the bubble, and does work as a kinematic body does
	}
	w := newPlayer(p.seed, 1, p.script).w
	defer w.Close()
	must(w.Load(p.save()))
	stopDrivers(w)
	for range 2 { // forces that were already given are spent, and bad data comes to light
		_ = w.Step(sim.Dt)
	}
	w.DespawnAll(ecs.With[c.Fault]())
	removeRunaways(w)
	removeOverlaps(w, remakeJoints(w))

	r := passive.NewRecord(w, height(w))
	for range substepsALull {
		if w.Advance(1) != nil {
			break // a body has been held back or set aside, which the meter cannot follow
		}
		r.Read(w.Time())
	}
	rise := r.Rise()
	demand(rise.Value <= passive.Tolerance, "nothing gains energy", "in a lull after frame %d it rose by %.3g%% of %.3g J, from %+.3g to %+.3g",
		p.frame, 100*rise.Value, r.Scale(), r.Start, r.Now)
}

// stopDrivers takes away all that can do work on a body, but for uniform gravity and springs.
func stopDrivers(w *world.World) {
	must(w.SetClock(nil))
	for _, name := range w.Systems() {
		must(w.SetEnabled(name, slices.Contains([]string{"spring", "friction", "motion", "rigid"}, name)))
	}
	w.SetPaused(false)

	root := physics.Root(w)
	for _, e := range listed(w) {
		elsewhere := ecs.Has[c.Bubble](w, e) || physics.BubbleOf(w, e) != root
		if e != root && (elsewhere || ecs.Has[c.Rails](w, e) || ecs.Has[c.Projectile](w, e) || ecs.Has[c.ChunkCopy](w, e)) {
			w.Despawn(e)
		}
	}
	ecs.Set(w, root, c.Bubble{})
	for _, f := range []ecs.Filter{ecs.With[c.Parent](), ecs.With[c.Born](), ecs.With[c.Gear](), ecs.With[c.SixAxis](), ecs.With[c.Compliance](), ecs.With[c.SoftLimit]()} {
		w.DespawnAll(f, ecs.Without[c.Bubble]()) // package passive tries these, from starts that it knows to be sound
	}
	w.DespawnAll(ecs.With[character.Character](), ecs.Without[c.Bubble]()) // one has no weight while its controller is switched off
	ecs.RemoveAll[c.Fluid](w)
	ecs.RemoveAll[c.Flow](w)
	ecs.RemoveAll[c.Attractor](w)
	ecs.RemoveAll[c.Seesaw](w)
	ecs.RemoveAll[c.Target](w)
	ecs.RemoveAll[c.SurfaceVelocity](w)
	ecs.RemoveAll[c.Motor](w)
	ecs.RemoveAll[c.Drive](w)
	ecs.RemoveAll[c.Screened](w) // a veto lets bodies into each other

	for _, e := range listed(w, ecs.With[c.Body]()) {
		mass, dynamic := physics.MassOf(w, e)
		if !dynamic {
			ecs.Set(w, e, c.Velocity{})
		}
		if mass.Inertia == (geom.Mat3{}) && ecs.Has[c.Spin](w, e) { // nothing could slow this spin
			ecs.Set(w, e, c.Spin{})
		}
	}
}

// removeRunaways despawns the bodies that the player's wilder moves have flung away. The energy of one would hide any gain in the rest.
func removeRunaways(w *world.World) {
	const farthest, fastest, fastestSpin = 1e4, 3000, 100 // m, m/s and rad/s
	for _, e := range listed(w, ecs.With[c.Body]()) {
		if peek[c.Position](w, e).Vec().Len() > farthest || peek[c.Velocity](w, e).Vec().Len() > fastest || peek[c.Spin](w, e).Vec().Len() > fastestSpin {
			w.Despawn(e)
		}
	}
}

// listed returns the entities that pass the filters, in a list that stays valid while the world changes.
func listed(w *world.World, filters ...ecs.Filter) (all []ecs.Entity) {
	each(w, filters, func(e ecs.Entity) { all = append(all, e) })
	return all
}

// height returns how far the dynamic bodies reach along gravity, taking each as the ball about its bounds.
func height(w *world.World) float64 {
	down := physics.Gravity(w).Unit()
	least, most := math.Inf(1), math.Inf(-1)
	for _, e := range listed(w, ecs.With[c.Body]()) {
		if peek[c.Body](w, e).Kinematic {
			continue
		}
		depth, radius := peek[c.Position](w, e).Vec().Dot(down), 0.0
		if form := peek[c.Collider](w, e).Shape; form != nil {
			lo, hi := form.Bounds()
			radius = hi.Sub(lo).Len() / 2
		}
		least, most = min(least, depth-radius), max(most, depth+radius)
	}
	return max(0, most-least)
}
