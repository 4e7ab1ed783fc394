// Command genquery writes the queries and spawners of package ecs, a file for each number of component types,
// into the current directory. Run it with go generate ./ecs.
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/format"
	"log"
	"os"
	"strings"
	"text/template"
)

// letters names the type parameters, and so sets how many a query can have.
const letters = "ABCDEFGH"

//go:embed query.tmpl
var source string

// arity is the number of component types in one generated file.
type arity int

// List repeats a pattern for each type, separated by commas. In the pattern, @ stands for the type's letter,
// ~ for the same in lower case and # for its place, from 0.
func (n arity) List(pattern string) string { return n.join(pattern, ", ") }

// Lines is List with a line for each type.
func (n arity) Lines(pattern string) string { return n.join(pattern, "\n") }

func (n arity) join(pattern, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		letter := letters[i : i+1]
		parts[i] = strings.NewReplacer("@", letter, "~", strings.ToLower(letter), "#", fmt.Sprint(i)).Replace(pattern)
	}
	return strings.Join(parts, separator)
}

func (n arity) fileName() string { return fmt.Sprintf("query%d_gen.go", n) }

func (n arity) generate() ([]byte, error) {
	t, err := template.New("query").Parse(source)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := t.Execute(&out, n); err != nil {
		return nil, err
	}
	return format.Source(out.Bytes())
}

func main() {
	for n := arity(1); int(n) <= len(letters); n++ {
		code, err := n.generate()
		if err == nil {
			err = os.WriteFile(n.fileName(), code, 0o644)
		}
		if err != nil {
			log.Fatalf("genquery: %s: %v", n.fileName(), err)
		}
	}
}
