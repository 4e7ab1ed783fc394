// Command ebitengine is a pinball game: Fulcrum moves it and Ebitengine shows it.
// The rules are in package pinball.
package main

import (
	"log"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/examples/ebitengine/pinball"
	"github.com/fulcrum/fulcrum/world"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	w, err := pinball.New()
	if err != nil {
		return err
	}
	defer w.Close()
	v, err := newView(w)
	if err != nil {
		return err
	}
	ebiten.SetWindowTitle("Fulcrum pinball")
	ebiten.SetWindowSize(width, height)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS) // one Update a frame: the world has its own fixed clock
	return ebiten.RunGame(&app{view: v, world: w, last: time.Now()})
}

// app is the ebiten.Game.
type app struct {
	*view
	world *world.World
	held  pinball.Controls
	last  time.Time
}

// Update sends the keys as events, and steps the world by the time that has passed.
func (a *app) Update() error {
	held := pinball.Controls{
		Left:    pressed(ebiten.KeyArrowLeft, ebiten.KeyA),
		Right:   pressed(ebiten.KeyArrowRight, ebiten.KeyD),
		Plunger: pressed(ebiten.KeySpace, ebiten.KeyArrowDown),
	}
	if held != a.held {
		a.held = held
		ecs.Emit(a.world, held)
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyR) {
		ecs.Emit(a.world, pinball.Restart{})
	}
	now := time.Now()
	elapsed := now.Sub(a.last)
	a.last = now
	return a.world.Step(elapsed.Seconds())
}

func pressed(keys ...ebiten.Key) bool { return slices.ContainsFunc(keys, ebiten.IsKeyPressed) }
