package shape

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine is the longest line, in bytes, with those that continue it: room for a polygon of a million corners.
// It stops a stream that has no line endings from taking all memory.
const maxLine = 1 << 25

var (
	errLongLine = fmt.Errorf("it is over %d bytes long; this does not look like an OBJ file", maxLine)
	errNUL      = errors.New("it holds a NUL, so the file is damaged, binary, UTF-32, or UTF-16 with no byte order mark; save it as UTF-8")
)

// word is a keyword or an argument of an OBJ statement.
type word struct {
	text []byte
	line int
}

// is reports whether w is the given keyword, in either case.
func (w word) is(keyword string) bool {
	return len(w.text) == len(keyword) && bytes.EqualFold(w.text, []byte(keyword))
}

// isFace reports whether w begins a face. Older exporters write fo, for a face's outline.
func (w word) isFace() bool { return w.is("f") || w.is("fo") }

// isKeyword reports whether w could name a statement. Exporters invent their own, so any name will do
// but for a vertex or a face that has run into its first number: to skip that would change the mesh.
func (w word) isKeyword() bool {
	for i, c := range w.text {
		letter, digit := c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_', c >= '0' && c <= '9'
		if before := (word{text: w.text[:i]}); !letter && (!digit || i == 0 || before.is("v") || before.isFace()) {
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
	refusal error // what shows that the current line is not OBJ text
	scanned int   // bytes of an unfinished line that are known to hold no line ending
}

func newStatementReader(r io.Reader) (*statementReader, error) {
	if r == nil {
		return nil, errors.New("the reader is nil")
	}
	s := &statementReader{lines: bufio.NewScanner(transform.NewReader(r, encoding.BOMOverride(transform.Nop)))}
	s.lines.Buffer(make([]byte, 64<<10), maxLine)
	s.lines.Split(s.splitLine)
	return s, nil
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
	if end == len(data) {
		return advance, bytes.TrimRight(data, "\x00"), nil // padding after the last line
	}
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
		length += len(s.lines.Bytes())
		if length > maxLine {
			s.refusal = errLongLine
			return false
		}
		if bytes.IndexByte(s.lines.Bytes(), 0) >= 0 {
			s.refusal = errNUL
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
	return len(words) >= least && (words[0].is("v") || words[0].isFace())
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

// isBlank reports whether c parts words. Besides spaces, that takes in the end-of-file mark
// of DOS and byte order marks, which files that were joined together have in the middle.
func isBlank(c rune) bool {
	return unicode.IsSpace(c) || c == '\x1a' || c == '\ufeff' || c == '\u200b'
}

// err returns what stopped the reading, if not the end of the text.
func (s *statementReader) err() error {
	err := s.lines.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", s.line+1, errLongLine)
	}
	if err == nil && s.refusal != nil {
		return fmt.Errorf("line %d: %w", s.line, s.refusal)
	}
	return err
}
