package changes_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/internal/bridge/changes"
)

func TestEachWrittenRowComesOnceAndInTheStoresOrder(t *testing.T) {
	type (
		a         int
		b         int
		unwatched int
	)
	store := ecs.NewStore()
	var all []ecs.Entity
	for range 1000 {
		all = append(all, store.Spawn(a(0), b(0), unwatched(0)))
	}
	set := changes.New(store)
	changes.Watch[a](set)
	changes.Watch[b](set)
	assert.Equal(t, all, set.Entities(nil), "at first every row is new")

	ecs.Set(store, all[500], unwatched(1))
	assert.Empty(t, set.Entities(nil))

	ecs.Set(store, all[900], a(1))
	ecs.Set(store, all[900], b(1))
	ecs.Set(store, all[3], b(1))
	found := set.Entities(nil)
	assert.Subset(t, found, []ecs.Entity{all[3], all[900]})
	assert.NotContains(t, found, all[500])
	for i := 1; i < len(found); i++ {
		assert.Less(t, found[i-1].Index(), found[i].Index())
	}
}
