// Package layering has no code. Its tests check which way the imports of the module point.
package layering
