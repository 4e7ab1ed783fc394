package geometry

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// Raycast returns the least s from 0 to limit at which origin + s·direction is on a triangle, and
// that triangle. It is watertight: no ray slips through a shared edge or vertex.
func (m *Mesh) Raycast(origin, direction geom.Vec3, limit float64) (s float64, triangle int32, hit bool) {
	var w walk
	w.start(&m.tree, origin, direction, geom.Vec3{})
	leaf := w.next(&m.tree, limit)
	if leaf == 0 || direction == (geom.Vec3{}) {
		return 0, -1, false
	}
	// After Woop, Benthin and Wald (2013): shear space so that the ray runs along an axis. A vertex
	// lands on the same spot for all its triangles, and rounding never flips the sign of a 2D cross product.
	o, d := [3]float64{origin.X, origin.Y, origin.Z}, [3]float64{direction.X, direction.Y, direction.Z}
	z := int(max(ordered(math.Abs(d[0]))&^3, ordered(math.Abs(d[1]))&^3|1, ordered(math.Abs(d[2]))&^3|2) & 3) // the longest axis
	x, y := (z+1)%3, (z+2)%3
	ox, oy, oz, shearX, shearY := o[x], o[y], o[z], d[x]/d[z], d[y]/d[z]

	for triangle = -1; leaf != 0; leaf = w.next(&m.tree, limit) {
		for _, i := range m.tree.leaf(leaf) {
			corners := &m.corners[i]
			a, b, c := &m.vertices[corners[0]], &m.vertices[corners[1]], &m.vertices[corners[2]]
			az, bz, cz := a[z]-oz, b[z]-oz, c[z]-oz
			ax, ay := a[x]-ox-float64(shearX*az), a[y]-oy-float64(shearY*az)
			bx, by := b[x]-ox-float64(shearX*bz), b[y]-oy-float64(shearY*bz)
			cx, cy := c[x]-ox-float64(shearX*cz), c[y]-oy-float64(shearY*cz)
			bc, ca, ab := float64(bx*cy)-float64(by*cx), float64(cx*ay)-float64(cy*ax), float64(ax*by)-float64(ay*bx)
			sum := bc + ca + ab
			if math.Abs(sum) != math.Abs(bc)+math.Abs(ca)+math.Abs(ab) || sum == 0 {
				continue // the signs differ, or it is edge on
			}
			at := (float64(bc*az) + float64(ca*bz) + float64(ab*cz)) / (sum * d[z])
			if at >= 0 && (at < limit || at == limit && triangle < 0) {
				s, triangle = math.Abs(at), i
				limit = s
			}
		}
	}
	return s, triangle, triangle >= 0
}
