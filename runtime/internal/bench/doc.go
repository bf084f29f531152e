// Package bench measures the built hotc beside Heat, and holds each ratio against
// its target. It is all tests, behind the build tag bench: `make bench` runs them,
// and docs/performance.md says what each row means.
package bench
