package island_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/stagetest"
)

func TestIslandsAreTheConnectedComponents(t *testing.T) {
	stagetest.Seeds(t, 20, func(t *testing.T, d *stagetest.Dice) {
		s, count := stagetest.New(t, 0), 2+d.IntN(40)
		label := make([]int, count+1) // by slot
		for i := range count {
			label[s.Add(stagetest.Dynamic(nil, 1), float64(i), 0, 0)] = i
		}
		linked, grounded := map[body.Slot]bool{}, map[int]bool{}
		for range d.IntN(count) {
			a, b := body.Slot(1+d.IntN(count)), body.Slot(1+d.IntN(count))
			if a == b {
				continue
			}
			s.Pin(a, b, s.Body(a).Pose.Position)
			linked[a], linked[b] = true, true
			from, to := label[a], label[b]
			for slot := range label {
				if label[slot] == from {
					label[slot] = to
				}
			}
		}
		s.Pin(1, body.Ground, geom.Vec3{})
		linked[1], grounded[label[1]] = true, true
		s.Step(1)

		require.Len(t, s.Islands.Constrained, len(linked))
		for a := range linked {
			assert.Equal(t, grounded[label[a]], s.Islands.Of(a).Grounded)
			for b := range linked {
				assert.Equal(t, label[a] == label[b], s.Islands.Of(a) == s.Islands.Of(b))
			}
		}
	})
}

func TestOnlyTheIslandWithUnlikeMassesGetsMoreEffort(t *testing.T) {
	s := stagetest.New(t, stagetest.G)
	s.Floor()
	pile := func(x, mass float64) body.Slot {
		s.Add(stagetest.Dynamic(stagetest.Box(0.5, 0.5, 0.5), 1), x, 0.5, 0)
		return s.Add(stagetest.Dynamic(stagetest.Box(0.5, 0.5, 0.5), mass), x, 1.5, 0)
	}
	easy, hard := pile(0, 1), pile(5, 100)
	s.Step(2)
	assert.Equal(t, 1, s.Islands.Of(easy).Iterations()<<s.Islands.Of(easy).Halvings)
	assert.Greater(t, s.Islands.Of(hard).Iterations()<<s.Islands.Of(hard).Halvings, 1)
}

// Islands are built a few at a time, and a heap takes in bodies as it stands. However that goes, what is linked must be in one island.
func TestIslandsFollowTheContactsThatComeAndGo(t *testing.T) {
	stagetest.Seeds(t, 4, func(t *testing.T, d *stagetest.Dice) {
		s, side := stagetest.New(t, stagetest.G), []int{3, 10}[d.IntN(2)]
		s.Floor()
		for i := range 5 * side * side {
			layer := i / (side * side)
			offset := 0.5*float64(layer%2) + d.Between(0, 0.04)
			s.Add(stagetest.Dynamic(stagetest.Box(0.5, 0.5, 0.5), d.Between(1, 2)), 1.1*float64(i%side)+offset, 1.6*float64(layer)+d.Between(0.5, 1), 1.1*float64(i/side%side)+offset)
		}
		for range 300 {
			s.Step(1)
			if s.Islands.IsDue() {
				continue
			}
			s.Islands.Verify()
			members, label := make([]int32, len(s.Islands.All)), map[body.Slot]body.Slot{}
			for _, slot := range s.Islands.Constrained {
				members[s.Bodies.Links[slot].Island]++
				label[slot] = slot
			}
			for isSettled := false; !isSettled; {
				isSettled = true
				for _, ends := range s.Islands.Graph.Ends() {
					for _, e := range ends {
						if least := min(label[e[0]], label[e[1]]); least != body.Ground && label[e[0]] != label[e[1]] {
							label[e[0]], label[e[1]], isSettled = least, least, false
						}
					}
				}
			}
			for _, slot := range s.Islands.Constrained {
				is := s.Islands.Of(slot)
				require.Equal(t, members[s.Bodies.Links[slot].Island], is.Bodies)
				require.True(t, is.IsHeap() || is.Root == label[slot], "body %d", slot)
			}
		}
	})
}
