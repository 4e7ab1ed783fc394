package regroup

import (
	"cmp"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/engine"
)

// span is the cells along X that a group can reach.
type span struct {
	lo, hi int64
	group  int32
}

// merge joins each pair of groups whose bodies have come near. It sweeps along X in whole cells, which are exact anywhere.
func (s *system) merge() {
	s.spans = s.spans[:0]
	for i := range s.groups {
		if g := &s.groups[i]; len(g.members) > 0 {
			cell, width := g.origin.Position.Add(geom.Vec3{}).Cell[0], int64(min(g.extent+g.Reach, space.Range)/space.CellSize)+1
			s.spans = append(s.spans, span{cell - width, cell + width, int32(i)})
		}
	}
	slices.SortFunc(s.spans, func(a, b span) int { return cmp.Or(cmp.Compare(a.lo, b.lo), cmp.Compare(a.group, b.group)) })
	for i, first := range s.spans {
		for _, second := range s.spans[i+1:] {
			if second.lo > first.hi {
				break
			}
			a, b := &s.groups[min(first.group, second.group)], &s.groups[max(first.group, second.group)]
			if !a.changed && !b.changed && (!a.pinned || !b.pinned) && areNear(a, b) {
				s.join(a, b)
			}
		}
	}
}

// areNear reports whether a body of one group is within Reach of a body of the other.
func areNear(a, b *group) bool {
	reach := min(a.Reach, b.Reach)
	if a.origin.Position.Sub(b.origin.Position).Len() > a.extent+b.extent+reach {
		return false
	}
	if len(a.members) > len(b.members) {
		a, b = b, a
	}
	within := engine.PoseIn(b.origin.Local(a.origin))
	for _, m := range a.members {
		if m.at = within.Apply(m.at); m.at.Len() > b.extent+m.radius+reach {
			continue
		}
		for i := range b.members {
			if m.isWithin(reach, &b.members[i]) {
				return true
			}
		}
	}
	return false
}

func (m *member) isWithin(gap float64, other *member) bool {
	d := gap + m.radius + other.radius
	return m.at.Sub(other.at).LenSq() < d*d
}

// join keeps the bubble that has ground to keep to; failing that the game's own, and failing that the first.
func (s *system) join(stays, goes *group) {
	if goes.pinned || !stays.pinned && s.made.Has(stays.entity) && !s.made.Has(goes.entity) {
		stays, goes = goes, stays
	}
	if _, ok := s.engine.FocusOf(stays.entity); !ok && !stays.pinned {
		s.engine.Bubble.Get(stays.entity).Focus = goes.Focus
	}
	stays.changed = true
	s.replace(goes, stays.entity, components.BubbleMerged)
}
