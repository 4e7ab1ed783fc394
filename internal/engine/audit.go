package engine

import (
	"reflect"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/schedule"
)

// audit checks what each hook has written, straight after the hook, so that an
// error can name the system. An entity with bad data gets a Fault, which moves it
// to a table that no stage of physics visits.
type audit struct {
	auditors   []auditor
	version    uint64
	faulted    *ecs.Selection
	found      []finding
	mended     []ecs.Entity
	complaints []error // about calls that could not return one
	problem    problem // here so that it stays off the heap
}

// auditor checks one type of component.
type auditor struct {
	tracker *ecs.Tracker
	rows    func(t *ecs.Table, lo, hi int)
	entity  func(ecs.Entity) // leaves its verdict in audit.problem
}

type finding struct {
	entity  ecs.Entity
	problem problem
}

// auditEach has rule applied to every T that is written.
func auditEach[T any](e *Engine, rule func(*problem, *T)) {
	auditWith(e, rule, func([]T) bool { return false })
}

// auditVectors is auditEach for a vector. These are written by the million, so they are first checked in bulk.
func auditVectors[T ~struct{ X, Y, Z float64 }](e *Engine) {
	auditWith(e, func(p *problem, v *T) { p.vector("", geom.Vec3(*v)) }, func(rows []T) bool {
		var sum geom.Vec3
		for i := range rows {
			sum = sum.Add(geom.Vec3(rows[i]).Abs())
		}
		return isModest(sum)
	})
}

func auditWith[T any](e *Engine, rule func(*problem, *T), allWell func([]T) bool) {
	a, column, name := &e.audit, ecs.Access[T](e.Store), reflect.TypeFor[T]().Name()
	a.auditors = append(a.auditors, auditor{
		tracker: ecs.Track[T](e.Store, ecs.Without[components.Fault]()),
		rows: func(t *ecs.Table, lo, hi int) {
			rows := column.PeekColumn(t)[lo:hi]
			if allWell(rows) {
				return
			}
			a.problem = problem{component: name}
			for i := range rows {
				if rule(&a.problem, &rows[i]); a.problem.found() {
					a.found, a.problem = append(a.found, finding{t.Entities()[lo+i], a.problem}), problem{component: name}
				}
			}
		},
		entity: func(entity ecs.Entity) {
			if value := column.Peek(entity); value != nil {
				a.problem.component = name
				rule(&a.problem, value)
			}
		},
	})
}

// check sets aside each entity that has been given bad data since the last check.
func (e *Engine) check(t *schedule.Tick, system string) {
	a := &e.audit
	for _, err := range a.complaints {
		t.Fail(ecs.Entity{}, &schedule.EntityError{System: system, Phase: e.Timeline.Phase, Step: t.Step, Err: err, Advice: "the call was ignored"})
	}
	if a.complaints = nil; a.version == e.Store.Version() {
		return
	}
	for i := range a.auditors {
		if auditor := &a.auditors[i]; auditor.tracker.Pending() {
			auditor.tracker.Drain(auditor.rows)
		}
	}
	a.version = e.Store.Version()
	e.setAside(t, system)
}

// setAside reports the findings and marks their entities. It returns whether any was not marked already.
func (e *Engine) setAside(t *schedule.Tick, system string) (some bool) {
	for i := range e.audit.found {
		if f := &e.audit.found[i]; !e.Fault.Has(f.entity) {
			e.condemn(t, system, f)
			some = true
		}
	}
	clear(e.audit.found)
	e.audit.found = e.audit.found[:0]
	return some
}

func (e *Engine) condemn(t *schedule.Tick, system string, f *finding) {
	err := f.problem.error()
	e.Fault.Set(f.entity, components.Fault{Reason: err.Error()})
	if f.problem.text == panicked {
		return // the panic is its report
	}
	t.Fail(f.entity, &schedule.EntityError{
		Entity: f.entity, System: system, Phase: e.Timeline.Phase, Step: t.Step, Err: err,
		Advice: "the entity is frozen until it is set again",
	})
}

// blame notes a problem that lies between an entity's components, or between entities. It reports whether there is one.
func (e *Engine) blame(entity ecs.Entity, p problem) bool {
	if p.found() {
		e.audit.found = append(e.audit.found, finding{entity, p})
	}
	return p.found()
}

// examine returns the first thing that is wrong with an entity.
func (e *Engine) examine(entity ecs.Entity) problem {
	a := &e.audit
	a.problem = problem{}
	for i := range a.auditors {
		if a.auditors[i].entity(entity); a.problem.found() {
			return a.problem
		}
	}
	traits, _ := e.Describe(entity)
	for _, p := range [...]problem{e.placeProblem(entity), e.bodyProblem(entity, &traits), e.seesawProblem(entity), e.jointProblem(entity)} {
		if p.found() {
			return p
		}
	}
	return problem{}
}

// readmit takes the Fault off each entity that has been mended, and reports one in
// which something else has come to light. No tracker follows these entities' writes,
// so it looks at all of them in every substep.
func (e *Engine) readmit(t *schedule.Tick) {
	a := &e.audit
	a.mended = a.mended[:0]
	for _, table := range a.faulted.Tables() {
		for i, entity := range table.Entities() {
			switch f := (finding{entity, e.examine(entity)}); {
			case e.noteOrphan(entity):
			case !f.problem.found():
				a.mended = append(a.mended, entity)
			case !f.problem.isNamedBy(e.Fault.PeekColumn(table)[i].Reason):
				e.condemn(t, "", &f)
			}
		}
	}
	for _, entity := range a.mended {
		e.Fault.Remove(entity)
	}
	e.dropOrphans(t)
}

// Verdict returns why the next frame would set an entity aside, or nil. It changes nothing.
func (e *Engine) Verdict(entity ecs.Entity) error {
	if p := e.examine(entity); p.found() {
		return p.error()
	}
	return nil
}
