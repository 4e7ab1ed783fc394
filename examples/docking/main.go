// Docking has two clients each fly a ship to a station in a 400 km orbit, at 7.7 km/s. A
// server runs the physics, and sends them the bodies over UDP on 127.0.0.1.
//
// The three take turns in one process, as fast as it goes, so that what the clients see
// can be held against the truth. On a real network each runs to its own clock, and takes whatever has arrived.
package main

import (
	"errors"
	"fmt"
	"log"
	"net"
	"time"

	"github.com/fulcrum/fulcrum/physics"
)

const (
	substepsATurn = 12  // 20 turns a second
	mostSeconds   = 120 // simulated
)

// loopback is any free port of this machine's own.
func loopback() *net.UDPAddr { return &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)} }

// patience is when to give up on a packet.
func patience() time.Time { return time.Now().Add(20 * time.Second) }

// outcome is how it went.
type outcome struct {
	Docked     [pilots]float64 // seconds
	WorstError float64         // metres, of any body as any client saw it
	MostBytes  float64         // for each body, with the packets' headers and checksums
}

func main() {
	o, err := run()
	if err != nil {
		log.Fatal(err)
	}
	for pilot, time := range o.Docked {
		fmt.Printf("ship %d docked after %.1f s\n", pilot, time)
	}
	fmt.Printf("positions within %.2f mm, at up to %.1f bytes a body\n", 1000*o.WorstError, o.MostBytes)
}

func run() (o outcome, err error) {
	w, bodies, err := newScene()
	if err != nil {
		return o, err
	}
	defer w.Close()
	s, err := serve(w, bodies)
	if err != nil {
		return o, err
	}
	defer s.socket.Close()
	var clients [pilots]*client
	for pilot := range clients {
		c, err := dial(pilot, s.socket.LocalAddr())
		if err != nil {
			return o, err
		}
		defer c.socket.Close()
		clients[pilot], s.clients = c, append(s.clients, c.socket.LocalAddr().(*net.UDPAddr).AddrPort())
	}

	for o.Docked[0] == 0 || o.Docked[1] == 0 {
		if w.Time() > mostSeconds {
			return o, errors.New("the ships have not docked in time")
		}
		if err := o.turn(s, clients); err != nil {
			return o, err
		}
	}
	return o, nil
}

func (o *outcome) turn(s *server, clients [pilots]*client) error {
	packets, bytes, err := s.broadcast()
	if err != nil {
		return err
	}
	o.MostBytes = max(o.MostBytes, float64(bytes)/float64(len(s.bodies)))
	for _, c := range clients {
		if err := errors.Join(c.listen(packets), c.steer()); err != nil {
			return err
		}
		if c.receiver.Len() != len(s.bodies) {
			return fmt.Errorf("pilot %d sees %d bodies of %d", c.pilot, c.receiver.Len(), len(s.bodies))
		}
		now := c.receiver.Time()
		for b := range c.receiver.Bodies(now) {
			truth := physics.Absolute(s.world, s.bodies[b.ID])
			o.WorstError = max(o.WorstError, c.receiver.Absolute(b, now).Position.Sub(truth.Position).Len())
		}
		o.Docked[c.pilot] = s.ship(c.pilot).Docked
	}
	if err := s.listen(); err != nil {
		return err
	}
	return s.world.Advance(substepsATurn)
}
