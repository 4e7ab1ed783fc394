package benchmarks

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// timeFrames times the frames that the case names. One operation is all of them, from a fresh start, so
// the figure does not depend on how many operations there are. With -benchtime 1x each is built only once.
func timeFrames(b *testing.B, c Case, start func() (Subject, error)) {
	b.ReportAllocs()
	for range b.N {
		b.StopTimer()
		s, err := start()
		require.NoError(b, err)
		require.NoError(b, Run(s, c.Warm))
		runtime.GC()
		b.StartTimer()
		err = Run(s, c.Frames)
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
	for _, c := range Cases() {
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/workers=%d", c.Name, workers), func(b *testing.B) {
				timeFrames(b, c, func() (Subject, error) { return c.Start(workers) })
			})
		}
		if c.Baseline != "" {
			b.Run(c.Name+"/"+c.Baseline, func(b *testing.B) {
				timeFrames(b, c, func() (Subject, error) { return c.StartBaseline(1) })
			})
		}
	}
}
