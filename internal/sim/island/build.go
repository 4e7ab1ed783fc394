package island

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/body"
)

// A Builder finds islands by union-find. It holds only scratch space.
type Builder struct {
	nodes    []node      // by slot; all zero between builds
	loose    []body.Slot // the awake bodies whose islands are being found
	moved    []int32     // by old island: its new index plus one if it has another, or dissolved
	surveyor surveyor
	hubs     hubFinder
}

const dissolved, severalHeaps = -1, -1

// node is a body's entry in the union-find.
type node struct {
	parent   body.Slot // 0 unless it is loose
	ends     int32     // of constraints; both ends of one to the ground count
	island   int32     // of a root, plus one
	heap     int32     // an island that is being kept, and that it has a constraint with, plus one
	grounded bool
}

// Build finds the islands that are due anew, and how stiff the contacts of each must be to bear its weight under some gravity.
// They follow those that it has kept, whose number it returns.
func (b *Builder) Build(s *Set, gravity geom.Vec3) (kept int) {
	b.nodes = room.Reach(b.nodes, s.bodies.Slots())
	if s.Due {
		s.Due, s.dueSoon, s.All, b.loose = false, false, s.All[:0], append(b.loose[:0], s.bodies.Awake...)
	} else {
		b.dissolve(s)
	}
	kept, s.changed = len(s.All), s.changed[:0]
	if joins := b.unite(s); joins && !b.joinHeaps(s) {
		s.Due = true
		return b.Build(s, gravity)
	}
	b.collect(s)
	s.listBodies()
	b.surveyor.survey(s, kept, b.loose, gravity)
	b.hubs.find(s, kept)
	return kept
}

// dissolve ends the islands of the bodies whose constraints have changed, and makes all of their bodies loose.
func (b *Builder) dissolve(s *Set) {
	links, count := s.bodies.Links, int32(len(s.All))
	b.moved, b.loose = room.Reach(b.moved[:0], count), b.loose[:0]
	moved := b.moved
	slices.Sort(s.changed)
	for _, slot := range slices.Compact(s.changed) {
		if link := &links[slot]; link.IsConstrained {
			moved[link.Island] = dissolved
		} else if link.IsAwake {
			b.loose = append(b.loose, slot)
		}
	}
	for hole := int32(0); hole < count; hole++ {
		if moved[hole] != dissolved {
			continue
		}
		for count--; count > hole && moved[count] == dissolved; {
			count--
		}
		if count > hole {
			s.All[hole], moved[count] = s.All[count], hole+1
		}
	}
	s.All = s.All[:count]
	for _, slot := range s.Constrained {
		switch to := moved[links[slot].Island]; to {
		case 0:
		case dissolved:
			b.loose = append(b.loose, slot)
		default:
			links[slot].Island = to - 1
		}
	}
}

// find returns the root of a body's set, and halves the path to it.
func find(nodes []node, slot body.Slot) body.Slot {
	for nodes[slot].parent != slot {
		up := nodes[nodes[slot].parent].parent
		nodes[slot].parent, slot = up, up
	}
	return slot
}

// unite joins the sets of the two bodies of every constraint that is between loose ones. It reports whether any has one with a heap that is being kept.
func (b *Builder) unite(s *Set) (joins bool) {
	nodes, rebuilt := b.nodes, s.rebuilt[:0]
	for _, slot := range b.loose {
		nodes[slot] = node{parent: slot}
	}
	for ids, ends := range s.Graph.Ends() {
		for i, e := range ends {
			first, second := &nodes[e[0]], &nodes[e[1]]
			if first.parent|second.parent == 0 {
				continue
			}
			rebuilt = append(rebuilt, tie{ids[i], max(e[0], e[1]), e[0] == body.Ground})
			if e[0] == body.Ground || e[1] == body.Ground {
				n := &nodes[e[0]|e[1]]
				n.ends, n.grounded = n.ends+2, true
				continue
			}
			if first.parent == 0 {
				second.join(s.bodies.Links[e[0]].Island + 1)
				second.ends, joins = second.ends+2, true
				continue
			}
			if second.parent == 0 {
				first.join(s.bodies.Links[e[1]].Island + 1)
				first.ends, joins = first.ends+2, true
				continue
			}
			first.ends++
			second.ends++
			if first.parent != second.parent {
				x, y := find(nodes, first.parent), find(nodes, second.parent)
				root := min(x, y)
				nodes[x].parent, nodes[y].parent, first.parent, second.parent = root, root, root, root
			}
		}
	}
	s.rebuilt = rebuilt
	return joins
}

// join notes that n has a constraint with a heap, given as [node.heap] has it.
func (n *node) join(heap int32) {
	if n.heap != 0 && n.heap != heap {
		heap = severalHeaps
	}
	n.heap = heap
}

// joinHeaps gives the sets that touch a heap its island. It reports false if that would change how any heap is to be solved.
func (b *Builder) joinHeaps(s *Set) bool {
	nodes := b.nodes
	for _, slot := range b.loose {
		if heap := nodes[slot].heap; heap != 0 {
			nodes[find(nodes, slot)].join(heap)
		}
	}
	for _, slot := range b.loose {
		root := &nodes[find(nodes, slot)]
		if root.heap == 0 {
			continue
		}
		if root.heap == severalHeaps || !s.All[root.heap-1].mayTakeIn(&s.bodies.Links[slot]) || nodes[slot].grounded && !s.All[root.heap-1].Grounded {
			return false
		}
		root.island = root.heap
	}
	return true
}

// collect makes an island of each set, and counts its bodies and their masses.
func (b *Builder) collect(s *Set) {
	bodies, nodes := s.bodies, b.nodes
	for _, slot := range b.loose {
		link, n := &bodies.Links[slot], &nodes[slot]
		if constrained := n.ends > 0; constrained != link.IsConstrained {
			link.IsConstrained, bodies.Motions[slot].IsConstrained = constrained, constrained
		}
		if !link.IsConstrained {
			continue
		}
		root := find(nodes, slot)
		if nodes[root].island == 0 {
			s.All = append(s.All, Island{})
			s.All[len(s.All)-1].Root, s.All[len(s.All)-1].Heaviest = root, math.Inf(1)
			nodes[root].island = int32(len(s.All))
		}
		link.Island = nodes[root].island - 1
		is := &s.All[link.Island]
		is.Ends += n.ends
		if n.grounded {
			is.Grounded = true
		}
		if link.InvMass == 0 {
			if is.Carrier = slot; is.Driven {
				is.Carrier = 0
			}
			is.Driven = true
			continue
		}
		is.Bodies++
		is.mostEnds = max(is.mostEnds, n.ends)
		if link.InvMass < is.Heaviest {
			is.Heaviest = link.InvMass
		}
		if link.InvMass > is.Lightest {
			is.Lightest = link.InvMass
		}
	}
	for _, slot := range b.loose {
		nodes[slot] = node{}
	}
}

// listBodies lists the constrained bodies, in the order of the awake ones.
func (s *Set) listBodies() {
	links, awake := s.bodies.Links, s.bodies.Awake
	constrained, count := slices.Grow(s.Constrained[:0], len(awake))[:len(awake)], 0
	for _, slot := range awake {
		constrained[count] = slot
		if links[slot].IsConstrained {
			count++
		}
	}
	s.Constrained, s.Floating = constrained[:count], s.Floating[:0]
	for _, slot := range s.Constrained {
		if !s.All[links[slot].Island].Grounded {
			s.Floating = append(s.Floating, slot)
		}
	}
}
