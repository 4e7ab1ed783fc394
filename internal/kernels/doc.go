// Package kernels holds the SIMD inner loops of the simulation: the sweeps of the constraint solver, eight
// float32 lanes wide, and the integration of rigid bodies, point masses and projectiles, four float64 lanes wide.
//
// Each is written once, in the generator under gen, which emits both AVX2 assembly and portable Go with the
// same bits. The assembly is chosen at run time where the processor has it; the purego build tag leaves it out.
package kernels

//go:generate go run -C gen .
