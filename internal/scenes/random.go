package scenes

import "github.com/fulcrum/fulcrum/geom"

// random is Steele, Lea and Flood's SplitMix64. It is plain data: a scene that
// draws numbers while it runs keeps one in a resource.
type random struct{ State uint64 }

// random returns a source that starts from the options' seed.
func (in *Instance) random() random { return random{in.Options.Seed} }

// between returns a number in [lo, hi).
func (r *random) between(lo, hi float64) float64 {
	r.State += 0x9e3779b97f4a7c15
	z := r.State
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	z ^= z >> 31
	return lo + float64((hi-lo)*float64(float64(z>>11)*0x1p-53))
}

// within returns a point of the box from lo to hi.
func (r *random) within(lo, hi geom.Vec3) geom.Vec3 {
	return geom.Vec3{X: r.between(lo.X, hi.X), Y: r.between(lo.Y, hi.Y), Z: r.between(lo.Z, hi.Z)}
}

// around returns a point of the cube that reaches that far from the origin along each axis.
func (r *random) around(reach float64) geom.Vec3 {
	corner := geom.Vec3{X: reach, Y: reach, Z: reach}
	return r.within(corner.Neg(), corner)
}
