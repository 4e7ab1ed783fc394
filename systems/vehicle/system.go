package vehicle

import (
	"errors"
	"sync"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
)

// Name is the name of the system.
const Name = "vehicle"

// System returns the system, which works in the Substep phase. Add it after the
// systems that drive vehicles or push them.
func System(h ecs.Host) schedule.System {
	ecs.Register[Vehicle](h, "fulcrum.vehicle.Vehicle")
	ecs.Register[State](h, "fulcrum.vehicle.State")
	ecs.Register[Input](h, "fulcrum.vehicle.Input")
	ecs.Brings[Vehicle](h, State{})
	s := &system{
		query:  ecs.NewQuery2[Vehicle, State](h, ecs.Reads[Vehicle](), ecs.Costly(), ecs.Without[components.Fault]()),
		inputs: ecs.NewReader[Input](h, Name),
	}
	s.init(h)
	s.work = s.workOn
	return schedule.System{Name: Name, Substep: s.substep}
}

type system struct {
	columns
	query  *ecs.Query2[Vehicle, State]
	inputs *ecs.Reader[Input]

	tick  *schedule.Tick
	work  func(ecs.Table2[Vehicle, State])
	mu    sync.Mutex // guards spare
	spare []*rig
}

// job is one vehicle.
type job struct {
	entity  ecs.Entity
	vehicle *Vehicle
	state   *State
}

// outcome is what the parallel loop leaves for the serial one.
type outcome struct {
	active        bool // the vehicle is sound, and awake or to be woken
	parked        bool // nothing that it knows of will move it
	force, torque geom.Vec3
}

// substep works out every vehicle from the same state, in parallel, and then applies the results in order.
func (s *system) substep(t *schedule.Tick) {
	for input := range s.inputs.Read() {
		if v := ecs.Get[Vehicle](t, input.Vehicle); v != nil {
			v.Controls = input.Controls
		}
	}
	s.tick = t
	s.query.ParallelTables(s.work)
	s.query.Each(func(e ecs.Entity, _ *Vehicle, state *State) {
		if state.outcome.active {
			s.apply(e, state)
		}
	})
}

func (s *system) workOn(rows ecs.Table2[Vehicle, State]) {
	r := s.takeRig()
	defer s.returnRig(r)
	for i, e := range rows.Entities {
		j := job{e, &rows.A[i], &rows.B[i]}
		changed, err := s.check(j)
		if err != nil {
			j.state.report(s.tick, e, err)
			continue
		}
		if j.state.problem = ""; changed || !s.asleep.Has(e) || s.isPushed(e) || s.hasLostFooting(j) {
			r.step(j)
		}
	}
}

// takeRig returns scratch space that no other worker is using.
func (s *system) takeRig() *rig {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.spare) == 0 {
		s.spare = append(s.spare, &rig{columns: &s.columns})
	}
	r := s.spare[len(s.spare)-1]
	r.tick, r.dt, s.spare = s.tick, s.tick.Dt, s.spare[:len(s.spare)-1]
	return r
}

func (s *system) returnRig(r *rig) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.spare = append(s.spare, r)
}

func (s *system) apply(e ecs.Entity, state *State) {
	s.force.Get(e).Add(state.outcome.force)
	s.torque.Get(e).Add(state.outcome.torque)
	for i := range state.Wheels {
		if w := &state.Wheels[i]; w.push != (geom.Vec3{}) {
			if point := s.poseOf(e).Apply(w.Point); s.seesaw.Has(w.Ground) {
				physics.AddImpulseAt(s.tick, w.Ground, w.push, point)
			} else {
				physics.AddForceAt(s.tick, w.Ground, w.push.Scale(1/s.tick.Dt), point)
			}
			w.push = geom.Vec3{}
		}
	}
	if s.asleep.Has(e) {
		s.asleep.Remove(e)
	}
	switch upheld := s.upheld.Has(e); {
	case state.outcome.parked && !upheld:
		s.upheld.Set(e, components.Upheld{})
	case !state.outcome.parked && upheld:
		s.upheld.Remove(e)
	}
	state.outcome = outcome{}
}

var errNoChassis = errors.New("Vehicle has no chassis; give its entity a dynamic Body, and a Collider or an Inertia")

// check finds what is wrong with a vehicle, and reports whether its controls or its wheels have been changed.
func (s *system) check(j job) (changed bool, err error) {
	v, state := j.vehicle, j.state
	if err := v.validateOwn(); err != nil {
		return false, err
	}
	if body := s.body.Peek(j.entity); body == nil || body.Kinematic || !s.torque.Has(j.entity) || s.seesaw.Has(j.entity) {
		return false, errNoChassis
	}
	if changed = len(state.Wheels) != len(v.Wheels); changed {
		wheels := make([]WheelState, len(v.Wheels))
		copy(wheels, state.Wheels)
		state.Wheels = wheels
	}
	for i := range v.Wheels {
		// No sound wheel has a radius of zero, so such a one has never been checked.
		if w, built := &v.Wheels[i], &state.Wheels[i].built; *w != *built || built.Radius == 0 {
			if err := w.validate(i); err != nil {
				return false, err
			}
			*built, changed = *w, true
		}
	}
	changed, state.controls = changed || v.Controls != state.controls, v.Controls
	return changed, nil
}

// report fails the frame, unless it has failed one for the same reason since the vehicle was last sound.
func (s *State) report(t *schedule.Tick, e ecs.Entity, err error) {
	if s.problem != err.Error() {
		s.problem = err.Error()
		t.Fail(e, &schedule.EntityError{
			Entity: e, Phase: schedule.Substep, Step: t.Step, Err: err, Advice: "the wheels do nothing until it is mended",
		})
	}
}

// isPushed reports whether a sleeping vehicle has been given a force or a velocity. Physics
// would wake it too, but the chassis would then go through a substep without its wheels.
func (s *system) isPushed(e ecs.Entity) bool {
	ground := physics.GroundVelocity(s.tick, or(s.in.Peek(e), components.In{}).Bubble)
	return s.force.Peek(e).Vec() != geom.Vec3{} || s.velocity.Peek(e).Vec().Sub(ground).LenSq() > parkedSpeed*parkedSpeed
}

// hasLostFooting reports whether something that a sleeping vehicle stands on has gone, moved or changed.
func (s *system) hasLostFooting(j job) bool {
	chassis := s.poseOf(j.entity)
	for i := range j.state.Wheels {
		w := &j.state.Wheels[i]
		if w.Speed, w.Slip = 0, 0; w.Ground.IsZero() {
			continue
		}
		moved := s.poseOf(w.Ground).Apply(w.anchor.Add(w.strain)).Sub(chassis.Apply(w.Point))
		if !s.collider.Has(w.Ground) || moved.LenSq() > footingSlack*footingSlack ||
			w.friction != s.materialOf(w.Ground).Friction || or(s.surface.Peek(w.Ground), components.SurfaceVelocity{}) != (components.SurfaceVelocity{}) {
			return true
		}
	}
	j.state.Speed = 0
	return false
}
