// Package viewertest plays the part of a browser, for tests.
package viewertest

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"math"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/viewer/wire"
)

// A Browser is a connection to a viewer. It has the last message of each kind that it has waited for.
type Browser struct {
	Conn    *websocket.Conn
	Status  wire.Status
	Picture Picture
	Notice  string
	Err     error // why the connection ended

	t        testing.TB
	step     func()
	messages chan message
}

type message struct {
	kind websocket.MessageType
	data []byte
	err  error
}

// Open connects to the page at url. While it waits it calls step, which should run a frame of the game.
func Open(t testing.TB, url string, step func()) *Browser {
	t.Helper()
	conn, _, err := websocket.Dial(t.Context(), url+"ws", nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(-1)
	b := &Browser{Conn: conn, t: t, step: step, messages: make(chan message, 64)}
	go func() {
		for {
			kind, data, err := conn.Read(context.Background())
			b.messages <- (message{kind, data, err})
			if err != nil {
				return
			}
		}
	}()
	b.Until(func() bool { return len(b.Picture.Panes) > 0 })
	return b
}

// Send sends a command.
func (b *Browser) Send(c wire.Command) {
	text, err := json.Marshal(c)
	require.NoError(b.t, err)
	b.SendText(string(text))
}

// SendText sends a message as it is. If that fails, reading will too.
func (b *Browser) SendText(text string) {
	_ = b.Conn.Write(b.t.Context(), websocket.MessageText, []byte(text))
}

// Refused sends a message, and returns the notice that answers it.
func (b *Browser) Refused(text string) string {
	b.t.Helper()
	b.Notice = ""
	b.SendText(text)
	b.Until(func() bool { return b.Notice != "" })
	return b.Notice
}

// Until steps the game and takes in messages, acknowledging each picture, until done.
func (b *Browser) Until(done func() bool) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); {
		require.NoError(b.t, b.Err)
		require.True(b.t, time.Now().Before(deadline), "it never happened; the last notice was %q", b.Notice)
		select {
		case m := <-b.messages:
			b.take(m)
		case <-time.After(time.Millisecond):
			b.step()
		}
	}
}

// Waiting returns the number of messages that have come and have not been taken in.
func (b *Browser) Waiting() int { return len(b.messages) }

func (b *Browser) take(m message) {
	var notice wire.Notice
	switch {
	case m.err != nil:
		b.Err = m.err
	case m.kind == websocket.MessageBinary:
		b.Picture = Decode(b.t, m.data)
		b.Send(wire.Command{Op: wire.OpAck})
	case json.Unmarshal(m.data, &notice) == nil && notice.Notice != "":
		b.Notice = notice.Notice
	default:
		b.Status = wire.Status{}
		require.NoError(b.t, json.Unmarshal(m.data, &b.Status))
	}
}

// A Picture is a decoded frame. Solids and Lines are those of its first pane.
type Picture struct {
	wire.Frame
	Solids []Solid
	Lines  [][2]geom.Vec3
}

// A Solid is one instance.
type Solid struct {
	Entity         ecs.Entity
	Mesh           int
	Position, Size geom.Vec3
}

// Decode takes a picture's message apart, and checks that its length is what its head says.
func Decode(t testing.TB, data []byte) (p Picture) {
	t.Helper()
	head := int(binary.LittleEndian.Uint32(data))
	require.Zero(t, head%4)
	require.NoError(t, json.Unmarshal(data[4:4+head], &p.Frame))
	data = data[4+head:]
	vec := func(at int) geom.Vec3 {
		part := func(i int) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(data[at+4*i:]))) }
		return geom.Vec3{X: part(0), Y: part(1), Z: part(2)}
	}
	for _, m := range p.Meshes {
		data = data[36*m.Triangles:]
	}
	for i, pane := range p.Panes {
		for _, batch := range pane.Batches {
			for range batch.Count {
				if i == 0 {
					p.Solids = append(p.Solids, Solid{ecs.EntityFromBits(binary.LittleEndian.Uint64(data[40:])), batch.Mesh, vec(0), vec(28)})
				}
				data = data[wire.InstanceSize:]
			}
		}
		for range pane.Lines {
			if i == 0 {
				p.Lines = append(p.Lines, [2]geom.Vec3{vec(0), vec(12)})
			}
			data = data[wire.LineSize:]
		}
	}
	require.Empty(t, data)
	return p
}
