package shape

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/geometry"
)

// ReadOBJ reads all the faces of a Wavefront OBJ file as one mesh, with coordinates as they are written.
//
// Polygons are cut into triangles, and may be concave or joined to holes. Normals, texture coordinates,
// colours, groups, materials, points, lines and curves are ignored, and no other file is opened.
// The text may be UTF-8, UTF-16 with a byte order mark, or any superset of ASCII, with any line endings.
//
// A malformed file gets an error with the line number, and so does one whose mesh would be incomplete:
// one that has a free-form surface, or calls another file. An error from r is wrapped.
func ReadOBJ(r io.Reader) (*Mesh, error) {
	m, err := readOBJ(r, geometry.MaxItems)
	if err != nil {
		return nil, fmt.Errorf("shape.ReadOBJ: %w", err)
	}
	return (*Mesh)(m), nil
}

// readOBJ stops as soon as there are more than most vertices or triangles.
func readOBJ(r io.Reader, most int) (*geometry.Mesh, error) {
	text, err := newStatementReader(r)
	if err != nil {
		return nil, err
	}
	var file objFile
	var malformed error
	for malformed == nil && text.next() {
		malformed = file.add(text.words)
		if malformed == nil && max(len(file.vertices), file.triangleCount()) > most {
			malformed = fmt.Errorf("line %d: there are more than %d vertices or triangles; split the mesh into several", text.line, most)
		}
	}
	// A failed read cuts a line short, and that is not the file's fault.
	if err := text.err(); err != nil {
		return nil, err
	}
	if malformed != nil {
		return nil, malformed
	}
	triangles, err := file.triangles()
	if err != nil {
		return nil, err
	}
	return geometry.NewMesh(file.vertices, triangles)
}

// objFile is what has been read so far. Faces are cut up at the end, as they may come before their vertices.
type objFile struct {
	vertices []geom.Vec3
	corners  []int   // of all faces
	sizes    []int32 // how many corners each face has
	ahead    []forwardReference
}

// forwardReference is a use of a vertex that had not been read yet, and later than any such before it.
type forwardReference struct{ number, line int }

func (f *objFile) add(words []word) error {
	switch keyword := words[0]; {
	case keyword.is("v"):
		return f.addVertex(words)
	case keyword.isFace():
		return f.addFace(words)
	case slices.ContainsFunc([]string{"surf", "bsp", "bzp", "cdp"}, keyword.is): // the last three are the older form
		return keyword.errorf("is a free-form surface, which has no triangles; tessellate it, or export it as a polygon mesh")
	case keyword.is("call"):
		return keyword.errorf("takes in another file, and none is opened; export the whole mesh as one file")
	case !keyword.isKeyword():
		return keyword.errorf("is not an OBJ statement; a line must start with a keyword, such as v or f, and a space")
	}
	return nil
}

func (f *objFile) addVertex(words []word) error {
	var p [3]float64
	for i, w := range words[1:] {
		x, err := strconv.ParseFloat(string(w.text), 64)
		switch {
		case err != nil && bytes.ContainsRune(w.text, ','):
			return w.errorf("is not a number; write decimals with a point, and put only spaces between numbers")
		case err != nil && !errors.Is(err, strconv.ErrRange):
			return w.errorf("is not a number")
		case slices.ContainsFunc(w.text, func(c byte) bool { return c == '_' || c == 'x' || c == 'X' }): // ParseFloat takes Go's forms too
			return w.errorf("is not a number; write it in decimal, with no underscores")
		case i < len(p): // a weight or a colour may follow
			p[i] = x
		}
	}
	if len(words) < 4 {
		return fmt.Errorf("line %d: a vertex needs 3 coordinates, and this one has %d", words[0].line, len(words)-1)
	}
	v := geom.Vec3{X: p[0], Y: p[1], Z: p[2]}
	if err := geometry.CheckPoint(v); err != nil {
		return fmt.Errorf("line %d: the vertex %w", words[0].line, err)
	}
	f.vertices = append(f.vertices, v)
	return nil
}

func (f *objFile) addFace(words []word) error {
	for _, w := range words[1:] {
		number, ok := vertexNumber(w.text)
		switch {
		case !ok:
			return w.errorf("is not a corner of a face; write whole numbers as v, v/vt, v//vn or v/vt/vn")
		case number == 0:
			return w.errorf("uses vertex 0, but vertices are numbered from 1")
		case number < -len(f.vertices):
			return w.errorf("counts back past the first vertex; only %d come before it", len(f.vertices))
		case number < 0:
			number += len(f.vertices) + 1
		case number > len(f.vertices) && (len(f.ahead) == 0 || number > f.ahead[len(f.ahead)-1].number):
			f.ahead = append(f.ahead, forwardReference{number, w.line})
		}
		f.corners = append(f.corners, number-1)
	}
	if len(words) < 4 {
		return fmt.Errorf("line %d: a face needs at least 3 corners, and this one has %d", words[0].line, len(words)-1)
	}
	f.sizes = append(f.sizes, int32(len(words)-1))
	return nil
}

// vertexNumber reads v, v/vt, v//vn or v/vt/vn.
func vertexNumber(corner []byte) (number int, ok bool) {
	slash := []byte{'/'}
	vertex, rest, _ := bytes.Cut(corner, slash)
	texture, normal, _ := bytes.Cut(rest, slash)
	for _, unused := range [...][]byte{texture, normal} {
		if len(unused) > 0 {
			if _, err := strconv.Atoi(string(unused)); err != nil {
				return 0, false
			}
		}
	}
	number, err := strconv.Atoi(string(vertex))
	return number, err == nil
}

func (f *objFile) triangleCount() int { return len(f.corners) - 2*len(f.sizes) }

func (f *objFile) triangles() ([][3]int, error) {
	if len(f.sizes) == 0 {
		return nil, fmt.Errorf("the file has %d vertices and no faces (lines that start with f); export it as a polygon mesh in OBJ format", len(f.vertices))
	}
	if i := slices.IndexFunc(f.ahead, func(r forwardReference) bool { return r.number > len(f.vertices) }); i >= 0 {
		return nil, fmt.Errorf("line %d: the face uses vertex %d, but the file has only %d", f.ahead[i].line, f.ahead[i].number, len(f.vertices))
	}
	var cutter geometry.Triangulator
	triangles := make([][3]int, 0, f.triangleCount())
	corners := f.corners
	for _, size := range f.sizes {
		triangles = cutter.Append(triangles, f.vertices, corners[:size])
		corners = corners[size:]
	}
	return triangles, nil
}
