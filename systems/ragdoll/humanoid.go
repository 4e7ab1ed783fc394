package ragdoll

import "github.com/fulcrum/fulcrum/geom"

// Humanoid returns a figure of 14 capsules, of that height in metres and mass in
// kilograms. It stands on the origin facing −Z, with its arms hanging a little out.
//
// Its bones are pelvis, belly, chest and head, and then upper arm, forearm, thigh,
// shin and foot, first as "left …" and then as "right …".
func Humanoid(height, mass float64) Skeleton {
	// The measures are for 1.8 m, and the masses in hundredths. The extremities are heavier
	// than in life, which keeps the ratio of masses low and so the solver's work light.
	type v = geom.Vec3
	s := Skeleton{
		{Name: "pelvis", From: v{X: -0.07, Y: 0.98}, To: v{X: 0.07, Y: 0.98}, Radius: 0.11, Mass: 14},
		{
			Name: "belly", Parent: "pelvis", From: v{Y: 1.14}, To: v{Y: 1.2}, Radius: 0.115, Mass: 13,
			Pivot: v{Y: 1.06}, Aim: v{Y: 1, Z: -0.15}, Swing: 0.45, Min: -0.3, Max: 0.3, Friction: 3,
		},
		{
			Name: "chest", Parent: "belly", From: v{Y: 1.33}, To: v{Y: 1.39}, Radius: 0.14, Mass: 18,
			Pivot: v{Y: 1.24}, Aim: v{Y: 1, Z: -0.1}, Swing: 0.35, Min: -0.4, Max: 0.4, Friction: 3,
		},
		{
			Name: "head", Parent: "chest", From: v{Y: 1.65}, To: v{Y: 1.705}, Radius: 0.095, Mass: 7,
			Pivot: v{Y: 1.53}, Swing: 0.7, Min: -1, Max: 1, Friction: 1,
		},
	}
	for _, x := range [...]float64{-1, 1} {
		side := "left "
		if x > 0 {
			side = "right "
		}
		shoulder, elbow, hand := v{X: float64(0.21 * x), Y: 1.45}, v{X: float64(0.27 * x), Y: 1.15}, v{X: float64(0.34 * x), Y: 0.8}
		hip, knee, ankle := v{X: float64(0.095 * x), Y: 0.93}, v{X: float64(0.095 * x), Y: 0.51}, v{X: float64(0.095 * x), Y: 0.08}
		s = append(s, Bone{
			Name: side + "upper arm", Parent: "chest", From: shoulder, To: shoulder.Lerp(elbow, 0.9), Radius: 0.05, Mass: 3.5,
			Pivot: shoulder, Aim: v{X: x, Y: -0.5, Z: -0.6}, Swing: 1.6, Min: -1.1, Max: 1.1, Friction: 0.8,
		}, Bone{
			Name: side + "forearm", Parent: side + "upper arm", From: elbow.Lerp(hand, 0.1), To: hand, Radius: 0.045, Mass: 3,
			Pivot: elbow, Hinge: v{X: 1, Y: 0.2 * x}, Max: 2.4, Friction: 0.4,
		}, Bone{
			Name: side + "thigh", Parent: "pelvis", From: hip.Lerp(knee, 0.15), To: hip.Lerp(knee, 0.9), Radius: 0.075, Mass: 9.5,
			Pivot: hip, Aim: v{X: 0.25 * x, Y: -1, Z: -0.8}, Swing: 1.05, Min: -0.5, Max: 0.5, Friction: 2,
		}, Bone{
			Name: side + "shin", Parent: side + "thigh", From: knee.Lerp(ankle, 0.1), To: knee.Lerp(ankle, 0.85), Radius: 0.055, Mass: 5,
			Pivot: knee, Hinge: v{X: -1}, Max: 2.4, Friction: 1,
		}, Bone{
			Name: side + "foot", Parent: side + "shin", From: v{X: ankle.X, Y: 0.045, Z: 0.03}, To: v{X: ankle.X, Y: 0.045, Z: -0.14}, Radius: 0.045, Mass: 3,
			Pivot: ankle, Hinge: v{X: 1}, Min: -0.7, Max: 0.4, Friction: 0.4,
		})
	}
	scale := height / 1.8
	for i := range s {
		b := &s[i]
		b.From, b.To, b.Pivot, b.Radius = b.From.Scale(scale), b.To.Scale(scale), b.Pivot.Scale(scale), b.Radius*scale
		b.Mass, b.Friction = b.Mass*mass/100, b.Friction*scale*mass/75
	}
	return s
}
