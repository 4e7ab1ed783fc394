package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fulcrum/fulcrum/internal/scenes"
)

type listCommand struct{}

func (listCommand) Run(c console) error {
	table := newTable(c.stdout)
	for _, s := range scenes.All() {
		fmt.Fprintf(table, "%s\t%s\n", s.Name, s.About)
	}
	fmt.Fprint(table, "\nRun one:\tdemo run marbles\nChange the frame rate:\tdemo compare spring\nSee every flag:\tdemo run --help\n")
	return table.Flush()
}

// findScene returns the scene of that name, or an error that suggests the nearest.
func findScene(name string) (scenes.Scene, error) {
	if s, ok := scenes.Find(name); ok {
		return s, nil
	}
	typed := strings.ToLower(name)
	nearest := slices.MinFunc(scenes.All(), func(a, b scenes.Scene) int { return edits(typed, a.Name) - edits(typed, b.Name) })
	return scenes.Scene{}, fmt.Errorf("there is no scene %q; did you mean %q? \"demo list\" shows them all", name, nearest.Name)
}

// edits returns the Levenshtein distance between two words.
func edits(a, b string) int {
	row := make([]int, len(b)+1) // from the part of a so far to each prefix of b
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
