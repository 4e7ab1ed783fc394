package collide

// A Site is where on a solid something is: the part of a compound and the triangle of a surface, by the numbers that the game knows.
type Site struct{ Part, Triangle int32 }

// Piece returns the number of what s is made of at a site: that of a compound's part, or of a surface's triangle.
func (s *Solid) Piece(at Site) int {
	if s.kind == compound {
		return int(at.Part)
	}
	return int(at.Triangle)
}

// Pieces returns how many numbers [Solid.Piece] has to choose from.
func (s *Solid) Pieces() int {
	switch s.kind {
	case compound:
		parts := s.compound().Parts()
		return int(parts[len(parts)-1].Number) + 1
	case mesh:
		return s.mesh().Numbers()
	}
	return 1
}

// Regions divide a solid's pieces into those of each material. No manifold spans two regions.
type Regions struct {
	Solid *Solid  // nil: it is all one region
	Index []uint8 // by piece; empty: each is a region
}

// Of returns the region of a site.
func (r *Regions) Of(at Site) int {
	if r.Solid == nil {
		return 0
	}
	piece := r.Solid.Piece(at)
	if uint(piece) < uint(len(r.Index)) {
		return int(r.Index[piece])
	}
	return piece
}

// side returns the index of m's shape in a manifold's Sites, until that is returned.
func (m *member) side() int32 {
	if m.isB {
		return 1
	}
	return 0
}

// label gives the manifolds from first on the sites of the pieces in hand.
func (s *Scratch) label(first int) {
	for i := first; i < len(s.manifolds); i++ {
		s.manifolds[i].Sites = s.sites
	}
}

func (s *Scratch) shareRegions(x, y *Manifold) bool {
	a, b := &s.regions[0], &s.regions[1]
	return a.Of(x.Sites[0]) == a.Of(y.Sites[0]) && b.Of(x.Sites[1]) == b.Of(y.Sites[1])
}
