package geometry

import "github.com/fulcrum/fulcrum/geom"

// Mass is how the volume of a solid of even density is spread.
type Mass struct {
	Volume  float64
	Centre  geom.Vec3
	Inertia geom.Mat3 // about Centre, per kilogram
}

// inertiaOf turns a second moment, the mean of r·rᵀ, into an inertia tensor, the mean of |r|²·1 − r·rᵀ.
// Each diagonal term is a sum, so the small one of a needle keeps its digits.
func inertiaOf(moment geom.Mat3) geom.Mat3 {
	inertia := moment.Scale(-1)
	inertia.X.X = moment.Y.Y + moment.Z.Z
	inertia.Y.Y = moment.X.X + moment.Z.Z
	inertia.Z.Z = moment.X.X + moment.Y.Y
	return inertia
}

// Combine returns the mass of several solids taken as one, by the parallel axis theorem.
// It is zero if they have no volume.
func Combine(solids []Mass) Mass {
	var sum Mass
	for _, s := range solids {
		sum.Volume += s.Volume
	}
	if sum.Volume == 0 {
		return Mass{}
	}
	for _, s := range solids {
		sum.Centre = sum.Centre.AddScaled(s.Centre, s.Volume/sum.Volume)
	}
	for _, s := range solids {
		arm := s.Centre.Sub(sum.Centre)
		sum.Inertia = sum.Inertia.Add(s.Inertia.Add(inertiaOf(geom.Outer(arm, arm))).Scale(s.Volume / sum.Volume))
	}
	return sum
}
