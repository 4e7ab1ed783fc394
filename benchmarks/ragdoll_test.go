package benchmarks

import (
	"fmt"
	"testing"
)

// BenchmarkRagdolls times the first 400 frames of 300 ragdolls of 14 capsules that are dropped on a triangle mesh.
func BenchmarkRagdolls(b *testing.B) {
	c := Case{Name: "ragdolls", Scene: "ragdolls", Count: 300, Frames: 400}
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			timeFrames(b, c, func() (Subject, error) { return c.Start(workers) })
		})
	}
}
