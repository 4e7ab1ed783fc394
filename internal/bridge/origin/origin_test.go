package origin_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge/bridgetest"
	"github.com/fulcrum/fulcrum/internal/bridge/origin"
	"github.com/fulcrum/fulcrum/internal/bridge/paths"
	"github.com/fulcrum/fulcrum/schedule"
)

func TestARebaseShiftsAllThatIsLocalToItsBubbleAndNothingElse(t *testing.T) {
	type mark struct{ X float64 }
	r := bridgetest.New(t)
	origin.ShiftColumn(r.Shifter, func(rows []mark, by components.Rebased) { rows[0].X -= by.Shift.X })
	ball := r.Ball(100, components.Velocity{X: 5}, mark{101})
	pin := r.Store.Spawn(components.Joint{A: ball, AnchorB: geom.Vec3{X: 100}})
	elsewhere := r.Ball(100, components.In{Bubble: r.Store.Spawn(components.Bubble{})})

	r.Run(func(*schedule.Tick) {
		shift, boost := geom.Vec3{X: 90}, geom.Vec3{X: 4}
		r.Shifter.Rebase(r.Bubbles.Root(), paths.Moved(nil, shift, boost, r.Substep.End()), shift, boost)
		r.Shifter.Finish()
	})
	assert.Equal(t, components.Position{X: 10}, *r.Position.Peek(ball))
	assert.Equal(t, components.Velocity{X: 1}, *r.Velocity.Peek(ball))
	assert.Equal(t, mark{11}, *ecs.Get[mark](r.Store, ball))
	assert.Equal(t, geom.Vec3{X: 10}, r.Joint.Peek(pin).AnchorB)
	assert.Equal(t, components.Position{X: 100}, *r.Position.Peek(elsewhere))
	assert.Equal(t, geom.Vec3{X: 100}, r.Frames.Absolute(ball).Position.Sub(space.Coord{}))
}
