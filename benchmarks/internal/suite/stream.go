package suite

import (
	"bytes"
	"sync"
	"unsafe"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/internal/scenes"
)

// swarmTraffic is the bytes that a substep of a point mass cannot avoid moving: its
// five components are read, and its position and velocity written.
const swarmTraffic = int(unsafe.Sizeof(components.Body{}) + unsafe.Sizeof(components.Spring{}) + unsafe.Sizeof(components.Friction{}) +
	2*unsafe.Sizeof(components.Position{}) + 2*unsafe.Sizeof(components.Velocity{}))

// stream moves as many bytes as the swarm must, with nothing but copy. So its time
// over the swarm's is the share of the memory's bandwidth that the swarm puts to use.
type stream struct {
	from, to []byte
	threads  int
}

func startStream(c Case, workers int) (Subject, error) {
	half := c.Count * swarmTraffic / 2 // a copied byte is read and written
	return &stream{bytes.Repeat([]byte{1}, half), make([]byte, half), workers}, nil
}

func (s *stream) Step(float64) error {
	var done sync.WaitGroup
	for i := range s.threads {
		lo, hi := len(s.to)*i/s.threads, len(s.to)*(i+1)/s.threads
		done.Go(func() {
			for range substeps {
				copy(s.to[lo:hi], s.from[lo:hi])
			}
		})
	}
	done.Wait()
	return nil
}

func (*stream) Outcome() []scenes.Figure { return nil }

func (*stream) Close() {}
