package query_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/bridge/bridgetest"
	"github.com/fulcrum/fulcrum/internal/bridge/query"
	"github.com/fulcrum/fulcrum/internal/broadphase"
)

// around returns the candidates in a small box at x along the X axis.
func around(r *bridgetest.Rig, x float64) (found []ecs.Entity) {
	var search query.Search
	search.Open(r.Colliders, ecs.Entity{})
	defer search.Close()
	at := geom.Vec3{X: x}
	search.Within(broadphase.AABB{Lo: at, Hi: at}.Padded(0.1), func(c *query.Candidate) { found = append(found, c.Entity) })
	return found
}

func TestQueriesSeeWritesBeforeTheScenesDo(t *testing.T) {
	r := bridgetest.New(t)
	ball := r.Ball(0)
	assert.Equal(t, []ecs.Entity{ball}, around(r, 0))
	assert.False(t, r.RigidBody(ball).Exists(), "a query must not sync")

	r.Run(nil)
	r.Position.Get(ball).X = 50
	assert.Empty(t, around(r, 0))
	assert.Equal(t, []ecs.Entity{ball}, around(r, 50))
	assert.Zero(t, r.RigidBody(ball).Pose.Position)

	r.Run(nil)
	assert.Equal(t, []ecs.Entity{ball}, around(r, 50))
	r.Store.Despawn(ball)
	assert.Empty(t, around(r, 50))
}

func TestNestedSearchesHaveScratchOfTheirOwn(t *testing.T) {
	r := bridgetest.New(t)
	var outer, inner query.Search
	outer.Open(r.Colliders, ecs.Entity{})
	inner.Open(r.Colliders, ecs.Entity{})
	assert.NotSame(t, outer.Scratch, inner.Scratch)
}
