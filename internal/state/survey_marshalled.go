package state

import (
	"slices"
	"unsafe"
)

// Unmarshalling gives a value new memory of its own. That is wrong if something else in the state shares the old memory,
// or if the value is a map's key and so is compared by its pointers. Such a value is copied and saved by its fields instead.

// A privateRegion is memory that a value leads to, and that its unmarshalled copy does not.
type privateRegion struct {
	region
	owner unsafe.Pointer // the value; nil for memory that is copied in the ordinary way
}

// marshal marshals a value whose codec is used, and unmarshals the bytes as a new value.
// The result is zero if the value has to be copied by its fields.
func (s *survey) marshal(p *Plan, at unsafe.Pointer, where site) (roundTrip, []region) {
	trip, err := s.roundTrip(p, at)
	if err != nil {
		where.refuse("a "+p.Type.String(), "which cannot be marshalled and unmarshalled: %w", err)
	}
	if !trip.optional {
		return trip, nil
	}
	kept := unionOf(s.regionsOf(p, trip.rebuilt))
	private := slices.DeleteFunc(s.regionsOf(p, at), kept.overlaps)
	if slices.ContainsFunc(private, s.isShared) {
		return roundTrip{}, nil
	}
	return trip, private
}

func (s *survey) isShared(r region) bool {
	_, placed := s.placements[r.reference]
	return placed || s.sharedMemory[r.address]
}

// rebuild reports whether a value is to be copied by its own marshalling, and if so makes the copy.
func (s *survey) rebuild(p *Plan, at unsafe.Pointer, v *visit) bool {
	trip, private := s.marshal(p, at, v.site)
	for _, r := range private {
		s.private = append(s.private, privateRegion{r, at})
		if v.role&(asKey|asOwnedKey) != 0 {
			s.private = append(s.private, privateRegion{region: r})
		}
	}
	s.rebuilt[reference{address: at, plan: p}] = trip.rebuilt
	return trip.rebuilt != nil
}

// findSharing notes each private region that overlaps memory of another owner, and reports whether there is one.
// A package's variable does not count: it is no part of the state, so the type's methods decide what becomes of it.
func (s *survey) findSharing() bool {
	if len(s.private) == 0 {
		return false
	}
	for _, member := range s.spans {
		s.private = append(s.private, privateRegion{region: member.region()})
	}
	for _, w := range s.wholes {
		if w.isMap() {
			s.private = append(s.private, privateRegion{region: region{w.reference, 1}})
		}
	}
	slices.SortFunc(s.private, func(a, b privateRegion) int { return byAddress(a.region, b.region) })
	if s.sharedMemory == nil {
		s.sharedMemory = map[unsafe.Pointer]bool{}
	}
	known := len(s.sharedMemory)
	for rest := s.private; len(rest) > 0; {
		n, end, mixed := 1, rest[0].end(), false
		for ; n < len(rest) && uintptr(rest[n].address) < end; n++ {
			end, mixed = max(end, rest[n].end()), mixed || rest[n].owner != rest[0].owner
		}
		if mixed && !isPackageVariable(rest[0].address) {
			for _, r := range rest[:n] {
				s.sharedMemory[r.address] = true
			}
		}
		rest = rest[n:]
	}
	return len(s.sharedMemory) > known
}
