package validate_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/bridge/validate"
	"github.com/fulcrum/fulcrum/schedule"
)

func TestAProblemNamesTheFirstFieldAtFault(t *testing.T) {
	for want, test := range map[string]func(*validate.Problem){
		"C.Mass is -1 but must be from 0 to 1e24": func(p *validate.Problem) { p.NonNegative("Mass", -1) },
		"C.At.Y is NaN":                                       func(p *validate.Problem) { p.Vector("At", geom.Vec3{X: 1e200, Y: math.NaN(), Z: 1e300}) },
		"C.Axis is zero but must be a direction":              func(p *validate.Problem) { p.Axis(geom.Vec3{}) },
		"C.Max is 1 but must be no less than the lower limit": func(p *validate.Problem) { p.Range("Min", 2, "Max", 1) },
		"C.Last is 0 but must be from 1e-15 to 1e24":          func(p *validate.Problem) { p.Range("Min", math.Inf(-1), "Max", math.Inf(1)) },
		"C.Shot.Mass is 1e-20 but must be 0, or from 1e-15 to 1e24": func(p *validate.Problem) {
			p.Optional("Mass", 1e-20)
			p.Inside("Shot")
		},
	} {
		p := validate.Problem{Component: "C"}
		test(&p)
		p.Positive("Last", 0)
		assert.EqualError(t, p.Err(), want)
	}
}

func TestAnEntityStaysInQuarantineUntilItPassesEveryRule(t *testing.T) {
	type Heat struct{ Kelvin float64 }
	store := ecs.NewStore()
	scheduler, err := schedule.New(store, nil)
	require.NoError(t, err)
	v, leaks := validate.New(store, ecs.Resource[schedule.Timeline](store)), true
	validate.Add(v, validate.Each(func(p *validate.Problem, h *Heat) { p.NonNegative("Kelvin", h.Kelvin) }))
	v.AddCrossRules(func(ecs.Entity) validate.Problem {
		p := validate.Problem{Component: "Tank"}
		p.Reject(leaks, "", "leaks")
		return p
	})
	scheduler.Add(schedule.System{Name: "check", Physics: func(tick *schedule.Tick) {
		v.Check(tick, "cool")
		v.Release(tick, func(ecs.Entity) bool { return false })
	}})
	good, bad := store.Spawn(Heat{1}), store.Spawn(Heat{-1})

	assert.ErrorContains(t, scheduler.Advance(1), `Heat.Kelvin is -1 but must be from 0 to 1e24 after system "cool"`)
	assert.False(t, ecs.Has[components.Fault](store, good))
	assert.NoError(t, scheduler.Advance(1), "it is reported once")

	ecs.Set(store, bad, Heat{2})
	assert.ErrorContains(t, scheduler.Advance(1), "Tank leaks")
	assert.True(t, ecs.Has[components.Fault](store, bad))

	leaks = false
	assert.NoError(t, scheduler.Advance(1))
	assert.False(t, ecs.Has[components.Fault](store, bad))
}
