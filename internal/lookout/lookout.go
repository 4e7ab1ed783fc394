// Package lookout finds when any of very many far things may have come near a
// bubble, without looking at them in every substep.
//
// A thing that is a distance d from being near cannot be so until the bubbles and
// it have travelled d between them. So it waits in a [Queue] for an odometer to gain
// d, and a substep costs one comparison however many wait. It is the certificate
// of a kinetic data structure (Basch, Guibas and Hershberger, 1997).
package lookout

import (
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/space"
	"github.com/fulcrum/fulcrum/internal/bridge/paths"
)

const (
	// Farthest is more than any distance between two places.
	Farthest = 1e25
	// Everywhere is a travel that makes everything due.
	Everywhere = 1e30

	// widest is the greatest multiple of a post's Reach at which anything happens.
	widest = 3
)

// A Post is a sphere that things may come near.
type Post struct {
	Entity ecs.Entity
	Place  space.Coord
	Reach  float64
}

// Gap returns how far a place is outside the post, taken to be a multiple of its Reach wide.
func (p Post) Gap(at space.Coord, reaches float64) float64 {
	return at.Sub(p.Place).Len() - float64(reaches*p.Reach)
}

// Posts appends a post for each of the given bubbles that has a Reach.
func Posts(to []Post, column ecs.Accessor[components.Bubble], evaluator *paths.Evaluator, bubbles *ecs.Selection, time float64) []Post {
	for _, t := range bubbles.Tables() {
		for i, b := range column.PeekColumn(t) {
			if b.Reach > 0 {
				to = append(to, Post{t.Entities()[i], evaluator.StateAt(b.Path, time).Position, b.Reach})
			}
		}
	}
	return to
}

// Travel returns the most by which anything can have come nearer to a post, between two lists of them. It uses a tree as scratch space.
func Travel(before, now []Post, old *Tree) float64 {
	most := 0.0
	old.Reset()
	for i, post := range now {
		if i < len(before) && before[i].Entity == post.Entity {
			most = max(most, before[i].travelTo(post))
			continue
		}
		if old.Len() == 0 {
			old.Fill(before)
		}
		least := Everywhere
		old.Search(post.Place, 0, least, func(i int) (float64, bool) {
			least = min(least, before[i].travelTo(post))
			return least, false
		})
		most = max(most, least)
	}
	if math.IsNaN(most) {
		return Everywhere
	}
	return most
}

// travelTo counts a new post as one that has come from p and from just beyond, so that all near it is due.
func (p Post) travelTo(next Post) float64 {
	growth := math.Abs(next.Reach - p.Reach)
	if p.Entity != next.Entity {
		growth = p.Reach + next.Reach
	}
	return next.Place.Sub(p.Place).Len() + float64(widest*growth)
}
