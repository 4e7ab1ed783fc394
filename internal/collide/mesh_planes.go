package collide

import "math"

// The contacts that have been admitted with a mesh (see mesh.go) are planes, each of which becomes a manifold.

// An owner is the plane that a point belongs to, and the index of the triangle that it is on.
type owner struct{ plane, triangle int32 }

// plane is an admitted contact. Its manifold keeps the mover where normal·x ≥ level.
type plane struct {
	normal vec
	level  float64
	out    vec     // the normal for the solver, which differs if the mesh has turned by the time of a hit
	gap    float64 // the least of its points, as the solver sees it; +Inf while it has none
	push   float64 // how far slidePath has moved the end of the path along out
	facet  int32   // that it began with

	isWhole bool // its points keep all of the mover above it
}

// hides reports whether no part of t rises more than flush above p.
func (p *plane) hides(t *corners, flush float64) bool { return t.isBelow(p.normal, p.level+flush) }

// continuedBy reports whether other lies in the plane of t.
func (t *corners) continuedBy(other *corners, flush float64) bool {
	for _, v := range &other.v {
		if math.Abs(v.Sub(t.v[0]).Dot(t.normal)) > flush {
			return false
		}
	}
	return true
}

// admit adds the patch, which touches a facet at onA, to the plane with its normal or to a new one.
func (w *meshCollider) admit(facet int32, b *piece, onA vec, now *instant) {
	normal := w.patch.normal
	w.facets[facet].held = true
	w.leadRim(b)
	if normal.Dot(w.facets[facet].normal) < agreeCos {
		// On an edge the normal turns with the mover. One that has tipped flat would slide down the old plane, and a thin one through the mesh.
		w.limitClearance(slipShare * b.inner / max(w.tilt, straightTurn))
	}
	if b.kind == hull {
		w.limitClearanceByHull(b, &w.patch.ofB, normal.Neg(), w.facets[facet].found.gap)
	}
	for i := range w.planes {
		if w.planes[i].normal.Dot(normal) >= agreeCos {
			w.join(i, &w.facets[facet], now)
			return
		}
	}
	p := extend(&w.planes)
	p.normal, p.level, p.out, p.gap, p.facet = normal, onA.Dot(normal), now.unturn(normal), math.Inf(1), facet
	p.isWhole = w.patch.isWhole
	w.join(len(w.planes)-1, &w.facets[facet], now)
}

// join adds the patch, which is on a facet, to a plane's points.
func (w *meshCollider) join(plane int, f *facet, now *instant) {
	if _, gap := w.collect(now); gap < w.planes[plane].gap {
		w.planes[plane].gap = gap
	}
	for len(w.owners) < len(w.points) {
		w.owners = append(w.owners, owner{int32(plane), f.index})
	}
}

// hiding returns a plane that f does not rise above, or −1.
func (w *meshCollider) hiding(f *facet) int {
	for i := range w.planes {
		if w.planes[i].hides(&f.corners, w.flush) {
			return i
		}
	}
	return -1
}

// addPlaneManifolds makes a manifold of an admitted plane's points, or one for each region of the mesh that they lie in.
func (w *meshCollider) addPlaneManifolds(plane, side int32) {
	site, regions := &w.sites[side], &w.regions[side]
	normal, isDivided := w.motion.outward(w.planes[plane].out), regions.Solid != nil && regions.Solid.kind == mesh
	regionOf := func(o *owner) int { return regions.Of(Site{Triangle: w.mesh.Number(o.triangle)}) }
	add := func(points []Point, triangle int32) {
		first := len(w.manifolds)
		w.addManifold(normal, points)
		site.Triangle = w.mesh.Number(triangle)
		w.label(first)
	}
	if len(w.planes) == 1 && !isDivided {
		add(w.points, w.facets[w.planes[plane].facet].index)
		return
	}
	for i := range w.owners {
		leader := w.owners[i]
		if leader.plane != plane {
			continue
		}
		w.picked = w.picked[:0]
		for j := i; j < len(w.owners); j++ {
			if o := &w.owners[j]; o.plane == plane && (!isDivided || regionOf(o) == regionOf(&leader)) {
				w.picked, o.plane = append(w.picked, w.points[j]), -1
			}
		}
		add(w.picked, leader.triangle)
	}
}
