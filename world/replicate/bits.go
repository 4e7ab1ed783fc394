package replicate

import "math/bits"

// widest is the most bits that one number takes: a float64 holds every whole number of that size.
const widest = 53

// A vector begins with its width in widthBits bits. The highest code stands for widest.
const (
	widthBits = 5
	wideCode  = 1<<widthBits - 1
)

// bitWriter appends numbers to bytes, the least significant bit first.
type bitWriter struct {
	bytes   []byte
	pending uint64
	count   int // of the bits pending; under 8 between calls
}

// write appends the n low bits of v, where n is at most 56.
func (w *bitWriter) write(v uint64, n int) {
	w.pending |= v & (1<<n - 1) << w.count
	for w.count += n; w.count >= 8; w.count -= 8 {
		w.bytes = append(w.bytes, byte(w.pending))
		w.pending >>= 8
	}
}

// pad fills the last byte with zeros.
func (w *bitWriter) pad() { w.write(0, -w.count&7) }

// natural appends v in Elias's gamma code of v+1, which gives 0 one bit and doubles the length of the rest.
func (w *bitWriter) natural(v uint64) {
	n := bits.Len64(v+1) - 1
	w.write(1<<n, n+1)
	w.write(v+1, n)
}

func naturalSize(v uint64) int { return 2*bits.Len64(v+1) - 1 }

// vector appends a width, and three numbers of that width in two's complement.
func (w *bitWriter) vector(v [3]int64) {
	n := width(v)
	w.write(uint64(min(n, wideCode)), widthBits)
	for _, x := range v {
		w.write(uint64(x), n)
	}
}

func vectorSize(v [3]int64) int { return widthBits + 3*width(v) }

func width(v [3]int64) int {
	if v == [3]int64{} {
		return 0
	}
	if n := bits.Len64(uint64(v[0]^v[0]>>63|(v[1]^v[1]>>63)|(v[2]^v[2]>>63))) + 1; n < wideCode {
		return n
	}
	return widest
}

// bitReader undoes a bitWriter. Once it has failed it reads zeros.
type bitReader struct {
	bytes   []byte
	pending uint64
	count   int
	failed  bool
}

func (r *bitReader) read(n int) uint64 {
	for ; r.count < n && len(r.bytes) > 0; r.count += 8 {
		r.pending |= uint64(r.bytes[0]) << r.count
		r.bytes = r.bytes[1:]
	}
	r.failed = r.failed || r.count < n
	if r.failed {
		return 0
	}
	v := r.pending & (1<<n - 1)
	r.pending >>= n
	r.count -= n
	return v
}

// natural reads a number of up to 33 bits.
func (r *bitReader) natural() uint64 {
	for n := range 33 {
		if r.read(1) == 1 {
			return 1<<n | r.read(n) - 1
		}
	}
	r.failed = true
	return 0
}

func (r *bitReader) vector() (v [3]int64) {
	n := int(r.read(widthBits))
	if n == wideCode {
		n = widest
	}
	for i := range v {
		v[i] = int64(r.read(n)) << (64 - n) >> (64 - n)
	}
	return v
}

// finished reports whether all was read, and only padding is left.
func (r *bitReader) finished() bool { return !r.failed && len(r.bytes) == 0 && r.pending == 0 }
