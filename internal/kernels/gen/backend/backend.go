// Package backend says what a back end of the kernel generator is given. Each back end is a package
// in this folder with a function Write(*Package) error, which the generator's main function lists.
package backend

import (
	"fmt"
	"go/format"
	"os"
	"path/filepath"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
)

// Package is a Go package that is to receive kernels.
type Package struct {
	Name, Dir string
	// Each of the Programs becomes a function with its Signature. Its name is the program's, plus the back end's suffix.
	Programs []*ir.Program
	// Portable programs are record kernels that are given just one record of each table, so only the portable back end writes them.
	Portable []*ir.Program
	// Dispatch returns the Go source of the tables that list the functions with a suffix.
	Dispatch func(suffix string) string
	// Common is Go source that every build needs. The portable back end writes it.
	Common string
}

// WriteGo formats Go source, and writes it to a file in the package.
func (p *Package) WriteGo(file, source string) error {
	formatted, err := format.Source([]byte(source))
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return os.WriteFile(filepath.Join(p.Dir, file), formatted, 0o644)
}
