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

// usage says when a type is copied and saved by its own marshalling methods instead of by its fields.
// A value is sealed if it holds a function, a channel or the like, which only those methods can copy.
type usage uint8

const (
	// never is for plain data. Saving its fields lets a later version of the game add and remove some.
	never usage = iota
	// ifSealed is for types that have state tags, which must be obeyed, and for recursive types, whose
	// values other values point to. Only their sealed values are marshalled.
	ifSealed
	// ifFaithful is for other types with pointers, whose methods may know how to find the same targets again.
	// The methods may also leave things out, so a value is marshalled only if it is sealed or comes back equal.
	ifFaithful
	// always is for some of Go's own types.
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

// isHashed reports whether a value may have to be hashed by its marshalled bytes, because its fields do not show all its state.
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

// usageOf chooses a type's usage from all the types that it can hold, and reports whether its values can be sealed.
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
		case rule.interned || isProcessLocal(t) || slices.Contains([]reflect.Kind{reflect.Func, reflect.Chan, reflect.UnsafePointer}, t.Kind()):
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

// bytes marshals a value. It turns a panic into an error, since many methods do not expect a zero value.
func (k *codec) bytes(at unsafe.Pointer) (data []byte, err error) {
	defer panicAsError(&err)
	return k.marshal(at)
}

// read unmarshals into a zero value. It turns a panic into an error.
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

// A roundTrip is a value that has been marshalled and unmarshalled.
type roundTrip struct {
	data     []byte
	rebuilt  unsafe.Pointer // nil if the value has to be copied by its fields
	optional bool           // its fields could be copied too
}

// roundTrip tries a value whose codec is used.
func (c *Catalogue) roundTrip(p *Plan, at unsafe.Pointer) (roundTrip, error) {
	if p.codec.usage == always {
		return p.remake(at)
	}
	sum, sealed := c.hashFields(p, at)
	if sealed {
		trip, err := p.remake(at)
		if err == nil {
			err = c.checkExported(p, at, trip.rebuilt)
		}
		return trip, err
	}
	if p.codec.usage == ifFaithful {
		if trip, err := p.remake(at); err == nil && c.fieldsHashTo(p, trip.rebuilt, sum) {
			trip.optional = true
			return trip, nil
		}
	}
	return roundTrip{}, nil
}

// checkExported returns an error if marshalling has lost an exported field. Unexported ones may be caches, and are left to the type.
func (c *Catalogue) checkExported(p *Plan, at, rebuilt unsafe.Pointer) error {
	for _, f := range p.fields {
		if !f.saved() || !f.exported {
			continue
		}
		if sum, _ := c.hashFields(f.plan, unsafe.Add(at, f.offset)); !c.fieldsHashTo(f.plan, unsafe.Add(rebuilt, f.offset), sum) {
			return fmt.Errorf("its field %s comes back changed; marshal that too, or tag it `state:\"scratch\"`", f.name)
		}
	}
	return nil
}

func (p *Plan) remake(at unsafe.Pointer) (roundTrip, error) {
	data, err := p.codec.bytes(at)
	if err != nil {
		return roundTrip{}, err
	}
	trip := roundTrip{data: data, rebuilt: p.make(1)}
	return trip, p.codec.read(p.codec.notation, trip.rebuilt, data)
}

// marshalled hashes a value that marshals itself, so that it and its copy agree: by its bytes if the copy
// is sealed or the type is always marshalled, and otherwise by its fields.
func (h *Hasher) marshalled(p *Plan, at unsafe.Pointer) {
	if p.codec.usage != always {
		if !h.bare && h.Catalogue.isSealed(p, at) {
			if trip, err := p.remake(at); err == nil {
				at = trip.rebuilt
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

// hashFields hashes a value without calling a game's marshalling methods, and reports whether it is sealed.
func (c *Catalogue) hashFields(p *Plan, at unsafe.Pointer) (sum uint64, sealed bool) {
	h := Hasher{Catalogue: c, bare: true}
	sum = h.of(p, at)
	return sum, h.sealed
}

func (c *Catalogue) fieldsHashTo(p *Plan, at unsafe.Pointer, want uint64) bool {
	sum, _ := c.hashFields(p, at)
	return sum == want
}

func (c *Catalogue) isSealed(p *Plan, at unsafe.Pointer) bool {
	_, sealed := c.hashFields(p, at)
	return sealed
}
