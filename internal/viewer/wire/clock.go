package wire

import (
	"errors"
	"fmt"
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/schedule"
)

// Clock is a schedule.Clock as the lab's controls set it.
type Clock struct {
	Kind     string  `json:"kind"` // fixed, semifixed, variable or locked; custom for a game's own
	Hz       float64 `json:"hz"`   // one over the substep, or over the longest one
	Substeps int     `json:"substeps"`
	Stretch  bool    `json:"stretch"`
}

func (c Clock) check() error {
	if c.Build() == nil {
		return fmt.Errorf("there is no clock %q", c.Kind)
	}
	return errors.Join(within("the clock's rate", c.Hz, 5, 2000), within("the number of substeps", float64(c.Substeps), 0, 64))
}

// Build returns the clock, or nil if its kind is not known.
func (c Clock) Build() schedule.Clock {
	dt := 1 / c.Hz
	switch c.Kind {
	case "fixed":
		return schedule.Fixed{Dt: dt}
	case "semifixed":
		return schedule.SemiFixed{MaxDt: dt, MaxSubsteps: max(c.Substeps, 1), Stretch: c.Stretch}
	case "variable":
		return schedule.Variable{MaxDt: dt}
	case "locked":
		return schedule.Locked{Dt: dt, Count: c.Substeps}
	}
	return nil
}

// A Chart is what a clock does at each frame rate.
type Chart struct {
	Clock Clock `json:"clock"`
	// Below Target fps a frame takes several substeps, and below Limit the clock is overloaded. 0: there is no such rate.
	Target Number `json:"target"`
	Limit  Number `json:"limit"`

	FPS   []Number `json:"fps"`
	Count []Number `json:"count"` // the mean over many frames
	Dt    []Number `json:"dt"`
	Speed []Number `json:"speed"` // simulated seconds for each real one
}

// ChartOf asks a clock for its plans from 1 to 500 fps.
func ChartOf(clock schedule.Clock) *Chart {
	const points, frames, fastest = 240, 32, 500
	c := &Chart{Clock: Clock{Kind: "custom"}}
	switch clock := clock.(type) {
	case schedule.Fixed:
		c.Clock, c.Target = Clock{Kind: "fixed", Hz: 1 / clock.Dt}, Number(1/clock.Dt)
		const stall = 1 << 20 // seconds; what is not dropped of it is the longest frame
		c.Limit = Number(1 / (stall - clock.Plan(stall, 0).Dropped))
	case schedule.SemiFixed:
		c.Clock = Clock{Kind: "semifixed", Hz: 1 / clock.MaxDt, Substeps: clock.MaxSubsteps, Stretch: clock.Stretch}
		c.Target, c.Limit = Number(clock.TargetFPS()), Number(clock.LimitFPS())
	case schedule.Variable:
		c.Clock, c.Limit = Clock{Kind: "variable", Hz: 1 / clock.MaxDt}, Number(1/clock.MaxDt)
	case schedule.Locked:
		count := max(clock.Count, 1)
		c.Clock, c.Target = Clock{Kind: "locked", Hz: 1 / clock.Dt, Substeps: count}, Number(1/(clock.Dt*float64(count)))
	}
	for i := range points {
		fps := geom.Pow(fastest, float64(i)/(points-1))
		var plan schedule.Plan
		dt, count, dropped := math.NaN(), 0.0, 0.0
		for range frames {
			plan = clock.Plan(1/fps, plan.Carry)
			count, dropped = count+float64(plan.Count), dropped+plan.Dropped
			if plan.Count > 0 {
				dt = plan.Dt
			}
		}
		c.FPS, c.Dt = append(c.FPS, Number(fps)), append(c.Dt, Number(dt))
		c.Count = append(c.Count, Number((count+plan.Carry/dt)/frames))
		c.Speed = append(c.Speed, Number(1-float64(dropped*fps/frames)))
	}
	return c
}
