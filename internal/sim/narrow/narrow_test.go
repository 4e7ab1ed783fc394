package narrow_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

func TestCachedContactKeepsTheTrueGapWhileItsBodySlides(t *testing.T) {
	stagetest.Seeds(t, 10, func(t *testing.T, d *stagetest.Dice) {
		s, half := stagetest.New(t, 0), d.Scale(0.05, 7)
		floor, gap := s.Floor(), min(0.01*half, 0.001)
		box := s.Add(stagetest.Dynamic(stagetest.Box(half, half, half), 1), 0, half+gap, 0)
		s.SetMotion(box, geom.Vec3{X: d.Scale(0.01, 10), Y: -gap}, geom.Vec3{})
		for range 10 {
			s.Step(10)
			assert.InDelta(t, s.Body(box).Pose.Position.Y-half, s.Contacts.LeastGap(s.Contacts.Between(floor, box)), 1e-3*gap)
		}
	})
}

func TestVetoedContactIsNotMade(t *testing.T) {
	for _, veto := range []bool{false, true} {
		s, def := stagetest.New(t, stagetest.G), stagetest.Dynamic(stagetest.Ball(0.5), 1)
		s.Floor()
		def.Screened, s.Options.Veto = true, func(pass.Candidate) bool { return veto }
		ball := s.Add(def, 0, 0.5, 0)
		s.Run(0.5)
		assert.Equal(t, veto, s.Body(ball).Pose.Position.Y < -0.7)
	}
}

func TestSensorSeesABodyPassAtAnySpeed(t *testing.T) {
	stagetest.Seeds(t, 12, func(t *testing.T, d *stagetest.Dice) {
		s, def, speed := stagetest.New(t, 0), stagetest.Static(stagetest.Box(0.05, 1, 1)), d.Scale(4, 10)
		def.Sensor = true
		s.Add(def, 2, 0, 0)
		s.SetMotion(s.Add(stagetest.Dynamic(stagetest.Ball(0.05), 1), 0, 0, 0), geom.Vec3{X: speed}, geom.Vec3{})
		s.Run(0.6)
		events := s.Contacts.Events
		require.Len(t, events, 2)
		assert.True(t, events[0].Began && events[0].Sensor && !events[1].Began)
		assert.InEpsilon(t, 1.9/speed, events[0].Time, 1e-3)
	})
}
