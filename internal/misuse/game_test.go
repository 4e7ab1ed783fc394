package misuse

import (
	"flag"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	sim "github.com/fulcrum/fulcrum/internal/simtest"
	"github.com/fulcrum/fulcrum/world"
)

var (
	playFor   = flag.Duration("play", 0, "have the random player go on to new seeds for this long")
	firstSeed = flag.Uint64("seed", 0, "play this seed alone, or with -play begin at it")
	shrinkFor = flag.Duration("shrink", 5*time.Second, "how long to look for the fewest moves that give a failure")
)

// A breach is a broken invariant. The checks panic with one, since some are made inside hooks.
type breach struct{ rule, check, details string }

func (b breach) Error() string { return b.rule + ": " + b.details }

func demand(ok bool, rule, format string, args ...any) {
	if !ok {
		panic(breach{rule, rule + format, fmt.Sprintf(format, args...)})
	}
}

func must(err error) { demand(err == nil, "no call fails", "%v", err) }

// playGame plays one seed in two worlds. The first has one worker, and is inspected, queried and listened to.
// The second has two, and is rewound, saved and loaded. None of that may make any difference.
func playGame(seed uint64, s *script) (failure *breach) {
	first, second := newPlayer(seed, 1, s), newPlayer(seed, 2, s)
	defer func() {
		if value := recover(); value != nil {
			failure = breachOf(value)
			first.note("frame %d: %v", first.frame, failure)
		}
		first.w.Close()
		second.w.Close()
	}()
	judge := newJudge(first)
	first.furnish()
	second.furnish()
	for first.frame < first.style.frames {
		d := first.diceAt("interlude", uint64(first.frame))
		switch what := d.IntN(100); {
		case what >= 10 || !first.makes(d):
		case what < 6:
			first.note("frame %d: the twin strays and is restored", first.frame)
			second.stray(d.IntN(4))
		case what < 9:
			first.note("frame %d: the twin is saved and loaded", first.frame)
			second = second.moveHouse()
		default:
			first.note("frame %d: both are saved and loaded by another release", first.frame)
			must(second.w.Load(sim.SaveOfOtherRelease(first.w)))
			must(first.w.Load(sim.SaveOfOtherRelease(first.w)))
		}
		err, twinErr := first.playFrame(), second.playFrame()
		judge.afterFrame(err)
		if first.frame%4 == 0 {
			must(second.verify())
		}
		if first.w.Hash() != second.w.Hash() {
			difference, _ := world.Diff(first.w.Snapshot(nil), second.w.Snapshot(nil))
			demand(false, "the twins agree", "%v", difference)
		}
		demand(fmt.Sprint(err) == fmt.Sprint(twinErr), "the twins report the same", "%v\nagainst %v", err, twinErr)
		if first.frame%framesALull == 0 || first.frame == first.style.frames {
			first.lull()
		}
	}
	judge.clearUp()
	return nil
}

func breachOf(value any) *breach {
	for err, _ := value.(error); err != nil; {
		if b, ok := err.(breach); ok { //nolint:errorlint // this is the unwrapping
			return &b
		}
		wrapper, _ := err.(interface{ Unwrap() error })
		err = nil
		if wrapper != nil {
			err = wrapper.Unwrap()
		}
	}
	return &breach{"nothing panics", "", fmt.Sprintf("%v\n%s", value, debug.Stack())}
}

// shrink leaves out as many moves as it can while the same check fails, and returns the log of the rest.
func shrink(seed uint64, failed *script, check string) string {
	deadline, omitted := time.Now().Add(*shrinkFor), map[uint64]bool{}
	distinct := func(keys []uint64) []uint64 { return slices.Compact(slices.Sorted(slices.Values(keys))) }
	made := distinct(failed.made)
	for size := len(made) / 2; size > 0 && time.Now().Before(deadline); size = min(size*2/3, len(made)) {
		for lo := 0; lo < len(made) && time.Now().Before(deadline); {
			trial := &script{omitted: maps.Clone(omitted)}
			for _, key := range made[lo:min(lo+size, len(made))] {
				trial.omitted[key] = true
			}
			if b := playGame(seed, trial); b != nil && b.check == check {
				omitted, made = trial.omitted, distinct(trial.made)
			} else {
				lo += size
			}
		}
	}
	var log strings.Builder
	_ = playGame(seed, &script{omitted: omitted, log: &log})
	return log.String()
}

func TestRandomPlayerBreaksNothing(t *testing.T) {
	seed, last := uint64(1), uint64(8)
	if *firstSeed != 0 {
		seed, last = *firstSeed, *firstSeed
	}
	games, broken := 0, map[string]bool{}
	for end := time.Now().Add(*playFor); seed <= last || time.Now().Before(end); seed, games = seed+1, games+1 {
		s := new(script)
		switch b := playGame(seed, s); {
		case b == nil:
		case broken[b.check] || *shrinkFor == 0:
			t.Errorf("-seed %d: %.200s", seed, strings.SplitN(b.Error(), "\n", 2)[0])
		default:
			broken[b.check] = true
			t.Errorf("-seed %d, %+v: %s, after these moves:\n%s", seed, styleOf(seed), b.rule, shrink(seed, s, b.check))
		}
	}
	t.Logf("%d games, up to seed %d", games, seed-1)
}

// In 1073 and 1114 a character goes on rails. In 1142, 50143 and 50204 a body blows up: in a contact, while the solver relaxes, or on a seesaw.
// Then a bubble is also a joint that breaks; a body blows up beside a slider; and a world is saved just after a bubble has gone.
// In the last three a body that has blown up bounces off a seesaw; a bubble falls through the centre of its orbit; and a sleeper is woken beside an attractor.
// In 1023 locks stop a body that spins in free flight. In 1035 a curved body is lifted off a mesh and loses its deepest point.
// In 5178 a kinematic body that is moving becomes Remote, and in 1031 a seesaw that is Remote turns as the world is loaded.
// In 200315 a capsule of 1,900 t is crushed in a seesaw. In 76 and 356 a joint that is set aside loses an end just after a restore.
func TestGamesThatFewSeedsReach(t *testing.T) {
	for _, seed := range []uint64{76, 356, 1023, 1031, 1035, 1073, 1114, 1142, 5178, 50143, 50204, 50474, 100635, 200315, 200575, 300741, 300834, 600720} {
		if b := playGame(seed, new(script)); b != nil {
			t.Errorf("-seed %d: %v", seed, b)
		}
	}
}
