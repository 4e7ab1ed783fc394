package persist

import (
	"fmt"
	"math"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge/hidden"
	"github.com/fulcrum/fulcrum/internal/bridge/validate"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/state"
	"github.com/fulcrum/fulcrum/internal/verify"
	"github.com/fulcrum/fulcrum/schedule"
)

// Verify checks the parts of a file that the components' own rules do not cover: the engine's own
// state, its scenes, and the hidden components that lead into them. It changes nothing in the store.
func (f *Files) Verify(im *state.Image) error {
	err := verify.Run(func() {
		s, line := state.Resource[State](im), state.Resource[schedule.Timeline](im)
		verify.That(s != nil && line != nil && len(s.Bubbles) > 0, "it has no clock or no root bubble")
		verify.That(state.Resource[ecs.Random](im) != nil, "it has no random source")
		verify.That(!line.Running && line.BaseStep <= line.Step && line.Step <= math.MaxInt64 &&
			areFiniteAndNotNegative(line.Time, line.BaseTime, line.Dt, line.FrameDt, math.Abs(line.Carry)), "its clock is out of range")
		verifySurroundings(s, len(im.Generations))
		verifyBubbles(s, im)
		verifyPaths(s, im)
		if s.Bubbles[0].Scene != nil {
			verifyScenes(s, im)
		}
		// A scene can also be smuggled in as a component, or in an interface. Only hashing would ever walk that one.
		hasher := state.Hasher{Catalogue: Catalogue(f.col.Store)}
		hasher.Image(im)
	})
	if err != nil {
		return fmt.Errorf("the save is damaged, and does not hold together: %w", err)
	}
	return nil
}

func verifySurroundings(s *State, entities int) {
	verify.That(validate.InRange(s.Gravity) && validate.InRange(s.Air.Wind) && areFiniteAndNotNegative(s.Air.Density, s.Air.SpeedOfSound) && s.Air.SpeedOfSound > 0,
		"its gravity or its air is out of range")
	for _, list := range s.Forces().Lists() {
		for _, h := range *list {
			verify.Below(entities, "a force acts on an entity that has never existed", h.Entity.Index())
		}
	}
}

func areFiniteAndNotNegative(values ...float64) bool {
	for _, v := range values {
		if !(v >= 0 && v <= math.MaxFloat64) {
			return false
		}
	}
	return true
}

func verifyBubbles(s *State, im *state.Image) {
	found := false
	for entity := range state.Components[components.Bubble](im) {
		found = found || entity.Bits() == s.Bubbles[0].Entity.Bits()
	}
	verify.That(found, "its root is not a bubble")
	listed := map[ecs.Entity]bool{}
	for i := range s.Bubbles {
		entity := s.Bubbles[i].Entity
		verify.That(entity.IsZero() || !listed[entity], "a bubble is listed twice")
		listed[entity] = true
	}
}

// verifyScenes checks each scene, and that its bodies and joints are those of entities that know it.
func verifyScenes(s *State, im *state.Image) {
	bodies, joints := make([]*verify.Owners, len(s.Bubbles)), make([]*verify.Owners, len(s.Bubbles))
	for i := range s.Bubbles {
		b := &s.Bubbles[i]
		if b.Scene == nil {
			verify.That(b.Entity.IsZero() && !b.Outline.Pending, "a bubble has no scene")
			continue
		}
		b.Scene.Verify()
		verify.That(int(b.Index) == i && b.Scene.Contacts.Bubble == b.Entity && !b.Entity.IsZero(), "a bubble has another's scene")
		verify.That(!b.Outline.Pending || b.Scene.Bodies.Slots() == 1, "a scene that is to be rebuilt is not empty")
		bodies[i], joints[i] = b.Scene.Owners()
	}
	verifyDirectory(s, im)
	claimBodies(s, im, bodies)
	claimJoints(s, im, joints)
	for i := range s.Bubbles {
		if s.Bubbles[i].Scene != nil {
			bodies[i].Done()
			joints[i].Done()
		}
	}
}

// verifyDirectory checks that each bubble which has a scene can find it.
func verifyDirectory(s *State, im *state.Image) {
	places, isBubble := map[uint64]int32{}, map[uint64]bool{}
	for entity, h := range state.Components[hidden.SceneIndex](im) {
		verify.That(h.Index >= 0, "a bubble's place is out of range")
		places[entity.Bits()] = h.Index
	}
	for entity := range state.Components[components.Bubble](im) {
		isBubble[entity.Bits()] = true
	}
	for i := 1; i < len(s.Bubbles); i++ {
		b := &s.Bubbles[i]
		verify.That(!isBubble[b.Entity.Bits()] || places[b.Entity.Bits()] == b.Index, "a bubble has another's scene")
	}
}

// claimBodies claims, by bubble, the body of each entity and those that are about to be removed.
func claimBodies(s *State, im *state.Image, bodies []*verify.Owners) {
	for entity, p := range state.Components[hidden.Proxy](im) {
		verify.That(p.Bubble >= 0 && p.Slot >= 0, "a body's place is out of range")
		if s.Bubbles.BodyOf(ecs.EntityFromBits(entity.Bits()), p).Exists() {
			bodies[p.Bubble].Claim(p.Slot)
		}
	}
	for _, p := range s.gone {
		if s.Bubbles[p.Bubble].Scene != nil {
			bodies[p.Bubble].Claim(p.Slot)
		}
	}
}

// claimJoints is claimBodies for joints.
func claimJoints(s *State, im *state.Image, joints []*verify.Owners) {
	for entity, l := range state.Components[hidden.Link](im) {
		verify.That(l.Bubble >= 0 && l.Index >= 0, "a joint's place is out of range")
		if j := s.Bubbles.JointOf(ecs.EntityFromBits(entity.Bits()), l); j != nil {
			joints[l.Bubble].Claim(l.Index)
			holds := func(slot body.Slot) ecs.Entity { return s.Bubbles[l.Bubble].Scene.Body(slot).Entity }
			verify.That(holds(j.A) == l.A && holds(j.B) == l.B, "a joint holds other bodies than its entity says")
		}
	}
	for _, c := range s.cut {
		verify.That(!c.Entity.IsZero(), "a joint that is to be removed has no entity")
		if scene := s.Bubbles[c.Bubble].Scene; scene != nil && scene.Joints.All[c.Index].Entity == c.Entity {
			joints[c.Bubble].Claim(c.Index)
		}
	}
}
