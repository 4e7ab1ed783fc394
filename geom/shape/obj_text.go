package shape

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// maxLine is the longest line, in bytes. It only stops an endless stream from taking all memory.
const maxLine = 1 << 30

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
	scanned int // bytes of an unfinished line that are known to hold no line ending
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
	wide, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	text := make([]byte, 0, len(wide)/2)
	for ; len(wide) >= 2; wide = wide[2:] {
		c := rune(order.Uint16(wide))
		if utf16.IsSurrogate(c) {
			c = utf8.RuneError // only names and comments can hold one
		}
		text = utf8.AppendRune(text, c)
	}
	if len(wide) > 0 && !isBlank(rune(wide[0])) {
		text = utf8.AppendRune(text, utf8.RuneError) // half a character: a number may have been cut short
	}
	return bytes.NewReader(text), nil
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
	for s.lines.Scan() {
		s.line++
		line, continued := bytes.CutSuffix(bytes.TrimRightFunc(uncommented(s.lines.Bytes()), isBlank), []byte{'\\'})
		if continued {
			line = bytes.Clone(line) // the scanner is about to reuse its buffer
		}
		before := len(s.words)
		s.addWords(line)
		if before > 0 && !isGeometry(s.words[:before], 1) && isGeometry(s.words[before:], 4) {
			// That backslash was the end of a name or a Windows path.
			s.words = append(s.words[:0], s.words[before:]...)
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
		return fmt.Errorf("line %d: it is over %d bytes long; this does not look like an OBJ file", s.line+1, maxLine)
	}
	return err
}
