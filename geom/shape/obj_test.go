package shape_test

import (
	"encoding/binary"
	"encoding/csv"
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

const (
	threeVertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

	// landing is an L of area 3 that a fan from its first corner would overrun, and a triangle of area 0.5.
	landing = `# a landing
mtllib missing.mtl
v 2 0 1
v 1 0 1
v 1 0 2
v 0 0 2
v 0 0 0
v 2 0 0
vt 0 0
vn 0 1 0
f 1/1/1 2/1/1 3/1/1 4/1/1 5/1/1 6/1/1
g Geländer
v 2 1.0e0 +0
f -1 -2//1 1/1
l 1 2
`
)

func read(t *testing.T, r io.Reader) [][3]geom.Vec3 {
	t.Helper()
	m, err := shape.ReadOBJ(r)
	require.NoError(t, err)
	return slices.Collect(m.Triangles())
}

func area(triangles [][3]geom.Vec3) (sum float64) {
	for _, p := range triangles {
		sum += p[1].Sub(p[0]).Cross(p[2].Sub(p[0])).Len() / 2
	}
	return sum
}

func wide(order binary.AppendByteOrder, mark string) func(string) string {
	return func(s string) string {
		var b []byte
		for _, unit := range utf16.Encode([]rune(mark + s)) {
			b = order.AppendUint16(b, unit)
		}
		return string(b)
	}
}

func replacing(pattern, with string) func(string) string {
	re := regexp.MustCompile(pattern)
	return func(s string) string { return re.ReplaceAllString(s, with) }
}

// spellings are ways to write a file that must not change its mesh.
func spellings() map[string]func(string) string {
	return map[string]func(string) string{
		"CRLF":             replacing("\n", "\r\n"),
		"CR":               replacing("\n", "\r"),
		"BOM":              func(s string) string { return "\ufeff" + s },
		"UTF-16LE":         wide(binary.LittleEndian, "\ufeff"),
		"UTF-16BE":         wide(binary.BigEndian, "\ufeff"),
		"outlines":         replacing(`(?m)^f `, "fo "),
		"tabs":             replacing(" ", "\t"),
		"no-break spaces":  replacing(" ", " \u00a0"),
		"indented":         replacing("\n", " \n\n  "),
		"colours":          replacing(`(?m)^v .*`, "$0 0.5 0.25 1"),
		"weights":          replacing(`(?m)^v .*`, "$0 1.0"),
		"continued":        replacing(`(?m)^([vf] +\S+) `, "$1 \\\r\n\\ \n"),
		"comments":         replacing(`(?m)^[vf] .*`, `$0# see C:\models\`),
		"Windows paths":    replacing(`(?m)^[vf] .*`, "mtllib C:\\models\\\n$0"),
		"curves":           func(s string) string { return s + "\ncstype bezier\nvp 1 2\ncurv2 1 \\\n 2 3\nend\np 1\ns1\n" },
		"no final newline": strings.TrimSpace,
		"padding":          func(s string) string { return s + "\x1a\x00\x00" },
		"a very long line": func(s string) string { return "#" + strings.Repeat("x", 200000) + "\n" + s },
		"upper case":       replacing(`(?m)^v `, "V "),
	}
}

func TestOBJReadsTheSameHoweverItIsSaved(t *testing.T) {
	want := read(t, strings.NewReader(landing))
	require.Len(t, want, 5)
	require.Equal(t, 3.5, area(want))
	for name, spell := range spellings() {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, want, read(t, strings.NewReader(spell(landing))))
			assert.Equal(t, want, read(t, iotest.OneByteReader(strings.NewReader(spell(landing)))))
		})
	}
}

func TestOBJFaceMayComeBeforeItsVertices(t *testing.T) {
	assert.Equal(t, 0.5, area(read(t, strings.NewReader("f 1 2 3\n"+threeVertices))))
}

func TestReferenceMeshesHaveTheirTrianglesAndArea(t *testing.T) {
	meshes := os.DirFS("../../../shared/reference/meshes")
	table, err := fs.ReadFile(meshes, "expected.csv")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the reference meshes are absent")
	}
	require.NoError(t, err)
	for _, row := range must(csv.NewReader(strings.NewReader(string(table))).ReadAll())[1:] {
		t.Run(row[0], func(t *testing.T) {
			text := strings.ReplaceAll(string(must(fs.ReadFile(meshes, row[0]))), "\r", "")
			want := read(t, strings.NewReader(text))
			assert.Equal(t, must(strconv.Atoi(row[1])), len(want))
			assert.InEpsilon(t, must(strconv.ParseFloat(row[2], 64)), area(want), 0.005)
			for name, spell := range spellings() {
				if len(want) < 2000 || slices.Contains([]string{"CRLF", "BOM", "tabs", "colours", "continued"}, name) {
					assert.True(t, slices.Equal(want, read(t, strings.NewReader(spell(text)))), name)
				}
			}
		})
	}
}

func TestMalformedOBJIsRefusedWithItsLineNumber(t *testing.T) {
	for line, want := range map[string]string{
		"v 1 2":                       "line 4: a vertex needs 3 coordinates",
		"v 1 2 x":                     `line 4: "x" is not a number`,
		"v 1 2 3 f 1 2 3":             `line 4: "f" is not a number`,
		"v 1,5 2,5 3,5":               `line 4: "1,5" is not a number; write decimals with a point`,
		"v 1 nan 3":                   "line 4: the vertex is (1, NaN, 3)",
		"v 1 1e999 3":                 "line 4: the vertex is (1, +Inf, 3)",
		"v 1 1e30 3":                  "line 4: the vertex is (1, 1e+30, 3)",
		"v 1 \\\n2 \\\n-1.#IND":       `line 6: "-1.#IND" is not a number`,
		"v 1_0 2 3":                   `line 4: "1_0" is not a number`,
		"v 1 0x1p1 3":                 `line 4: "0x1p1" is not a number`,
		"v 1 2 3 -0X1P1":              `line 4: "-0X1P1" is not a number`,
		"f 1 2 0x3":                   `line 4: "0x3" is not a corner`,
		"f 1 2 0_3":                   `line 4: "0_3" is not a corner`,
		"v 1\x002 3":                  "line 4: it holds a NUL",
		"v 1\x012 3":                  `line 4: "1\x012" is not a number`,
		"# \x00\x00\x00":              "line 4: it holds a NUL",
		"fo1 2 3":                     `line 4: "fo1" is not an OBJ statement`,
		"fo 1 2":                      "line 4: a face needs at least 3 corners",
		"cstype bezier\nsurf 0 1 0 1": `line 5: "surf" is a free-form surface`,
		"bzp 1 2 3":                   `line 4: "bzp" is a free-form surface`,
		"call roof.obj":               `line 4: "call" takes in another file`,
		"v1 2 3":                      `line 4: "v1" is not an OBJ statement`,
		"1 2 3":                       `line 4: "1" is not an OBJ statement`,
		"<html>":                      `line 4: "<html>" is not an OBJ statement`,
		"f 1 2":                       "line 4: a face needs at least 3 corners",
		"f 0 1 2":                     `line 4: "0" uses vertex 0`,
		"f 1 2 4":                     "line 4: the face uses vertex 4, but the file has only 3",
		"f 1 2 -4":                    `line 4: "-4" counts back past the first vertex`,
		"f 1 2 3.0":                   `line 4: "3.0" is not a corner`,
		"f 1 2 /3":                    `line 4: "/3" is not a corner`,
		"f 1 2 3/1/1/1":               `line 4: "3/1/1/1" is not a corner`,
		"f 1 2 999999999999999999999": `line 4: "999999999999999999999" is not a corner`,
	} {
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			text := strings.ReplaceAll(threeVertices+line+"\nf 1 2 3\n", "\n", ending)
			assert.ErrorContains(t, errorOf(shape.ReadOBJ(iotest.OneByteReader(strings.NewReader(text)))), want)
		}
	}
}

func TestOBJInAnEncodingThatIsNotReadIsRefused(t *testing.T) {
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		texts := []string{wide(order, "")(landing)}
		for _, mark := range []string{"", "\ufeff"} {
			var utf32 []byte
			for _, c := range mark + landing {
				utf32 = order.AppendUint32(utf32, uint32(c))
			}
			texts = append(texts, string(utf32))
		}
		for _, text := range texts {
			assert.ErrorContains(t, errorOf(shape.ReadOBJ(strings.NewReader(text))), "line 1: it holds a NUL")
		}
	}
}

func TestOBJWithoutASurfaceIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "no faces",
		"v":                         "line 1",
		threeVertices + "l 1 2 3\n": "3 vertices and no faces",
		threeVertices + "f 1 1 2\n": "no triangle has any area",
	} {
		assert.ErrorContains(t, errorOf(shape.ReadOBJ(strings.NewReader(text))), want)
	}
	assert.ErrorContains(t, errorOf(shape.ReadOBJ(nil)), "the reader is nil")
}

func TestOBJPassesOnAReadError(t *testing.T) {
	for _, text := range []string{landing, wide(binary.LittleEndian, "\ufeff")(landing)} {
		for cut := range len(text) + 1 {
			r := io.MultiReader(strings.NewReader(text[:cut]), iotest.ErrReader(io.ErrUnexpectedEOF))
			require.ErrorIs(t, errorOf(shape.ReadOBJ(r)), io.ErrUnexpectedEOF)
		}
	}
}

func FuzzReadOBJ(f *testing.F) {
	f.Add(landing)
	f.Add(threeVertices + "v 1 1 1e-9\r\nf 1 2 \\\r3 4 1 -1 2 # tangled\nf 1 2 3\nf 3 2 1\nf 1 2 4")
	f.Add(wide(binary.BigEndian, "\ufeff")(threeVertices + "f 1 2 3"))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := shape.ReadOBJ(strings.NewReader(text))
		if err != nil {
			require.Nil(t, m)
			return
		}
		require.NoError(t, shape.Validate(m))
		lo, hi := m.Bounds()
		for corners := range m.Triangles() {
			require.Positive(t, area([][3]geom.Vec3{corners}))
			for _, p := range corners {
				require.Equal(t, p, p.Max(lo).Min(hi))
			}
		}
	})
}
