package swing

import (
	"cmp"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/motion"
	"github.com/fulcrum/fulcrum/systems/rigid"
)

// Name is the name of the system.
const Name = "swing"

// System returns the system, for a game to add. It runs in the Physics phase, when each body's
// motion for the substep is known; add it after the character system, if there is one.
func System(h ecs.Host) schedule.System {
	ecs.Register[Blade](h, "fulcrum.swing.Blade")
	ecs.Register[Hit](h, "fulcrum.swing.Hit")
	ecs.Register[state](h, "fulcrum.swing.State")
	ecs.Brings[Blade](h, components.Position{}, components.Rotation{W: 1}, state{})
	born := func(e ecs.Entity, _ *Blade) { makePosable(h, e) }
	ecs.OnAdd(h, born)
	ecs.NewQuery1[Blade](h).Each(born)

	physics.OnRebaseEvent(h, func(hit *Hit) ecs.Entity { return hit.Bubble },
		func(hit *Hit, r components.Rebased) { hit.Point = hit.Point.Sub(r.Shift) })

	blades := ecs.NewQuery2[Blade, state](h, ecs.Reads[Blade](), ecs.Without[components.Fault]())
	hits, trace := ecs.NewSender[Hit](h), newTracer(h)
	return schedule.System{Name: Name, After: []string{motion.Name}, Before: []string{rigid.Name}, Physics: func(t *schedule.Tick) {
		blades.Each(func(e ecs.Entity, b *Blade, st *state) {
			field, size := b.check()
			if field != "" && !st.Reported {
				t.Fail(e, &schedule.EntityError{
					Entity: e, Phase: schedule.Physics, Step: t.Step, Err: badField(field, size), Advice: "the blade hits nothing until it is mended",
				})
			}
			st.Reported = field != ""
			if b.Stroke != st.Stroke {
				st.Stroke, st.Struck = b.Stroke, st.Struck[:0]
			}
			if b.Stroke != 0 && field == "" {
				trace.sweep(t, e, b, st)
			}
		})
		slices.SortStableFunc(trace.found, func(a, b Hit) int { return cmp.Compare(a.Time, b.Time) })
		for _, hit := range trace.found {
			hits.Emit(hit)
		}
		trace.found = trace.found[:0]
	}}
}

// makePosable has an entity that nothing moves follow a Target, from where it is.
func makePosable(h ecs.Host, e ecs.Entity) {
	if ecs.Has[components.Body](h, e) || ecs.Has[components.Seesaw](h, e) || ecs.Has[components.Projectile](h, e) {
		return
	}
	ecs.Set(h, e, components.Body{Kinematic: true})
	if !ecs.Has[components.Velocity](h, e) {
		ecs.Set(h, e, components.Velocity(physics.GroundVelocity(h, physics.BubbleOf(h, e))))
	}
	if !ecs.Has[components.Target](h, e) {
		ecs.Set(h, e, components.Target(physics.CurrentPose(h, e)))
	}
}
