package main

import (
	"encoding/binary"
	"net"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/world/replicate"
)

// command is what a client sends: the thrust that it wants, in m/s².
type command struct{ Thrust geom.Vec3 }

// client is one pilot's machine. It has no world, and flies by what it is sent.
type client struct {
	pilot    int
	socket   *net.UDPConn // connected, so it hears only the server
	receiver *replicate.Receiver
	buffer   [1500]byte
}

func dial(pilot int, server net.Addr) (*client, error) {
	receiver, err := replicate.NewReceiver(format())
	if err != nil {
		return nil, err
	}
	socket, err := net.DialUDP("udp4", loopback(), server.(*net.UDPAddr))
	return &client{pilot: pilot, socket: socket, receiver: receiver}, err
}

// listen takes in that many packets.
func (c *client) listen(packets int) error {
	for range packets {
		if err := c.socket.SetReadDeadline(patience()); err != nil {
			return err
		}
		n, err := c.socket.Read(c.buffer[:])
		if err != nil {
			return err
		}
		if err := c.receiver.Receive(c.buffer[:n]); err != nil {
			return err
		}
	}
	return nil
}

// steer closes on the berth, the more slowly the nearer it is.
func (c *client) steer() error {
	now := c.receiver.Time()
	ship, _ := c.receiver.Body(replicate.ID(c.pilot), now)
	station, _ := c.receiver.Body(stationID, now)
	closing := capped(station.Pose.Apply(berth(c.pilot)).Sub(ship.Pose.Position).Scale(0.3), 1.2)
	thrust := closing.Add(station.Velocity).Sub(ship.Velocity).Scale(2)
	return binary.Write(c.socket, binary.LittleEndian, command{thrust})
}

func capped(v geom.Vec3, most float64) geom.Vec3 { return v.Scale(most / max(v.Len(), most)) }
