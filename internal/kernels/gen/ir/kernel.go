package ir

import "reflect"

// A Kernel records the operations of one function.
type Kernel struct {
	shape    Shape
	known    map[Node]*Node
	body     []*Node
	bindings []binding
}

// binding ties a field of the caller's struct to the memory that it was read from.
// A field that no longer holds its leaf has been assigned, and is stored.
type binding struct {
	field *Value
	leaf  *Node
}

// newKernel sets every Value in the struct that params points to to a parameter, which is the same in all lanes.
func newKernel(name string, form Form, params any) *Kernel {
	k := &Kernel{shape: Shape{Name: name, Form: form}, known: map[Node]*Node{}}
	for i, field := range values(reflect.ValueOf(params)) {
		*field = k.record(Node{Op: OpParam, Offset: i})
	}
	return k
}

// Const returns x in every lane.
func (k *Kernel) Const(x float64) Value { return k.record(Node{Op: OpConst, Number: x}) }

func (k *Kernel) record(n Node) Value {
	if k.known[n] == nil {
		k.known[n] = &n
		if !n.isLeaf() {
			k.body = append(k.body, &n)
		}
	}
	return Value{k, k.known[n]}
}

func (k *Kernel) bind(field *Value, leaf Node) {
	*field = k.record(leaf)
	k.bindings = append(k.bindings, binding{field, field.node})
}

// bindAll binds every Value inside v, counting offsets on from leaf's, and returns the next offset.
func (k *Kernel) bindAll(v reflect.Value, leaf Node) int {
	for _, field := range values(v) {
		k.bind(field, leaf)
		leaf.Offset++
	}
	return leaf.Offset
}

// values returns the Values inside v, in the order of their declaration.
func values(v reflect.Value) (all []*Value) {
	v = reflect.Indirect(v)
	switch {
	case v.Type() == reflect.TypeFor[Value]():
		all = append(all, v.Addr().Interface().(*Value))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			all = append(all, values(v.Field(i))...)
		}
	default:
		for i := range v.Len() {
			all = append(all, values(v.Index(i))...)
		}
	}
	return all
}
