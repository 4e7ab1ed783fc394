package state

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"unsafe"
)

// In a file each pointer's target and each slice is an object with values of its own, so it loads whatever has
// become of the others. The placements, which follow, say which of them share memory or have spare capacity.

// hostKind is what some objects lie in. The numbers are part of the format.
type hostKind uint8

const (
	hostArray hostKind = iota
	hostColumn
	hostResource
	hostKinds
)

// A member is an object that lies in a block.
type member struct {
	id int
	*span
}

// placements writes the blocks that hold several objects or have spare capacity, in the order of their first objects.
func (e *encoder) placements(o *output) {
	members := map[int][]member{}
	for r, id := range e.ids {
		s := e.survey.span(r)
		if s == nil {
			continue
		}
		if b := &e.survey.blocks[s.block]; len(b.spans) > 1 || s.room > s.Len {
			members[s.block] = append(members[s.block], member{id, s})
		}
	}
	var sorted [][]member
	for _, all := range members {
		slices.SortFunc(all, func(a, b member) int { return cmp.Compare(a.id, b.id) })
		// A pointer to a resource is its object already.
		if b := &e.survey.blocks[all[0].block]; len(all) > 1 || b.spans[0].origin != fromResource || all[0].List != b.List {
			sorted = append(sorted, all)
		}
	}
	slices.SortFunc(sorted, func(a, b []member) int { return cmp.Compare(a[0].id, b[0].id) })
	o.count(len(sorted))
	for _, all := range sorted {
		b := &e.survey.blocks[all[0].block]
		e.host(o, b)
		o.count(len(all))
		for _, m := range all {
			path, _ := b.locate(m.start, m.Plan, m.room, nil)
			o.count(m.id)
			o.count(m.room)
			o.count(len(path))
			for _, step := range path {
				o.count(step)
			}
		}
	}
}

func (e *encoder) host(o *output, b *block) {
	switch b.spans[0].origin {
	case fromColumn:
		o.count(int(hostColumn))
		o.count(e.columns[b.Data])
	case fromResource:
		o.count(int(hostResource))
		o.count(e.ids[reference{address: b.Data, plan: b.Plan}])
	default:
		o.count(int(hostArray))
		o.count(e.number(b.Plan))
		o.count(b.Len)
		e.needs.values(b.Plan, b.Len)
		e.needs.placed += uint64(b.Len)
	}
}

// A savedMember is an object that has been read, and where the file places it.
type savedMember struct {
	*decodedObject
	room int
	path []int
}

// placements reads which objects share memory or have spare capacity. It returns nil if none does.
func (d *decoder) placements(in *input) map[reference]placement {
	hosts := in.count()
	if hosts == 0 {
		return nil
	}
	objects, placed := map[uint64][]*decodedObject{}, map[reference]placement{}
	for _, o := range d.shared {
		objects[o.id] = append(objects[o.id], o)
	}
	for range hosts {
		var host savedList
		kind := hostKind(in.below(int(hostKinds), "kind of host"))
		switch kind {
		case hostColumn:
			host = d.columns[in.below(len(d.columns), "column")]
		case hostResource:
			host = d.resourceOf[in.uint()]
		default:
			host.wire = &d.types[in.below(len(d.types), "type")]
			host.Len = in.below(math.MaxInt, "element")
		}
		members := d.members(in, objects)
		if kind == hostArray {
			host.List = d.array(host, members)
		}
		for _, m := range members {
			switch l := d.follow(host, m); {
			case l.Data == nil || m.Plan.size == 0 || l.Plan.size == 0:
			case l.Plan.holds(l.Len, m.Plan, max(m.Len, 1)):
				placed[m.reference()] = placement{l.Data, min(m.room, l.Len)}
			default:
				fail("%v shares memory with a value that is now a %v, and cannot as a %v; change the types of the two together",
					m.place, l.Plan.Type, m.Plan.Type)
			}
		}
	}
	return placed
}

// members reads the objects that lie in one host. It leaves out those that only dropped fields refer to.
func (d *decoder) members(in *input, objects map[uint64][]*decodedObject) (members []savedMember) {
	unshared := false
	for range in.count() {
		id, room := in.uint(), in.below(math.MaxInt, "element")
		unshared = unshared || d.unshared[id]
		path := allocate[int](&d.budget, in.count())
		for i := range path {
			path[i] = in.below(math.MaxInt, "element")
		}
		for _, o := range objects[id] {
			if len(path) == 0 || room < max(o.Len, 1) || o.target && room > 1 {
				damaged("object %d does not fit its placement", id)
			}
			members = append(members, savedMember{o, room, path})
		}
		delete(objects, id)
	}
	if i := slices.IndexFunc(members, func(m savedMember) bool { return m.target }); unshared && i >= 0 {
		members[i].refuse("points into a slice that is now an array, or is owned")
	}
	return members
}

// array allocates a host array, whose element type it takes from a member that was saved as that type.
// If every such member has been dropped it returns nothing, and the other members keep their own values.
func (d *decoder) array(host savedList, members []savedMember) List {
	for _, m := range members {
		for w, p := m.wire, m.Plan; ; w, p = w.elem, p.elem {
			if w == host.wire {
				return d.budget.list(p, host.Len)
			}
			if w.kind != wireList || p.kind != reflect.Array {
				break
			}
		}
	}
	return List{}
}

// follow returns the memory in the host where a member lies, from there to the end of the innermost array. It follows
// fields by name, in migrated types too. If the field has gone it returns nothing, and the member keeps its own values.
func (d *decoder) follow(host savedList, m savedMember) List {
	w, l := host.wire, host.List
	if l.Data == nil || l.Plan.size == 0 {
		return List{}
	}
	d.place = m.place
	for i, step := range m.path {
		if i > 0 {
			if w.kind == wireStruct && l.Plan.kind == reflect.Struct && step < len(w.fields) {
				f := d.matcher.bind(w, l.Plan).fields[step]
				if f == nil {
					return List{}
				}
				w, l = w.fields[step].typ, List{f.plan, unsafe.Add(l.Data, f.offset), 1}
				continue
			}
			if w.kind != wireList || l.Plan.kind != reflect.Array {
				if d.matcher.migration(w, l.Plan) != nil || d.isRemoved(l.Plan) {
					return List{}
				}
				d.refuse("points into an array that is one no longer")
			}
			w, l = w.elem, List{l.Plan.elem, l.Data, l.Plan.count}
		}
		if step >= l.Len {
			d.refuse("points past the end of an array")
		}
		l.Data, l.Len = l.at(step), l.Len-step
	}
	return l
}
