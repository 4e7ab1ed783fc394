package rollback_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
	"github.com/fulcrum/fulcrum/world/internal/arena"
	"github.com/fulcrum/fulcrum/world/rollback"
)

type config = rollback.Config[arena.Input]

type peer struct {
	*rollback.Session[arena.Input]
	world *world.World
}

func apply(w *world.World, inputs []arena.Input) {
	for player, input := range inputs {
		input.Player = uint8(player)
		ecs.Emit(w, input)
	}
}

func join(t *testing.T, w *world.World, cfg config) peer {
	cfg.Apply = func(_ uint64, inputs []arena.Input) { apply(w, inputs) }
	s, err := rollback.New(w, cfg)
	require.NoError(t, err)
	return peer{s, w}
}

func pair(t *testing.T) (a, b peer) {
	return join(t, arena.New(t, 2), config{Players: 2}), join(t, arena.New(t, 2), config{Players: 2, Local: 1})
}

// idle runs frames in which the local player does nothing.
func (p peer) idle(t *testing.T, frames int) {
	t.Helper()
	for range frames {
		advanced, err := p.Advance(arena.Input{})
		require.NoError(t, err)
		require.True(t, advanced)
	}
}

// A match is peers on links that lose packets, and hold each of the rest for up to some frames.
type match struct {
	config
	frames, latest int
	loss           float64
}

// play checks that every peer ends as a world does that has had each input on time.
func (m match) play(t *testing.T) []peer {
	scripts, onTime := make([][]arena.Input, m.Players), make([][]arena.Input, m.frames)
	for player := range scripts {
		scripts[player] = arena.Script(player, m.frames)
		for frame, input := range slices.Concat(make([]arena.Input, m.Delay), scripts[player])[:m.frames] {
			onTime[frame] = append(onTime[frame], input)
		}
	}
	direct := arena.New(t, m.Players)
	for _, inputs := range onTime {
		apply(direct, inputs)
		require.NoError(t, direct.Advance(4))
	}

	peers, finals := make([]peer, m.Players), make([][][]arena.Input, m.Players)
	for i := range peers {
		m.Local, m.Final = i, func(frame uint64, inputs []arena.Input) {
			require.Len(t, finals[i], int(frame))
			finals[i] = append(finals[i], slices.Clone(inputs))
		}
		peers[i] = join(t, arena.New(t, m.Players), m.config)
	}
	random, flying := rand.New(rand.NewPCG(6, 2)), map[int][][]byte{}
	for tick := 0; slices.ContainsFunc(peers, func(p peer) bool { return p.Confirmed() < uint64(m.frames) }); tick++ {
		require.Less(t, tick, 30*m.frames, "the match is stuck")
		for _, packet := range flying[tick] {
			require.NoError(t, peers[packet[2]].Receive(packet))
		}
		delete(flying, tick)
		for from, p := range peers {
			err := p.Reconcile()
			if p.Frame() < uint64(m.frames) && err == nil {
				_, err = p.Advance(scripts[from][p.Frame()])
			}
			require.NoError(t, err)
			for to := range peers {
				due := tick + 1 + random.IntN(m.latest)
				if to != from && random.Float64() >= m.loss {
					flying[due] = append(flying[due], p.AppendPacket(nil, to))
				}
			}
		}
	}
	for i, p := range peers {
		require.Equal(t, direct.Hash(), p.world.Hash())
		require.Equal(t, onTime, finals[i])
	}
	return peers
}

func TestTwoPeersWithLateAndLostInputsEndOnTheHashOfARunWithNoDelay(t *testing.T) {
	t.Parallel()
	for _, p := range (match{config{Players: 2}, 10_000, 8, 0.1}).play(t) {
		require.Equal(t, 8, p.Stats().Deepest)
		require.Greater(t, p.Stats().Rollbacks, 500)
	}
}

func TestAnyWindowDelayAndNumberOfPlayersAgreeOnABadLink(t *testing.T) {
	t.Parallel()
	letGo := func(last arena.Input) arena.Input { return arena.Input{Player: last.Player, X: last.X / 2} }
	for _, cfg := range []config{
		{Players: 1}, {Players: 2, Window: 1, CheckEvery: 1}, {Players: 2, Window: 2, Delay: 5, CheckEvery: 1},
		{Players: 3, Window: 5, Delay: 2, CheckEvery: 3}, {Players: 2, Predict: letGo, CheckEvery: 1},
	} {
		t.Run(fmt.Sprint(cfg.Players, cfg.Window, cfg.Delay), func(t *testing.T) { match{cfg, 200, 20, 0.5}.play(t) })
	}
}

