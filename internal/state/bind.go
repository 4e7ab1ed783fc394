package state

import (
	"reflect"
	"slices"
)

// A matcher works out how the types of a file map onto the program's: which saved field goes where, and which migration applies.
type matcher struct {
	*Catalogue
	version  uint32
	budget   *budget
	bindings map[binding]*bound
	choices  map[binding]choice
	depth    int
}

func newMatcher(c *Catalogue, version uint32, b *budget) *matcher {
	return &matcher{Catalogue: c, version: version, budget: b, bindings: map[binding]*bound{}, choices: map[binding]choice{}}
}

func (m *matcher) descend() {
	m.depth++
	if m.depth > deepest {
		damaged("its types are nested more than %d deep", deepest)
	}
}

// binding is a type of the file, and the type that it is read into.
type binding struct {
	wire *wireType
	plan *Plan
}

// bound is how the fields of a saved struct go into a struct.
type bound struct {
	fields []*field // for each that is saved: nil if it goes nowhere
	moved  string   // a saved field with no match that seems to have moved into or out of an embedded struct
}

// bind matches fields by name. An embedded field has the name of its type, which a game may change freely,
// so one that is left over is matched with another that is left over and has some of the same fields.
func (m *matcher) bind(w *wireType, p *Plan) *bound {
	if b := m.bindings[binding{w, p}]; b != nil {
		return b
	}
	b := &bound{fields: allocate[*field](m.budget, len(w.fields))}
	m.bindings[binding{w, p}] = b
	var left []*field
	for j := range p.fields {
		f := &p.fields[j]
		if i := slices.IndexFunc(w.fields, func(w wireField) bool { return w.name == f.savedAs }); i >= 0 && f.saved() {
			b.fields[i] = f
		} else if f.saved() {
			left = append(left, f)
		}
	}
	for _, f := range left {
		if i := m.onlyMatch(b, w, f); i >= 0 {
			b.fields[i] = f
		}
	}
	b.moved = m.moved(w, p)
	return b
}

// onlyMatch returns the one embedded struct of the file, among those left over, that has a field of an embedded one; or -1.
func (m *matcher) onlyMatch(b *bound, w *wireType, f *field) int {
	match := -1
	for i, saved := range w.fields {
		if !f.embedded || !saved.embedded || b.fields[i] != nil || !m.shareAField(saved.typ.promoted(), f.plan.promoted()) {
			continue
		}
		if match >= 0 {
			return -1
		}
		match = i
	}
	return match
}

// shareAField reports whether a saved struct has a field of a type, or of a layout that the type migrates from.
func (m *matcher) shareAField(w *wireType, p *Plan) bool {
	isSaved := func(f field) bool {
		return f.saved() && slices.ContainsFunc(w.fields, func(saved wireField) bool { return saved.name == f.savedAs })
	}
	return slices.ContainsFunc(p.fields, isSaved) ||
		slices.ContainsFunc(m.migrations[p.Type], func(old migration) bool { return m.shareAField(w, m.Plan(old.from)) })
}

// promoted returns the type whose fields are promoted when this one is embedded.
func (w *wireType) promoted() *wireType {
	if w.kind == wirePointer {
		return w.elem
	}
	return w
}

func (p *Plan) promoted() *Plan {
	if p.kind == reflect.Pointer && p.elem != nil {
		return p.elem
	}
	return p
}

// A leftover is a field that has no match, in a struct or in those that it embeds.
type leftover struct {
	name     string
	kind     wireKind
	embedded bool // it is an embedded field
	promoted bool // it is in an embedded struct
	doubtful bool // version 1 does not say whether that struct was embedded
}

// leftovers collects the unmatched fields of a saved struct and of the struct that it is read into.
type leftovers struct {
	*matcher
	saved, added []leftover
	seen         map[binding]bool
}

// moved returns the name of a saved field that seems to be another field now, or "".
func (m *matcher) moved(w *wireType, p *Plan) string {
	l := leftovers{matcher: m, seen: map[binding]bool{}}
	l.collect(w, p, leftover{})
	for _, saved := range l.saved {
		for _, added := range l.added {
			sameName := saved.name == added.name && (!saved.doubtful || added.promoted)
			// An embedded number or list, say, has no fields by which to tell a new name from a new type.
			alike := added.embedded && (saved.embedded || m.version == 1 && !saved.promoted) && saved.kind == added.kind && !added.kind.hasFields()
			if sameName || alike {
				return saved.name
			}
		}
	}
	return ""
}

func (k wireKind) hasFields() bool { return k == wireStruct || k == wirePointer }

// collect adds the unmatched fields of a saved struct and of a struct of the program. Either may be nil.
func (l *leftovers) collect(w *wireType, p *Plan, within leftover) {
	if l.seen[binding{w, p}] {
		return
	}
	l.seen[binding{w, p}] = true
	l.descend()
	var matches []*field
	if w != nil && p != nil {
		matches = l.bind(w, p).fields
	}
	for i := 0; w != nil && i < len(w.fields); i++ {
		l.budget.spend(1, plainPerValue)
		saved := w.fields[i]
		if matches != nil && matches[i] != nil {
			if matches[i].embedded && !matches[i].plan.promoted().codec.isUsed() {
				l.collect(saved.typ.promoted(), matches[i].plan.promoted(), leftover{promoted: true})
			}
			continue
		}
		l.saved = append(l.saved, leftover{saved.name, saved.typ.kind, saved.embedded, within.promoted, within.doubtful})
		if saved.embedded || l.version == 1 {
			l.collect(saved.typ.promoted(), nil, leftover{promoted: true, doubtful: !saved.embedded})
		}
	}
	for i := 0; p != nil && i < len(p.fields); i++ {
		if f := &p.fields[i]; f.saved() && !slices.Contains(matches, f) {
			l.added = append(l.added, leftover{name: f.savedAs, kind: f.plan.wireKind(), embedded: f.embedded, promoted: within.promoted})
			if f.embedded && !f.plan.promoted().codec.isAlwaysUsed() {
				l.collect(nil, f.plan.promoted(), leftover{promoted: true})
			}
		}
	}
	l.depth--
}

// wireKind is [wireKindOf], except that it gives wireMarshalled for a type that marshals itself.
func (p *Plan) wireKind() wireKind {
	if p.codec.isUsed() && p.saved() {
		return wireMarshalled
	}
	return wireKindOf(p)
}
