package shape

import (
	"bufio"
	"bytes"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestEndlessOBJIsRefusedAtALimit(t *testing.T) {
	for text, want := range map[string]string{
		"v 1 2 3\n":   "line 1001: there are more than 1000 vertices or triangles",
		"f 1 2 3 4\n": "line 501: there are more than 1000 vertices or triangles",
		"\xff\xfev\x00 \x001\x00 \x002\x00 \x003\x00\n\x00": "line 1001: there are more than 1000",
		"not text":                            "line 1: it is over 33554432 bytes long",
		strings.Repeat("x", 1<<20-1) + "\\\n": "line 33: it is over 33554432 bytes long",
	} {
		_, err := readOBJ(&endless{text: strings.Repeat(text, 1+4096/len(text))}, 1000)
		assert.ErrorContains(t, err, want)
	}
}

// terrainOBJ returns rolling hills of about that many triangles.
func terrainOBJ(triangles int) []byte {
	var file bytes.Buffer
	out, side := bufio.NewWriter(&file), int(math.Sqrt(float64(triangles)/2))+1
	for i := range side * side {
		x, z := float64(i%side), float64(i/side)
		fmt.Fprintf(out, "v %.4f %.4f %.4f\n", x, 3*math.Sin(x/7)*math.Cos(z/11), z)
	}
	for v := 1; v <= side*(side-1); v++ {
		if v%side != 0 {
			fmt.Fprintf(out, "f %d %d %d\nf %d %d %d\n", v, v+side, v+1, v+1, v+side, v+side+1)
		}
	}
	_ = out.Flush()
	return file.Bytes()
}

// BenchmarkReadLargeOBJ reports its costs by the triangle, so they are level if they are in proportion to the file.
func BenchmarkReadLargeOBJ(b *testing.B) {
	for _, triangles := range []int{1_000_000, 10_000_000} {
		b.Run(fmt.Sprint(triangles), func(b *testing.B) {
			file := terrainOBJ(triangles)
			var before, after runtime.MemStats
			var mesh *Mesh
			var err error
			runtime.GC()
			runtime.ReadMemStats(&before)
			for b.Loop() {
				mesh, err = ReadOBJ(bytes.NewReader(file))
				require.NoError(b, err)
			}
			runtime.GC()
			runtime.ReadMemStats(&after)
			each := 1 / float64(mesh.data().Len())
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)*each, "ns/triangle")
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N)*each, "B-allocated/triangle")
			b.ReportMetric(float64(after.HeapAlloc-before.HeapAlloc)*each, "B-kept/triangle")
			runtime.KeepAlive(file)
			runtime.KeepAlive(mesh)
		})
	}
}
