package bounce

import (
	"cmp"
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// A body that lands flat on a seam strikes several tiles at once. Bounced off one after another, it
// would be sent spinning. So their points are taken together, as those of one floor would be.

// levelCos is for the normals of tiles that are one floor.
const levelCos = 1 - 1e-6

// joinTiles widens an impact on a static to the points at which its body strikes others in the same plane at the same time.
func (s *Stage) joinTiles(id solver.ID, at *impact, m *layout.Manifold) {
	pair, normal := s.Contacts.PairOf(id), geom.Vec3(m.Contact.Normal)
	if s.Bodies.At(pair.A).Kind != body.Static || s.Bodies.At(pair.B).IsRound {
		return
	}
	s.levers = s.levers[:0]
	tiles := 0
	for p := range s.Contacts.ByBody.At(pair.B) {
		if s.Bodies.At(s.Contacts.Pairs.All[p].A).Kind != body.Static {
			continue
		}
		for other := range s.Contacts.Of(p) {
			batch, lane := s.Islands.Graph.Lane(other)
			if kernels.Get(&batch.Contact().Normal, lane).Unit().Dot(normal) < levelCos || s.Contacts.All[other].Restitution != s.Contacts.All[id].Restitution {
				continue
			}
			if hit := s.firstImpact(other, false, false); hit.speed > 0 && math.Abs(hit.when-at.when)*at.speed < s.together(id) {
				tiles++
				for i, points := 0, batch.Points(s.Islands.Graph.Kind(other)); i < len(points); i++ {
					if hit.strikes[i] {
						s.levers = append(s.levers, kernels.Get(&points[i].LeverB, lane))
					}
				}
			}
		}
	}
	if tiles > 1 && len(s.levers) > 0 {
		spread(m, s.levers, normal)
	}
}

// spread gives a manifold the four outermost of some points, which are known by their levers on B, and puts its friction amid them.
func spread(m *layout.Manifold, levers []geom.Vec3, normal geom.Vec3) {
	most := func(score func(geom.Vec3) float64) geom.Vec3 {
		return slices.MaxFunc(levers, func(x, y geom.Vec3) int { return cmp.Compare(score(x), score(y)) })
	}
	first := most(geom.Vec3.LenSq)
	second := most(func(l geom.Vec3) float64 { return l.Sub(first).LenSq() })
	aside := second.Sub(first).Cross(normal)
	var mean geom.Vec3
	for i, lever := range [...]geom.Vec3{first, second, most(aside.Dot), most(aside.Neg().Dot)} {
		m.Points[i], mean = layout.Point[float64]{LeverB: kernels.Vec(lever)}, mean.AddScaled(lever, 0.25)
	}
	// A lever is an arm × the normal.
	m.Count, m.Contact.ArmB = len(m.Points), kernels.Vec(normal.Cross(mean).AddScaled(normal, geom.Vec3(m.Contact.ArmB).Dot(normal)))
}
