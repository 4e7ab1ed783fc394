package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const root = "../.."

// page is a Markdown file.
type page struct {
	path  string // from the root of the module
	prose string // all that is outside fences
	code  []block
}

// block is some fenced Go, and the line that it starts on.
type block struct {
	line int
	text string
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, path))
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// glob returns the paths that match, from the root of the module.
func glob(t *testing.T, patterns ...string) (paths []string) {
	t.Helper()
	for _, pattern := range patterns {
		found, err := filepath.Glob(filepath.Join(root, pattern))
		require.NoError(t, err)
		for _, path := range found {
			paths = append(paths, strings.TrimPrefix(filepath.ToSlash(path), root+"/"))
		}
	}
	require.NotEmpty(t, paths)
	return paths
}

var fence = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

func readPage(t *testing.T, path string) page {
	t.Helper()
	text := read(t, path)
	p := page{path: path, prose: fence.ReplaceAllString(text, "")}
	for _, at := range fence.FindAllStringSubmatchIndex(text, -1) {
		if text[at[2]:at[3]] == "go" {
			p.code = append(p.code, block{1 + strings.Count(text[:at[4]], "\n"), text[at[4]:at[5]]})
		}
	}
	return p
}

func pages(t *testing.T) (all []page) {
	t.Helper()
	for _, path := range glob(t, "README.md", "docs/*.md", "benchmarks/*.md", "examples/*/*.md") {
		all = append(all, readPage(t, path))
	}
	return all
}

var (
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`) // with no scheme
	codeSpan    = regexp.MustCompile("`[^`]*`")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors returns what GitHub calls the page's headings.
func (p page) anchors() (all []string) {
	for _, h := range heading.FindAllStringSubmatch(p.prose, -1) {
		all = append(all, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
	}
	return all
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, p := range pages(t) {
		for _, l := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, ""), -1) {
			target := p.path
			if l[1] != "" {
				target = filepath.Join(filepath.Dir(p.path), l[1])
			}
			if _, err := os.Stat(filepath.Join(root, target)); assert.NoError(t, err, p.path) && l[2] != "" {
				assert.Contains(t, readPage(t, target).anchors(), l[2], "%s links to %s", p.path, target)
			}
		}
	}
}

func TestReadmeLeadsToEveryPage(t *testing.T) {
	readme := read(t, "README.md")
	for _, path := range glob(t, "docs/*.md") {
		assert.True(t, strings.Contains(readme, "]("+path+")"), "the README has no link to %s", path)
	}
}
