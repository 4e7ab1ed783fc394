package benchmarks

import (
	"flag"
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/benchmarks/internal/suite"
)

var levelFile = flag.String("level", "", "an OBJ file for the rays to be cast into")

// timeFrames times the frames that the case names. One operation is all of them, from a fresh start, so
// the figure does not depend on how many operations there are. With -benchtime 1x each is built only once.
func timeFrames(b *testing.B, c suite.Case, start func() (suite.Subject, error)) {
	b.ReportAllocs()
	for range b.N {
		b.StopTimer()
		s, err := start()
		require.NoError(b, err)
		require.NoError(b, suite.Run(s, c.Warm))
		runtime.GC()
		b.StartTimer()
		err = suite.Run(s, c.Frames)
		s.Close()
		require.NoError(b, err)
	}
	perFrame := b.Elapsed().Seconds() / float64(b.N*c.Frames)
	b.ReportMetric(1e3*perFrame, "ms/frame")
	if c.Scene == "swarm" {
		b.ReportMetric(1e9*perFrame/float64(4*c.Count), "ns/entity-substep")
	}
}

func BenchmarkScene(b *testing.B) {
	level, err := suite.ReadLevel(*levelFile)
	require.NoError(b, err)
	for _, c := range suite.Cases() {
		c.Level = level
		for _, workers := range []int{1, 2} {
			if c.Serial && workers > 1 {
				continue
			}
			b.Run(fmt.Sprintf("%s/workers=%d", c.Name, workers), func(b *testing.B) {
				timeFrames(b, c, func() (suite.Subject, error) { return c.Start(workers) })
			})
		}
		for _, baseline := range c.Baselines {
			b.Run(c.Name+"/"+baseline.Name, func(b *testing.B) {
				timeFrames(b, c, func() (suite.Subject, error) { return baseline.Start(c, 1) })
			})
		}
	}
}
