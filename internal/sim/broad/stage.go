// Package broad is the broad phase: it searches the trees around each body that has a new AABB, and makes a pair of
// every two bodies that may touch. The narrow phase ends a pair once its AABBs have parted.
package broad

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/aabb"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/contact"
	"github.com/fulcrum/fulcrum/internal/sim/integrate"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/sim/sleep"
)

// searchGrain is how many searches make a task of a few microseconds.
const searchGrain = 32

// The Stage finds pairs.
type Stage struct {
	Bodies   *body.Store
	Trees    *aabb.Trees
	Contacts *contact.Store
	Sleep    *sleep.State
	Jam      *Jam

	pass       *pass.Pass
	integrator *integrate.Stage
	loop       pass.Loop[Stage]
	isNew      [][]bool     // by worker and slot; all false between searches
	crowdings  [][]crowding // by task
	crowded    []crowding
	existing   [][2]int32 // the fixtures of the pairs that two bodies have
	isPaired   []bool     // by fixture; all false between uses
}

// Init makes the stage ready.
func (s *Stage) Init(p *pass.Pass, w *pass.Workers, integrator *integrate.Stage) {
	s.pass, s.integrator, s.isNew = p, integrator, make([][]bool, w.Pool().Size())
	s.loop.Init(w, s)
}

// In this stage a task lists the new pairs that it has found First, two slots at a time.

// FindPairs makes the pairs of the bodies in the trees' queue. It wakes a sleeper beside which a static has appeared.
func (s *Stage) FindPairs() {
	trees := s.Trees
	if trees.Overrun && trees.Statics.Len()+trees.Sleepers.Len() > 0 {
		s.searchGround()
	}
	trees.Overrun = false
	if len(trees.Queue) == 0 {
		return
	}
	trees.Commit()
	awake, searched := len(s.Bodies.Awake), len(trees.Queue)
	for len(s.crowdings) < pass.TasksFor(searched, searchGrain) {
		s.crowdings = append(s.crowdings, nil)
	}
	tasks := s.loop.Run(searched, searchGrain, (*Stage).search)
	s.addPairs(tasks)
	s.searchCrowds(s.crowdings[:len(tasks)])
	for _, slot := range trees.Queue[:searched] {
		s.Bodies.Details[slot].Queued = false
		s.Bodies.NoteUnchanged(slot)
	}
	trees.Queue = slices.Delete(trees.Queue, 0, searched)
	for _, woken := range s.Bodies.Awake[awake:] {
		trees.Enqueue(woken) // it may have been passed over as a sleeper
	}
}

// searchGround looks for the statics and sleepers that the drifting frame is about to carry its bodies over.
func (s *Stage) searchGround() {
	s.Trees.Commit()
	s.addPairs(s.loop.Run(len(s.Bodies.Awake), pass.BodyGrain, func(s *Stage, t *pass.Task) {
		for _, slot := range s.Bodies.Awake[t.Lo:t.Hi] {
			if b := s.Bodies.At(slot); !b.IsBare() && !b.Queued {
				onGround := s.Trees.OverGround(b.AABB, s.pass.Horizon())
				t.Found = s.Trees.OnGround(t.Found[:0], &onGround)
				s.filter(slot, t)
			}
		}
	}))
}

// search finds the pairs of some queued bodies. It leaves those that are jammed, or may have to be, for [Stage.searchCrowds].
func (s *Stage) search(t *pass.Task) {
	crowded := s.crowdings[t.Index][:0]
	s.Contacts.ByBody.Warm(s.Trees.Queue[t.Lo:t.Hi])
	for _, slot := range s.Trees.Queue[t.Lo:t.Hi] {
		if s.Bodies.Details[slot].Jammed {
			crowded = append(crowded, crowding{slot: slot})
			continue
		}
		s.searchAround(slot, t.Scratch, mostSeen)
		if c := s.crowdingOf(slot, t.Scratch); c.crowded || c.buried {
			crowded = append(crowded, c)
			continue
		}
		if len(t.Found) == mostSeen {
			s.searchAround(slot, t.Scratch, math.MaxInt)
		}
		s.filter(slot, t)
	}
	s.crowdings[t.Index] = crowded
}

