package world_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Players have files like these. If one no longer opens, mend the code. A new format gets a new file, and a new line here.
func TestFixturesAreNeverRewritten(t *testing.T) {
	pinned := map[string]string{
		"testdata/heightfields.save":   "a5593cabd457b9e0c556c997679e02bce073b344390548c5bff8d9c06b0aebea",
		"testdata/version1.save":       "dca34b9d44138e14931472e4eb4af2933ca8366818c4f935917a8067223628ba",
		"testdata/version1_types.save": "964286d8dd02c5e57e5397a307bae53783b7fc250d6625b5529905a4a38c5d9a",
		"testdata/version2.save":       "ee3a95dc52dd9ec64845fc9ea8276895b224e96619a35d264067c1e74342a0b1",
		"replay/testdata/v1.replay":    "4f285009ca000f4a01275716a3bfaafda9166bfdf0c0672981a424e6bdc8d334",
	}
	found := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Base(path.Dir(name)) != "testdata" {
			return err
		}
		file, err := os.ReadFile(name)
		found[name] = fmt.Sprintf("%x", sha256.Sum256(file))
		return err
	}))
	assert.Equal(t, pinned, found, "the SHA-256 of each fixture")
}
