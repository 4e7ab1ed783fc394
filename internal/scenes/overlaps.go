package scenes

import (
	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/physics"
)

// overlaps returns a function that finds the mean and the worst penetration, in metres, of each body
// into the colliders that it reaches into and is not joined to. It looks at the poses alone, so it can
// judge another engine's too. The joints are those that there are now.
func overlaps(h ecs.Host) func() (mean, worst float64) {
	joined := map[[2]ecs.Entity]bool{}
	ecs.NewQuery1[components.Joint](h, ecs.Reads[components.Joint]()).Each(func(_ ecs.Entity, j *components.Joint) {
		joined[[2]ecs.Entity{j.A, j.B}], joined[[2]ecs.Entity{j.B, j.A}] = true, true
	})
	colliders := ecs.Select(h, ecs.With[components.Collider](), ecs.With[components.Body]())
	return func() (mean, worst float64) {
		var sum, count float64
		var hits []physics.Hit
		for _, table := range colliders.Tables() {
			for _, e := range table.Entities() {
				region := physics.Region{Shape: peek[components.Collider](h, e).Shape, Pose: poseOf(h, e), Filter: physics.FilterFor(h, e)}
				hits = physics.Overlaps(h, region, hits[:0])
				for _, hit := range hits {
					if depth := -hit.Distance; depth > 0 && !joined[[2]ecs.Entity{e, hit.Entity}] {
						sum, count, worst = sum+depth, count+1, max(worst, depth)
					}
				}
			}
		}
		return sum / max(count, 1), worst
	}
}
