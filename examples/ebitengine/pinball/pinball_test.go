package pinball

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

const substepsPerSecond = 240

// mashed returns a table whose buttons will be pressed at random for that many seconds.
func mashed(t *testing.T, seed, seconds uint64) *world.World {
	t.Helper()
	w, err := New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	random := rand.New(rand.NewPCG(seed, 0))
	coin := func() bool { return random.IntN(2) == 0 }
	for step := uint64(1); step < seconds*substepsPerSecond; step += 10 + random.Uint64N(60) {
		ecs.EmitAt(w, step, Controls{Left: coin(), Right: coin(), Plunger: coin()})
	}
	return w
}

func play(t *testing.T, w *world.World, fps, seconds int) {
	t.Helper()
	for range fps * seconds {
		if err := w.Step(1 / float64(fps)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSameInputsGiveTheSameGameAtAnyFrameRate(t *testing.T) {
	const seconds = 20
	at := func(fps int) (game Game, ball components.Position) {
		w := mashed(t, 1, seconds)
		w.Add(schedule.System{Name: "record", PostSubstep: func(tick *schedule.Tick) {
			if tick.Step == seconds*substepsPerSecond {
				game = *ecs.Resource[Game](w)
				ball, _ = ecs.Peek[components.Position](w, game.Ball)
			}
		}})
		play(t, w, fps, seconds+1)
		return game, ball
	}
	slow, slowBall := at(15)
	fast, fastBall := at(144)
	if slow.Score == 0 {
		t.Error("nothing was scored")
	}
	if slow != fast || slowBall != fastBall {
		t.Errorf("at 15 fps: %+v, ball at %v\nat 144 fps: %+v, ball at %v", slow, slowBall, fast, fastBall)
	}
}

func TestBallLeavesOnlyBetweenTheFlippers(t *testing.T) {
	for seed := range uint64(4) {
		w := mashed(t, seed, 30)
		game, drained := ecs.Resource[Game](w), false
		w.Add(schedule.System{Name: "watch", PostSubstep: func(tick *schedule.Tick) {
			p, ok := ecs.Peek[components.Position](w, game.Ball)
			if !ok {
				return
			}
			// Once under the flippers it may fall any way.
			drained = p.Y < 2 && (drained || p.Y < 1.5 && math.Abs(p.X) < 1.85)
			underArch := p.Y < archY || math.Hypot(p.X-(outer-side)/2, p.Y-archY) < (outer+side)/2
			if inside := p.X > -side && p.X < outer && p.Y > 1.5 && underArch; p.Z != 0 || !inside && !drained {
				t.Fatalf("seed %d: the ball is at %v after %.2f s", seed, p, tick.Time)
			}
		}})
		play(t, w, 15, 30)
		if game.Score == 0 {
			t.Errorf("seed %d: the ball never came into play", seed)
		}
	}
}

func TestUnattendedGameEndsAndRestartKeepsTheBest(t *testing.T) {
	w := mashed(t, 0, 0)
	game := ecs.Resource[Game](w)
	for second := 0; game.Lives > 0; second++ {
		if second == 300 {
			t.Fatalf("the ball is stuck at %v", ecs.Get[components.Position](w, game.Ball))
		}
		ecs.Emit(w, Controls{Plunger: second%2 == 0})
		play(t, w, 15, 1)
	}
	score := game.Score
	ecs.Emit(w, Restart{})
	play(t, w, 15, 1)
	if game.Lives != Lives || game.Score != 0 || game.Best != score || !ecs.Has[components.Body](w, game.Ball) {
		t.Errorf("after a game of %d and a restart: %+v", score, *game)
	}
}
