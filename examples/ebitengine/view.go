package main

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/examples/ebitengine/pinball"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

// Colours, as 0xRRGGBB.
const (
	night = 0x0b0e1f
	slate = 0x252c52
	grey  = 0x8590bd
	white = 0xf2f6ff
	blue  = 0x4cc3ff
	pink  = 0xff4f9a
	amber = 0xffc145
	green = 0x5cf2b0
)

// view draws a world, and never writes to it.
type view struct {
	*pen
	world *world.World
	parts *ecs.Query2[pinball.Part, components.Collider]
}

func newView(w *world.World) (*view, error) {
	p, err := newPen()
	if err != nil {
		return nil, err
	}
	parts := ecs.NewQuery2[pinball.Part, components.Collider](w, ecs.Reads[pinball.Part](), ecs.Reads[components.Collider]())
	return &view{pen: p, world: w, parts: parts}, nil
}

// Layout fixes the picture's size, which Ebitengine scales to the window.
func (v *view) Layout(_, _ int) (int, int) { return width, height }

// Draw draws the table and the scoreboard.
func (v *view) Draw(screen *ebiten.Image) {
	screen.Fill(color.RGBA{R: night >> 16, G: night >> 8 & 0xff, B: night & 0xff, A: 0xff})
	for layer := range pinball.BallPart + 1 {
		v.parts.Each(func(e ecs.Entity, part *pinball.Part, c *components.Collider) {
			if *part == layer {
				v.part(e, *part, c.Shape)
			}
		})
	}
	game := ecs.Resource[pinball.Game](v.world)
	v.plunger(game.Pull)
	v.scoreboard(game)
	v.flush(screen)
}

func (v *view) part(e ecs.Entity, part pinball.Part, s shape.Shape) {
	var radius, half float64
	switch s := s.(type) {
	case shape.Sphere:
		radius = s.Radius
	case shape.Capsule:
		radius, half = s.Radius, s.HalfHeight
	}
	pose := physics.Pose(v.world, e) // between the last two substeps, so motion is even at any frame rate
	a, b := pose.Apply(at(0, -half)), pose.Apply(at(0, half))

	switch part {
	case pinball.WallPart:
		v.stroke(a, b, radius, blue, 0.35)
	case pinball.LampPart:
		if lamp, _ := ecs.Peek[pinball.Lamp](v.world, e); lamp.Lit {
			v.dot(a, radius, amber, 1)
		} else {
			v.dot(a, radius, amber, 0)
			v.dot(a, radius-0.04, night, 0)
		}
	case pinball.BumperPart:
		bumper, _ := ecs.Peek[pinball.Bumper](v.world, e)
		v.stroke(a, b, radius, pink, 0.6+bumper.Flash)
		if half == 0 {
			v.dot(a, radius*0.85, night, 0)
			v.dot(a, radius*0.55, pink, 0.3)
		}
		if bumper.Flash > 0 {
			v.stroke(a, b, radius*bumper.Flash, white, bumper.Flash)
		}
	case pinball.SeesawPart:
		v.stroke(a, b, radius, green, 0.6)
		v.dot(pose.Position, radius/2, night, 0)
	case pinball.FlipperPart:
		v.stroke(a, b, radius, amber, 0.6)
		v.dot(a, radius/2, night, 0)
	case pinball.BallPart:
		v.dot(a, radius, 0xb9c4e6, 0.8)
		v.dot(a.Add(at(-0.04, 0.05)), radius*0.65, white, 0)
	}
}

func (v *view) plunger(pull float64) {
	top := at(pinball.LaneX, pinball.LaneY-0.55-0.5*pull)
	v.stroke(top, at(pinball.LaneX, 0.5), 0.05, grey, 0)
	v.stroke(top.Add(at(-0.2, 0)), top.Add(at(0.2, 0)), 0.08, pink, 0.4+pull)
}

func (v *view) scoreboard(game *pinball.Game) {
	const x = 5.9
	v.text("FULCRUM", at(x, 14.9), 0.3, grey)
	v.text("PINBALL", at(x, 13.9), 0.62, pink)
	v.text("SCORE", at(x, 12.2), 0.26, grey)
	v.text(fmt.Sprintf("%06d", game.Score), at(x, 11.2), 0.7, white)
	v.text("BEST", at(x, 10), 0.26, grey)
	v.text(fmt.Sprintf("%06d", game.Best), at(x, 9.3), 0.42, amber)
	v.text("BALLS", at(x, 8.1), 0.26, grey)
	for i := range pinball.Lives {
		p := at(x+0.2+0.6*float64(i), 7.6)
		if i < game.Lives {
			v.dot(p, 0.2, white, 0.4)
		} else {
			v.dot(p, 0.2, slate, 0)
		}
	}
	if game.Lives == 0 {
		v.text("GAME OVER", at(-1.85, 5.4), 0.52, white)
	}
	for i, line := range []string{"ARROWS  FLIP", "SPACE   LAUNCH", "R       RESTART"} {
		v.text(line, at(x, 3.4-0.55*float64(i)), 0.26, grey)
	}
	v.text(fmt.Sprintf("%.0f FPS", ebiten.ActualFPS()), at(x, 0.6), 0.26, green)
}

func at(x, y float64) geom.Vec3 { return geom.Vec3{X: x, Y: y} }
