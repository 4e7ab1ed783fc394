package geometry

import "github.com/fulcrum/fulcrum/geom"

// stretchedSurface is a mesh or a height field as seen through a stretch. Searches are taken into the axes of the data,
// and triangles are brought out. A mirror swaps each triangle's last two corners, so that it still faces out.
type stretchedSurface struct {
	base Surface
	by   *Stretch
}

// Stretched returns m, which has no stretch of its own, as seen through one. Its triangles are to be had only from [Mesh.Surface].
func (m *Mesh) Stretched(by *Stretch) (*Mesh, error) {
	s := &stretchedSurface{m.Surface(), by}
	seen := &Mesh{extent: s.extent(&m.extent), stretched: s}
	return seen, seen.extent.check()
}

// Stretched is [Mesh.Stretched] for a height field.
func (f *HeightField) Stretched(by *Stretch) (*HeightField, error) {
	s := &stretchedSurface{f.Surface(), by}
	seen := &HeightField{extent: s.extent(&f.extent), stretched: s}
	return seen, seen.extent.check()
}

// Base returns the mesh that m is a stretched view of and the stretch, or nils.
func (m *Mesh) Base() (*Mesh, *Stretch) {
	if m.stretched == nil {
		return nil, nil
	}
	return m.stretched.base.mesh, m.stretched.by
}

// Base is [Mesh.Base] for a height field.
func (f *HeightField) Base() (*HeightField, *Stretch) {
	if f.stretched == nil {
		return nil, nil
	}
	return f.stretched.base.field, f.stretched.by
}

// extent takes constant time unless the stretch turns or shears. The reach is an upper bound.
func (s *stretchedSurface) extent(of *extent) extent {
	a, b := s.by.point(of.lo), s.by.point(of.hi)
	lo, hi := a.Min(b), a.Max(b)
	if _, ok := DiagonalOf(s.by.by); !ok {
		isFirst := true
		for i := range s.base.All {
			for _, p := range s.points(i) {
				if isFirst {
					lo, hi, isFirst = p, p, false
				}
				lo, hi = lo.Min(p), hi.Max(p)
			}
		}
	}
	return extent{lo, hi, min(float64(of.reach*s.by.most), lo.Abs().Max(hi.Abs()).Len()) * (1 + Rounding)}
}

func (s *stretchedSurface) overlap(lo, hi geom.Vec3, found []int32) []int32 {
	// The box is cropped, so that one without bounds gives no NaN, and widened by what rounding can lose.
	var from, to geom.Vec3
	limit := geom.Vec3{X: 2 * MaxSize, Y: 2 * MaxSize, Z: 2 * MaxSize}
	lo, hi = lo.Max(limit.Neg()), hi.Min(limit)
	for _, axis := range [...]struct {
		column geom.Vec3
		lo, hi float64
	}{{s.by.inverse.X, lo.X, hi.X}, {s.by.inverse.Y, lo.Y, hi.Y}, {s.by.inverse.Z, lo.Z, hi.Z}} {
		a, b := axis.column.Scale(axis.lo), axis.column.Scale(axis.hi)
		slack := a.Abs().Max(b.Abs()).Scale(Rounding)
		from, to = from.Add(a.Min(b).Sub(slack)), to.Add(a.Max(b).Add(slack))
	}
	return s.base.Overlap(from, to, found)
}

func (s *stretchedSurface) points(i int32) [3]geom.Vec3 {
	p := s.base.Points(i)
	return Wound(s.by, [3]geom.Vec3{s.by.point(p[0]), s.by.point(p[1]), s.by.point(p[2])})
}

// Wound returns the corners of a triangle in the order in which they are seen through a stretch, which may be nil.
func Wound[T any](by *Stretch, corners [3]T) [3]T {
	if by.IsMirror() {
		corners[1], corners[2] = corners[2], corners[1]
	}
	return corners
}

func (s *stretchedSurface) normal(i int32) geom.Vec3 { return s.by.normal(s.base.Normal(i)) }

func (s *stretchedSurface) isBorder(i int32, edge int) bool {
	if s.by.isMirror {
		edge = 2 - edge
	}
	return s.base.IsBorder(i, edge)
}

func (s *stretchedSurface) cast(origin, direction, half geom.Vec3, limit float64, visit func(int32, float64) float64) {
	back := &s.by.inverse
	s.base.Cast(back.Apply(origin), back.Apply(direction), spanOf(*back, half.AddScaled(origin.Abs().Add(half), Rounding)), limit, visit)
}

func (s *stretchedSurface) nearest(point geom.Vec3, limit float64, visit func(int32, float64) float64) {
	shrink := s.by.least * (1 - Rounding)
	s.base.Nearest(s.by.inverse.Apply(point), limit/shrink, func(i int32, _ float64) float64 {
		limit = visit(i, limit)
		return limit / shrink
	})
}
