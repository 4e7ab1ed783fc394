package scenes

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/schedule"
)

var update = flag.Bool("update", false, "rewrite the golden hashes")

const goldenFile = "testdata/golden.txt"

// A golden is one run whose hash every machine must reach.
type golden struct {
	scene         Scene
	count, frames int
}

// goldens lists every scene, small, and then some that are large enough for every stage to use several workers.
func goldens(t *testing.T) (all []golden) {
	for _, s := range All() {
		all = append(all, golden{s, tiny(s).Count, 120})
	}
	return append(all, golden{named(t, "marbles"), 1100, 25}, golden{named(t, "net"), 625, 5}, golden{named(t, "swarm"), 5000, 5})
}

func (g golden) name() string {
	return fmt.Sprintf("%s count=%d frames=%d", g.scene.Name, g.count, g.frames)
}

// line runs the scene, and gives its line in the file.
func (g golden) line(workers int) (string, error) {
	in, err := g.scene.Build(Options{Count: g.count, Workers: workers})
	if err != nil {
		return "", err
	}
	defer in.Close()
	for range g.frames {
		if err := in.Step(1.0 / 60); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%s %016x", g.name(), in.Hash()), nil
}

func TestGoldenHashes(t *testing.T) {
	if *update {
		var text strings.Builder
		for _, g := range goldens(t) {
			line, err := g.line(1)
			require.NoError(t, err)
			text.WriteString(line + "\n")
		}
		require.NoError(t, os.WriteFile(goldenFile, []byte(text.String()), 0o644))
	}
	text, err := os.ReadFile(goldenFile)
	require.NoError(t, err)
	const advice = "if the simulation was meant to change, run: go test ./internal/scenes -run Golden -update"
	want := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	require.Len(t, want, len(goldens(t)), advice)
	for i, g := range goldens(t) {
		t.Run(g.name(), func(t *testing.T) {
			t.Parallel()
			for _, workers := range []int{1, 2, 8} {
				line, err := g.line(workers)
				require.NoError(t, err)
				require.Equal(t, want[i], line, "with %d workers; %s", workers, advice)
			}
		})
	}
}

func TestFiftyWorldsOnFiftyGoroutinesEachReachTheirSoloHash(t *testing.T) {
	var runs []golden
	for _, s := range All() {
		runs = append(runs, golden{s, tiny(s).Count, 10})
	}
	runs = append(runs, golden{named(t, "swarm"), 5000, 2}) // which starts workers
	before := runtime.NumGoroutine()
	lines := make([]string, max(50, len(runs)))
	var wg sync.WaitGroup
	for i := range lines {
		wg.Go(func() {
			var err error
			lines[i], err = runs[i%len(runs)].line(2)
			assert.NoError(t, err)
		})
	}
	wg.Wait()
	for i, g := range runs {
		solo, err := g.line(1)
		require.NoError(t, err)
		for ; i < len(lines); i += len(runs) {
			assert.Equal(t, solo, lines[i])
		}
	}
	// A goroutine that has finished is still counted for a moment.
	for tries := 0; runtime.NumGoroutine() > before && tries < 10_000; tries++ {
		time.Sleep(time.Millisecond)
	}
	assert.LessOrEqual(t, runtime.NumGoroutine(), before, "goroutines left after Close")
}

// motions returns the motion of all that has a place, in the order of the tables, which ids do not affect.
func motions(h ecs.Host) (all []any) {
	store := ecs.StoreOf(h)
	for _, table := range ecs.Select(h, ecs.With[components.Position]()).Tables() {
		for _, e := range table.Entities() {
			for _, c := range store.Components(e) {
				switch c.(type) {
				case components.Position, components.Rotation, components.Velocity, components.Spin, components.Asleep:
					all = append(all, c)
				}
			}
		}
	}
	return all
}

func TestCosmeticEntitiesDoNotChangeHowBodiesMove(t *testing.T) {
	type spark struct{ At geom.Vec3 }
	eachScene(t, func(t *testing.T, s Scene) {
		sparkling := s
		sparkling.build = func(in *Instance) error {
			// The scene's entities get their indices in a random order, and more sparks take some later.
			random, sparks := ecs.Random{State: 7}, in.SpawnBatch(2000, spark{})
			snuff := func() {
				i := random.IntN(len(sparks))
				in.Despawn(sparks[i])
				sparks = slices.Delete(sparks, i, i+1)
			}
			for len(sparks) > 10 {
				snuff()
			}
			in.Add(schedule.System{Name: "sparks", Substep: func(*schedule.Tick) {
				sparks = append(sparks, in.Spawn(spark{}))
				snuff()
			}})
			return s.build(in)
		}
		plain, other := build(t, s, tiny(s)), build(t, sparkling, tiny(s))
		for range 6 {
			require.NoError(t, plain.Step(0.25))
			require.NoError(t, other.Step(0.25))
			require.NotEmpty(t, motions(plain))
			require.Equal(t, motions(plain), motions(other), "at %g s", plain.Time())
		}
	})
}
