package state

import (
	"fmt"
	"reflect"
	"strings"
)

// wireKind is how a value is laid out in a file. The numbers are part of the format.
type wireKind uint8

const (
	wireBool wireKind = 1 + iota
	wireInt
	wireUint
	wireFloat32
	wireFloat64
	wireString
	wireStruct
	wireList
	wireMap
	wirePointer
	wireInterface
	wireInner
	wireNothing
	wireMarshalled
	wireKinds
)

func (k wireKind) String() string {
	return [...]string{
		wireBool: "a bool", wireInt: "an integer", wireUint: "an integer", wireFloat32: "a float", wireFloat64: "a float",
		wireString: "a string", wireStruct: "a struct", wireList: "a list", wireMap: "a map", wirePointer: "a pointer",
		wireInterface: "an interface", wireInner: "an inner section", wireNothing: "nothing",
		wireMarshalled: "the bytes of its own marshalling",
	}[k]
}

// deepest is how far values may be nested within one another, in interfaces or in owned memory. It keeps
// a cycle in a file from overflowing the stack. Other pointers, slices and maps start the count again.
const deepest = 10_000

// wireKindOf returns how a type is saved, if not by its own marshalling.
func wireKindOf(p *Plan) wireKind {
	switch {
	case !p.saved():
		return wireNothing
	case p.isSigned():
		return wireInt
	case p.kind >= reflect.Uint && p.kind <= reflect.Uintptr:
		return wireUint
	}
	switch p.kind {
	case reflect.Bool:
		return wireBool
	case reflect.Float32:
		return wireFloat32
	case reflect.Float64:
		return wireFloat64
	case reflect.String:
		return wireString
	case reflect.Struct:
		return wireStruct
	case reflect.Array, reflect.Slice:
		return wireList
	case reflect.Map:
		return wireMap
	case reflect.Pointer:
		return wirePointer
	case reflect.Interface:
		return wireInterface
	default:
		return wireNothing
	}
}

// schema is the table of types of a file that is being written.
type schema struct {
	layouts []output
	numbers map[*Plan]int
}

// number returns the place of a type in the table, and enters it if need be.
func (s *schema) number(p *Plan) int {
	if n, ok := s.numbers[p]; ok {
		return n
	}
	n := s.add(nil)
	s.numbers[p] = n
	var entry output
	switch {
	case !p.codec.isUsed() || !p.saved():
		entry = s.describe(p)
	case p.codec.isAlwaysUsed():
		entry = wrapper(wireMarshalled, s.add(s.standardName(p)))
	default:
		entry = wrapper(wireMarshalled, s.add(s.describe(p)))
	}
	s.layouts[n] = entry
	return n
}

func (s *schema) add(entry output) int {
	s.layouts = append(s.layouts, entry)
	return len(s.layouts) - 1
}

func (s *schema) write(o *output) {
	o.count(len(s.layouts))
	for _, entry := range s.layouts {
		*o = append(*o, entry...)
	}
}

// standardName describes one of Go's own types that is always marshalled. Its fields are never saved, so their place
// holds a struct whose only field has the type's name. That stops its bytes from being loaded as another type.
func (s *schema) standardName(p *Plan) output {
	entry := output{byte(wireStruct)}
	entry.count(1)
	entry.text(p.Type.String())
	entry.count(s.add(output{byte(wireNothing)}))
	entry.flag(false)
	return entry
}

func wrapper(kind wireKind, elem int) output {
	entry := output{byte(kind)}
	entry.count(elem)
	return entry
}

func (s *schema) describe(p *Plan) output {
	kind := wireKindOf(p)
	entry := output{byte(kind)}
	switch kind {
	case wireStruct:
		s.describeStruct(&entry, p)
	case wireMap:
		entry.count(s.number(p.key))
		entry.count(s.number(p.elem))
	case wireList, wirePointer:
		entry.count(s.number(p.elem))
	default:
	}
	return entry
}

func (s *schema) describeStruct(entry *output, p *Plan) {
	var fields output
	names := map[string]bool{}
	for _, f := range p.fields {
		if !f.saved() {
			continue
		}
		if names[f.savedAs] {
			fail("%v has two fields that are saved as %s; change a name= tag", p.Type, f.savedAs)
		}
		names[f.savedAs] = true
		n := s.number(f.plan)
		if f.inner {
			n = s.add(wrapper(wireInner, n))
		}
		fields.text(f.savedAs)
		fields.count(n)
		fields.flag(f.embedded)
	}
	entry.count(len(names))
	*entry = append(*entry, fields...)
}

// wireType is an entry of the table of types of a file that is being read.
type wireType struct {
	kind      wireKind
	elem, key *wireType
	fields    []wireField
}

type wireField struct {
	name     string
	typ      *wireType
	embedded bool // version 1 does not say
}

// marshalledBy returns the name of the type of Go's own that has marshalled a value, or "" if the file names none.
func (w *wireType) marshalledBy() string {
	if fields := w.elem.fields; len(fields) == 1 && strings.Contains(fields[0].name, ".") {
		return fields[0].name
	}
	return ""
}

// suits reports whether a marshalled value may be given to a type's unmarshalling. Go's own types take only their own bytes.
func (w *wireType) suits(p *Plan) bool {
	if name := w.marshalledBy(); name != "" {
		return name == p.Type.String()
	}
	return !p.codec.isAlwaysUsed() || w.elem.kind == wireNothing
}

func readTypes(in *input, version uint32, b *budget) []wireType {
	types := allocate[wireType](b, in.count())
	ref := func() *wireType { return &types[in.below(len(types), "type")] }
	for i := range types {
		t := &types[i]
		t.kind = wireKind(in.take(1)[0])
		switch t.kind {
		case wireStruct:
			t.fields = allocate[wireField](b, in.count())
			for j := range t.fields {
				t.fields[j] = wireField{in.text(), ref(), version > 1 && in.uint() != 0}
			}
		case wireMap:
			t.key, t.elem = ref(), ref()
		case wireList, wirePointer, wireInner, wireMarshalled:
			t.elem = ref()
		default:
			if t.kind < wireBool || t.kind >= wireKinds {
				damaged("type %d is of the unknown kind %d", i, uint8(t.kind))
			}
		}
	}
	return types
}

// Fingerprint digests the layout of a type as it is saved: the names, order and kinds of its fields,
// and so on down. The names of types play no part.
func (c *Catalogue) Fingerprint(t reflect.Type) uint64 {
	h, seen := Hasher{sum: c.Revision}, map[*Plan]int{}
	var visit func(*Plan)
	visit = func(p *Plan) {
		if n, ok := seen[p]; ok || !p.saved() || p.form != nil {
			h.Word(uint64(n))
			return
		}
		seen[p] = len(seen) + 1
		h.text(fmt.Sprint(p.kind, p.count))
		for _, f := range p.fields {
			if f.saved() {
				h.text(f.savedAs)
				visit(f.plan)
			}
		}
		for _, part := range [...]*Plan{p.key, p.elem} {
			if part != nil {
				visit(part)
			}
		}
		h.Word(0)
	}
	visit(c.Plan(t))
	return h.sum
}

// fingerprints remembers those that one file has needed.
type fingerprints map[*Plan]uint64

func (known fingerprints) of(c *Catalogue, p *Plan) uint64 {
	if _, ok := known[p]; !ok {
		known[p] = c.Fingerprint(p.Type)
	}
	return known[p]
}
