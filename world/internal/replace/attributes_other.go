//go:build !linux && !darwin

package replace

import "os"

func copyAttributes(*os.File, string) {}
