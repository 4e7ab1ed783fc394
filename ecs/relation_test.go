package ecs_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/ecs"
)

func TestALongCycleOfSourcesDiesWithOneOfThem(t *testing.T) {
	s := related()
	first := s.Spawn()
	last := first
	for range 20_000 {
		last = s.Spawn(childOf{last})
	}
	ecs.Set(s, first, childOf{last})
	bystander := s.Spawn(follows{Leader: last}, health(1))
	s.Despawn(first)
	require.Equal(t, 1, s.Len())
	require.Equal(t, []any{health(1)}, s.Components(bystander))
}

func TestADeadTargetIsCleanedUpAtOnce(t *testing.T) {
	s := related()
	dead := s.Spawn()
	s.Despawn(dead)
	require.False(t, s.Alive(s.Spawn(childOf{dead})))
	require.False(t, s.Alive(s.SpawnBatch(2, childOf{dead})[1]))
	e := s.Spawn(follows{Leader: dead})
	require.Empty(t, s.Components(e))
	ecs.Set(s, e, childOf{dead})
	require.Zero(t, s.Len())
}

func TestARelationMayBeDeclaredAfterItsSpawnerAndTwice(t *testing.T) {
	s := ecs.NewStore()
	spawner := ecs.NewSpawner1[childOf](s)
	ecs.Relate[childOf](s, ecs.DespawnSource)
	parent := s.Spawn()
	spawner.Spawn(childOf{parent})
	ecs.Relate[childOf](s, ecs.DespawnSource)
	requirePanic(t, "another Cleanup", func() { ecs.Relate[childOf](s, ecs.RemoveRelation) })
	s.Despawn(parent)
	require.Zero(t, s.Len())
}

func TestABroughtRelationOutlivesItsTarget(t *testing.T) {
	s := related()
	leader := s.Spawn()
	ecs.Brings[health](s, follows{Gap: 2, Leader: leader})
	e := s.Spawn(health(0))
	require.Equal(t, []ecs.Entity{e}, selected(s, ecs.Related[follows](leader)))
	s.Despawn(leader)
	require.Equal(t, follows{Gap: 2}, *ecs.Get[follows](s, e))
}

func TestTheTablesOfDeadTargetsAreReused(t *testing.T) {
	s := related()
	children, tables := ecs.Select(s, ecs.With[childOf]()), map[*ecs.Table]bool{}
	for range 1000 {
		parent := s.Spawn()
		s.SpawnBatch(3, childOf{parent})
		for _, table := range children.Tables() {
			tables[table] = true
			require.True(t, table.Len() == 0 || ecs.Access[childOf](s).Target(table) == parent)
		}
		s.Despawn(parent)
	}
	require.LessOrEqual(t, len(tables), 2)
}

func TestRelationsAgreeWithPlainMaps(t *testing.T) {
	type links struct {
		parent, leader ecs.Entity
		following      bool
	}
	for seed := range 20 {
		rng, s, model := seeded(seed), related(), map[ecs.Entity]*links{}
		ever := []ecs.Entity{{}}
		pick := func() ecs.Entity { return ever[max(0, len(ever)-1-rng.IntN(12))] }
		dead := func(e ecs.Entity) bool { return !e.IsZero() && model[e] == nil }
		for range 300 {
			e, target := pick(), pick()
			switch roll, l := rng.IntN(10), model[e]; {
			case roll < 2 || l == nil:
				e = s.Spawn(childOf{}, follows{Leader: target})
				ever, model[e] = append(ever, e), &links{leader: target, following: true}
			case roll < 4:
				ecs.Set(s, e, childOf{target})
				l.parent = target
			case roll < 6:
				ecs.Set(s, e, follows{Leader: target})
				l.leader, l.following = target, true
			case roll < 7:
				ecs.Set(s, e, frozen{})
			case roll < 9: // through a pointer, and the old target dies before the store has noticed
				ecs.Get[childOf](s, e).Parent = target
				old := l.parent
				if roll == 8 {
					s.Despawn(old)
					delete(model, old)
				}
				l.parent = target
				s.Settle()
			default:
				s.Despawn(e)
				delete(model, e)
			}
			for again := true; again; {
				again = false
				for e, l := range model {
					if dead(l.parent) {
						delete(model, e)
						again = true
					} else if dead(l.leader) {
						l.leader, l.following = ecs.Entity{}, false
					}
				}
			}

			got, children := map[ecs.Entity]*links{}, 0
			for _, table := range ecs.Select(s).Tables() {
				for _, e := range table.Entities() {
					got[e] = &links{ecs.Access[childOf](s).Target(table), ecs.Access[follows](s).Target(table), ecs.Has[follows](s, e)}
					if got[e].parent == target {
						children++
					}
				}
			}
			require.Equal(t, model, got)
			require.Equal(t, children, ecs.Select(s, ecs.Related[childOf](target)).Count())
		}
	}
}
