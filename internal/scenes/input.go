package scenes

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
)

// Input is the state of a player's controls. Send one with ecs.Emit or ecs.EmitAt
// whenever it changes; it holds until the next. Until the first, a scene plays itself.
type Input struct {
	X, Y    float64 // right and forward, each from −1 to 1
	Buttons Buttons
}

// Buttons is a set of buttons that are held down.
type Buttons uint8

// The buttons. [Scene.Controls] says what they do.
const (
	Primary   Buttons = 1 << iota // jump, fire
	Secondary                     // brake
)

// controls is the resource through which a playable scene sees its input.
type controls struct {
	Input
	Pressed Buttons // those that went down in this substep, even if they are up again
	Human   bool    // an Input has come, so the script is over
}

func (c *controls) take(next Input) {
	c.Pressed |= next.Buttons &^ c.Buttons
	c.Input = Input{X: axis(next.X), Y: axis(next.Y), Buttons: next.Buttons}
}

// axis brings a value into [−1, 1], and NaN to 0.
func axis(v float64) float64 {
	if v != v {
		return 0
	}
	return min(max(v, -1), 1)
}

// playable adds the system "input", which updates the returned resource at the start of every
// substep: from script, given the substep's number, until the first [Input] event and from events
// after that. Call it before adding the systems that read the controls.
func (in *Instance) playable(script func(step uint64) Input) *controls {
	c := ecs.SetResource(in, controls{})
	events := ecs.NewReader[Input](in, "input")
	in.Add(schedule.System{Name: "input", Substep: func(t *schedule.Tick) {
		c.Pressed = 0
		for event := range events.Read() {
			c.Human = true
			c.take(event)
		}
		if !c.Human {
			c.take(script(t.Step))
		}
	}})
	return c
}
