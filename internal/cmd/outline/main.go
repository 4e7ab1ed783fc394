// Outline writes the exported API of a module as Go: declarations with no comments and no bodies, in a file for each
// public package. That is a record which a person can review and apidiff can load; see .ci/api.
//
//	go run ./internal/cmd/outline FOLDER
package main

import (
	"errors"
	"fmt"
	"go/importer"
	"go/token"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const module = "github.com/fulcrum/fulcrum/"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: outline FOLDER")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(folder string) error {
	public := strings.Fields("./components/... ./ecs/... ./geom/... ./physics/... ./schedule/... ./systems/... ./world/...")
	list := exec.Command("go", append([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, public...)...)
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		return fmt.Errorf("go list: %w", err)
	}
	exports := map[string]string{}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for line := range strings.Lines(string(out)) {
		path, export, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = export
		if slices.Contains(strings.Split(path, "/"), "internal") {
			continue
		}
		p, err := packages.Import(path)
		if err != nil {
			return err
		}
		source, err := outline(p)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		file := filepath.Join(folder, strings.TrimPrefix(path, module), "api.go")
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, source, 0o666)); err != nil {
			return err
		}
	}
	return nil
}
