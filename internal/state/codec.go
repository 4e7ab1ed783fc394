package state

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// notation is how a value of a type that marshals itself has been saved. The numbers are part of the format.
type notation uint8

const (
	asFields notation = iota
	asBinary
	asText
	notations
)

// usage is when a type's own marshalling takes the place of its fields.
type usage uint8

const (
	// never: its fields say all that there is to say, and go on doing so when the type changes.
	never usage = iota
	// ifSealed: for a value that holds a function or the like, which nothing else can copy. The others
	// have tags to be followed, or are the nodes of a graph, which must stay those that others point to.
	ifSealed
	// ifFaithful: for those, and for one that comes back equal. It may hold pointers whose identity only its
	// own methods know. But they may be meant for a log or a network and leave things out, so each value is tried.
	ifFaithful
	// always: for some of Go's own types.
	always
)

// A codec is a type's own marshalling.
type codec struct {
	usage
	sealable  bool // the type has room for a function or the like
	notation       // of marshal
	marshal   func(at unsafe.Pointer) ([]byte, error)
	unmarshal [notations]func(at unsafe.Pointer, data []byte) error
	// repair, if set, mends a value that version 1 of the format saved as its fields.
	repair func(at unsafe.Pointer)
}

func (k *codec) isUsed() bool       { return k != nil && k.usage != never }
func (k *codec) isAlwaysUsed() bool { return k != nil && k.usage == always }

// isHashed reports whether the bytes may tell more than the fields do.
func (k *codec) isHashed() bool { return k != nil && (k.usage == always || k.sealable) }

// codecOf returns nil if a type can be unmarshalled in no way.
func (c *Catalogue) codecOf(t reflect.Type) *codec {
	if k := c.rules[t].codec; k != nil {
		return k
	}
	var k codec
	if text := methodsOf[encoding.TextUnmarshaler](t); text != nil {
		k.unmarshal[asText] = func(at unsafe.Pointer, data []byte) error { return text(at).UnmarshalText(data) }
		if m := methodsOf[encoding.TextMarshaler](t); m != nil {
			k.notation, k.marshal = asText, func(at unsafe.Pointer) ([]byte, error) { return m(at).MarshalText() }
		}
	}
	if binary := methodsOf[encoding.BinaryUnmarshaler](t); binary != nil {
		k.unmarshal[asBinary] = func(at unsafe.Pointer, data []byte) error { return binary(at).UnmarshalBinary(data) }
		if m := methodsOf[encoding.BinaryMarshaler](t); m != nil {
			k.notation, k.marshal = asBinary, func(at unsafe.Pointer) ([]byte, error) { return m(at).MarshalBinary() }
		}
	}
	if k.unmarshal[asBinary] == nil && k.unmarshal[asText] == nil {
		return nil
	}
	if k.marshal != nil {
		k.usage, k.sealable = c.usageOf(t)
	}
	return &k
}

// methodsOf returns a function that gives the I of the t at an address, or nil if t is no I.
// Methods that an embedded field has too do not count, since they may know nothing of the other fields.
func methodsOf[I any](t reflect.Type) func(unsafe.Pointer) I {
	has := func(t reflect.Type) bool { return reflect.PointerTo(t).Implements(reflect.TypeFor[I]()) }
	if !has(t) {
		return nil
	}
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Anonymous && (has(f.Type) || f.Type.Implements(reflect.TypeFor[I]())) {
				return nil
			}
		}
	}
	return func(at unsafe.Pointer) I { return reflect.NewAt(t, at).Interface().(I) }
}

// usageOf looks through all that a type can hold.
func (c *Catalogue) usageOf(whole reflect.Type) (u usage, sealable bool) {
	var pointers, recursive, described bool
	seen := map[reflect.Type]bool{}
	var visit func(t reflect.Type)
	visit = func(t reflect.Type) {
		recursive = recursive || t == whole && seen[t]
		if seen[t] {
			return
		}
		seen[t] = true
		switch rule := c.rules[t]; {
		case rule.handle || HoldsPointers(t) && c.isHandle(t):
			described = true
		case rule.codec != nil || rule.immutable:
		case rule.interned || isUniqueHandle(t) || slices.Contains([]reflect.Kind{reflect.Func, reflect.Chan, reflect.UnsafePointer}, t.Kind()):
			sealable = true
		case t.Kind() == reflect.Struct:
			for f := range t.Fields() {
				described = described || f.Tag.Get("state") != ""
				if parseTags(t, f).saved() {
					visit(f.Type)
				}
			}
		case t.Kind() == reflect.Interface:
			pointers = true
		case t.Kind() == reflect.Map:
			visit(t.Key())
			visit(t.Elem())
		case t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
			pointers = pointers || t.Kind() == reflect.Pointer
			visit(t.Elem())
		}
	}
	visit(whole)
	switch {
	case (pointers || sealable) && !recursive && !described:
		return ifFaithful, sealable
	case sealable:
		return ifSealed, true
	}
	return never, false
}

// bytes is marshal, but a panic is an error: many a type's methods do not expect its zero value.
func (k *codec) bytes(at unsafe.Pointer) (data []byte, err error) {
	defer panicAsError(&err)
	return k.marshal(at)
}

// read is unmarshal, into a zero value.
func (k *codec) read(n notation, at unsafe.Pointer, data []byte) (err error) {
	defer panicAsError(&err)
	if k == nil || k.unmarshal[n] == nil {
		return errors.New("it has no method to unmarshal that")
	}
	return k.unmarshal[n](at, slices.Clone(data))
}

func panicAsError(err *error) {
	if value := recover(); value != nil {
		*err = fmt.Errorf("panic: %v", value)
	}
}

// roundTrip marshals a value whose codec is used, and unmarshals the bytes as a new one. That is nil if the fields are to serve instead.
func (c *Catalogue) roundTrip(p *Plan, at unsafe.Pointer) (data []byte, rebuilt unsafe.Pointer, err error) {
	if p.codec.usage == always {
		return p.remake(at)
	}
	h := Hasher{Catalogue: c, bare: true}
	sum := h.of(p, at)
	if h.sealed {
		return p.remake(at)
	}
	if p.codec.usage == ifFaithful {
		data, rebuilt, err = p.remake(at)
		h.forget()
		if err == nil && h.of(p, rebuilt) == sum {
			return data, rebuilt, nil
		}
	}
	return nil, nil, nil
}

func (p *Plan) remake(at unsafe.Pointer) (data []byte, rebuilt unsafe.Pointer, err error) {
	if data, err = p.codec.bytes(at); err != nil {
		return nil, nil, err
	}
	rebuilt = p.make(1)
	return data, rebuilt, p.codec.read(p.codec.notation, rebuilt, data)
}

// marshalled hashes a value as its copy will be hashed: by its fields, unless those do not tell all.
func (h *Hasher) marshalled(p *Plan, at unsafe.Pointer) {
	if p.codec.usage != always {
		if !h.bare && h.Catalogue.isSealed(p, at) {
			if _, rebuilt, err := p.remake(at); err == nil {
				at = rebuilt
			}
		}
		if h.bare || !h.Catalogue.isSealed(p, at) {
			h.many(p.bare, at, 1)
			return
		}
	}
	data, _ := p.codec.bytes(at) // snapshots and saves report the error
	h.text(string(data))
}

// isSealed reports whether a value holds a function or the like.
func (c *Catalogue) isSealed(p *Plan, at unsafe.Pointer) bool {
	h := Hasher{Catalogue: c, bare: true}
	h.of(p, at)
	return h.sealed
}
