package main

import (
	"encoding/binary"
	"net"
	"net/netip"
	"slices"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/replicate"
)

// server has the only world.
type server struct {
	world   *world.World
	bodies  []ecs.Entity // by ID
	sender  *replicate.Sender
	socket  *net.UDPConn
	clients []netip.AddrPort // by pilot
	buffer  [1500]byte
}

func serve(w *world.World, bodies []ecs.Entity) (*server, error) {
	sender, err := replicate.NewSender(w, ecs.Entity{}, format())
	if err != nil {
		return nil, err
	}
	socket, err := net.ListenUDP("udp4", loopback())
	return &server{world: w, bodies: bodies, sender: sender, socket: socket}, err
}

// broadcast sends every client the state, and returns how many packets and bytes each gets.
func (s *server) broadcast() (packets, bytes int, err error) {
	all, err := s.sender.Packets()
	if err != nil {
		return 0, 0, err
	}
	for _, packet := range all {
		bytes += len(packet)
		for _, to := range s.clients {
			if _, err := s.socket.WriteToUDPAddrPort(packet, to); err != nil {
				return 0, 0, err
			}
		}
	}
	return len(all), bytes, nil
}

// listen takes in as many commands as there are pilots. It ignores strangers, and trusts no number.
func (s *server) listen() error {
	if err := s.socket.SetReadDeadline(patience()); err != nil {
		return err
	}
	for heard := 0; heard < len(s.clients); {
		n, from, err := s.socket.ReadFromUDPAddrPort(s.buffer[:])
		if err != nil {
			return err
		}
		var c command
		_, err = binary.Decode(s.buffer[:n], binary.LittleEndian, &c)
		if pilot := slices.Index(s.clients, from); pilot >= 0 && err == nil && c.Thrust.IsFinite() {
			ecs.Get[Ship](s.world, s.bodies[pilot]).Thrust = capped(c.Thrust, mostThrust)
			heard++
		}
	}
	return nil
}

func (s *server) ship(pilot int) Ship {
	ship, _ := ecs.Peek[Ship](s.world, s.bodies[pilot])
	return ship
}
