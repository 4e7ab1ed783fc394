package benchmarks

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/benchmarks/internal/suite"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/rollback"
)

// BenchmarkRollback times the worst that a session with the default window can be asked for: a restore,
// eight frames and the seven snapshots between them. Beside it are the same eight frames run once.
func BenchmarkRollback(b *testing.B) {
	const warm, depth = 120, 8
	for _, c := range []suite.Case{{Scene: "pile", Count: 100}, {Scene: "marbles", Count: 1000}} {
		b.Run(fmt.Sprintf("%s=%d", c.Scene, c.Count), func(b *testing.B) {
			in, err := c.Build(1)
			require.NoError(b, err)
			defer in.Close()
			require.NoError(b, suite.Run(in, warm))
			start := in.Snapshot(nil)

			b.Run("8 frames", func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					require.NoError(b, in.Restore(start))
					b.StartTimer()
					require.NoError(b, suite.Run(in, depth))
				}
			})
			b.Run("8-frame rollback", func(b *testing.B) {
				b.ReportAllocs()
				// Each remote player is wrong about frame 0 once. The inputs do nothing, so every rollback is the same work.
				const players = 255
				var s *rollback.Session[bool]
				for late := players; b.Loop(); late++ {
					if late == players {
						b.StopTimer()
						require.NoError(b, in.Restore(start))
						s, late = guessing(b, in.World, players, depth), 1
						b.StartTimer()
					}
					require.NoError(b, s.Add(late, 0, true))
					require.NoError(b, s.Reconcile())
				}
				require.Equal(b, depth*s.Stats().Rollbacks, s.Stats().Resimulated)
				require.Positive(b, s.Stats().Rollbacks)
			})
		})
	}
}

// guessing returns a session that has run some frames with no word from any other player.
func guessing(b *testing.B, w *world.World, players, frames int) *rollback.Session[bool] {
	s, err := rollback.New(w, rollback.Config[bool]{Players: players, Apply: func(uint64, []bool) {}})
	require.NoError(b, err)
	for range frames {
		_, err := s.Advance(false)
		require.NoError(b, err)
	}
	return s
}
