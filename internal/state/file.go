package state

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
)

// Version is that of the format which Encode writes. Decode reads it and all before it.
const Version = 2

// Every version begins with the same header: the magic, the version, the body's length, and a checksum of those.
const (
	magic      = "FULCRUM\x1a"
	versionAt  = len(magic)
	lengthAt   = versionAt + 4
	checksumAt = lengthAt + 8
	headerSize = checksumAt + 4
)

// longestBody, 16 GiB where memory can be that large, is some five million rigid bodies in contact.
const longestBody = min(1<<34, math.MaxInt-4)

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

// writeFile writes a body, which comes in parts, between its header and its checksum.
func writeFile(out io.Writer, parts ...[]byte) error {
	var length uint64
	var sum uint32
	for _, part := range parts {
		length, sum = length+uint64(len(part)), crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), part)
	}
	if length > longestBody {
		return fmt.Errorf("the save would have %d bytes, and may have at most %d; keep large data in files of its own", length, longestBody)
	}
	order := binary.LittleEndian
	head := order.AppendUint64(order.AppendUint32([]byte(magic), Version), length)
	head = order.AppendUint32(head, checksum(head))
	for _, part := range append(append([][]byte{head}, parts...), order.AppendUint32(nil, sum)) {
		if _, err := out.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// readFile returns a file's body and version, and reads nothing beyond the file. Its memory grows
// with the bytes that arrive, not with the length that the header claims.
func readFile(in io.Reader) (body []byte, version uint32, err error) {
	var head [headerSize]byte
	order := binary.LittleEndian
	n, err := io.ReadFull(in, head[:])
	version, length := order.Uint32(head[versionAt:]), order.Uint64(head[lengthAt:])
	switch seen := min(n, len(magic)); {
	case string(head[:seen]) != magic[:seen]:
		return nil, 0, errors.New("this is not a saved world, or its first bytes are damaged")
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, 0, fmt.Errorf("the save is cut short, within its header: %w", io.ErrUnexpectedEOF)
	case err != nil:
		return nil, 0, err
	case order.Uint32(head[checksumAt:]) != checksum(head[:checksumAt]):
		return nil, 0, errors.New("the save is damaged: the checksum of its header, which holds its version and length, is wrong")
	case version > Version:
		return nil, 0, fmt.Errorf("the save has format version %d, and this program reads up to %d; open it with a newer release", version, Version)
	case version == 0:
		return nil, 0, errors.New("the save is damaged: it claims version 0")
	case length > longestBody:
		return nil, 0, fmt.Errorf("the save claims a length of %d bytes, and may have at most %d", length, longestBody)
	}
	var rest bytes.Buffer
	if got, err := io.CopyN(&rest, in, int64(length)+4); errors.Is(err, io.EOF) {
		return nil, 0, fmt.Errorf("the save is cut short: it claims a length of %d bytes, and has %d: %w", length+4, got, io.ErrUnexpectedEOF)
	} else if err != nil {
		return nil, 0, err
	}
	body = rest.Bytes()[:length]
	if order.Uint32(rest.Bytes()[length:]) != checksum(body) {
		return nil, 0, errors.New("the save is damaged: its checksum is wrong")
	}
	return body, version, nil
}

// failure is the panic with which encoding and decoding give up.
type failure struct{ error }

func fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

// catch is deferred, and turns a failure into an error.
func catch(err *error) {
	switch value := recover().(type) {
	case nil:
	case failure:
		*err = value.error
	default:
		panic(value)
	}
}

func damaged(format string, args ...any) { fail("the save is damaged: "+format, args...) }

// output is part of a body that is being written.
type output []byte

func (o *output) uint(v uint64) { *o = binary.AppendUvarint(*o, v) }

func (o *output) count(n int) { o.uint(uint64(n)) }

func (o *output) flag(set bool) {
	if set {
		o.uint(1)
	} else {
		o.uint(0)
	}
}

func (o *output) text(s string) {
	o.count(len(s))
	*o = append(*o, s...)
}

// input is what is left of part of a body.
type input []byte

func (in *input) take(n int) []byte {
	if n > len(*in) {
		damaged("a value runs past the end of its part")
	}
	taken := (*in)[:n]
	*in = (*in)[n:]
	return taken
}

func (in *input) uint() uint64 {
	v, n := binary.Uvarint(*in)
	if n <= 0 {
		damaged("a number is cut short or too long")
	}
	*in = (*in)[n:]
	return v
}

// below reads an index into something of length n.
func (in *input) below(n int, what string) int {
	v := in.uint()
	if v >= uint64(n) {
		damaged("it refers to %s %d, and has %d", what, v, n)
	}
	return int(v)
}

func (in *input) count() int { return in.fits(in.uint()) }

// fits checks the number of things that follow, each of which takes at least a byte.
func (in *input) fits(n uint64) int {
	if n > uint64(len(*in)) {
		damaged("it claims a length of %d where %d bytes are left", n, len(*in))
	}
	return int(n)
}

func (in *input) text() string { return string(in.take(in.count())) }
