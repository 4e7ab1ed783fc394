package ecs

// mostLent is how many pointers of one type are remembered.
const mostLent = 16

// lent remembers whose pointers Get handed out last.
type lent struct {
	entities [mostLent]Entity
	count    uint
}

func (l *lent) note(e Entity) {
	if l.count == 0 || l.entities[(l.count-1)%mostLent] != e {
		l.entities[l.count%mostLent] = e
		l.count++
	}
}

// Lent returns the entities of the last 16 pointers that [Get] has handed out since [Store.Settle], outside
// parallel loops. A row is stamped when its pointer is taken and may be written later, so these are the rows
// to look at again after a [Tracker.Drain] in the middle of a hook. The first call starts the record.
// The slice must not be written to, and is valid until the next Get.
func (a Accessor[T]) Lent() []Entity {
	k := a.kind
	if k.lent == nil {
		a.store.forbidInParallel("The first Lent", "call it before the loop")
		k.lent = new(lent)
		a.store.lent = append(a.store.lent, k.lent)
	}
	return k.lent.entities[:min(k.lent.count, mostLent)]
}
