package passive_test

import (
	"cmp"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fulcrum/fulcrum/internal/passive"
)

var (
	seedCount = flag.Int("seeds", 0, "how many seeds to try; 0: a few")
	firstSeed = flag.Uint64("from", 0, "the first seed")
	onlyKind  = flag.String("kind", "", "skip the seeds that give any other kind of scene")
	every     = flag.Int("every", 0, "log the energy after every so many substeps")
)

// A verdict is how one seed fared.
type verdict struct {
	scene   *scene
	figures string
	passed  bool
}

// eachSeed tries the seeds that the flags ask for, several at once, and reports each in one line. The kinds take turns.
func eachSeed(t *testing.T, kinds []string, few int, try func(seed uint64) verdict) {
	t.Helper()
	if *onlyKind != "" && !slices.Contains(kinds, *onlyKind) {
		t.Skipf("the kinds here are %v", kinds)
	}
	count, seeds := cmp.Or(*seedCount, few), make(chan uint64)
	failed := make([]map[string]int, runtime.GOMAXPROCS(0))
	var workers sync.WaitGroup
	for i := range failed {
		failed[i] = map[string]int{}
		workers.Go(func() {
			for seed := range seeds {
				began := time.Now()
				v := try(seed)
				if !v.passed {
					t.Fail()
					failed[i][v.scene.kind]++
				}
				if !v.passed || testing.Verbose() {
					outcome := map[bool]string{true: "ok", false: "FAIL"}[v.passed]
					t.Logf("%s seed %d: %v: %s; took %.2f s", outcome, seed, v.scene, v.figures, time.Since(began).Seconds())
				}
			}
		})
	}
	for seed, left := *firstSeed, count; left > 0; seed++ {
		if *onlyKind == "" || inTurn(kinds, seed) == *onlyKind {
			seeds <- seed
			left--
		}
	}
	close(seeds)
	workers.Wait()

	total, byKind := 0, map[string]int{}
	for _, tally := range failed {
		for kind, n := range tally {
			total, byKind[kind] = total+n, byKind[kind]+n
		}
	}
	t.Logf("%d of %d seeds failed: %v", total, count, byKind)
}

func inTurn[T any](choices []T, seed uint64) T { return choices[seed%uint64(len(choices))] }

// simulate runs a scene for so many seconds and calls watch, if there is one, after every substep.
// It stops early at an error or a panic, or once the scene has plainly exploded.
func simulate(t *testing.T, s *scene, seconds float64, watch func(r *passive.Record, time float64)) (r *passive.Record, err error) {
	t.Helper()
	const exploded = 100 // times the scale
	w, _ := s.build()
	defer w.Close()
	r = passive.Watch(w, s.height())
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v", value)
		}
	}()
	if watch != nil {
		watch(r, 0)
	}
	for step := 1; w.Time() < seconds && err == nil && r.Rise().Value < exploded; step++ {
		err = w.Advance(1)
		if watch != nil {
			watch(r, w.Time())
		}
		if *every > 0 && step%*every == 0 {
			t.Logf("%.4f s: %+.6g J since the start, %+.6g, gap %.3g m", w.Time(), r.Now.Total()-r.Start.Total(), r.Now, r.Gap())
		}
	}
	return r, err
}

func percent(p passive.Peak) string { return fmt.Sprintf("%.3g%% at %.3f s", 100*p.Value, p.Time) }

// trouble returns the first line of an error, to follow a scene's figures.
func trouble(err error) string {
	if err == nil {
		return ""
	}
	first, _, _ := strings.Cut(err.Error(), "\n")
	return ", " + first
}
