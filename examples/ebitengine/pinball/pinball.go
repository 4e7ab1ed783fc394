// Package pinball is the rules of a pinball table, with no window or keyboard.
//
// [New] makes the world. Send it [Controls] and [Restart] events, call its Step
// once a frame, and read the [Game] resource and the entities that have a [Part].
package pinball

import (
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/world"
)

// Lives is how many balls a game has.
const Lives = 3

// Controls is the event of the buttons changing. It says which are now held.
type Controls struct{ Left, Right, Plunger bool }

// Restart is the event that begins a new game.
type Restart struct{}

// Game is the resource that holds the state of play.
type Game struct {
	Score, Best int
	Lives       int // the ball in play included; 0: the game is over
	Held        Controls
	Pull        float64 // how far the plunger is drawn, from 0 to 1
	Ball        ecs.Entity
}

// Part marks what there is to draw, and says what it is.
type Part int

// The parts, from the bottom of the picture to the top.
const (
	LampPart Part = iota
	WallPart
	BumperPart
	SeesawPart
	FlipperPart
	BallPart
)

// Flipper sits beside a hinge, and drives its motor from a button.
type Flipper struct {
	Side float64 // −1: left; 1: right
}

// Bumper throws back a ball that touches it.
type Bumper struct {
	Kick   float64 // the least speed at which the ball leaves, in m/s
	Points int
	Flash  float64 // 1 at a hit, fading to 0
}

// Lamp is a sensor that the ball lights. Lighting them all earns a bonus.
type Lamp struct{ Lit bool }

// Drain is a sensor that takes the ball, and a life.
type Drain struct{}

// New returns a table with a ball on the plunger. Close it when done.
func New() (*world.World, error) {
	w, err := world.New(world.Config{Gravity: geom.Vec3{Y: -9.81}})
	if err != nil {
		return nil, err
	}
	buildTable(w)
	ecs.SetResource(w, Game{Lives: Lives, Ball: spawnBall(w)})
	w.Add(input(w), flippers(w), plunger(), bumpers(w), lamps(w), drain(w))
	return w, nil
}
