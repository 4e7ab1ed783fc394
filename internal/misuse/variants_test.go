package misuse

import (
	"fmt"
	"math"
	"reflect"

	"github.com/fulcrum/fulcrum/ecs"
)

// A variant is a copy of a good value with one thing in it made extreme.
type variant struct {
	reflect.Value
	path    string // to that thing, such as ".Shot.Mass"
	extreme any
}

func (v variant) String() string { return fmt.Sprintf("%s%s = %v", v.Type().Name(), v.path, v.extreme) }

func (v variant) isNaN() bool {
	x, ok := v.extreme.(float64)
	return ok && math.IsNaN(x)
}

// extremes holds the bad numbers, and those just within each bound that the engine sets.
var extremes = []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, -1, 1e-300, 1e-15, 1e6, 1e12, 1e24, -1e24, 9e99, math.MaxFloat64}

// variantsOf finds every exported field by reflection, so that a new one is tried without anyone's asking.
// In the place of an entity it puts each of those given.
func variantsOf(good reflect.Value, entities ...ecs.Entity) (all []variant) {
	t := good.Type()
	add := func(value any) { all = append(all, variant{reflect.ValueOf(value).Convert(t), "", value}) }
	within := func(part reflect.Value, name string, put func(whole, part reflect.Value)) {
		for _, v := range variantsOf(part, entities...) {
			whole := reflect.New(t).Elem()
			whole.Set(good)
			put(whole, v.Value)
			all = append(all, variant{whole, name + v.path, v.extreme})
		}
	}
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[ecs.Entity]():
		for _, e := range append(entities, ecs.Entity{}, ecs.EntityFromBits(math.MaxUint64)) {
			add(e)
		}
	case good.CanFloat():
		for _, x := range extremes {
			add(x)
		}
	case good.CanInt() || good.CanUint():
		for _, n := range []int64{0, -1, math.MaxInt32, math.MaxInt64, math.MinInt64} {
			add(n)
		}
	case kind == reflect.Bool:
		add(!good.Bool())
	case kind == reflect.String:
		add("")
	case kind == reflect.Struct:
		for i := range t.NumField() {
			if t.Field(i).IsExported() {
				within(good.Field(i), "."+t.Field(i).Name, func(whole, part reflect.Value) { whole.Field(i).Set(part) })
			}
		}
	case kind == reflect.Array:
		within(good.Index(0), "[0]", func(whole, part reflect.Value) { whole.Index(0).Set(part) })
	case good.IsNil():
	case kind == reflect.Slice && good.Len() > 0:
		last := good.Len() - 1
		all = append(all, variant{reflect.Zero(t), "", nil}, variant{good.Slice3(0, last, last), "", "one short"})
		within(good.Index(last), "[last]", func(whole, part reflect.Value) { whole.Set(reflect.Append(good.Slice3(0, last, last), part)) })
	case kind == reflect.Interface:
		within(good.Elem(), "", reflect.Value.Set)
		fallthrough
	default:
		all = append(all, variant{reflect.Zero(t), "", nil})
	}
	return all
}
