package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
)

// anchorDistance returns how far apart the anchors of a joint between two bodies are.
// Unlike Joint.Travel it comes from the poses alone, so it can judge another engine's too.
func anchorDistance(h ecs.Host, joint ecs.Entity) float64 {
	j := peek[components.Joint](h, joint)
	return poseOf(h, j.A).Apply(j.AnchorA).Sub(poseOf(h, j.B).Apply(j.AnchorB)).Len()
}

// widestJoint returns a function that finds how far apart the anchors of the most open joint are.
// For a rope, only what is beyond its length counts.
func widestJoint(h ecs.Host) func() float64 {
	joints := ecs.NewQuery1[components.Joint](h, ecs.Reads[components.Joint]())
	return func() (widest float64) {
		joints.Each(func(e ecs.Entity, _ *components.Joint) {
			widest = max(widest, anchorDistance(h, e)-peek[components.Rope](h, e).Length)
		})
		return widest
	}
}
