package kernels

import "unsafe"

// Prefetch asks for a value to be brought into the cache, and does not wait for it.
func Prefetch[T any](p *T) { prefetch((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p)) }

// PrefetchAll is [Prefetch] for the elements of a slice.
func PrefetchAll[T any](s []T) {
	if len(s) > 0 {
		prefetch((*byte)(unsafe.Pointer(&s[0])), uintptr(len(s))*unsafe.Sizeof(s[0]))
	}
}

// PrefetchThree is [Prefetch] for the first 128 bytes of three values, at the cost of one call.
func PrefetchThree[A, B, C any](a *A, b *B, c *C) {
	prefetchThree((*byte)(unsafe.Pointer(a)), (*byte)(unsafe.Pointer(b)), (*byte)(unsafe.Pointer(c)))
}

// PrefetchEight asks for 32 bytes, at an offset, of eight values, any of which may be nil.
func PrefetchEight[T any](values *[8]*T, offset uintptr) {
	prefetchEight((*[8]*byte)(unsafe.Pointer(values)), offset)
}
