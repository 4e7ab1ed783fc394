package replicate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// A Sender encodes the bodies of one bubble. It keeps nothing about its clients, so
// one serves them all, and it never changes the world.
type Sender struct {
	world  *world.World
	bubble ecs.Entity
	format Format
	codec  codec
	tables *ecs.Selection
	epochs *epochs

	bodies  []quantised
	bytes   []byte
	packets [][]byte
}

// NewSender returns the sender of the entities in a bubble (zero: the root) that have
// an [ID] and a Position, and pass the filters.
func NewSender(w *world.World, bubble ecs.Entity, format Format, filters ...ecs.Filter) (*Sender, error) {
	format, g, err := format.resolved()
	if err != nil {
		return nil, err
	}
	s := &Sender{world: w, bubble: bubble, format: format, codec: newCodec(g), tables: replicated(w, filters...), epochs: epochsOf(w)}
	if _, err := s.source(); err != nil {
		return nil, err
	}
	return s, nil
}

func replicated(w *world.World, filters ...ecs.Filter) *ecs.Selection {
	return ecs.Select(w, append([]ecs.Filter{ecs.With[ID](), ecs.With[components.Position]()}, filters...)...)
}

func bubbleOf(w *world.World, t *ecs.Table) ecs.Entity {
	return cmp.Or(ecs.Access[components.In](w).Target(t), physics.Root(w))
}

func (s *Sender) source() (ecs.Entity, error) {
	bubble := cmp.Or(s.bubble, physics.Root(s.world))
	if !ecs.Has[components.Bubble](s.world, bubble) {
		return bubble, fmt.Errorf("fulcrum: entity %v is not a bubble; give NewSender a living one, or zero for the root", bubble)
	}
	return bubble, nil
}

// Packets returns the present state as one packet or more, each of use without the
// others. They are valid until the next call. Call it between frames, or from a
// PostSubstep or PostPhysics hook.
//
// A body whose state is not finite is left out, and so are all that share an ID. The
// error then names them, and the packets hold the rest.
func (s *Sender) Packets() ([][]byte, error) {
	bubble, err := s.source()
	if err != nil {
		return nil, err
	}
	unsendable := s.gather(bubble)
	slices.SortFunc(s.bodies, func(a, b quantised) int { return cmp.Compare(a.id, b.id) })
	shared := s.dropShared()

	s.bytes, s.packets = s.bytes[:0], s.packets[:0]
	now := s.epochs.stamp(s.world.Time())
	for first, rest := ID(0), s.bodies; ; {
		p, start := fill(now, first, rest, s.format.MaxBytes), len(s.bytes)
		s.bytes = s.codec.encode(s.bytes, &p)
		s.packets = append(s.packets, slices.Clip(s.bytes[start:]))
		if p.last == math.MaxUint32 {
			return s.packets, errors.Join(unsendable, shared)
		}
		first, rest = p.last+1, rest[len(p.bodies):]
	}
}

// gather quantises the bubble's bodies.
func (s *Sender) gather(bubble ecs.Entity) error {
	w := s.world
	outward := change(physics.Absolute(w, bubble), s.format.Origin.At(w.Time()))
	var failures []error
	s.bodies = s.bodies[:0]
	for _, t := range s.tables.Tables() {
		if bubbleOf(w, t) != bubble {
			continue
		}
		ids, positions := ecs.Access[ID](w).PeekColumn(t), ecs.Access[components.Position](w).PeekColumn(t)
		rotations := ecs.Access[components.Rotation](w).PeekColumn(t)
		for i, e := range t.Entities() {
			motion := physics.MotionOf(w, e)
			b := Body{ID: ids[i], Pose: geom.Pose{Position: positions[i].Vec()}, Velocity: motion.Velocity, Spin: motion.Spin}
			if rotations != nil {
				b.Pose.Rotation = rotations[i].Quat().Unit()
			}
			b.Center = b.Pose.Rotation.Unrotate(motion.Center.Sub(b.Pose.Position))
			if q, bad := s.codec.quantise(b.through(&outward, motion.Center)); bad == "" {
				s.bodies = append(s.bodies, q)
			} else {
				failures = append(failures, s.failure(e, bad))
			}
		}
	}
	return errors.Join(failures...)
}

func (s *Sender) failure(e ecs.Entity, vector string) error {
	now := ecs.Resource[schedule.Timeline](s.world)
	return &schedule.EntityError{
		Entity: e, Phase: now.Phase, Step: now.Step,
		Err:    fmt.Errorf("its %s is not finite, or too large for Format.%[1]s", vector),
		Advice: "it is not sent until that is mended",
	}
}

// dropShared takes out the bodies that have the same ID as another. They must be in order.
func (s *Sender) dropShared() error {
	var failures []error
	for i := 0; i+1 < len(s.bodies); {
		end := i + 1
		for end < len(s.bodies) && s.bodies[end].id == s.bodies[i].id {
			end++
		}
		if end == i+1 {
			i++
			continue
		}
		failures = append(failures, fmt.Errorf("fulcrum: %d entities have replicate.ID %d, and none is sent; give each its own", end-i, s.bodies[i].id))
		s.bodies = slices.Delete(s.bodies, i, end)
	}
	return errors.Join(failures...)
}
