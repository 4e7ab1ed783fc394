//go:build linux || darwin

package replace

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// copyAttributes gives a new file those extended attributes of an old one that it may. On Linux the access control list is one.
func copyAttributes(f *os.File, old string) {
	names := sized(func(into []byte) (int, error) { return unix.Listxattr(old, into) })
	for name := range strings.FieldsFuncSeq(string(names), func(r rune) bool { return r == 0 }) {
		value := sized(func(into []byte) (int, error) { return unix.Getxattr(old, name, into) })
		_ = unix.Fsetxattr(int(f.Fd()), name, value, 0)
	}
}

// sized returns the result of a call that tells its size when given no room, or nil if it fails.
func sized(call func(into []byte) (int, error)) []byte {
	size, err := call(nil)
	if err != nil {
		return nil
	}
	result := make([]byte, size)
	size, err = call(result)
	if err != nil || size > len(result) {
		return nil
	}
	return result[:size]
}
