package misuse

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fulcrum/fulcrum/internal/bridge/persist"
	"github.com/fulcrum/fulcrum/internal/scenes"
	"github.com/fulcrum/fulcrum/internal/state"
)

// harmless lists, by the reason, the integers and lists of the engine's state that may hold anything.
var harmless = map[string][]string{
	"it is a set of bits": {"broadphase.node.lacks", "broadphase.leaf.lacks", "aabb.Trees.MovingLayers", "components.Layers.Member", "components.Layers.Mask"},
	"it only decides when work is done": {
		"broadphase.tree.wear", "solver.Disorder.strays", "solver.Disorder.cost", "aabb.Trees.StaticsPut", "island.Member.Strained",
		"assembly.Course.Left", "assembly.Course.next", "assembly.Course.passes", "assembly.BodyMemory.Reversals[]",
	},
	"it is only compared": {"contact.Sinking.Body"},
	"it is only passed on, or is checked where it is used": {
		"components.Contact.PartA", "components.Contact.PartB", "components.Contact.TriangleA", "components.Contact.TriangleB", "components.Materials.Index[]",
	},
	"it is wrapped before it is used":              {"body.Store.properties.next", "joint.Store.settings.next"},
	"it is counted again before it sizes anything": {"island.Island.mostEnds", "island.Island.Bodies", "island.Island.Ends", "island.Island.Mechanisms"},
	"the list may be short":                        {"island.Set.Floating", "sleep.State.rests", "bubbles.Outline.Touching", "field.Field.Wells", "contact.Store.Sinkings", "aabb.Trees.Queue", "forces.Held.owed"},
}

// Floats and flags index nothing, and are left to the forger. So are entities, which the store checks on every use.
func TestEveryIntegerAndListOfTheEngineIsVerifiedOrHarmless(t *testing.T) {
	sampled, verified := map[string]bool{}, map[string]bool{}
	samples := []*original{gameOriginal(1, 20), gameOriginal(5, 60)}
	for _, name := range []string{"chain", "ragdoll", "seesaw", "pile"} {
		scene, _ := scenes.Find(name)
		samples = append(samples, sceneOriginal(scene, 1, 20))
	}
	for _, o := range samples {
		all := fields{}
		all.enter("", reflect.ValueOf(state.Resource[persist.State](&o.draft.image)).Elem())
		o.draft.probe(all, sampled, verified)
		o.w.Close()
	}
	maps.Copy(verified, sampled)
	declared := slices.Concat(slices.Collect(maps.Values(harmless))...)
	for _, name := range slices.Sorted(maps.Keys(verified)) {
		if !verified[name] && !slices.Contains(declared, name) {
			t.Errorf("Load lets any value of %s through; check it in its package's verify file, or list it as harmless", name)
		}
	}
	for _, name := range declared {
		assert.Contains(t, verified, name, "it is listed as harmless, but is no more")
	}
}

// probe notes whether each field is verified. It gives each empty list an element, and notes what it finds of that
// in madeUp. That is weaker evidence, since the element may be refused whatever it holds.
func (d *draft) probe(all fields, verified, madeUp map[string]bool) {
	for _, name := range all.names() {
		v := all[name][0]
		switch {
		case strings.HasSuffix(name, ".generation") || strings.HasSuffix(name, ".index") && all[strings.TrimSuffix(name, "index")+"generation"] != nil:
		case v.CanInt() || v.CanUint():
			verified[name] = verified[name] || d.notices(all[name], setHuge)
		case v.Kind() != reflect.Slice:
		case all[name+"[]"] != nil:
			verified[name] = verified[name] || d.notices(all[name], reflect.Value.SetZero)
		default:
			madeUp[name] = true // an empty list cannot be cut short
			kept, added := len(d.undo), fields{}
			d.open(v).Set(reflect.MakeSlice(v.Type(), 1, 1))
			added.enter(name+"[]", v.Index(0))
			d.probe(added, madeUp, madeUp)
			d.revert(kept)
		}
	}
}

func setHuge(v reflect.Value) {
	huge := int64(1)<<(v.Type().Bits()-2) | 1
	if v.CanInt() {
		v.SetInt(huge)
	} else {
		v.SetUint(uint64(huge))
	}
}

// notices reports whether spoiling some values has the draft refused, or has them worked out again.
func (d *draft) notices(values []reflect.Value, spoil func(reflect.Value)) bool {
	defer d.revert(len(d.undo))
	for _, v := range values {
		spoil(d.open(v))
	}
	spoilt := values[0].Interface()
	return d.engine.Files.Verify(&d.image) != nil || !reflect.DeepEqual(spoilt, values[0].Interface())
}
