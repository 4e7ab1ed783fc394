package lanes

import "reflect"

// Carried is what one batch kernel leaves at the end of each batch for others. Only
// what they cannot know is stored: no constant, no field, and no value or its opposite twice.
type Carried struct {
	values []carried
	width  int
}

type carried struct {
	leaf     node
	negative bool
}

// Leave stores every Value inside what v points to.
func (k *Kernel) Leave(v any) (c Carried) {
	stored := map[*node]node{}
	for _, value := range values(reflect.ValueOf(v)) {
		kept := *value
		opposite, negative := kept.negated()
		if negative {
			kept = opposite
		}
		leaf, known := stored[kept.node]
		if op := kept.node.op; op == opConst || op == opField {
			leaf = *kept.node
		} else if !known {
			leaf = node{op: opField, offset: k.widths[0]}
			stored[kept.node], k.bindings = leaf, append(k.bindings, binding{&kept, k.record(leaf).node})
			k.widths[0]++
		}
		c.values = append(c.values, carried{leaf, negative})
	}
	c.width = k.widths[0]
	return c
}

// Take fills what v points to with what another kernel left from a value of the same shape.
func (k *Kernel) Take(c Carried, v any) {
	k.widths[0] = c.width
	for i, value := range values(reflect.ValueOf(v)) {
		*value = k.record(c.values[i].leaf)
		if c.values[i].negative {
			*value = value.Neg()
		}
	}
}
