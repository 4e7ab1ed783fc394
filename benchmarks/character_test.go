package benchmarks

import (
	"fmt"
	"testing"

	"github.com/fulcrum/fulcrum/benchmarks/internal/suite"
)

func BenchmarkCharacters(b *testing.B) {
	c := suite.Case{Name: "characters", Scene: "crowd", Count: 1000, Warm: 60, Frames: 120}
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			timeFrames(b, c, func() (suite.Subject, error) { return c.Start(workers) })
		})
	}
}
