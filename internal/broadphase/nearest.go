package broadphase

import "github.com/fulcrum/fulcrum/geom"

// These BVH traversals take the nearer child of each node first. What they find there spares them most of the other.

// Along visits the items whose boxes the cast meets. visit returns the cast's new limit.
func (s *BVH) Along(c *Cast, visit func(item int32) float64) {
	for t := range s.trees {
		if t := &s.trees[t]; c.Meets(&t.nodes[0].box) {
			t.along(0, c, visit)
		}
	}
}

// along searches from a node that the cast meets.
func (t *tree) along(at int32, c *Cast, visit func(item int32) float64) {
	for nodes := t.nodes; nodes[at].item == inner; {
		near, far := at+1, nodes[at+1].skip
		toNear, toFar := c.entry(&nodes[near].box), c.entry(&nodes[far].box)
		if toFar < toNear {
			near, far, toNear, toFar = far, near, toFar, toNear
		}
		if toFar <= c.Limit {
			t.along(near, c, visit)
			near, toNear = far, toFar
		}
		if !(toNear <= c.Limit) {
			return
		}
		at = near
	}
	if item := t.nodes[at].item; item >= 0 {
		c.Limit = visit(item)
	}
}

// Near visits the items whose boxes are within a distance of p. visit returns the new distance, and Near the last one.
func (s *BVH) Near(p geom.Vec3, within float64, visit func(item int32) float64) float64 {
	for t := range s.trees {
		t := &s.trees[t]
		within = t.near(0, t.nodes[0].box.distance(p), p, within, visit)
	}
	return within
}

// near searches from a node whose box is at a distance from p.
func (t *tree) near(at int32, distance float64, p geom.Vec3, within float64, visit func(item int32) float64) float64 {
	switch item := t.nodes[at].item; {
	case !(distance <= within) || item == gone:
		return within
	case item >= 0:
		return visit(item)
	}
	near, far := at+1, t.nodes[at+1].skip
	toNear, toFar := t.nodes[near].box.distance(p), t.nodes[far].box.distance(p)
	if toFar < toNear {
		near, far, toNear, toFar = far, near, toFar, toNear
	}
	return t.near(far, toFar, p, t.near(near, toNear, p, within, visit), visit)
}
