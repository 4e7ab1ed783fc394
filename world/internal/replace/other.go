//go:build !unix

package replace

import (
	"io/fs"
	"os"
)

func openExisting(path string) (*os.File, error) { return os.OpenFile(path, os.O_WRONLY, 0) }

// copyOwner does nothing, since package os knows owners only on Unix.
func copyOwner(*os.File, fs.FileInfo) error { return nil }