func TestEnoughDelayNeedsNoRollback(t *testing.T) {
	for _, p := range (match{config{Players: 2, Delay: 3}, 100, 3, 0}).play(t) {
		require.Zero(t, p.Stats())
	}
}

func TestInputsMayComeInAnyOrder(t *testing.T) {
	script := arena.Script(1, 200)
	direct, p := arena.New(t, 2), join(t, arena.New(t, 2), config{Players: 2})
	random := rand.New(rand.NewPCG(6, 3))
	for first := 0; first < len(script); first += 8 {
		p.idle(t, 8)
		for i, shuffled := range random.Perm(8) {
			require.NoError(t, p.Add(1, uint64(first+shuffled), script[first+shuffled]))
			require.NoError(t, p.Reconcile())
			apply(direct, []arena.Input{{}, script[first+i]})
			require.NoError(t, direct.Advance(4))
		}
		require.Equal(t, direct.Hash(), p.world.Hash())
	}
}

func TestASessionWaitsForAPeerThatIsAWindowBehind(t *testing.T) {
	a, b := pair(t)
	a.idle(t, 8)
	advanced, err := a.Advance(arena.Input{})
	require.NoError(t, err)
	require.False(t, advanced)
	require.Equal(t, rollback.Stats{Stalls: 1}, a.Stats())

	b.idle(t, 2)
	require.NoError(t, b.Receive(a.AppendPacket(nil, 1)))
	require.NoError(t, a.Receive(b.AppendPacket(nil, 0)))
	require.Equal(t, []int{6, 0}, []int{a.Lead(), b.Lead()})
	a.idle(t, 2)
	require.EqualValues(t, 2, a.Confirmed())
	require.Zero(t, a.Stats().Rollbacks, "the guesses were right")
}

func TestHooksKnowWhenTheyAreResimulating(t *testing.T) {
	p, _ := pair(t)
	var fresh, again []uint64
	p.world.Add(schedule.System{Name: "note", PrePhysics: func(t *schedule.Tick) {
		if t.Resimulating {
			again = append(again, t.Frame)
		} else {
			fresh = append(fresh, t.Frame)
		}
	}})
	p.idle(t, 5)
	require.NoError(t, p.Add(1, 2, arena.Input{X: 1}))
	p.idle(t, 1)
	require.Equal(t, []uint64{0, 1, 2, 3, 4, 5}, fresh)
	require.Equal(t, []uint64{2, 3, 4}, again)
}

func TestWatchersHearALateShotAndNothingTwice(t *testing.T) {
	const frames, late = 300, 6
	direct, p := arena.New(t, 2), join(t, arena.New(t, 2), config{Players: 2})
	wantShots, shots := ecs.Watch[arena.Fired](direct), ecs.Watch[arena.Fired](p.world)
	wantContacts, contacts := ecs.Watch[components.Contact](direct), ecs.Watch[components.Contact](p.world)
	// The other player only shoots, and straight up, so its ball's contacts are guessed right.
	for _, w := range []*world.World{direct, p.world} {
		ecs.NewQuery1[components.Emitter](w).Each(func(_ ecs.Entity, e *components.Emitter) { e.Launch.X, e.Muzzle.Y, e.Shot.Mass = 0, 100, 0 })
	}
	ours, theirs := arena.Script(0, frames), func(frame int) arena.Input { return arena.Input{Fire: frame%4 == 1} }
	var heard []arena.Fired
	for frame := range frames + late {
		if frame >= late {
			require.NoError(t, p.Add(1, uint64(frame-late), theirs(frame-late)))
		}
		require.NoError(t, p.Reconcile())
		if frame < frames {
			_, err := p.Advance(ours[frame])
			apply(direct, []arena.Input{ours[frame], theirs(frame)})
			require.NoError(t, errors.Join(err, direct.Advance(4)))
		}
		heard = slices.AppendSeq(heard, shots.Read())
	}
	require.Greater(t, p.Stats().Rollbacks, frames/3)
	require.ElementsMatch(t, slices.Collect(wantShots.Read()), heard)
	want := slices.Collect(wantContacts.Read())
	require.Greater(t, len(want), 5)
	require.Equal(t, want, slices.Collect(contacts.Read()))
}

