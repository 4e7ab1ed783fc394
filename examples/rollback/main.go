// Rollback plays sumo between two peers, over a made-up link that delays and loses
// packets. Neither waits for the other, and both end on the world of a match with no delay.
//
//	go run ./examples/rollback -frames 3600 -late 8 -loss 0.1
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/rollback"
)

func main() {
	frames := flag.Int("frames", 3600, "frames to play, at 60 a second")
	late := flag.Int("late", 8, "the most frames that a packet takes")
	loss := flag.Float64("loss", 0.1, "the share of packets that is lost")
	flag.Parse()
	if err := run(os.Stdout, *frames, *late, *loss); err != nil {
		log.Fatal(err)
	}
}

// peer is one player's machine.
type peer struct {
	world   *world.World
	session *rollback.Session[Input]
	falls   *ecs.Reader[Fell] // what the speakers would play
	heard   int
	inbox   map[int][][]byte // packets, by the tick that they arrive in
}

func newPeer(player int) (*peer, error) {
	w, err := newSumo()
	if err != nil {
		return nil, err
	}
	session, err := rollback.New(w, rollback.Config[Input]{
		Players: players, Local: player,
		Apply: func(_ uint64, inputs []Input) { control(w, inputs) },
	})
	return &peer{world: w, session: session, falls: ecs.Watch[Fell](w), inbox: map[int][][]byte{}}, err
}

// tick is a frame of a real game's loop, but that it stops at the last of the inputs.
func (p *peer) tick(now int, inputs []Input) (err error) {
	for _, packet := range p.inbox[now] {
		if err := p.session.Receive(packet); err != nil {
			return err
		}
	}
	delete(p.inbox, now)
	if frame := int(p.session.Frame()); frame < len(inputs) {
		_, err = p.session.Advance(inputs[frame])
	} else {
		err = p.session.Reconcile()
	}
	for range p.falls.Read() {
		p.heard++
	}
	return err
}

func run(out io.Writer, frames, late int, loss float64) error {
	if frames < 1 || frames > 1e7 || late < 1 || late > 600 || !(loss >= 0 && loss <= 0.99) {
		return errors.New("-frames must be from 1 to 10,000,000, -late from 1 to 600, and -loss from 0 to 0.99")
	}
	var peers [players]*peer
	var inputs [players][]Input
	for player := range peers {
		p, err := newPeer(player)
		if err != nil {
			return err
		}
		defer p.world.Close()
		peers[player], inputs[player] = p, mash(player, frames)
	}

	link := rand.New(rand.NewPCG(1, 2))
	for now := 0; min(peers[0].session.Confirmed(), peers[1].session.Confirmed()) < uint64(frames); now++ {
		for player, p := range peers {
			if err := p.tick(now, inputs[player]); err != nil {
				return err
			}
			other, due := 1-player, now+1+link.IntN(late)
			if link.Float64() >= loss {
				peers[other].inbox[due] = append(peers[other].inbox[due], p.session.AppendPacket(nil, other))
			}
		}
	}

	direct, err := playDirectly(inputs)
	if err != nil {
		return err
	}
	defer direct.Close()
	fmt.Fprintf(out, "no delay: hash %016x, falls %v\n", direct.Hash(), ecs.Resource[match](direct).Falls)
	for player, p := range peers {
		stats := p.session.Stats()
		fmt.Fprintf(out, "peer %d:   hash %016x, %d falls heard; %d rollbacks of up to %d frames, %d stalls\n",
			player, p.world.Hash(), p.heard, stats.Rollbacks, stats.Deepest, stats.Stalls)
		if p.world.Hash() != direct.Hash() {
			return fmt.Errorf("peer %d has ended on another world", player)
		}
	}
	return nil
}

// playDirectly plays the match with both players at one machine.
func playDirectly(inputs [players][]Input) (*world.World, error) {
	w, err := newSumo()
	for frame := 0; frame < len(inputs[0]) && err == nil; frame++ {
		control(w, []Input{inputs[0][frame], inputs[1][frame]})
		err = w.Advance(4)
	}
	return w, err
}

// mash stands in for a player: it moves the stick about four times a second.
func mash(player, frames int) []Input {
	random := rand.New(rand.NewPCG(3, uint64(player)))
	inputs := make([]Input, frames)
	for i := 1; i < frames; i++ {
		inputs[i] = inputs[i-1]
		if random.IntN(15) == 0 {
			inputs[i] = Input{X: int8(random.IntN(3) - 1), Z: int8(random.IntN(3) - 1), Charge: random.IntN(2) == 0}
		}
	}
	return inputs
}
