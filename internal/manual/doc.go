// Package manual has no code. Its tests hold the README and the pages under docs to the product:
// their Go compiles, the names in their prose exist, and their links lead somewhere.
//
// A block of Go that starts with a package clause must be one of the examples, which other tests run.
// Any other block is statements. It may use every public package without importing it, and what
// testdata/context.txt declares.
package manual