func TestPeersThatDivergeAreTold(t *testing.T) {
	for _, spoilt := range []int{0, 45} {
		a, w := join(t, arena.New(t, 2), config{Players: 2}), arena.New(t, 2)
		if spoilt == 0 {
			w.Spawn()
		}
		b := join(t, w, config{Players: 2, Local: 1})
		var errs [2]error
		for frame := range 70 {
			if frame == spoilt {
				w.Spawn()
			}
			_, errs[0] = a.Advance(arena.Input{})
			require.NoError(t, b.Receive(a.AppendPacket(nil, 1)))
			_, errs[1] = b.Advance(arena.Input{})
			require.NoError(t, a.Receive(b.AppendPacket(nil, 0)))
		}
		for player, err := range errs {
			var desync *rollback.DesyncError
			require.ErrorAs(t, err, &desync)
			require.Equal(t, 1-player, desync.Player)
			require.EqualValues(t, (spoilt+29)/30*30, desync.Frame)
		}
	}
}

func TestAnEntityErrorDoesNotEndTheMatch(t *testing.T) {
	p, _ := pair(t)
	p.world.Spawn(components.Body{Mass: -1})
	advanced, err := p.Advance(arena.Input{})
	require.ErrorAs(t, err, new(*schedule.EntityError))
	require.True(t, advanced)
	p.idle(t, 1)
}

func TestBadInputsAndPacketsAreRefusedAndChangeNothing(t *testing.T) {
	a, b := pair(t)
	b.idle(t, 3)
	packet, before := b.AppendPacket(nil, 0), a.AppendPacket(nil, 1)
	for bit := range 8 * len(packet) {
		flipped := slices.Clone(packet)
		flipped[bit/8] ^= 1 << (bit % 8)
		require.Error(t, a.Receive(flipped))
		require.Error(t, a.Receive(packet[:bit/8]))
	}
	require.ErrorContains(t, b.Receive(packet), "for player 0 came to player 1")
	require.ErrorContains(t, join(t, arena.New(t, 2), config{Players: 2, Delay: 1}).Receive(packet), "another Config")
	require.ErrorContains(t, a.Add(0, 0, arena.Input{}), "not another peer")
	require.ErrorContains(t, a.Add(1, 8, arena.Input{}), "too far ahead")
	require.NoError(t, a.Add(1, 2, arena.Input{Fire: true}))
	require.ErrorContains(t, a.Receive(packet), "two different inputs for frame 2")
	require.Equal(t, before, a.AppendPacket(nil, 1))
}

func TestMisuseIsNamed(t *testing.T) {
	w, nothing := arena.New(t, 2), func(uint64, []arena.Input) {}
	for want, cfg := range map[string]config{
		"Config.Apply": {Players: 2}, "Config.Players": {Apply: nothing},
		"Config.Local": {Players: 2, Local: 2, Apply: nothing}, "Config.Delay": {Players: 2, Delay: -1, Apply: nothing},
	} {
		_, err := rollback.New(w, cfg)
		require.ErrorContains(t, err, want)
	}

	p := join(t, w, config{Players: 2})
	var inside error
	w.Add(schedule.System{Name: "nested", Substep: func(*schedule.Tick) { inside = p.Reconcile() }})
	p.idle(t, 1)
	require.ErrorContains(t, inside, "inside a hook")
	require.NoError(t, w.Advance(1))
	require.ErrorContains(t, p.Reconcile(), "not where its session left it")

	require.NoError(t, w.SetClock(schedule.Variable{MaxDt: 1}))
	_, err := rollback.New(w, config{Players: 2, Apply: nothing})
	require.ErrorContains(t, err, "Fixed or Locked")
}

func TestSteadyRollbackAllocatesNothing(t *testing.T) {
	a, b := pair(t)
	shots := ecs.Watch[arena.Fired](a.world)
	ecs.NewQuery1[components.Emitter](a.world).Each(func(_ ecs.Entity, e *components.Emitter) { e.Muzzle.Y = 100 })
	ecs.NewQuery1[components.Emitter](b.world).Each(func(_ ecs.Entity, e *components.Emitter) { e.Muzzle.Y = 100 })
	a, b = join(t, a.world, config{Players: 2}), join(t, b.world, config{Players: 2, Local: 1})
	var packet []byte
	var failed error
	round := func() {
		for frame := range 6 {
			_, errA := a.Advance(arena.Input{})
			_, errB := b.Advance(arena.Input{Fire: frame == 0})
			failed = errors.Join(failed, errA, errB)
		}
		packet = a.AppendPacket(packet[:0], 1)
		failed = errors.Join(failed, b.Receive(packet))
		packet = b.AppendPacket(packet[:0], 0)
		failed = errors.Join(failed, a.Receive(packet))
		for shot := range shots.Read() {
			require.True(t, shot.Player == 1)
		}
	}
	for range 50 {
		round()
	}
	rollbacks := a.Stats().Rollbacks
	require.Zero(t, testing.AllocsPerRun(20, round))
	require.NoError(t, failed)
	require.Equal(t, rollbacks+21, a.Stats().Rollbacks)
}
