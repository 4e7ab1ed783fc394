package replay

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"
)

// The layout of a file is set out in docs/formats.md.
const (
	magic   = "FULCRUMR"
	version = 1

	// maxSubsteps in a frame bounds the work that a few bytes can ask for, and with
	// maxText the size of a block, and so the memory that reading needs.
	maxSubsteps = 1 << 16
	maxText     = 1 << 16
	maxBlock    = 1 << 20
	// fullBlock is the size at which a block is written out, once its last frame is over.
	fullBlock = 1 << 14
)

// ErrTruncated is the error, under errors.Is, of a recording that stops before its end, as one does if the game crashed.
var ErrTruncated = errors.New("the recording is cut short")

// header is the first block.
type header struct {
	label, layout string
	inputSize     uint64
	every         uint64 // a hash follows each substep that brings the count to a multiple of this
	step, hash    uint64 // of the world when recording began
}

// The kinds of record. Each is followed by one number of eight bytes; an input also by its value.
const (
	inputRecord   = 'I' // the substep that takes it
	stepRecord    = 'S' // Step's seconds
	advanceRecord = 'A' // Advance's substeps
	scaleRecord   = 'T' // the time scale from now on; 0 while paused
	hashRecord    = 'H' // after a substep
	endRecord     = 'E' // the last hash
)

type record struct {
	kind   byte
	number uint64
	input  []byte
}

func (r record) float() float64 { return math.Float64frombits(r.number) }

// encoder writes blocks: a length, that many bytes, and the checksum of the lengths and bytes of all blocks so far.
type encoder struct {
	out   io.Writer
	block []byte // begins with room for its length
	sum   uint32
	err   error
}

const lengthBytes = 4

func newEncoder(out io.Writer, h header) encoder {
	e := encoder{out: out, block: make([]byte, lengthBytes, 2*fullBlock)}
	e.write(binary.LittleEndian.AppendUint32([]byte(magic), version))
	for _, n := range []uint64{h.step, h.hash, h.every, h.inputSize, uint64(len(h.layout))} {
		e.block = binary.LittleEndian.AppendUint64(e.block, n)
	}
	e.block = append(append(e.block, h.layout...), h.label...)
	e.flush()
	return e
}

func (e *encoder) add(kind byte, number uint64) {
	e.block = binary.LittleEndian.AppendUint64(append(e.block, kind), number)
}

func (e *encoder) flush() {
	if len(e.block) > lengthBytes {
		binary.LittleEndian.PutUint32(e.block, uint32(len(e.block)-lengthBytes))
		e.sum = crc32.Update(e.sum, crc32.IEEETable, e.block)
		e.block = binary.LittleEndian.AppendUint32(e.block, e.sum)
		e.write(e.block)
		e.block = e.block[:lengthBytes]
	}
}

func (e *encoder) write(bytes []byte) {
	if e.err == nil {
		if _, err := e.out.Write(bytes); err != nil {
			e.err = fmt.Errorf("fulcrum: writing the recording: %w", err)
		}
	}
}

// decoder reads records, and hands out none before its block has passed its checksum.
type decoder struct {
	header
	in     io.Reader
	offset int64 // of the block at hand
	read   int64
	buffer []byte
	rest   []byte // of the block
	sum    uint32
}

func newDecoder(in io.Reader) (*decoder, error) {
	d := &decoder{in: in}
	start, err := d.bytes(len(magic) + 4)
	if n := min(len(start), len(magic)); string(start[:n]) != magic[:n] {
		return nil, errors.New("fulcrum: this is not a recording; make one with replay.Record")
	}
	if err != nil {
		return nil, err
	}
	if v := binary.LittleEndian.Uint32(start[len(magic):]); v != version {
		return nil, fmt.Errorf("fulcrum: the recording is of version %d, and this build reads %d; use the release that made it", v, version)
	}
	if err := d.nextBlock(); err != nil {
		return nil, err
	}
	var layoutBytes uint64
	for _, n := range []*uint64{&d.step, &d.hash, &d.every, &d.inputSize, &layoutBytes} {
		if len(d.rest) < 8 {
			return nil, d.damaged("is too short for a header")
		}
		*n, d.rest = binary.LittleEndian.Uint64(d.rest), d.rest[8:]
	}
	if d.every == 0 || layoutBytes > uint64(len(d.rest)) || d.inputSize > maxBlock {
		return nil, d.damaged("is not a valid header")
	}
	d.layout, d.label, d.rest = string(d.rest[:layoutBytes]), string(d.rest[layoutBytes:]), nil
	return d, nil
}

// bytes reads n bytes, or as many as there are. They are valid until the next call.
func (d *decoder) bytes(n int) ([]byte, error) {
	d.buffer = slices.Grow(d.buffer[:0], n)
	got, err := io.ReadFull(d.in, d.buffer[:n])
	d.read += int64(got)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = fmt.Errorf("fulcrum: %w at byte %d", ErrTruncated, d.read)
	case err != nil:
		err = fmt.Errorf("fulcrum: reading the recording: %w", err)
	}
	return d.buffer[:got], err
}

func (d *decoder) nextBlock() error {
	d.offset = d.read
	prefix, err := d.bytes(lengthBytes)
	if err != nil {
		return err
	}
	length := binary.LittleEndian.Uint32(prefix)
	if length == 0 || length > maxBlock {
		return d.damaged(fmt.Sprintf("claims %d bytes", length))
	}
	d.sum = crc32.Update(d.sum, crc32.IEEETable, prefix)
	block, err := d.bytes(int(length) + 4)
	if err != nil {
		return err
	}
	d.sum = crc32.Update(d.sum, crc32.IEEETable, block[:length])
	if d.sum != binary.LittleEndian.Uint32(block[length:]) {
		return d.damaged("fails its checksum")
	}
	d.rest = block[:length]
	return nil
}

// next returns the next record. Its input is valid until the next call.
func (d *decoder) next() (record, error) {
	if len(d.rest) == 0 {
		if err := d.nextBlock(); err != nil {
			return record{}, err
		}
	}
	r, size := record{kind: d.rest[0]}, 1+8
	if r.kind == inputRecord {
		size += int(d.inputSize)
	}
	if len(d.rest) < size {
		return r, d.damaged("ends inside a record")
	}
	r.number, r.input, d.rest = binary.LittleEndian.Uint64(d.rest[1:]), d.rest[1+8:size], d.rest[size:]
	switch r.kind {
	case inputRecord, hashRecord, endRecord:
	case stepRecord, scaleRecord:
		if !(r.float() >= 0 && r.float() <= math.MaxFloat64) {
			return r, d.damaged(fmt.Sprintf("has a time of %v", r.float()))
		}
	case advanceRecord:
		if r.number > maxSubsteps {
			return r, d.damaged(fmt.Sprintf("has a frame of %d substeps", r.number))
		}
	default:
		return r, d.damaged(fmt.Sprintf("has a record of the unknown kind %q", r.kind))
	}
	return r, nil
}

func (d *decoder) damaged(how string) error {
	return fmt.Errorf("fulcrum: the recording is damaged: the block at byte %d %s", d.offset, how)
}
