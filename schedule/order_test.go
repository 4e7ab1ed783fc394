package schedule

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// addLogging adds systems that write their names to log in every substep.
// "a<b>c" is a system a that runs before b and after c.
func addLogging(s *Scheduler, log *string, specs string) {
	for spec := range strings.FieldsSeq(specs) {
		system := System{Name: spec[:1], Substep: func(*Tick) { *log += spec[:1] }}
		for i := 1; i < len(spec); i += 2 {
			if spec[i] == '<' {
				system.Before = append(system.Before, spec[i+1:i+2])
			} else {
				system.After = append(system.After, spec[i+1:i+2])
			}
		}
		s.Add(system)
	}
}

func TestTheSystemThatStatesAConstraintMoves(t *testing.T) {
	for specs, want := range map[string]string{
		"c a b":             "cab",
		"a b c<a":           "cab",
		"a>c b c d":         "bcad",
		"a b c x>a<b":       "axbc",
		"a b x<a y<a":       "xyab",
		"a b x<a y<x":       "yxab",
		"a b x y<a>x":       "xyab",
		"a<c b c>a d>a>a<b": "adbc",
	} {
		var log string
		s := newScheduler(t, nil)
		addLogging(s, &log, specs)
		require.NoError(t, s.Advance(1))
		require.Equal(t, want, log, specs)
		require.Equal(t, strings.Split(want, ""), s.Systems())
	}
}

func TestAnyConsistentConstraintsAreMet(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 300 {
		systems := make([]System, 12)
		for i := range systems {
			systems[i].Name = strconv.Itoa(i)
			for j := range systems {
				switch {
				case r.IntN(8) > 0:
				case j < i:
					systems[i].After = append(systems[i].After, strconv.Itoa(j))
				case j > i:
					systems[i].Before = append(systems[i].Before, strconv.Itoa(j))
				}
			}
		}
		r.Shuffle(len(systems), func(i, j int) { systems[i], systems[j] = systems[j], systems[i] })
		s := newScheduler(t, nil)
		s.Add(systems...)
		order := s.Systems()
		for _, system := range systems {
			at := slices.Index(order, system.Name)
			require.Subset(t, order[:at], system.After)
			require.Subset(t, order[at+1:], system.Before)
		}
	}
}

func TestImpossibleOrdersAreNamedAndNothingRuns(t *testing.T) {
	for specs, want := range map[string]string{
		"z y>a a>b b c<b>a": `cycle, "a" after "b" after "c" after "a";`,
		"z a<a":             `cycle, "a" after "a";`,
		"z a>q":             `system "a" is ordered against "q", but there is no such system`,
		"z a<q":             `system "a" is ordered against "q", but there is no such system`,
	} {
		var log string
		s := newScheduler(t, nil)
		addLogging(s, &log, specs)
		require.ErrorContains(t, s.Step(1), want)
		require.ErrorContains(t, s.Advance(1), want)
		require.Empty(t, log)
		require.Zero(t, s.timeline.Frame)

		require.NoError(t, s.Remove("a"))
		require.NoError(t, s.Advance(1))
		require.Contains(t, log, "z")
	}
}

func TestSystemsCanBeSwitchedReplacedAndRemoved(t *testing.T) {
	var log string
	s := newScheduler(t, nil)
	next := func() string {
		log = ""
		require.NoError(t, s.Advance(1))
		return log
	}
	addLogging(s, &log, "a b c<a")
	require.NoError(t, s.SetEnabled("c", false))
	require.Equal(t, "ab", next())
	require.NoError(t, s.Replace(System{Name: "c", Substep: func(*Tick) { log += "C" }}))
	require.Equal(t, "ab", next())
	require.NoError(t, s.SetEnabled("c", true))
	require.Equal(t, "Cab", next())
	require.NoError(t, s.Remove("a"))
	require.Equal(t, "Cb", next())
	require.Error(t, s.Remove("a"))
	require.Equal(t, []string{"c", "b"}, s.Systems())
	addLogging(s, &log, "a")
	require.Equal(t, "bCa", next())

	require.ErrorContains(t, s.Remove("q"), `no system "q"`)
	require.ErrorContains(t, s.Replace(System{Name: "q"}), `no system "q"`)
	require.ErrorContains(t, s.SetEnabled("q", true), `no system "q"`)
}

func TestAddNeedsDistinctNames(t *testing.T) {
	s := newScheduler(t, nil)
	s.Add(System{Name: "a"})
	for _, name := range []string{"", "a", "b"} {
		require.Panics(t, func() { s.Add(System{Name: "b"}, System{Name: name}) })
	}
	require.Equal(t, []string{"a"}, s.Systems())
}

func TestChangesFromAHookBeginWithTheNextSubstepAtAnyRate(t *testing.T) {
	for _, next := range anyRate() {
		var log string
		s := newScheduler(t, nil)
		s.Add(System{Name: "edit", Substep: func(tick *Tick) {
			log += " "
			switch tick.Step {
			case 1:
				addLogging(s, &log, "c<a")
				require.Equal(t, []string{"edit", "c", "a", "b"}, s.Systems())
			case 2:
				_ = s.Remove("a") // an error from the second call on
			case 3:
				require.NoError(t, s.SetEnabled("b", false))
			}
		}})
		addLogging(s, &log, "a b")
		for s.timeline.Step < 6 {
			require.NoError(t, s.Step(next()))
		}
		require.Equal(t, "ab ab cab cb c c", strings.Join(strings.Fields(log)[:6], " "))
	}
}

func TestACycleMadeInAHookFailsTheNextFrame(t *testing.T) {
	var log string
	s := newScheduler(t, nil)
	addLogging(s, &log, "a")
	s.Add(System{Name: "edit", PrePhysics: func(*Tick) { addLogging(s, &log, "b<a>a") }})
	require.NoError(t, s.Advance(3))
	require.ErrorContains(t, s.Advance(3), "cycle")
	require.Equal(t, "aaa", log)
}
