package main

import (
	"encoding/json"
	"io"
	"math"
	"strconv"
	"text/tabwriter"

	"github.com/fulcrum/fulcrum/internal/scenes"
)

func newTable(out io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(out, 0, 0, 3, ' ', 0) }

func printJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// figure is a scenes.Figure that can be printed.
type figure struct{ scenes.Figure }

func (f figure) label() string {
	if f.Unit == "" {
		return f.Name
	}
	return f.Name + " (" + f.Unit + ")"
}

// format writes a value of the figure: a count in full, a large distance to the millimetre, and the rest to five digits.
func (f figure) format(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return "none"
	case size < 1e10 && v == math.Round(v):
		return strconv.FormatInt(int64(v), 10)
	case size < 1e10 && size >= 100:
		return strconv.FormatFloat(v, 'f', 3, 64)
	}
	return strconv.FormatFloat(v, 'g', 5, 64)
}

// MarshalJSON writes null for a number that is not finite, which JSON cannot hold.
func (f figure) MarshalJSON() ([]byte, error) {
	finite := func(v float64) *float64 {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
		return &v
	}
	out := struct {
		Name      string   `json:"name"`
		Unit      string   `json:"unit"`
		Value     *float64 `json:"value"`
		Right     *float64 `json:"right,omitempty"`
		Tolerance *float64 `json:"tolerance,omitempty"`
	}{Name: f.Name, Unit: f.Unit, Value: finite(f.Value)}
	if f.Known {
		out.Right, out.Tolerance = finite(f.Right), finite(f.Tolerance)
	}
	return json.Marshal(out)
}
