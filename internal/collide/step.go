package collide

import "github.com/fulcrum/fulcrum/geom"

// A mover that lands hard may be deeper in one tile than the next can take for a ledge (see ledge.go). The caller, which
// knows all the contacts of the mover, can tell whether such a step is only a seam.

// A Tread is the plane of a face of the scenery, and how far above that a mover is as the pass begins. The zero Tread is none.
type Tread struct {
	Normal geom.Vec3 // towards the mover
	Gap    float64
}

// Covers reports whether a mover that is kept above t cannot get below another, to within a tolerance.
func (t *Tread) Covers(other Tread, tolerance float64) bool {
	return t.Normal.Dot(other.Normal) >= agreeCos && other.Gap >= t.Gap-tolerance
}

// Step returns the top of a low step that B met in the last call to [Scratch.Contacts]. If B has a contact
// elsewhere that covers that, it is only a seam, and the call must be made again with that contact as Approach.Floor.
func (s *Scratch) Step() Tread { return s.step }

// noteStep records a face of the scenery that the mover is too far below for it to be a ledge, unless it has one that faces more upward.
func (s *Scratch) noteStep(top Tread) {
	g := &s.motion
	if rise := -top.Normal.Dot(g.fall); g.isFloorFixed && (s.step.Normal == (vec{}) || rise > s.stepRise || rise == s.stepRise && top.Gap > s.step.Gap) {
		s.stepRise = rise
		if s.step = (Tread{g.outward(top.Normal), top.Gap}); s.isSwapped {
			s.step.Normal = s.step.Normal.Neg()
		}
	}
}
