package character

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/systems/internal/spares"
	"github.com/fulcrum/fulcrum/systems/motion"
	"github.com/fulcrum/fulcrum/systems/rigid"
)

// Name is the name of the system.
const Name = "character"

// columns reaches the components of a character, and of what it meets.
type columns struct {
	character ecs.Accessor[Character]
	controls  ecs.Accessor[Controls]
	position  ecs.Accessor[components.Position]
	rotation  ecs.Accessor[components.Rotation]
	velocity  ecs.Accessor[components.Velocity]
	spin      ecs.Accessor[components.Spin]
	body      ecs.Accessor[components.Body]
	collider  ecs.Accessor[components.Collider]
	scale     ecs.Accessor[components.GravityScale]
	surface   ecs.Accessor[components.SurfaceVelocity]
	in        ecs.Accessor[components.In]
	seesaw    ecs.Accessor[components.Seesaw]
}

type system struct {
	columns
	store      *ecs.Store
	characters *ecs.Query5[Character, Controls, Footing, state, outcome]
	inputs     *ecs.Reader[Input]
	landings   ecs.Sender[Landed]
	planAll    func(ecs.Table5[Character, Controls, Footing, state, outcome])
	dt         float64
	pusher     walker
	walkers    spares.Pool[walker]
}

// System returns the system, for a game to add. It runs in the Physics phase, when every
// Substep hook has had its say and every platform's velocity for the substep is known.
func System(h ecs.Host) schedule.System {
	ecs.Register[Character](h, "fulcrum.character.Character")
	ecs.Register[Controls](h, "fulcrum.character.Controls")
	ecs.Register[Input](h, "fulcrum.character.Input")
	ecs.Register[Footing](h, "fulcrum.character.Footing")
	ecs.Register[Landed](h, "fulcrum.character.Landed")
	ecs.Register[state](h, "fulcrum.character.State")
	ecs.Register[outcome](h, "fulcrum.character.Outcome")
	ecs.Brings[Character](h, components.Body{Kinematic: true}, Controls{}, Footing{}, state{}, outcome{},
		components.Collider{Shape: shape.Sphere{Radius: leastRadius}})
	s := &system{
		store: ecs.StoreOf(h), inputs: ecs.NewReader[Input](h, Name), landings: ecs.NewSender[Landed](h),
		characters: ecs.NewQuery5[Character, Controls, Footing, state, outcome](h, ecs.Without[components.Fault](), ecs.Costly()),
		columns: columns{
			ecs.Access[Character](h), ecs.Access[Controls](h), ecs.Access[components.Position](h), ecs.Access[components.Rotation](h),
			ecs.Access[components.Velocity](h), ecs.Access[components.Spin](h), ecs.Access[components.Body](h),
			ecs.Access[components.Collider](h), ecs.Access[components.GravityScale](h),
			ecs.Access[components.SurfaceVelocity](h), ecs.Access[components.In](h), ecs.Access[components.Seesaw](h),
		},
	}
	s.planAll, s.pusher.system = s.plan, s

	// A new character can be hit at once.
	born := func(e ecs.Entity, c *Character) {
		if p, _ := check(c, &Controls{}, &components.Body{Kinematic: true}); p == (problem{}) {
			s.fit(e, c, ecs.Get[state](h, e))
		}
	}
	ecs.OnAdd(h, born)
	ecs.NewQuery1[Character](h).Each(born)

	physics.OnTransfer(h, func(c *Character, t components.Transferred) { c.Up = t.Vector(c.Up) })
	physics.OnTransfer(h, func(in *Controls, t components.Transferred) { in.Move = t.Vector(in.Move) })
	physics.OnTransfer(h, func(f *Footing, t components.Transferred) { *f = Footing{Up: t.Vector(f.Up), Airborne: f.Airborne} })
	physics.OnTransfer(h, func(st *state, t components.Transferred) {
		st.Carried, st.Own, st.Given, st.Transferred = geom.Vec3{}, t.Vector(st.Own.Add(st.Carried).Sub(st.Given)), geom.Vec3{}, true
		st.Foothold, st.Climb, st.Corner = t.Vector(st.Foothold), climb{}, corner{}
	})
	return schedule.System{Name: Name, Physics: s.step, After: []string{motion.Name}, Before: []string{rigid.Name}}
}

