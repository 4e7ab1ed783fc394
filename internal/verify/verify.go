// Package verify is the vocabulary in which a package checks data of its own that has come from a file.
//
// The checks are in files named verify*.go, beside the data. They are ordinary Go that follows the data's indices, so
// the language's bounds checks are part of them: an index that is out of range fails [Run] as a broken rule does.
// A check may use unsafe code only on what it has verified already.
package verify

import (
	"errors"
	"runtime"
)

// A broken rule ends a run of checks.
type broken string

// Run returns an error for the first rule that checks finds broken.
func Run(checks func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case broken:
			err = errors.New(string(cause))
		case runtime.Error:
			err = errors.New("an index leads nowhere")
		default:
			panic(cause)
		}
	}()
	checks()
	return nil
}

// That ends the run with a complaint unless a rule holds.
func That(holds bool, complaint string) {
	if !holds {
		panic(broken(complaint))
	}
}

// Below checks that indices are from 0 up to, but not including, length.
func Below[I ~int | ~int32 | ~uint8 | ~uint32](length int, complaint string, indices ...I) {
	for _, i := range indices {
		That(i >= 0 && int64(i) < int64(length), complaint)
	}
}

// Owners checks that each element of an array has exactly one owner. That also ends any walk round a cycle.
type Owners struct {
	owned     []bool
	left      int
	complaint string
}

// NewOwners returns the Owners of an array, none of whose elements is claimed yet.
func NewOwners(length int, complaint string) *Owners {
	return &Owners{make([]bool, length), length, complaint}
}

// Claim gives an element its owner.
func (o *Owners) Claim(i int32) {
	That(o.IsUnclaimed(i), o.complaint)
	o.owned[i] = true
	o.left--
}

// IsUnclaimed reports whether i is an element that has no owner yet.
func (o *Owners) IsUnclaimed(i int32) bool { return i >= 0 && int(i) < len(o.owned) && !o.owned[i] }

// Done checks that every element has been claimed.
func (o *Owners) Done() { That(o.left == 0, o.complaint) }

// Pool returns the Owners of an array whose first element and vacant ones belong to the array itself.
func Pool[I ~int32](length int, vacant []I, complaint string) *Owners {
	o := NewOwners(length, complaint)
	if length > 0 {
		o.Claim(0)
	}
	for _, i := range vacant {
		o.Claim(int32(i))
	}
	return o
}
