//go:build unix

package cliffs

import (
	"syscall"
	"time"
)

// now returns the processor time that this process has used, which other programs do not add to.
func now() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
