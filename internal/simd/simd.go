// Package simd tells whether this processor can run the engine's assembly.
package simd

import "golang.org/x/sys/cpu"

// AVX2 is true if the processor has every extension that the AVX2 kernels use. No real
// one has AVX2 without the others, but a virtual machine can hide each on its own.
var AVX2 = cpu.X86.HasAVX && cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT
