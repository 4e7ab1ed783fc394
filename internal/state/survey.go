package state

import (
	"fmt"
	"reflect"
	"unsafe"
)

// A survey finds all the memory that an image refers to and does not own, and which of it overlaps.
// It works from a list, so a chain may be of any length.
type survey struct {
	*Catalogue
	spans             []span
	wholes            []whole
	index, wholeIndex map[reference]int
	rebuilt           map[reference]unsafe.Pointer // for each value that is copied by its own marshalling, the copy

	private      []privateRegion         // of the values in rebuilt
	sharedMemory map[unsafe.Pointer]bool // the addresses of regions that have proved not to be private

	blocks []block
	sorted []*span                // by address
	roots  map[unsafe.Pointer]int // the blocks that are columns or resources

	placements map[reference]placement
	todo, keys []visit
	outside    bool // exploration has come to what only the keys of maps lead to
}

// A site is where something was found, for messages.
type site struct {
	root  *Plan
	field string
}

// refuse gives up, and says what is held where.
func (s site) refuse(what, advice string, args ...any) {
	if s.field != "" {
		what += " in the field " + s.field
	}
	fail("%v holds %s, %w", s.root.Type, what, fmt.Errorf(advice, args...))
}

// A role is a reason why a pointer must keep its address, and not only its target's value.
type role uint8

const (
	asError    role = 1 << iota // errors.Is compares it
	asKey                       // a map finds it
	asOwnedKey                  // likewise, in a map that is owned
	asExternal                  // it leads to a package's variable or into a definition, which the game reaches in other ways too
)

// A span is the values that a pointer or a slice leads to, or a column or a resource.
type span struct {
	List
	placement
	site
	block   int
	role    role
	outside bool // only the keys of maps lead to it
	pointer bool // a pointer leads to it, not a slice
	origin  origin
}

// A placement is the memory that a span takes up, its spare capacity included. Normally the span's values are there.
// In a loaded image each span's values are in a separate array, and the placement only records which spans should overlap.
type placement struct {
	start unsafe.Pointer
	room  int // in values
}

type origin uint8

const (
	fromHeap origin = iota
	fromColumn
	fromResource
)

// A whole is a map, or a value in an interface. Nothing can point into either.
type whole struct {
	reference
	entries

	copy   unsafe.Pointer
	copied entries
	pinned bool
}

func (w *whole) isMap() bool { return w.len != inBox }

// A visit is some values that have yet to be looked through.
type visit struct {
	List
	site
	role  role
	owned bool
	// Visits to owned memory are not recorded, so Brent's algorithm finds its cycles: it compares each visit with a landmark.
	depth    int
	landmark List
}

// A copy of a slice keeps up to leastSpare bytes of spare capacity, or as much as its length if that is more.
// Without a limit, a short slice of a huge buffer would copy the whole buffer.
const leastSpare = 1 << 20

// take surveys an image. The error names what cannot be copied.
func (s *survey) take(c *Catalogue, im *Image) (err error) {
	defer catch(&err)
	s.exploreImage(c, im, nil)
	for s.findSharing() {
		s.exploreImage(c, im, s.sharedMemory)
	}
	s.merge()
	return nil
}

// exploreImage starts afresh, and finds the spans and the wholes.
func (s *survey) exploreImage(c *Catalogue, im *Image, sharedMemory map[unsafe.Pointer]bool) {
	s.reset()
	s.Catalogue, s.placements, s.sharedMemory = c, im.placements, sharedMemory
	if s.index == nil {
		s.index, s.wholeIndex = map[reference]int{}, map[reference]int{}
		s.rebuilt, s.roots = map[reference]unsafe.Pointer{}, map[unsafe.Pointer]int{}
	}
	resources := im.Resources[:len(im.Resources)-im.kept]
	im.eachList(func(l *List) { s.explore(visit{List: *l, site: site{root: l.Plan}}) })
	for _, l := range resources {
		s.explore(visit{List: l, site: site{root: l.Plan}})
	}
	s.outside = true
	for len(s.keys) > 0 {
		s.explore(pop(&s.keys))
	}
	if len(s.spans) == 0 && len(s.private) == 0 {
		return
	}
	for _, c := range im.Columns {
		s.addRoot(c.List, fromColumn)
	}
	for _, l := range resources {
		s.addRoot(l, fromResource)
	}
}

func (s *survey) addRoot(l List, o origin) {
	if l.Plan.size > 0 {
		s.spans = append(s.spans, span{List: l, placement: placement{l.Data, l.Len}, site: site{root: l.Plan}, origin: o})
	}
}

func pop[T any](stack *[]T) T {
	n := len(*stack) - 1
	top := (*stack)[n]
	clear((*stack)[n:])
	*stack = (*stack)[:n]
	return top
}

func emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}

// reset keeps the memory for the next survey, unless that is far more than this one needed.
func (s *survey) reset() {
	if used := len(s.spans) + len(s.wholes); s.Catalogue != nil && cap(s.spans)+cap(s.wholes) > 16*used+4096 {
		*s = survey{}
	}
	clear(s.index)
	clear(s.wholeIndex)
	clear(s.rebuilt)
	clear(s.roots)
	*s = survey{
		index: s.index, wholeIndex: s.wholeIndex, rebuilt: s.rebuilt, roots: s.roots, spans: emptied(s.spans), wholes: emptied(s.wholes),
		blocks: emptied(s.blocks), sorted: emptied(s.sorted), todo: emptied(s.todo), keys: emptied(s.keys), private: emptied(s.private),
	}
}

// span returns the span of a pointer or a slice, or nil if it refers to a definition or to no memory.
func (s *survey) span(r reference) *span {
	if i, ok := s.index[r]; ok {
		return &s.spans[i]
	}
	return nil
}

// whole returns the map or boxed value that a reference leads to, or nil if the survey has not met it.
func (s *survey) whole(r reference) *whole {
	if i, ok := s.wholeIndex[r]; ok {
		return &s.wholes[i]
	}
	return nil
}

// explore looks through some values and all that they lead to, except by the keys of maps.
func (s *survey) explore(first visit) {
	s.push(first)
	for len(s.todo) > 0 {
		v := pop(&s.todo)
		s.values(v.List, &v)
	}
}

func (s *survey) push(v visit) {
	if v.Len > 0 && v.Plan.isSurveyed(v.owned) {
		s.todo = append(s.todo, v)
	}
}

func (s *survey) values(l List, v *visit) {
	for i := range l.Len {
		s.value(l.Plan, l.at(i), v)
	}
}

func (s *survey) value(p *Plan, at unsafe.Pointer, v *visit) {
	switch {
	case !p.isSurveyed(v.owned) || p.codec.isUsed() && s.rebuild(p, at, v):
	case p.kind == reflect.Struct:
		field, owned := v.field, v.owned
		for i := range p.fields {
			if f := &p.fields[i]; f.saved() && f.plan.surveyed {
				v.field, v.owned = f.name, owned || f.owned
				s.value(f.plan, unsafe.Add(at, f.offset), v)
			}
		}
		v.field, v.owned = field, owned
	case p.kind == reflect.Array:
		s.values(List{p.elem, at, p.count}, v)
	case *(*unsafe.Pointer)(at) == nil:
	case p.kind == reflect.Pointer:
		if address := *(*unsafe.Pointer)(at); s.nameOfDefinition(p, address) == "" {
			s.memory(p.referenceAt(at), List{p.elem, address, 1}, 1, v)
		}
	case p.kind == reflect.Slice:
		h := (*header)(at)
		spare := max(h.len, int(leastSpare/max(p.elem.size, 1)))
		s.memory(p.referenceAt(at), List{p.elem, h.data, h.len}, h.len+min(h.cap-h.len, spare), v)
	case p.kind == reflect.Map:
		s.inMap(p, at, v)
	case p.kind == reflect.Interface:
		s.inInterface(p, at, v)
	default:
		v.refuseKind(p)
	}
}

func (s site) refuseKind(p *Plan) {
	s.refuse("a "+p.Type.String(), "which cannot be copied or saved; keep it in a system's closure, or tag its field `state:\"shared\"`")
}

// memory notes what a pointer or a slice leads to.
func (s *survey) memory(r reference, l List, room int, v *visit) {
	if v.owned {
		next := visit{List: l, site: v.site, owned: true, depth: v.depth + 1, landmark: v.landmark}
		if l == v.landmark {
			v.refuse("a cycle", "which is tagged `state:\"owned\"` although it is referred to twice; take the tag away")
		}
		if next.depth&v.depth == 0 {
			next.landmark = l
		}
		s.push(next)
		return
	}
	if room == 0 || l.Plan.size == 0 {
		return
	}
	if known := s.span(r); known != nil {
		if v.role != 0 {
			known.role, known.site = known.role|v.role, v.site
		}
		return
	}
	place, ok := s.placements[r]
	if !ok {
		place = placement{l.Data, room}
	}
	s.index[r] = len(s.spans)
	s.spans = append(s.spans, span{List: l, placement: place, site: v.site, role: v.role, outside: s.outside, pointer: r.cap == 0})
	s.push(visit{List: l, site: v.site})
}

// addWhole records a map or a boxed value. It returns nil if that is recorded already.
func (s *survey) addWhole(r reference) *whole {
	if s.whole(r) != nil {
		return nil
	}
	s.wholeIndex[r], s.wholes = len(s.wholes), append(s.wholes, whole{reference: r})
	return s.whole(r)
}

func (s *survey) inMap(p *Plan, at unsafe.Pointer, v *visit) {
	w := s.addWhole(p.referenceAt(at))
	if w == nil {
		return
	}
	w.entries = p.entries(w.address)
	s.push(visit{List: w.values, site: v.site})
	if v.owned {
		s.push(visit{List: w.keys, site: v.site, role: asOwnedKey})
	} else {
		s.keys = append(s.keys, visit{List: w.keys, site: v.site, role: asKey})
	}
}

func (s *survey) inInterface(p *Plan, at unsafe.Pointer, v *visit) {
	held, value := s.held(p, at)
	next := visit{List: List{held, value, 1}, site: v.site, role: v.role}
	if held.isError && held.kind == reflect.Pointer {
		next.role |= asError
	}
	// A value that was met before is looked through again as a key, to give its pointers that role.
	if !held.bulk && (held.direct || s.addWhole(reference{address: value, len: inBox, plan: held}) != nil || v.role != 0) {
		s.push(next)
	}
}
