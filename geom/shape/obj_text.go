package shape

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// maxLine is the longest line, in bytes, with those that continue it: room for a polygon of a million corners.
// It stops a stream that has no line endings from taking all memory.
const maxLine = 1 << 25

// word is a keyword or an argument of an OBJ statement.
type word struct {
	text []byte
	line int
}

// is reports whether w is the given lower-case letter, in either case.
func (w word) is(letter byte) bool { return len(w.text) == 1 && w.text[0]|0x20 == letter }

// isKeyword reports whether w could name a statement. Exporters invent their own, so any name will do
// but for a v or an f that has run into its first number: to skip that would renumber the vertices.
func (w word) isKeyword() bool {
	for i, c := range w.text {
		letter, digit := c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_', c >= '0' && c <= '9'
		if !letter && (!digit || i == 0 || i == 1 && (w.text[0]|0x20 == 'v' || w.text[0]|0x20 == 'f')) {
			return false
		}
	}
	return true
}

// errorf returns an error that gives the line and quotes the word before the complaint.
func (w word) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %.40q %s", w.line, w.text, fmt.Sprintf(format, args...))
}

// statementReader cuts OBJ text into statements: it drops comments and joins continued lines.
type statementReader struct {
	words   []word // of the current statement, valid until the next
	lines   *bufio.Scanner
	line    int
	tooLong bool // the statement, over all its lines
	scanned int  // bytes of an unfinished line that are known to hold no line ending
}

func newStatementReader(r io.Reader) (*statementReader, error) {
	if r == nil {
		return nil, errors.New("the reader is nil")
	}
	r, err := fromUTF16(r)
	if err != nil {
		return nil, err
	}
	s := &statementReader{lines: bufio.NewScanner(r)}
	s.lines.Buffer(make([]byte, 64<<10), maxLine)
	s.lines.Split(s.splitLine)
	return s, nil
}

// fromUTF16 returns the text of r as UTF-8 if it is UTF-16, and otherwise as it is.
func fromUTF16(r io.Reader) (io.Reader, error) {
	head, err := io.ReadAll(io.LimitReader(r, 2))
	if err != nil {
		return nil, err
	}
	if len(head) < 2 {
		return bytes.NewReader(head), nil
	}
	r = io.MultiReader(bytes.NewReader(head), r)
	var order binary.ByteOrder
	switch { // a byte order mark, or an ASCII character
	case head[0] == 0xff && head[1] == 0xfe, head[0] != 0 && head[1] == 0:
		order = binary.LittleEndian
	case head[0] == 0xfe && head[1] == 0xff, head[0] == 0 && head[1] != 0:
		order = binary.BigEndian
	default:
		return r, nil
	}
	return &narrowing{wide: bufio.NewReader(r), order: order}, nil
}

// narrowing reads UTF-16 as UTF-8.
type narrowing struct {
	wide  *bufio.Reader
	order binary.ByteOrder
	text  bytes.Buffer
	err   error
}

func (n *narrowing) Read(p []byte) (int, error) {
	for n.err == nil && n.text.Len() < len(p) {
		var unit []byte
		if unit, n.err = n.wide.Peek(2); len(unit) == 2 {
			// A surrogate becomes utf8.RuneError. Only names and comments can hold one.
			n.text.WriteRune(rune(n.order.Uint16(unit)))
			_, n.err = n.wide.Discard(2)
		} else if len(unit) == 1 && !isBlank(rune(unit[0])) {
			n.text.WriteRune(utf8.RuneError) // half a character: a number may have been cut short
		}
	}
	if n.text.Len() == 0 {
		return 0, n.err
	}
	return n.text.Read(p)
}

// splitLine is a [bufio.SplitFunc] for lines that end in LF, CR or CRLF.
func (s *statementReader) splitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := s.scanned
	for end < len(data) && data[end] != '\n' && data[end] != '\r' {
		end++
	}
	advance = min(end+1, len(data))
	if !atEOF && (end == len(data) || data[end] == '\r' && advance == len(data)) || len(data) == 0 {
		s.scanned = end
		return 0, nil, nil
	}
	if advance < len(data) && data[end] == '\r' && data[advance] == '\n' {
		advance++
	}
	s.scanned = 0
	return advance, data[:end], nil
}

// next reads a statement into words, and reports whether there was one.
func (s *statementReader) next() bool {
	s.words = s.words[:0]
	for length := 0; s.lines.Scan(); {
		s.line++
		if len(s.words) == 0 {
			length = 0
		}
		if length += len(s.lines.Bytes()); length > maxLine {
			s.tooLong = true
			return false
		}
		line, continued := bytes.CutSuffix(bytes.TrimRightFunc(uncommented(s.lines.Bytes()), isBlank), []byte{'\\'})
		if continued {
			line = bytes.Clone(line) // the scanner is about to reuse its buffer
		}
		before := len(s.words)
		s.addWords(line)
		if before > 0 && !isGeometry(s.words[:before], 1) && isGeometry(s.words[before:], 4) {
			// That backslash was the end of a name or a Windows path.
			s.words, length = append(s.words[:0], s.words[before:]...), len(line)
		}
		if !continued && len(s.words) > 0 {
			break
		}
	}
	return len(s.words) > 0
}

// uncommented returns line up to its comment. Microsoft's C library writes NaN and infinity
// as 1.#QNAN and 1.#INF, which must not pass for the number 1 and a comment.
func uncommented(line []byte) []byte {
	code, comment, _ := bytes.Cut(line, []byte{'#'})
	if bytes.HasSuffix(code, []byte("1.")) && len(comment) > 0 && bytes.IndexByte([]byte("IQS"), comment[0]) >= 0 {
		return line
	}
	return code
}

// isGeometry reports whether words are a vertex or a face, and at least so many.
func isGeometry(words []word, least int) bool {
	return len(words) >= least && (words[0].is('v') || words[0].is('f'))
}

func (s *statementReader) addWords(line []byte) {
	start := 0
	for i := 0; i < len(line); {
		c, size := rune(line[i]), 1
		if c >= utf8.RuneSelf {
			c, size = utf8.DecodeRune(line[i:])
		}
		if isBlank(c) {
			if i > start {
				s.words = append(s.words, word{line[start:i], s.line})
			}
			start = i + size
		}
		i += size
	}
	if start < len(line) {
		s.words = append(s.words, word{line[start:], s.line})
	}
}

// isBlank reports whether c parts words. Besides spaces, that takes in NUL padding, the end-of-file
// mark of DOS, and byte order marks, which files that were joined together have in the middle.
func isBlank(c rune) bool {
	return c <= ' ' || c >= utf8.RuneSelf && (c == '\ufeff' || c == '\u200b' || unicode.IsSpace(c))
}

// err returns what stopped the reading, if not the end of the text.
func (s *statementReader) err() error {
	err := s.lines.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		s.line, s.tooLong = s.line+1, true
	}
	if s.tooLong {
		return fmt.Errorf("line %d: it is over %d bytes long; this does not look like an OBJ file", s.line, maxLine)
	}
	return err
}