func (s *system) step(t *schedule.Tick) {
	for input := range s.inputs.Read() {
		if in := s.controls.Get(input.Character); in != nil {
			in.Move, in.Jump = input.Move, in.Jump || input.Jump
		}
	}
	s.dt = t.Dt
	s.characters.Each(func(e ecs.Entity, c *Character, in *Controls, _ *Footing, st *state, _ *outcome) {
		s.prepare(t, e, c, in, st)
	})
	s.characters.ParallelTables(s.planAll)
	s.characters.Each(func(e ecs.Entity, c *Character, _ *Controls, f *Footing, st *state, out *outcome) {
		if out.Landed {
			s.landings.Emit(Landed{e, f.Ground, out.Impact, t.Time + t.Dt})
		}
		if st.Problem == (problem{}) {
			s.weigh(e, c, f, st, out)
		}
		if out.Pushes {
			s.pusher.push(e, c, f, st, out)
		}
		// Only a write that changes something is worth the engine's attention.
		if v := components.Velocity(out.Velocity); *s.velocity.Peek(e) != v {
			*s.velocity.Get(e) = v
		}
		if w := components.Spin(out.Spin); *s.spin.Peek(e) != w {
			*s.spin.Get(e) = w
		}
		*out = outcome{}
	})
}

// prepare checks a character, and gives it the collider that it asks for. A new one is stood upright.
func (s *system) prepare(t *schedule.Tick, e ecs.Entity, c *Character, in *Controls, st *state) {
	found, value := check(c, in, s.body.Peek(e))
	if found != st.Problem && found != (problem{}) {
		t.Fail(e, &schedule.EntityError{
			Entity: e, Phase: schedule.Physics, Step: t.Step, Err: found.error(value), Advice: "the character is frozen until it is mended",
		})
	}
	st.Problem = found
	if found != (problem{}) {
		return
	}
	s.fit(e, c, st)
	if !st.Begun {
		st.Begun = true
		s.pusher.begin(e, c, st)
		_, up := s.pusher.findUp()
		*s.rotation.Get(e) = components.Rotation(geom.RotationBetween(s.pusher.axis(), up).Mul(s.pusher.pose.Rotation))
	}
}

func (s *system) fit(e ecs.Entity, c *Character, st *state) {
	capsule := c.capsule()
	if has, ok := s.collider.Peek(e).Shape.(shape.Capsule); !ok || has != capsule {
		s.collider.Get(e).Shape = capsule
	}
	if st.Begun && c.Height != st.Fitted {
		lift, position := s.rotation.Peek(e).Quat().Unit().Rotate(geom.Vec3{Y: (c.Height - st.Fitted) / 2}), s.position.Get(e)
		*position, st.Foothold = components.Position(position.Vec().Add(lift)), st.Foothold.Sub(lift)
	}
	st.Fitted = c.Height
}

// plan works out where some characters go. It writes nothing that another character reads.
func (s *system) plan(rows ecs.Table5[Character, Controls, Footing, state, outcome]) {
	w := s.walkers.Take()
	defer s.walkers.Put(w)
	w.system = s
	for i, e := range rows.Entities {
		st, out := &rows.D[i], &rows.E[i]
		w.begin(e, &rows.A[i], st)
		if st.Problem == (problem{}) {
			w.walk(&rows.B[i], &rows.C[i], out)
		} else {
			*out, st.Own, st.Given = outcome{Velocity: w.ground}, geom.Vec3{}, geom.Vec3{}
		}
	}
}
