package inspect

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/world"
)

type Shared struct{ Gold int }

type awkward struct {
	*Shared
	Ammo   [2]uint8
	Name   string
	Ratio  float32
	Armed  bool
	Route  []int
	Lookup map[string]int
	Hook   func()
	Phase  complex128
	Inner  any
	Target ecs.Entity
	secret int
}

func spawn(t *testing.T, values ...any) (*world.World, ecs.Entity) {
	w, err := world.New(world.Config{Workers: 1})
	require.NoError(t, err)
	t.Cleanup(w.Close)
	return w, w.Spawn(values...)
}

func TestExactlyTheFieldsShownAsEditableCanBeEdited(t *testing.T) {
	shared, route := &Shared{5}, []int{7}
	w, e := spawn(t, awkward{Shared: shared, Route: route, Lookup: map[string]int{"a": 1}, Inner: Shared{2}, secret: 3})
	c := Read(w.Store, e).Components[0]
	var edited []string
	for _, f := range c.Fields {
		err := Edit(w.Store, e, c.Key, f.Path, "1")
		assert.Equal(t, f.Editable, err == nil, f.Path)
		if err == nil {
			edited = append(edited, f.Path)
		}
	}
	assert.Equal(t, []string{"Ammo.0", "Ammo.1", "Name", "Ratio", "Armed", "Inner.Gold"}, edited)
	for _, c := range [][3]string{{c.Key, "Gold", "9"}, {c.Key, "Shared.Gold", "9"}, {c.Key, "Ammo.2", "1"}, {c.Key, "Ammo.0", "256"}, {c.Key, "Ratio", "1e39"}} {
		assert.Error(t, Edit(w.Store, e, c[0], c[1], c[2]), c[1])
	}
	assert.Equal(t, awkward{
		Shared: &Shared{5}, Ammo: [2]uint8{1, 1}, Name: "1", Ratio: 1, Armed: true,
		Route: []int{7}, Lookup: map[string]int{"a": 1}, Inner: Shared{1}, secret: 3,
	}, *ecs.Get[awkward](w, e))
}

func TestTheEnginesBookkeepingIsHiddenAndAnEditReachesPhysics(t *testing.T) {
	w, e := spawn(t, components.Body{}, components.Collider{Shape: shape.Sphere{Radius: 1}})
	require.NoError(t, w.Advance(1))
	keys := map[string]string{}
	for _, c := range Read(w.Store, e).Components {
		keys[c.Name] = c.Key
	}
	assert.NotContains(t, keys, "Proxy")
	assert.Error(t, Edit(w.Store, e, "integrate.Proxy github.com/fulcrum/fulcrum/internal/sim/integrate", "Slot", "9"))

	require.NoError(t, Edit(w.Store, e, keys["Collider"], "Shape.Radius", "2"))
	require.NoError(t, Edit(w.Store, e, keys["Velocity"], "X", " 3 "))
	require.NoError(t, w.Advance(240))
	assert.Equal(t, shape.Sphere{Radius: 2}, ecs.Get[components.Collider](w, e).Shape)
	assert.InDelta(t, 3, ecs.Get[components.Position](w, e).X, 1e-9)
}
