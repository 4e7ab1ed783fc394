package broad

import "github.com/fulcrum/fulcrum/internal/sim/body"

// Verify checks a jam that has come from a file, once the bodies have been.
func (j *Jam) Verify(bodies *body.Store) { bodies.VerifyLists(j.Bodies, j.Unreported) }
