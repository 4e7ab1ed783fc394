package ecs_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
)

func TestEachReaderSeesEachEventOnceInOrder(t *testing.T) {
	type inbox struct {
		reader *ecs.Reader[int]
		owed   []int
	}
	for seed := range 10 {
		rng, s := seeded(seed), ecs.NewStore()
		sender, next := ecs.NewSender[int](s), 0
		var inboxes []*inbox
		emit := func() {
			next++
			sender.Emit(next)
			for _, in := range inboxes {
				in.owed = append(in.owed, next)
			}
		}
		for range 1000 {
			require.Equal(t, len(inboxes) > 0, sender.Listened())
			switch roll := rng.IntN(20); {
			case roll < 10:
				emit()
			case roll == 10 || len(inboxes) == 0:
				inboxes = append(inboxes, &inbox{reader: ecs.Watch[int](s)})
			case roll == 11:
				inboxes[0].reader.Close()
				require.Empty(t, slices.Collect(inboxes[0].reader.Read()))
				inboxes = inboxes[1:]
			default:
				in := inboxes[rng.IntN(len(inboxes))]
				want := min(len(in.owed), 1+rng.IntN(20))
				all, got := want == len(in.owed), 0
				for event := range in.reader.Read() {
					require.Equal(t, in.owed[0], event)
					in.owed = in.owed[1:]
					if rng.IntN(20) == 0 {
						emit()
					}
					got++
					if got == want && !all {
						break
					}
				}
				require.Equal(t, want, got)
			}
		}
	}
}

func TestHeldEventsArriveByStepThenByEmission(t *testing.T) {
	s := ecs.NewStore()
	words, numbers := ecs.NewReader[string](s, "test"), ecs.NewReader[int](s, "test")
	ecs.EmitAt(s, 5, "5a")
	ecs.EmitAt(s, 0, "0")
	ecs.EmitAt(s, 3, "3")
	ecs.EmitAt(s, 5, "5b")
	ecs.EmitAt(s, 6, 6)
	require.Empty(t, slices.Collect(words.Read()))
	host(s).BeginSubstep(0)
	ecs.EmitAt(s, 0, "late")
	ecs.EmitAt(s, 1, "1")
	require.Equal(t, []string{"0", "late"}, slices.Collect(words.Read()))
	host(s).BeginSubstep(5)
	require.Equal(t, []string{"1", "3", "5a", "5b"}, slices.Collect(words.Read()))
	require.Empty(t, slices.Collect(numbers.Read()))
	host(s).BeginSubstep(6)
	require.Equal(t, []int{6}, slices.Collect(numbers.Read()))
}

func TestUnreadAmendsWhatSomeoneHasYetToRead(t *testing.T) {
	s := ecs.NewStore()
	quick, slow := ecs.Watch[int](s), ecs.Watch[int](s)
	for n := range 3 {
		ecs.Emit(s, n)
	}
	ecs.EmitAt(s, 9, 3)
	require.Len(t, slices.Collect(quick.Read()), 3)
	for range slow.Read() {
		break
	}
	amended := 0
	ecs.Unread(s, func(n *int) { *n += 10; amended++ })
	host(s).BeginSubstep(9)
	require.Equal(t, 3, amended)
	require.Equal(t, []int{11, 12, 13}, slices.Collect(slow.Read()))
}

func TestAReadersNameIsTakenUntilItCloses(t *testing.T) {
	s := ecs.NewStore()
	r := ecs.NewReader[int](s, "input")
	requirePanic(t, "choose another name", func() { ecs.NewReader[int](s, "input") })
	r.Close()
	require.NotPanics(t, func() { ecs.NewReader[int](s, "input") })
}