// searchAround leaves in w.Found the bodies whose AABBs overlap that of one, up to a number.
func (s *Stage) searchAround(slot body.Slot, w *pass.Scratch, most int) {
	w.Found = w.Found[:0]
	b, trees, ground := s.Bodies.At(slot), s.Trees, &s.Bodies.Ground
	switch partners := aabb.Partners(b); {
	case b.IsBare() || b.Asleep:
	case b.Kind == body.Static:
		ahead := ground.Velocity.Sub(trees.Drift.Velocity).Scale(s.pass.Horizon())
		drifting := b.AABB.Moved(ground.Origin.Sub(trees.Drift.Origin)).Swept(ahead)
		w.Found = trees.Movers.UpTo(most, w.Found, &drifting, partners)
		w.Found = trees.Sleepers.UpTo(most, w.Found, &b.AABB, partners)
	default:
		onGround := trees.OverGround(b.AABB, s.pass.Horizon())
		if (b.Layers.Mask|b.Cargo.Layers.Mask)&trees.MovingLayers != 0 {
			w.Found = trees.Movers.UpTo(most, w.Found, &b.AABB, partners)
			w.Found = trees.Sleepers.UpTo(most, w.Found, &onGround, partners)
		}
		w.Found = trees.Statics.UpTo(most, w.Found, &onGround, partners)
	}
}

// filter lists the pairs of a body with those in t.Found that are new, and that the collision filter lets through.
func (s *Stage) filter(slot body.Slot, t *pass.Task) {
	if len(t.Found) == 0 || len(t.Found) == 1 && t.Found[0] == slot {
		return
	}
	if len(s.isNew[t.Worker]) <= s.Bodies.Slots() {
		s.isNew[t.Worker] = room.Reach(s.isNew[t.Worker], s.Bodies.Slots())
	}
	isNew, links := s.isNew[t.Worker], s.Bodies.Links
	for _, other := range t.Found {
		isNew[other] = other != slot
	}
	for _, other := range s.Contacts.ByBody.At(slot) {
		isNew[other] = isNew[other] && s.Bodies.EitherCarries(slot, other) // such bodies have a pair for every two fixtures
	}
	both := s.findsAll(slot)
	for _, other := range t.Found {
		if !isNew[other] {
			continue
		}
		isNew[other] = false
		// Two awake bodies that both search find each other twice.
		twice := both && other < slot && s.findsAll(other)
		if !twice && s.Bodies.EitherCarries(slot, other) {
			if s.mayLackFixturePairs(slot, other) {
				t.First = append(t.First, slot, other)
			}
			continue
		}
		if twice || both && links[other].IsAwake && aabb.AreOutOfReach(s.Bodies.At(slot), s.Bodies.At(other)) {
			continue
		}
		if s.Contacts.MayPair(slot, other) {
			t.First = append(t.First, slot, other)
		}
	}
}

// findsAll reports whether a body is searching, and will find every awake one that it may touch.
func (s *Stage) findsAll(slot body.Slot) bool {
	d := &s.Bodies.Details[slot]
	return d.Queued && !d.Jammed && s.Bodies.Links[slot].IsAwake
}

// addPairs makes the pairs that searches have listed.
func (s *Stage) addPairs(tasks []pass.Task) {
	for i := range tasks {
		for found := tasks[i].First; len(found) > 0; found = found[2:] {
			if a, b := found[0], found[1]; s.Bodies.EitherCarries(a, b) {
				s.addFixturePairs(a, b)
			} else if isFoundOnce := !s.Bodies.Details[b].Queued || s.findsAll(a) && s.findsAll(b); isFoundOnce || s.Contacts.Between(a, b) == 0 {
				s.addPair(a, b, [2]int32{})
			}
		}
	}
}

func (s *Stage) addPair(a, b body.Slot, fixtures [2]int32) {
	s.integrator.UndoCoasting(a)
	s.integrator.UndoCoasting(b)
	p := s.Contacts.AddPair(a, b, fixtures)
	if pair := &s.Contacts.Pairs.All[p]; s.Bodies.Motions[a].KeepsToGround() && s.Bodies.Motions[b].KeepsToGround() {
		// A static has appeared beside a sleeper.
		s.Sleep.Wake(pair.A)
		s.Sleep.Wake(pair.B)
	}
	s.Contacts.Relist(p)
}
