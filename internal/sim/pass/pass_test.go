package pass

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/field"
	"github.com/fulcrum/fulcrum/internal/workers"
)

func TestPassesOfASubstepMakeAnExactParabola(t *testing.T) {
	for _, dt := range []float64{0.001, Longest, 1.0 / 60, 0.37, 50} {
		var p Pass
		p.Begin(new(Clock), &field.Field{Gravity: geom.Vec3{Y: -10}}, dt, &Options{})
		var height, speed float64
		for range p.Count {
			speed += p.Gain.Y
			height += p.H * (speed - p.Lag.Y)
		}
		assert.InEpsilon(t, -10*dt, speed, 1e-12)
		assert.InEpsilon(t, -5*dt*dt, height, 1e-9)
		assert.True(t, p.H <= Longest || p.Count == mostPasses)
	}
}

func TestTimeOfImpactOfAFall(t *testing.T) {
	// From 2 m/s at 10 m/s², 0.25 m takes 0.1 s and ends at 3 m/s.
	p := Pass{H: 0.5}
	after, speed := p.TimeOfImpact(0.25, 7, 5)
	assert.InDelta(t, 0.1, after, 1e-12)
	assert.InDelta(t, 3, speed, 1e-12)
}

func TestLoopsAndBagsGiveTheSameOrderWithAnyWorkers(t *testing.T) {
	type stage struct{ bag Bag }
	for _, size := range []int{1, 2, 7} {
		threads := workers.New(size)
		w := NewWorkers(threads)
		var loop Loop[stage]
		s := &stage{w.NewBag()}
		loop.Init(w, s)
		for _, count := range []int{0, 1, 16, 17, 1000} {
			var want, got []int32
			for i := range int32(count) {
				want = append(want, i)
			}
			for _, task := range loop.Run(count, 16, func(s *stage, t *Task) {
				for i := int32(t.Lo); i < int32(t.Hi); i++ {
					t.First = append(t.First, i)
					s.bag.Add(t.Worker, i)
				}
			}) {
				got = append(got, task.First...)
			}
			assert.Equal(t, want, got)
			assert.Equal(t, want, s.bag.Drain())
		}
		threads.Close()
	}
}
