package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/replay"
)

type Kick struct{ Speed float64 }

func pitch() *world.World {
	w, _ := world.New(world.Config{Gravity: geom.Vec3{Y: -9.81}})
	ball, kicks := w.Spawn(components.Body{}), ecs.NewReader[Kick](w, "kick")
	w.Add(schedule.System{Name: "kick", Substep: func(t *schedule.Tick) {
		for kick := range kicks.Read() {
			ecs.Get[components.Velocity](t, ball).Y += kick.Speed
		}
	}})
	return w
}

func Example() {
	played, replayed := pitch(), pitch()
	defer played.Close()
	defer replayed.Close()

	var file bytes.Buffer
	recorder, err := replay.Record[Kick](played, &file, replay.Config{Label: "pitch"})
	if err != nil {
		log.Panic(err)
	}
	recorder.Emit(Kick{Speed: 5})
	if err := errors.Join(recorder.Step(0.1), recorder.Close()); err != nil {
		log.Panic(err)
	}

	player, err := replay.Open[Kick](&file)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(player.Label(), player.Verify(replayed), replayed.Steps())
	// Output: pitch <nil> 24
}
