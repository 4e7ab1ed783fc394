package hosting

// mostLoans is how many pointers of one type are remembered.
const mostLoans = 16

// Loans remembers whose pointers Get has handed out last, outside parallel loops and since the store
// settled. A row is stamped when its pointer is taken and may be written later, so these are the rows
// to look at again after a tracker is drained in the middle of a hook. Entities are given by their Bits.
type Loans struct {
	entities [mostLoans]uint64
	count    uint
}

// Note records a pointer.
func (l *Loans) Note(entity uint64) {
	if l.count == 0 || l.entities[(l.count-1)%mostLoans] != entity {
		l.entities[l.count%mostLoans] = entity
		l.count++
	}
}

// IsEmpty reports whether no pointer is remembered.
func (l *Loans) IsEmpty() bool { return l.count == 0 }

// Forget empties the record.
func (l *Loans) Forget() { l.count = 0 }

// Entities returns those that are remembered. The slice is valid until the next Note.
func (l *Loans) Entities() []uint64 { return l.entities[:min(l.count, mostLoans)] }
