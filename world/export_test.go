package world

import (
	"bytes"

	"github.com/fulcrum/fulcrum/internal/state"
)

// Bytes returns all that a snapshot holds, hashed or not.
func (s *Snapshot) Bytes() ([]byte, error) {
	var out bytes.Buffer
	err := state.Encode(&out, s.of, &s.image)
	return out.Bytes(), err
}
